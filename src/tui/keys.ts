interface Keys {
  /** A character, or a name such as `pagedown` or `C-d`. */
  keys: readonly string[];
  /** The keys as shown in the help. The footer shows only the first word. */
  label: string;
  help: string;
  /** The screens on which the binding works. The default is all screens. */
  on?: readonly string[];
  /** The footer's word for the binding. A narrow footer drops the highest ranks first. */
  footer?: readonly [word: string, rank: number];
}

const LIST_SCREENS = ["Findings", "Requests", "Resources"];

// biome-ignore format: one binding a line
const TABLE = {
  goToView: { keys: ["1", "2", "3", "4"], label: "1-4", help: "go to a view" },
  nextView: { keys: ["tab", "S-tab"], label: "Tab S-Tab", help: "next, previous view", footer: ["view", 3] },
  step: { keys: ["down", "j", "up", "k"], label: "↓↑ j k", help: "down, up" },
  page: { keys: ["pagedown", " ", "C-f", "C-d", "pageup", "b", "C-b", "C-u"], label: "PgDn PgUp", help: "page down, up (or Space, b)" },
  end: { keys: ["home", "g", "end", "G"], label: "g G", help: "top, end (G follows the log)" },
  pane: { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "previous, next pane", footer: ["pane", 4], on: LIST_SCREENS },
  scroll: { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "scroll sideways", footer: ["scroll", 4], on: ["Log"] },
  open: { keys: ["enter"], label: "Enter", help: "focus the pane, or open a row", footer: ["open", 1], on: LIST_SCREENS },
  back: { keys: ["escape", "backspace"], label: "Esc", help: "go back, or clear the search", footer: ["back", 2] },
  search: { keys: ["/"], label: "/", help: "search as you type", footer: ["search", 1] },
  nextMatch: { keys: ["n", "N"], label: "n/N", help: "next, previous match", footer: ["match", 3] },
  copy: { keys: ["y", "Y"], label: "y Y", help: "copy the row, the whole pane", footer: ["copy", 2] },
  zoom: { keys: ["z"], label: "z", help: "zoom or unzoom the pane", footer: ["zoom", 5], on: LIST_SCREENS },
  headers: { keys: ["H"], label: "H", help: "show or hide routine headers", footer: ["headers", 6], on: ["Findings", "Requests"] },
  resourceLog: { keys: ["r"], label: "r", help: "show the resource's log lines", footer: ["log", 5], on: LIST_SCREENS },
  harmless: { keys: ["a"], label: "a", help: "show/hide harmless findings", footer: ["harmless", 1], on: ["Findings"] },
  save: { keys: ["s"], label: "s", help: "save as a Markdown report", footer: ["save", 1], on: ["Findings"] },
  diff: { keys: ["d"], label: "d", help: "compare sent with returned", footer: ["diff", 1], on: ["Requests"] },
  order: { keys: ["o"], label: "o", help: "sort by start or by duration", footer: ["sort", 1], on: ["Resources"] },
  keepLines: { keys: ["&"], label: "&", help: "filter lines by a search", footer: ["filter", 1], on: ["Log"] },
  level: { keys: ["v"], label: "v", help: "raise the minimum log level", footer: ["level", 1], on: ["Log"] },
  resource: { keys: ["r"], label: "r", help: "filter lines by resource", footer: ["resource", 3], on: ["Log"] },
  prefixes: { keys: ["p"], label: "p", help: "full or short line prefixes", footer: ["prefix", 2], on: ["Log"] },
  line: { keys: [":"], label: ":", help: "go to a line", footer: ["line", 5], on: ["Log"] },
  file: { keys: ["f"], label: "f", help: "go to the next log file", on: ["Log"] },
  help: { keys: ["?"], label: "?", help: "this help", footer: ["help", 0] },
  quit: { keys: ["q", "C-c"], label: "q ^C", help: "quit (keeps reading a pipe)", footer: ["quit", 0] },
} satisfies Record<string, Keys>;

export type KeyCommand = keyof typeof TABLE;

export interface Binding extends Keys {
  command: KeyCommand;
}

/** Dispatch, the help and the footer all read this table. */
export const BINDINGS: readonly Binding[] = Object.entries(TABLE).map(([command, keys]) => ({
  ...keys,
  command: command as KeyCommand,
}));

export function bindingsOn(screen: string): Binding[] {
  return BINDINGS.filter(({ on }) => on?.includes(screen) ?? true);
}

const BACKWARDS = new Set(["S-tab", "up", "k", "pageup", "b", "C-b", "C-u", "home", "g", "left", "h", "N"]);

/** The direction of a key, for commands that go both forwards and backwards. */
export function directionOf(key: string): 1 | -1 {
  return BACKWARDS.has(key) ? -1 : 1;
}

export function commandForKey(key: string, screen: string): KeyCommand | undefined {
  return bindingsOn(screen).find(({ keys }) => keys.includes(key))?.command;
}
