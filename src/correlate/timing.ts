import { withoutKeys } from "../model/address.js";
import type { Request } from "../model/exchange.js";
import type { Position } from "../model/position.js";
import type { Phase, RunTimes } from "../model/run.js";

/** Follows a run's clock, its phases and its providers' processes. */
export class RunTiming implements RunTimes {
  start: number | undefined;
  end: number | undefined;
  phase: Phase = "start-up";
  readonly phases = new Map<Phase, number>();
  readonly references = new Map<string, string>();
  /** How many processes of each provider are running. */
  private readonly plugins = new Map<string, number>();
  /**
   * The line on which each provider's last process exited. The key "" is the backend, which is done once a provider
   * starts.
   */
  private readonly exits = new Map<string, Position>();
  private isIdle = false;

  /** Whether the input has a log's entries, and not only the console's output. */
  get isLogged(): boolean {
    return this.plugins.size + this.exits.size > 0;
  }

  get runningPlugins(): string[] {
    return [...this.plugins.keys()];
  }

  advance(time: number): void {
    this.start ??= time;
    const passed = time - (this.end ?? time);
    // A provider's entries come a little out of order.
    if (passed < 0) return;
    const phase = this.isIdle ? "idle" : this.phase;
    if (passed) this.phases.set(phase, (this.phases.get(phase) ?? 0) + passed);
    this.end = time;
  }

  enter(phase: Phase): void {
    this.phase = phase;
    this.isIdle = false;
  }

  pluginStarted(provider: string, at: Position): void {
    this.exits.set("", at);
    this.plugins.set(provider, (this.plugins.get(provider) ?? 0) + 1);
    this.isIdle = false;
  }

  pluginExited(provider: string, at: Position): void {
    const running = (this.plugins.get(provider) ?? 0) - 1;
    if (running > 0) this.plugins.set(provider, running);
    else {
      this.plugins.delete(provider);
      this.exits.set(provider, at).set("", at);
    }
    this.isIdle = running === 0 && !this.plugins.size && this.phase !== "start-up";
  }

  /** Whether the provider that sent a request has exited since, and so cannot be waiting for the response. */
  hasSenderExited({ call, at }: Request): boolean {
    const exit = this.exits.get(call.provider);
    return exit?.file === at.file && exit.line > at.line;
  }

  vertex(name: string, references: string): void {
    if (references) this.references.set(withoutKeys(name), references);
  }
}
