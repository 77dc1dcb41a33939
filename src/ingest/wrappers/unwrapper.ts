import { bracketAfterTime } from "../hclog/header.js";
import {
  compose,
  gitLabSection,
  gitLabTime,
  jenkinsTime,
  kubectl,
  powerShell,
  runnerCommand,
  runnerTime,
} from "./ci.js";
import { indentation, markdownQuote } from "./paste.js";
import { pulumiDebug } from "./pulumi.js";
import { colour, mangledBox, prompt } from "./terminal.js";
import { terragrunt } from "./terragrunt.js";
import type { LineContext, Peel, Wrapper } from "./wrapper.js";

/** Outermost first. */
const WRAPPERS: readonly Wrapper[] = [
  colour,
  markdownQuote,
  gitLabTime,
  runnerTime,
  jenkinsTime,
  gitLabSection,
  runnerCommand,
  compose,
  kubectl,
  runnerTime,
  powerShell,
  terragrunt,
  pulumiDebug,
  prompt,
  indentation,
  mangledBox,
];

function withoutReturns(text: string): string {
  let end = text.length;
  while (text.charCodeAt(end - 1) === 13) end--;
  return end === text.length ? text : text.slice(0, end);
}

/** Takes off what CI systems, wrappers and pastes put around a line, so that the parsers see one form only. */
export class Unwrapper implements LineContext {
  line = 0;
  unit = "";
  stdout = false;
  droppedConsole = false;
  firstOrphanLine = 0;
  private readonly layers: Peel[] = WRAPPERS.map((wrapper) => wrapper());
  /** The last entry stood bare, so the lines that continue it do too. */
  private afterBareEntry = false;

  /** The line as its program wrote it, or nothing if it is the wrapper's own or a repeat. */
  peel(raw: string): string | undefined {
    this.line++;
    this.stdout = false;
    const line = withoutReturns(raw);
    if (bracketAfterTime(line) > 0 || line.startsWith('{"@')) {
      this.afterBareEntry = true;
      this.unit = "";
      return line;
    }
    if (this.afterBareEntry && isPlainContinuation(line)) return line;
    this.afterBareEntry = false;
    this.droppedConsole = false;
    let text: string | undefined = line;
    for (const layer of this.layers) {
      text = layer(text, this);
      if (text === undefined) return undefined;
    }
    return withoutReturns(text);
  }
}

/** Graph dumps, field blocks and warning lists, which make up nearly all the lines that have no prefix. */
function isPlainContinuation(line: string): boolean {
  if (line.includes("\x1b")) return false;
  return (
    line.includes(" - *") ||
    line.startsWith("  | ") ||
    line.startsWith("      - ") ||
    /^(?: {2,3}[\w@.-]{1,200}=| {4}The following)/.test(line)
  );
}
