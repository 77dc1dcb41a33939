import { clipEnd, clipStart, widthOf } from "../report/layout.js";
import { printable } from "../report/printable.js";
import { LONGEST_QUERY } from "../report/search/query.js";
import type { Ink } from "./frame.js";

/** A one-line text input in the footer. Each change takes effect at once. */
export class FooterPrompt {
  constructor(
    private readonly label: string,
    private text: string,
    private readonly change: (text: string) => void,
    private readonly hint = "Enter to confirm, Esc to clear",
  ) {}

  /** Handles a key, and returns whether the prompt is still open. */
  type(key: string): boolean {
    let { text } = this;
    if (key === "escape" || key === "C-u") text = "";
    else if (key === "backspace") text = [...text].slice(0, -1).join("");
    else if (key === "C-w") text = text.trimEnd().replace(/\S+$/, "");
    else if ([...key].length === 1 && text.length < LONGEST_QUERY) text += key;
    if (text !== this.text) this.change(text);
    this.text = text;
    return key !== "enter" && key !== "escape";
  }

  line(ink: Ink): string {
    const room = ink.width - this.label.length - 5;
    const text = clipStart(printable(this.text), room);
    const left = room - widthOf(text) - 2;
    return ` ${ink.bold(`${this.label}:`)} ${text}${ink.invert(" ")}${left > 10 ? `  ${ink.dim(clipEnd(this.hint, left))}` : ""}`;
  }
}
