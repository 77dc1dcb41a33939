import { createRequire } from "node:module";
import { styleText } from "node:util";
import type stringWidth from "string-width";
import type wrapAnsi from "wrap-ansi";

export type Paint = (text: string) => string;

/** How text is drawn: its width in columns, and its colours. */
export interface Style {
  width: number;
  bold: Paint;
  dim: Paint;
  red: Paint;
  green: Paint;
  yellow: Paint;
  cyan: Paint;
}

/** Characters of one column and one code unit each: Latin text, and the signs that we draw with. */
const NARROW = /^[\0-~\xa0-\xac\xae-\u02ff…•›←-↓≡─━│✗✓]*$/;
/** A column holds at most so many code units, so that a heap of combining marks is cut like any other text. */
const UNITS_PER_COLUMN = 16;
/**
 * A character that the text does not contain stands in for a non-breaking space. ASCII is far quicker to measure than
 * U+00A0.
 */
const GLUES = ["~", "^", "|", "\xa0"];

// These libraries are loaded on first use, because their Unicode tables take longer to load than a small log takes to
// scan.
const load = createRequire(import.meta.url);
let widthOfText: typeof stringWidth | undefined;
let breakLines: typeof wrapAnsi | undefined;
let segmenter: Intl.Segmenter | undefined;

export function styleOf(width: number, colour: boolean): Style {
  const paint =
    (format: Exclude<keyof Style, "width">): Paint =>
    (text) =>
      colour && text ? styleText(format, text, { validateStream: false }) : text;
  return {
    width,
    bold: paint("bold"),
    dim: paint("dim"),
    red: paint("red"),
    green: paint("green"),
    yellow: paint("yellow"),
    cyan: paint("cyan"),
  };
}

/** The columns that text without colours takes in a terminal. */
export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  widthOfText ??= load("string-width").default as typeof stringWidth;
  return widthOfText(text);
}

export function padEnd(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** Breaks text, which may have colours, into lines of a width. */
export function wrapPainted(text: string, width: number, options: Parameters<typeof wrapAnsi>[2] = {}): string[] {
  breakLines ??= load("wrap-ansi").default as typeof wrapAnsi;
  return breakLines(text, width, { hard: true, ...options }).split("\n");
}

/** Breaks text at spaces, and inside a word only if it is longer than a line. A command in backticks is one word. */
export function wrap(text: string, width: number): string[] {
  const room = Math.max(10, width);
  if (widthOf(text) <= room) return [text];
  const glue = GLUES.find((char) => !text.includes(char)) ?? " ";
  const glued = text.replace(/`[^`]+`/g, (code) => (code.length < room ? code.replaceAll(" ", glue) : code));
  return wrapPainted(glued, room).map((line) => line.replaceAll(glue, " "));
}

/**
 * Like `wrap`, but a command that is longer than a line gets its own unbroken line without backticks, so that it can be
 * pasted.
 */
export function wrapAroundCommands(text: string, width: number): string[] {
  const lines: string[] = [];
  let start = 0;
  const addProse = (end?: number): void => {
    const prose = text.slice(start, end).trim();
    if (prose) lines.push(...wrap(prose, width));
  };
  for (const { 0: whole, 1: command, index } of text.matchAll(/`([^`]+)`[.,;]?/g)) {
    if (widthOf(whole) < width) continue;
    addProse(index);
    lines.push(`  ${command}`);
    start = index + whole.length;
  }
  addProse();
  return lines;
}

/** How many code units at one end of a text fit into a width, in whole characters. */
function fitting(text: string, width: number, side: "start" | "end"): number {
  const room = Math.max(0, Math.floor(width));
  const most = Math.min(text.length, (room + 1) * UNITS_PER_COLUMN);
  const part = side === "start" ? text.slice(0, most) : text.slice(text.length - most);
  if (NARROW.test(part)) return Math.min(text.length, room);
  segmenter ??= new Intl.Segmenter();
  const characters = Array.from(segmenter.segment(part), ({ segment }) => segment);
  let [length, columns] = [0, 0];
  for (const character of side === "start" ? characters : characters.reverse()) {
    columns += Math.max(widthOf(character), Math.ceil(character.length / UNITS_PER_COLUMN));
    if (columns > room) break;
    length += character.length;
  }
  return length;
}

export function clipEnd(text: string, width: number): string {
  return fitting(text, width, "start") < text.length ? `${text.slice(0, fitting(text, width - 1, "start"))}…` : text;
}

export function clipStart(text: string, width: number): string {
  if (fitting(text, width, "end") === text.length) return text;
  return `…${text.slice(text.length - fitting(text, width - 1, "end"))}`;
}

/** Shortens a path from its start, at a slash where it can. */
export function clipPath(path: string, width: number): string {
  const clipped = clipStart(path, width);
  const slash = clipped === path ? -1 : clipped.indexOf("/");
  return slash < 0 ? clipped : `…${clipped.slice(slash)}`;
}

const ADDRESS_STEP = /\[(?:\d+|"(?:[^"\\]|\\.)*")\]|\.?[^.[]+|[.[]/g;

/**
 * Shortens a resource's address and keeps what tells it from its siblings: the word `module` goes first, then the start
 * of the type, then the longest names, and last the keys.
 */
export function clipAddress(address: string, width: number): string {
  if (widthOf(address) <= width) return address;
  const steps = address
    .match(ADDRESS_STEP)
    ?.filter((step, at, all) => !/^\.?module$/.test(step) || at > all.length - 3);
  if (!steps || address.startsWith("urn:") || address.length > 1_000) return clipStart(address, width);
  if (steps[0]?.startsWith(".")) steps[0] = steps[0].slice(1);
  const type = steps.findLastIndex((step, at) => !step.startsWith("[") && /^\./.test(steps[at + 1] ?? ""));
  const widths = steps.map(widthOf);
  const shrink = (least: number, isChosen: (step: string, at: number) => boolean): void => {
    for (let excess = widths.reduce((sum, own) => sum + own, -width); excess > 0; excess--) {
      const chosen = widths.map((own, at) => (isChosen(steps[at] ?? "", at) ? own : 0));
      const longest = Math.max(...chosen);
      if (longest <= least) return;
      widths[chosen.indexOf(longest)] = longest - 1;
    }
  };
  shrink(8, (_, at) => at === type);
  shrink(5, (step) => !step.startsWith("["));
  shrink(2, (_, at) => at === type);
  shrink(8, (step) => step.startsWith("["));
  const clipped = steps.map((step, at) => {
    const [own = 0, lead = ""] = [widths[at], /^(?:\.|\["?)/.exec(step)?.[0]];
    // Keys and names that belong together tend to share their start.
    const end = clipStart(step.slice(lead.length), own - lead.length);
    return lead + (at === type ? end.replace(/^…[^_]*_(?=.{4})/, "…") : end);
  });
  return clipStart(clipped.join(""), width);
}

/** Joins parts into as few lines as the width allows, and never breaks a part. */
export function packed(parts: readonly string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const joined = lines.length ? `${lines.at(-1)}${separator}${part}` : undefined;
    if (joined !== undefined && joined.length <= width) lines[lines.length - 1] = joined;
    else lines.push(part);
  }
  return lines;
}
