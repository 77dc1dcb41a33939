import { type Area, type Box, cell, type Ink, splitColumns, splitRows, titleRule } from "./frame.js";
import { BINDINGS } from "./keys.js";

const LEAST_HELP_COLUMN = 39;

function helpSections(ink: Ink): string[][] {
  const sections = new Map<string, string[]>();
  for (const { label, help, on } of BINDINGS) {
    const title = on ? (on.length > 1 ? "In the lists" : `In ${on[0]}`) : "Everywhere";
    const line = `  ${ink.cyan(cell(label, on ? 7 : 11))}${help}`;
    sections.set(title, [...(sections.get(title) ?? [` ${ink.bold(title)}`]), line]);
  }
  sections.set("", [` ${ink.bold("Mouse")} selects, opens and scrolls.`]);
  return [...sections.values()];
}

/** The help in two columns where there is room, scrolled down. Also returns how far it did scroll. */
export function helpBoxes(area: Area, scrolled: number, ink: Ink): [Box[], number] {
  const [rule, rest] = splitRows(area, 1);
  const [everywhere = [], lists = [], ...others] = helpSections(ink);
  const halves = [[everywhere, lists], others].map((sections) =>
    sections.flatMap((lines) => [...lines, ""]).slice(0, -1),
  );
  const isWide = area.width > 2 * LEAST_HELP_COLUMN;
  const columns = isWide ? halves : [halves.flatMap((lines) => [...lines, ""])];
  const areas = isWide ? splitColumns(rest, Math.min(50, (area.width >> 1) + 1)) : [rest];
  const most = Math.max(0, ...columns.map((lines) => lines.length - rest.height));
  const top = Math.min(scrolled, most);
  const boxes = areas.map((own, index) => ({ ...own, lines: columns[index]?.slice(top, top + own.height) ?? [] }));
  return [[{ ...rule, lines: [titleRule("Keys", top < most ? "↓" : "", area.width, true, ink)] }, ...boxes], top];
}
