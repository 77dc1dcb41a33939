import type { Extent, Fit } from "./entry.js";

/** A message whose further lines all match `inside`. */
export function linesLike(inside: RegExp): Extent {
  return { fit: (line) => (inside.test(line) ? "inside" : "foreign"), mayEnd: true };
}

/** A message that ends with a line that matches `closing`. */
export function linesUntil(closing: RegExp): Extent {
  return { fit: (line) => (closing.test(line) ? "last" : "inside"), mayEnd: false };
}

/** How many more brackets a line opens than it closes, outside strings. */
export function bracketsOpened(line: string): number {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if (code === 34) inString = !inString;
    else if (inString) at += code === 92 ? 1 : 0;
    else if (code === 123 || code === 91) depth++;
    else if (code === 125 || code === 93) depth--;
  }
  return depth;
}

class Brackets implements Extent {
  readonly mayEnd = false;
  constructor(private depth: number) {}

  fit(line: string): Fit {
    this.depth += bracketsOpened(line);
    return this.depth > 0 ? "inside" : "last";
  }
}

/** A message that continues only if its first line opens indented JSON. */
export function indentedJson(first: string): Extent | undefined {
  return first.endsWith("{") || first.endsWith("[") ? new Brackets(1) : undefined;
}

/** A message of no known kind. */
export class UnknownExtent implements Extent {
  private depth: number | undefined;

  /**
   * `hasHeader` means that the plugin's logger starts each message with a time or level, so any line without one is a
   * continuation.
   */
  constructor(
    private readonly first: string,
    private readonly hasHeader: boolean,
  ) {}

  get mayEnd(): boolean {
    this.depth ??= bracketsOpened(this.first);
    return this.depth <= 0;
  }

  fit(line: string): Fit {
    if (this.mayEnd && !this.hasHeader) return "foreign";
    this.depth = Math.max(0, this.depth ?? 0) + bracketsOpened(line);
    return "inside";
  }
}
