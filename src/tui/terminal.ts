import { openSync } from "node:fs";
import { createRequire } from "node:module";
import { ReadStream } from "node:tty";
import blessed from "blessed";
import { InputError } from "../model/errors.js";
import { type Box, type Ink, inkOf } from "./frame.js";
import type { Gesture } from "./view.js";

/** Blessed counts emoji as one column and terminals as two, which would misalign the rest of the row. */
const EMOJI = /\p{Emoji_Presentation}|\ufe0f/gu;
const MOUSE_MODES = "1000;1006";

export interface Listeners {
  key(key: string): void;
  mouse(gesture: Gesture, x: number, y: number): void;
  resize(): void;
  /** The terminal has gone away. */
  lost(): void;
}

function keyboard(): ReadStream {
  if (process.stdin.isTTY) return process.stdin;
  return new ReadStream(openSync(process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty", "r+"));
}

function noTerminal(): InputError {
  return new InputError(
    "the interactive view needs a terminal. Run it in a terminal, or use `tflog-scan`, `http` or `stats`.",
  );
}

function keyName(char: string | undefined, key: blessed.Widgets.Events.IKeyEventArg): string | undefined {
  // Blessed reports Enter twice, the second time as `return`.
  if (key.name === "return") return undefined;
  return char && !key.ctrl && !key.meta && /^\P{C}$/u.test(char) ? char : key.full;
}

/** Takes over the real terminal, and restores it on close. This is the only module that uses blessed. */
export class Terminal {
  readonly ink: Ink;
  private readonly input: ReadStream;
  private readonly screen: blessed.Widgets.Screen;
  private readonly boxes: blessed.Widgets.BoxElement[] = [];
  private readonly restore = (): void => this.close();

  constructor(listeners: Listeners) {
    const { TERM = "", COLORTERM, NO_COLOR } = process.env;
    if (!process.stdout.isTTY || TERM === "dumb") throw noTerminal();
    try {
      this.input = keyboard();
    } catch {
      throw noTerminal();
    }
    const isRich =
      process.platform === "win32" ||
      COLORTERM !== undefined ||
      /256|direct|kitty|alacritty|ghostty|foot|wezterm/.test(TERM);
    this.ink = inkOf(NO_COLOR ? 0 : isRich ? 256 : 8);
    // Blessed misreads current terminfo files, and every terminal in use understands xterm's sequences.
    const terminal = createRequire(import.meta.url).resolve(`blessed/usr/xterm${isRich ? "-256color" : ""}`);
    const output = process.stdout;
    this.screen = blessed.screen({ input: this.input, output, terminal, fullUnicode: true, forceUnicode: true });
    const { program } = this.screen;
    // Lines are drawn with Unicode characters, because not every terminal has the old line-drawing character set.
    Object.assign(this.screen.tput, { brokenACS: true });
    this.input.on("error", listeners.lost).on("end", listeners.lost);
    this.screen.on("resize", listeners.resize);
    program.on("keypress", (char: string | undefined, key: blessed.Widgets.Events.IKeyEventArg) => {
      const name = keyName(char, key);
      if (name) listeners.key(name);
    });
    program.on("mouse", ({ action, x, y }: { action: string; x: number; y: number }) => {
      const gesture = action === "mousedown" ? "click" : action;
      if (gesture === "click" || gesture === "wheelup" || gesture === "wheeldown") listeners.mouse(gesture, x, y);
    });
    process.stdout.write(`\x1b[?${MOUSE_MODES}h`);
    process.once("exit", this.restore);
  }

  get size(): [width: number, height: number] {
    return [this.screen.cols, this.screen.rows];
  }

  show(boxes: readonly Box[]): void {
    for (const [index, { left, top, width, height, lines }] of boxes.entries()) {
      const box = this.boxes[index] ?? blessed.box({ parent: this.screen, tags: false, wrap: false });
      this.boxes[index] = box;
      // Blessed drops the last column of a line that has colours.
      Object.assign(box.position, { left, top, width: width + 1, height });
      box.setContent(lines.join("\n").replace(EMOJI, (emoji) => "?".repeat(emoji.length)));
    }
    for (const box of this.boxes.splice(boxes.length)) box.destroy();
    this.screen.clearRegion(0, this.screen.cols, 0, this.screen.rows);
    this.screen.render();
  }

  /**
   * Copies with OSC 52, which reaches the user's clipboard even over ssh. The terminal does not report whether it
   * worked.
   */
  copy(text: string): void {
    process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  }

  close(): void {
    process.off("exit", this.restore);
    process.stdout.write(`\x1b[?${MOUSE_MODES}l`);
    this.screen.destroy();
    if (this.input !== process.stdin) this.input.destroy();
  }
}
