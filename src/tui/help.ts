import { wrap } from "../report/layout.js";
import { EXCHANGE_FIELDS } from "../report/search/exchange.js";
import { type Area, type Box, cell, type Ink, splitColumns, splitRows, titleRule } from "./frame.js";
import { BINDINGS } from "./keys.js";

const MIN_HELP_COLUMN_WIDTH = 39;
/** Below this height, there is no room for blank lines. */
const SPACED_HELP_HEIGHT = 28;

const QUERIES = [
  ["a b", "a and b, ignoring case"],
  ["a|(b c)", "a, or both b and c"],
  ["!a", "not a"],
  ['"a b"', "the exact phrase"],
  ["a*b", "a, then any text, then b"],
];

/** The help on search syntax, with the field prefixes that limit a term to one part of an exchange. */
function searchHelp(width: number, ink: Ink): string[] {
  const fields = wrap(`Fields in Requests: ${EXCHANGE_FIELDS.map((name) => `${name}:`).join(" ")}`, width - 3);
  const lines = QUERIES.map(([query = "", meaning]) => ink.cyan(cell(query, 11)) + meaning);
  return [` ${ink.bold("Search syntax")}`, ...[...lines, ...fields].map((line) => `  ${line}`)];
}

function helpSections(ink: Ink): string[][] {
  const sections = new Map<string, string[]>();
  for (const { label, help, on } of BINDINGS) {
    const title = on ? (on.length > 1 ? "In the lists" : `In ${on[0]}`) : "Everywhere";
    const line = `  ${ink.cyan(cell(label, on ? 7 : 11))}${help}`;
    sections.set(title, [...(sections.get(title) ?? [` ${ink.bold(title)}`]), line]);
  }
  return ["Everywhere", "In the lists", "In Findings", "In Requests", "In Resources", "In Log"].map(
    (title) => sections.get(title) ?? [],
  );
}

/** Draws the help, in two columns if there is room. Also returns the scroll offset, clamped to the content. */
export function helpBoxes(area: Area, scrolled: number, ink: Ink): [Box[], number] {
  const [rule, rest] = splitRows(area, 1);
  const [everywhere = [], lists = [], ...others] = helpSections(ink);
  const halves = [
    [everywhere, searchHelp(MIN_HELP_COLUMN_WIDTH, ink)],
    [lists, ...others],
  ].map((sections) => sections.flatMap((lines) => (area.height < SPACED_HELP_HEIGHT ? lines : [...lines, ""])));
  const isWide = area.width > 2 * MIN_HELP_COLUMN_WIDTH;
  const columns = isWide ? halves : [halves.flat()];
  const areas = isWide ? splitColumns(rest, Math.min(50, (area.width >> 1) + 1)) : [rest];
  const most = Math.max(0, ...columns.map((lines) => lines.length - rest.height));
  const top = Math.min(scrolled, most);
  const boxes = areas.map((own, index) => ({ ...own, lines: columns[index]?.slice(top, top + own.height) ?? [] }));
  return [[{ ...rule, lines: [titleRule("Keys", top < most ? "↓" : "", area.width, true, ink)] }, ...boxes], top];
}
