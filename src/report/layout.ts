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

export function styleOf(width: number, colour: boolean): Style {
  const paint =
    (on: number, off: number): Paint =>
    (text) =>
      colour && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  return {
    width,
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}

/** Breaks text at spaces, and inside a word, such as an address, only if it is longer than a line. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  const room = Math.max(10, width);
  let at = 0;
  while (text.length - at > room) {
    const window = text.slice(at, at + room + 1);
    const last = window.lastIndexOf(" ");
    // A command in backticks stays on one line.
    const inCode = window.slice(0, last).split("`").length % 2 === 0;
    const space = inCode && window.lastIndexOf(" `", last) > 0 ? window.lastIndexOf(" `", last) : last;
    const joint = Math.max(...["$", "::", "."].map((mark) => window.lastIndexOf(mark, room - 1)));
    const length = space > 0 ? space : joint > room / 2 ? joint : room;
    lines.push(text.slice(at, at + length));
    at += space > 0 ? length + 1 : length;
  }
  return [...lines, text.slice(at)];
}

export function clipEnd(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, Math.max(0, width - 1))}…` : text;
}

export function clipStart(text: string, width: number): string {
  return text.length > width ? `…${text.slice(text.length - Math.max(0, width - 1))}` : text;
}

/** Shortens a path from its start, at a slash where it can. */
export function clipPath(path: string, width: number): string {
  if (path.length <= width) return path;
  const slash = path.indexOf("/", path.length - width + 1);
  return slash < 0 ? clipStart(path, width) : `…${path.slice(slash)}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)}ms`;
  if (milliseconds < 60_000) return `${(milliseconds / 1000).toFixed(1)}s`;
  return `${Math.floor(milliseconds / 60_000)}m${String(Math.floor((milliseconds % 60_000) / 1000)).padStart(2, "0")}s`;
}
