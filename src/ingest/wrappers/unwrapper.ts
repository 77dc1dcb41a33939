import { bracketAfterTime } from "../hclog/header.js";
import { hasNodeType } from "../terraform/core.js";
import {
  compose,
  gitLabSection,
  gitLabTime,
  jenkinsTime,
  jobAndStep,
  kubectl,
  overwrittenDate,
  runnerCommand,
  runnerTime,
} from "./ci.js";
import { indentation, markdownQuote } from "./paste.js";
import { powerShell } from "./powershell.js";
import { pulumiDebug } from "./pulumi.js";
import { colour, mangledBox, prompt, withoutColour } from "./terminal.js";
import { terragrunt, terragruntPath } from "./terragrunt.js";
import { unknownPrefix } from "./unknown-prefix.js";
import type { Carried, LineContext, OwnError, Peel, Wrapper } from "./wrapper.js";

/** The wrappers that can apply to an indented line in a log whose entries are not wrapped. */
const INNER_WRAPPERS: readonly Wrapper[] = [colour, prompt, indentation];

/** The wrappers that can apply to a line embedded in a record, such as a Terragrunt JSON record. */
const CARRIED_LINE_WRAPPERS: readonly Wrapper[] = [colour, prompt, indentation, mangledBox];

/** Outermost first. */
const WRAPPERS: readonly Wrapper[] = [
  colour,
  markdownQuote,
  jobAndStep,
  gitLabTime,
  runnerTime,
  jenkinsTime,
  gitLabSection,
  runnerCommand,
  overwrittenDate,
  compose,
  kubectl,
  runnerTime,
  powerShell,
  terragruntPath,
  terragrunt,
  pulumiDebug,
  prompt,
  indentation,
  mangledBox,
  unknownPrefix,
];

const PLAIN_CONTINUATION = /^ {2}(?:\| | ?[\w@.-]{1,200}=| {2}The following| {4}- \.)/;

/**
 * Removes the trailing spaces and non-breaking spaces that editors and web pages add. A very long line only loses its
 * CR, because it may be a piece of a split line, whose length must not change.
 */
function tidied(text: string): string {
  let end = text.length;
  const blank = end < 10_000 ? 32 : 13;
  for (; end > 0; end--) {
    const last = text.charCodeAt(end - 1);
    if (last !== 13 && last !== blank) break;
  }
  const trimmed = end === text.length ? text : text.slice(0, end);
  return end < 10_000 && trimmed.includes("\u00a0") ? trimmed.replaceAll("\u00a0", " ") : trimmed;
}

/** Strips what CI systems, wrapper tools and pastes add around a line, so that the parsers see only one form. */
export class Unwrapper implements LineContext {
  line = 0;
  unit = "";
  stdout = false;
  droppedConsole = false;
  withheld = false;
  shown: string | undefined;
  carried: Carried | undefined;
  ownError: OwnError | undefined;
  firstOrphanLine = 0;
  private readonly layers: Peel[] = WRAPPERS.map((wrapper) => wrapper());
  private readonly innerLayers = this.layers.filter((_, index) => INNER_WRAPPERS.includes(WRAPPERS[index] ?? colour));
  private readonly carriedLayers = CARRIED_LINE_WRAPPERS.map((wrapper) => wrapper());
  /** The last entry had no wrapper, and neither has any line since. */
  isBare = false;

  /** Returns the line as the program wrote it, or undefined if it is the wrapper's own output or a duplicate. */
  peel(raw: string, lineNumber: number): string | undefined {
    this.line = lineNumber;
    this.stdout = false;
    this.withheld = false;
    this.ownError = undefined;
    const line = tidied(raw);
    const first = line ? line.charCodeAt(0) : 0;
    if (first === 123 ? line.charCodeAt(2) === 64 : first >= 49 && first <= 50 && bracketAfterTime(line) > 0) {
      this.isBare = true;
      this.unit = "";
      return line;
    }
    if (this.isBare && isPlainContinuation(line)) return line;
    return this.peelLayers(line);
  }

  /** Like `peel`, for one of the lines in `carried`. */
  peelCarried(line: string): string {
    return tidied(this.carriedLayers.reduce((text, layer) => layer(text, this) ?? "", line));
  }

  private peelLayers(line: string): string | undefined {
    this.droppedConsole = false;
    this.carried = undefined;
    const plain = withoutColour(line);
    const isInner = this.isBare && (plain === "" || (plain.startsWith(" ") && !plain.includes("debug:")));
    let text: string | undefined = plain;
    for (const layer of isInner ? this.innerLayers : this.layers) {
      text = layer(text, this);
      if (text === undefined) break;
    }
    if (!isInner && text !== plain) this.isBare = false;
    return text && tidied(text);
  }
}

/** Graph dumps, field blocks and warning lists, which make up nearly all the lines that have no prefix. */
function isPlainContinuation(line: string): boolean {
  if (hasNodeType(line)) return !line.includes("\x1b");
  return PLAIN_CONTINUATION.test(line);
}
