import { basename } from "node:path";
import { clipStart } from "../report/layout.js";
import { printable } from "../report/printable.js";
import type { Exploration } from "./data/exploration.js";
import type { Ink } from "./frame.js";
import { bindingsOn } from "./keys.js";
import type { Screen } from "./screens/screen.js";

const compact = (count: number): string =>
  count < 10_000 ? String(count) : count < 1e6 ? `${Math.floor(count / 1e3)}k` : `${(count / 1e6).toFixed(1)}M`;

export function tabsOf(screens: readonly Screen[]): string[] {
  return screens.map(({ name, count }, index) => ` ${index + 1} ${name} (${compact(count)}) `);
}

function inputStatusText({ report, progress, isLive, logs }: Exploration): string {
  if (report) return printable(logs.map(({ name }) => basename(name)).join(" "));
  return isLive ? "live" : progress === undefined ? "reading" : `${Math.floor(progress * 100)}%`;
}

export function tabLine(screens: readonly Screen[], current: Screen, data: Exploration, ink: Ink): string {
  const tabs = tabsOf(screens);
  const room = Math.max(0, ink.width - tabs.join("").length - 1);
  const status = inputStatusText(data);
  const shown = (status.length <= room || room > 12 ? clipStart(status, room) : "").padStart(room);
  const painted = tabs.map((tab, index) => (screens[index] === current ? ink.invert(ink.bold(tab)) : tab));
  return painted.join("") + (data.report ? ink.dim : ink.yellow)(shown);
}

/** The footer, with as many of the screen's key hints as fit. */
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
