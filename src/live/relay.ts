import { withoutColour } from "../ingest/wrappers/terminal.js";
import { terragruntRecord } from "../ingest/wrappers/terragrunt-formats.js";
import { JsonGate } from "./json-gate.js";

/** Terraform's prompt, at the start of a line that a log entry may have been glued to. */
const PROMPT = /^(?:\x1b\[\d{1,2}m| ){0,12}Enter a value:(?:\x1b\[\d{1,2}m| ){0,4}/;
/** The same behind Terragrunt's prefix, and Terragrunt's own question. */
const WRAPPED_PROMPT = /^(?:\d\d:\d\d:\d\d\.\d{3} |time=|[A-Z])(?!.*TF_LOG).*(?:Enter a value:|\(y\/n\)) ?$/;
const RESET = "\x1b[0m";
const LONGEST_PROMPT = 2_000;

function promptIn(text: string): string | undefined {
  return text.includes("Enter a value:") ? PROMPT.exec(text)?.[0] : undefined;
}

/**
 * Passes on the console's part of a mixed stream, unchanged but for the JSON that `JsonGate` withholds, and knows when
 * its writer waits for an answer.
 */
export class ConsoleRelay {
  /** The prompt that has yet to be answered. */
  prompt: string | undefined;
  hasSpoken = false;
  hasShownError = false;
  /** The levels of Terragrunt's log that were turned on for our sake, whose messages the user did not ask for. */
  hiddenLevels: readonly string[] = [];
  private inHidden = false;
  private pending = "";
  /** How much of the line that is being read has been passed on already. */
  private passed = 0;
  /** What `raw` has been given of that line. */
  private unfinished = "";
  private readonly gate = new JsonGate();

  constructor(private readonly write: (text: string) => void) {}

  line(text: string, isConsole: boolean): void {
    const passed = this.passed;
    this.passed = 0;
    if (isConsole && !passed && this.hiddenLevels.length && this.isHidden(text)) return;
    if (isConsole) {
      this.pending += this.gate.take(text, `${text.slice(passed)}\n`);
      // Terragrunt gives the prompt a line end, long before the answer.
      const isWrapped = !passed && text.includes("Enter a value:") && terragruntRecord(withoutColour(text));
      this.prompt = isWrapped ? `${text}\n` : undefined;
    } else if (!passed) {
      this.ask(promptIn(text));
      // The reset that ends a coloured message comes after its line end, and so starts the next entry's line.
      if (text.startsWith(RESET) && !this.prompt) this.pending += RESET;
    }
  }

  /** Text with no line end yet. Only a prompt is sure not to be the start of a log entry. */
  partial(text: string): void {
    if (this.passed) return;
    const isWrapped = text.length < LONGEST_PROMPT && WRAPPED_PROMPT.test(withoutColour(text));
    const prompt = isWrapped ? text : promptIn(text);
    this.ask(prompt);
    this.passed = prompt?.length ?? 0;
  }

  /** Text of a stream that holds nothing but the console. */
  raw(text: string): void {
    const lines = (this.unfinished + text).split("\n");
    const open = lines.pop() ?? "";
    for (const line of lines) {
      this.pending += this.gate.take(line, `${line.slice(this.passed)}\n`);
      this.passed = 0;
    }
    this.unfinished = open;
    const waits = !promptIn(open) && this.gate.mayWithhold(open);
    if (!waits) {
      this.pending += this.gate.release() + open.slice(this.passed);
      this.passed = open.length;
    }
    this.prompt = open.slice(0, this.passed).slice(-LONGEST_PROMPT) || undefined;
    this.flush();
  }

  /** The stream has ended, so nothing is held back any longer. */
  end(): void {
    if (this.unfinished.length > this.passed)
      this.pending += this.gate.take(this.unfinished, this.unfinished.slice(this.passed));
    this.unfinished = "";
    this.pending += this.gate.release();
    this.flush();
  }

  flush(): void {
    const text = this.pending;
    this.pending = "";
    this.hasSpoken ||= text !== "";
    this.hasShownError ||= text.includes("Error: ");
    if (text) this.write(text);
  }

  /** Lets `print` write lines of its own, and then asks an open question again. */
  aside(print: () => void): void {
    this.flush();
    if (this.hasSpoken) this.write(this.prompt ? "\n\n" : "\n");
    print();
    if (this.prompt) this.write(this.prompt);
  }

  /** The same for a line that belongs right under the console's last. */
  below(print: () => void): void {
    this.flush();
    if (withoutColour(this.prompt ?? "")) this.aside(print);
    else print();
  }

  private isHidden(text: string): boolean {
    const level = terragruntRecord(withoutColour(text))?.level;
    this.inHidden = level ? this.hiddenLevels.includes(level) : this.inHidden && /^\s+\S/.test(text);
    return this.inHidden;
  }

  private ask(prompt: string | undefined): void {
    if (!prompt) return;
    this.prompt = prompt;
    this.pending += this.gate.release() + prompt;
  }
}
