import { wrap } from "../report/layout.js";
import { EXCHANGE_FIELDS } from "../report/search/exchange.js";
import { type Area, type Box, cell, type Ink, splitColumns, splitRows, titleRule } from "./frame.js";
import { BINDINGS } from "./keys.js";

const LEAST_HELP_COLUMN = 39;
/** Below this height, there is no room for blank lines. */
const TALL = 28;

const QUERIES = [
  ["a b", "both, in any case"],
  ["a|(b c)", "either side"],
  ["!a", "without it"],
  ['"a b"', "as it stands"],
  ["a*b", "a, and later b"],
];

/** The help on search syntax, with the field prefixes that limit a term to one part of an exchange. */
function searchHelp(width: number, ink: Ink): string[] {
  const fields = wrap(`One part of an exchange: ${EXCHANGE_FIELDS.map((name) => `${name}:`).join(" ")}`, width - 3);
  const lines = QUERIES.map(([query = "", meaning]) => ink.cyan(cell(query, 11)) + meaning);
  return [` ${ink.bold("In a search")}`, ...[...lines, ...fields].map((line) => `  ${line}`)];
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
    [everywhere, searchHelp(LEAST_HELP_COLUMN, ink)],
    [lists, ...others],
  ].map((sections) => sections.flatMap((lines) => (area.height < TALL ? lines : [...lines, ""])));
  const isWide = area.width > 2 * LEAST_HELP_COLUMN;
  const columns = isWide ? halves : [halves.flat()];
  const areas = isWide ? splitColumns(rest, Math.min(50, (area.width >> 1) + 1)) : [rest];
  const most = Math.max(0, ...columns.map((lines) => lines.length - rest.height));
  const top = Math.min(scrolled, most);
  const boxes = areas.map((own, index) => ({ ...own, lines: columns[index]?.slice(top, top + own.height) ?? [] }));
  return [[{ ...rule, lines: [titleRule("Keys", top < most ? "↓" : "", area.width, true, ink)] }, ...boxes], top];
}
