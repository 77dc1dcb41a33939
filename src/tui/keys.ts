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

const LISTS = ["Findings", "Requests", "Resources"];

// biome-ignore format: one binding a line
const TABLE = {
  goToView: { keys: ["1", "2", "3", "4"], label: "1-4", help: "go to a view" },
  nextView: { keys: ["tab", "S-tab"], label: "Tab S-Tab", help: "next, previous view", footer: ["view", 3] },
  step: { keys: ["down", "j", "up", "k"], label: "↓↑ j k", help: "down, up" },
  page: { keys: ["pagedown", " ", "C-f", "C-d", "pageup", "b", "C-b", "C-u"], label: "PgDn PgUp", help: "by pages; also Space, b" },
  end: { keys: ["home", "g", "end", "G"], label: "g G", help: "top, end; G tails the log" },
  pane: { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "previous, next pane", footer: ["pane", 4], on: LISTS },
  scroll: { keys: ["left", "h", "right", "l"], label: "←→ h l", help: "scroll sideways", footer: ["scroll", 4], on: ["Log"] },
  open: { keys: ["enter"], label: "Enter", help: "into the pane; open its row", footer: ["open", 1], on: LISTS },
  back: { keys: ["escape", "backspace"], label: "Esc", help: "back; clear a search", footer: ["back", 2] },
  search: { keys: ["/"], label: "/", help: "search as you type", footer: ["search", 1] },
  nextMatch: { keys: ["n", "N"], label: "n/N", help: "next, previous match", footer: ["match", 3] },
  copy: { keys: ["y", "Y"], label: "y Y", help: "copy the row, the pane", footer: ["copy", 2] },
  zoom: { keys: ["z"], label: "z", help: "zoom the pane, or undo that", footer: ["zoom", 5], on: LISTS },
  headers: { keys: ["H"], label: "H", help: "show or fold routine headers", footer: ["headers", 6], on: ["Findings", "Requests"] },
  itsLog: { keys: ["r"], label: "r", help: "this resource's log lines", footer: ["its log", 5], on: LISTS },
  harmless: { keys: ["a"], label: "a", help: "show or hide harmless ones", footer: ["harmless", 1], on: ["Findings"] },
  save: { keys: ["s"], label: "s", help: "save as a Markdown report", footer: ["save", 1], on: ["Findings"] },
  diff: { keys: ["d"], label: "d", help: "diff sent against returned", footer: ["diff", 1], on: ["Requests"] },
  order: { keys: ["o"], label: "o", help: "order by start or slowness", footer: ["order", 1], on: ["Resources"] },
  keepLines: { keys: ["&"], label: "&", help: "only the lines that match", footer: ["filter", 1], on: ["Log"] },
  level: { keys: ["v"], label: "v", help: "raise the lowest level shown", footer: ["level", 1], on: ["Log"] },
  resource: { keys: ["r"], label: "r", help: "only one resource's lines", footer: ["resource", 3], on: ["Log"] },
  prefixes: { keys: ["p"], label: "p", help: "restore or shorten prefixes", footer: ["prefix", 2], on: ["Log"] },
  line: { keys: [":"], label: ":", help: "go to a line", footer: ["line", 5], on: ["Log"] },
  file: { keys: ["f"], label: "f", help: "next file, of several", on: ["Log"] },
  help: { keys: ["?"], label: "?", help: "this help", footer: ["help", 0] },
  quit: { keys: ["q", "C-c"], label: "q ^C", help: "quit; a pipe is still read", footer: ["quit", 0] },
} satisfies Record<string, Keys>;

export type Command = keyof typeof TABLE;

export interface Binding extends Keys {
  command: Command;
}

/** Dispatch, the help and the footer all read this table. */
export const BINDINGS: readonly Binding[] = Object.entries(TABLE).map(([command, keys]) => ({
  ...keys,
  command: command as Command,
}));

export function bindingsOn(screen: string): Binding[] {
  return BINDINGS.filter(({ on }) => on?.includes(screen) ?? true);
}

const BACKWARDS = new Set(["S-tab", "up", "k", "pageup", "b", "C-b", "C-u", "home", "g", "left", "h", "N"]);

/** The direction of a key, for commands that go both forwards and backwards. */
export function directionOf(key: string): 1 | -1 {
  return BACKWARDS.has(key) ? -1 : 1;
}

export function commandOf(key: string, screen: string): Command | undefined {
  return bindingsOn(screen).find(({ keys }) => keys.includes(key))?.command;
}
