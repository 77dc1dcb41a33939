import { Terminal } from "./terminal.js";
import type { View } from "./view.js";

const REFRESH_MS = 250;
/** How long a filter or a search may run before the keyboard is checked again. */
const SLICE_MS = 6;

/**
 * Runs a view on the terminal. It can release the terminal temporarily, for example while Terraform prompts for input.
 */
export class App {
  /** Resolves once the app has closed and restored the terminal. The value is the error that closed it, if any. */
  readonly closed: Promise<unknown>;
  isClosed = false;
  private settle: (failure: unknown) => void = () => {};
  private terminal: Terminal | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isWorking = false;

  constructor(
    private readonly view: View,
    private readonly isReading: () => boolean,
  ) {
    this.closed = new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  resume(): void {
    if (this.terminal || this.isClosed) return;
    this.terminal = new Terminal({
      key: (key) => this.update(() => this.view.press(key)),
      mouse: (gesture, x, y) => this.update(() => this.view.mouse(gesture, x, y)),
      resize: () => this.update(),
      lost: () => this.close(),
    });
    this.timer = setInterval(() => (this.isReading() || this.view.isBusy) && this.update(), REFRESH_MS);
    this.update();
  }

  suspend(): void {
    const { terminal } = this;
    this.terminal = undefined;
    clearInterval(this.timer);
    terminal?.close();
  }

  close(failure?: unknown): void {
    this.isClosed = true;
    this.guarded(() => this.suspend());
    this.settle(failure);
  }

  update(change?: () => void): void {
    this.guarded(() => {
      const { terminal, view } = this;
      if (!terminal) return;
      change?.();
      if (view.hasQuit) return this.close();
      if (view.copied) terminal.copy(view.copied);
      view.copied = undefined;
      view.work(performance.now() + SLICE_MS);
      terminal.show(view.draw(...terminal.size, terminal.ink));
      if (view.isBusy && !this.isWorking) this.workOn();
    });
  }

  private workOn(): void {
    this.isWorking = true;
    setImmediate(() => {
      this.isWorking = false;
      this.guarded(() => this.view.work(performance.now() + SLICE_MS));
      if (this.terminal && this.view.isBusy) this.workOn();
      else this.update();
    });
  }

  /** An error in the UI must not end the process, which may be reading the pipe of a running apply. */
  private guarded(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (!this.isClosed) this.close(error);
    }
  }
}
