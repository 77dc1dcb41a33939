import { basename } from "node:path";
import { clipStart } from "../report/layout.js";
import { printable } from "../report/printable.js";
import type { Exploration } from "./data/exploration.js";
import { type Area, type Box, cell, type Ink, splitColumns, splitRows, titleRule } from "./frame.js";
import { BINDINGS, bindingsOn } from "./keys.js";
import type { Screen } from "./screens/screen.js";

const LEAST_HELP_COLUMN = 39;
const compact = (count: number): string =>
  count < 10_000 ? String(count) : count < 1e6 ? `${Math.floor(count / 1e3)}k` : `${(count / 1e6).toFixed(1)}M`;

export function tabsOf(screens: readonly Screen[]): string[] {
  return screens.map(({ name, count }, index) => ` ${index + 1} ${name} (${compact(count)}) `);
}

function statusOf({ report, progress, isLive, logs }: Exploration): string {
  if (report) return printable(logs.map(({ name }) => basename(name)).join(" "));
  return isLive ? "live" : progress === undefined ? "reading" : `${Math.floor(progress * 100)}%`;
}

export function tabLine(screens: readonly Screen[], current: Screen, data: Exploration, ink: Ink): string {
  const tabs = tabsOf(screens);
  const room = Math.max(0, ink.width - tabs.join("").length - 1);
  const status = statusOf(data);
  const shown = (status.length <= room || room > 12 ? clipStart(status, room) : "").padStart(room);
  const painted = tabs.map((tab, index) => (screens[index] === current ? ink.invert(ink.bold(tab)) : tab));
  return painted.join("") + (data.report ? ink.dim : ink.yellow)(shown);
}

/** As many of a screen's keys as fit. */
export function footerLine(screen: string, ink: Ink): string {
  const all = bindingsOn(screen).flatMap(({ label, footer }) =>
    footer ? [{ key: label.split(" ")[0] ?? "", word: footer[0], rank: footer[1] }] : [],
  );
  const kept = all.toSorted((one, other) => one.rank - other.rank);
  while (kept.reduce((sum, { key, word }) => sum + key.length + word.length + 3, 0) > ink.width) kept.pop();
  return all
    .filter((entry) => kept.includes(entry))
    .map(({ key, word }) => ` ${ink.bold(key)} ${ink.dim(word)} `)
    .join("");
}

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
