import type { View } from "./view.js";

export interface Binding {
  /** A character, or a name such as `pagedown` or `C-d`. */
  keys: string[];
  /** How the help writes them. The footer has the first word. */
  label: string;
  help: string;
  /** The screens on which it works; with none, all. */
  on?: string[];
  /** Its word in the footer, and how soon it is dropped from a narrow one. */
  footer?: [word: string, rank: number];
  run(view: View, key: string): void;
}

const LISTS = ["Findings", "Requests", "Resources"];
const FAR = Number.MAX_SAFE_INTEGER;

/** Dispatch, the help and the footer all read this table. */
// biome-ignore format: one binding a line
export const BINDINGS: readonly Binding[] = [
  { keys: ["1", "2", "3", "4"], label: "1-4", help: "go to a view", run: (view, key) => view.switchTo(Number(key) - 1) },
  { keys: ["tab", "S-tab"], label: "Tab S-Tab", help: "next, previous view", footer: ["view", 3], run: (view, key) => view.switchBy(key === "tab" ? 1 : -1) },
  { keys: ["down", "j"], label: "↓ j", help: "down", run: (view) => view.move(1) },
  { keys: ["up", "k"], label: "↑ k", help: "up", run: (view) => view.move(-1) },
  { keys: ["pagedown", " ", "C-f", "C-d"], label: "PgDn Space", help: "a page down (also ^F, ^D)", run: (view) => view.move(view.screen.page) },
  { keys: ["pageup", "b", "C-b", "C-u"], label: "PgUp b", help: "a page up (also ^B, ^U)", run: (view) => view.move(-view.screen.page) },
  { keys: ["home", "g"], label: "Home g", help: "to the top", run: (view) => view.move(-FAR) },
  { keys: ["end", "G"], label: "End G", help: "to the end; tails the log", run: (view) => view.move(FAR) },
  { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "previous, next pane", footer: ["pane", 4], on: LISTS, run: (view, key) => view.screen.sideways(key === "left" || key === "h" ? -1 : 1) },
  { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "scroll sideways", footer: ["scroll", 4], on: ["Log"], run: (view, key) => view.screen.sideways(key === "left" || key === "h" ? -1 : 1) },
  { keys: ["enter"], label: "Enter", help: "into the pane, then to its line", footer: ["open", 1], on: LISTS, run: (view) => view.open() },
  { keys: ["escape", "backspace"], label: "Esc", help: "back; clear a filter", footer: ["back", 2], run: (view) => view.back() },
  { keys: ["/"], label: "/", help: "filter as you type", footer: ["filter", 1], on: LISTS, run: (view) => view.askFilter() },
  { keys: ["z"], label: "z", help: "zoom the pane, or undo that", footer: ["zoom", 5], on: LISTS, run: (view) => view.zoom() },
  { keys: ["r"], label: "r", help: "this resource's log lines", footer: ["its log", 5], on: LISTS, run: (view) => view.showResource() },
  { keys: ["a"], label: "a", help: "show or hide harmless ones", footer: ["harmless", 1], on: ["Findings"], run: (view) => view.findings.toggleHarmless() },
  { keys: ["s"], label: "s", help: "save as a Markdown report", footer: ["save", 1], on: ["Findings"], run: (view) => view.save() },
  { keys: ["d"], label: "d", help: "diff sent against returned", footer: ["diff", 1], on: ["Requests"], run: (view) => view.requests.toggleDiff() },
  { keys: ["o"], label: "o", help: "order by start or slowness", footer: ["order", 1], on: ["Resources"], run: (view) => view.resources.toggleOrder() },
  { keys: ["/"], label: "/", help: "search", footer: ["search", 1], on: ["Log"], run: (view) => view.askSearch() },
  { keys: ["n", "N"], label: "n/N", help: "next, previous match", footer: ["next/prev", 1], on: ["Log"], run: (view, key) => view.log.view.find(key === "n" ? 1 : -1) },
  { keys: ["v"], label: "v", help: "raise the lowest level shown", footer: ["level", 1], on: ["Log"], run: (view) => view.log.view.nextLevel() },
  { keys: ["r"], label: "r", help: "only one resource's lines", footer: ["resource", 1], on: ["Log"], run: (view) => view.askResource() },
  { keys: ["p"], label: "p", help: "shorten or restore prefixes", footer: ["prefix", 3], on: ["Log"], run: (view) => view.log.togglePrefixes() },
  { keys: [":"], label: ":", help: "go to a line", footer: ["line", 5], on: ["Log"], run: (view) => view.askLine() },
  { keys: ["f"], label: "f", help: "next file, of several", on: ["Log"], run: (view) => view.log.view.nextPart() },
  { keys: ["?"], label: "?", help: "this help", footer: ["help", 0], run: (view) => view.openHelp() },
  { keys: ["q", "C-c"], label: "q ^C", help: "quit; a pipe is still read", footer: ["quit", 0], run: (view) => view.quit() },
];

export function bindingsOn(screen: string): Binding[] {
  return BINDINGS.filter(({ on }) => on?.includes(screen) ?? true);
}
