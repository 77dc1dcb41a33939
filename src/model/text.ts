/** Copies a substring, which would otherwise keep its whole input chunk alive. */
export function detach(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

/** Lines as one text that is a copy. Joining makes one, unless there is nothing to join. */
export function joinedLines(lines: readonly string[]): string {
  return lines.length > 1 ? lines.join("\n") : detach(lines[0] ?? "");
}

/** The engine's one copy of a name, as it keeps for property keys. Two such are told apart without being read. */
export function interned(name: string): string {
  const holder: Record<string, true> = Object.create(null);
  holder[name] = true;
  return Object.keys(holder)[0] ?? name;
}

export function isWordCode(code: number): boolean {
  const lower = code | 32;
  return (lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || code === 95 || code === 45;
}

/**
 * Whether `token` occurs as a value of its own: not inside a longer name, as `a-1` is in `a-10`, nor as a key or a tag.
 */
export function containsWhole(text: string, token: string): boolean {
  if (!token) return false;
  for (let at = text.indexOf(token); at >= 0; at = text.indexOf(token, at + token.length)) {
    const end = at + token.length;
    const isName = text.startsWith('":', end) || text.charCodeAt(end) === 62;
    if (!isName && !isWordCode(text.charCodeAt(at - 1)) && !isWordCode(text.charCodeAt(end))) return true;
  }
  return false;
}

/** Undoes percent-encoding; text that only looks encoded stays as it is. */
export function urlDecoded(text: string): string {
  if (!text.includes("%")) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The name at the end of a path, link or ARN. */
export function lastSegment(text: string): string {
  let start = text.length;
  while (start > 0 && text.charCodeAt(start - 1) !== 47 && text.charCodeAt(start - 1) !== 58) start--;
  return text.slice(start);
}

/** The source of a pattern that matches `text` as it stands. */
export function literalPattern(text: string): string {
  return text.replace(/\W/g, "\\$&");
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function withCommas(count: number): string {
  return count < 1000 ? String(count) : String(count).replace(/\B(?=(?:\d{3}){1,6}$)/g, ",");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

/** A longer text is a line or an address, which is seldom compared and so not worth interning. */
const LONGEST_NAME = 48;

/** Remembers a pure function's results for the short strings, such as field names, that a log repeats endlessly. */
export function memoized<T>(compute: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    let result = results.get(text);
    if (result === undefined) {
      if (text.length > 200) return compute(detach(text));
      if (results.size >= 5_000) results.clear();
      const own = text.length > LONGEST_NAME ? detach(text) : interned(text);
      result = compute(own);
      results.set(own, result);
    }
    return result;
  };
}

/** One copy of a text that a log repeats. It keeps no chunk of input alive, and is quicker to look up again. */
export const sharedCopy: (text: string) => string = memoized((text) => text);
