import { withoutColour } from "../ingest/wrappers/terminal.js";
import { terragruntRecord } from "../ingest/wrappers/terragrunt-formats.js";
import { JsonGate } from "./json-gate.js";

/** Terraform's prompt at the start of a line. A log entry may follow it on the same line. */
const PROMPT = /^(?:\x1b\[\d{1,2}m| ){0,12}Enter a value:(?:\x1b\[\d{1,2}m| ){0,4}/;
/** Terraform's prompt after Terragrunt's line prefix, or Terragrunt's own y/n prompt. */
const WRAPPED_PROMPT = /^(?:\d\d:\d\d:\d\d\.\d{3} |time=|[A-Z])(?!.*TF_LOG).*(?:Enter a value:|\(y\/n\)) ?$/;
const RESET = "\x1b[0m";
const LONGEST_PROMPT = 2_000;

function promptIn(text: string): string | undefined {
  return text.includes("Enter a value:") ? PROMPT.exec(text)?.[0] : undefined;
}

/**
 * Relays the console output from a stream that mixes it with the log, unchanged except for the JSON that `JsonGate`
 * withholds. Also tracks whether the writer is waiting at a prompt.
 */
export class ConsoleRelay {
  /** The prompt that has yet to be answered. */
  prompt: string | undefined;
  hasOutput = false;
  hasShownError = false;
  /** The Terragrunt log levels that we turned on. The user did not ask for their messages, so they are not relayed. */
  hiddenLevels: readonly string[] = [];
  private inHidden = false;
  private pending = "";
  /** How many characters of the current line have already been relayed. */
  private relayedLength = 0;
  /** The part of the current line that `raw` has received so far. */
  private unfinished = "";
  private readonly gate = new JsonGate();

  constructor(private readonly write: (text: string) => void) {}

  line(text: string, isConsole: boolean): void {
    const relayedLength = this.relayedLength;
    this.relayedLength = 0;
    if (isConsole && !relayedLength && this.hiddenLevels.length && this.isHidden(text)) return;
    if (isConsole) {
      this.pending += this.gate.take(text, `${text.slice(relayedLength)}\n`);
      // Terragrunt ends the prompt with a newline, although it is still waiting for the answer.
      const isWrapped = !relayedLength && text.includes("Enter a value:") && terragruntRecord(withoutColour(text));
      this.prompt = isWrapped ? `${text}\n` : undefined;
    } else if (!relayedLength) {
      this.showPrompt(promptIn(text));
      // The colour reset of a message comes after its newline, so it appears at the start of the next log entry.
      if (text.startsWith(RESET) && !this.prompt) this.pending += RESET;
    }
  }

  /** Takes an unfinished line. Relays only a prompt, because anything else could be the start of a log entry. */
  partial(text: string): void {
    if (this.relayedLength) return;
    const isWrapped = text.length < LONGEST_PROMPT && WRAPPED_PROMPT.test(withoutColour(text));
    const prompt = isWrapped ? text : promptIn(text);
    this.showPrompt(prompt);
    this.relayedLength = prompt?.length ?? 0;
  }

  /** Takes text from a stream that contains only console output. */
  raw(text: string): void {
    const lines = (this.unfinished + text).split("\n");
    const open = lines.pop() ?? "";
    for (const line of lines) {
      this.pending += this.gate.take(line, `${line.slice(this.relayedLength)}\n`);
      this.relayedLength = 0;
    }
    this.unfinished = open;
    const waits = !promptIn(open) && this.gate.mayWithhold(open);
    if (!waits) {
      this.pending += this.gate.release() + open.slice(this.relayedLength);
      this.relayedLength = open.length;
    }
    this.prompt = open.slice(0, this.relayedLength).slice(-LONGEST_PROMPT) || undefined;
    this.flush();
  }

  /** Call when the stream has ended, to write everything that is still buffered. */
  end(): void {
    if (this.unfinished.length > this.relayedLength)
      this.pending += this.gate.take(this.unfinished, this.unfinished.slice(this.relayedLength));
    this.unfinished = "";
    this.pending += this.gate.release();
    this.flush();
  }

  flush(): void {
    const text = this.pending;
    this.pending = "";
    this.hasOutput ||= text !== "";
    this.hasShownError ||= text.includes("Error: ");
    if (text) this.write(text);
  }

  /** Lets `print` write its own lines between the console lines, then repeats any unanswered prompt. */
  interject(print: () => void): void {
    this.flush();
    if (this.hasOutput) this.write(this.prompt ? "\n\n" : "\n");
    print();
    if (this.prompt) this.write(this.prompt);
  }

  /** Like `interject`, but prints directly under the last console line, with no blank line between. */
  printBelow(print: () => void): void {
    this.flush();
    if (withoutColour(this.prompt ?? "")) this.interject(print);
    else print();
  }

  private isHidden(text: string): boolean {
    const level = terragruntRecord(withoutColour(text))?.level;
    this.inHidden = level ? this.hiddenLevels.includes(level) : this.inHidden && /^\s+\S/.test(text);
    return this.inHidden;
  }

  private showPrompt(prompt: string | undefined): void {
    if (!prompt) return;
    this.prompt = prompt;
    this.pending += this.gate.release() + prompt;
  }
}
