import { interned } from "../../model/text.js";

const SLOTS = 512;

/** The names that a log repeats on every line. They are recognised in place, which is quicker than a copy and a `Map`. */
export class NameTable {
  private readonly names: string[] = Array.from({ length: SLOTS }, () => "");

  constructor(private readonly form: RegExp) {}

  /** The name that stands between `start` and `end`; "" if that text has not the form of one. */
  between(text: string, start: number, end: number): string {
    const length = end - start;
    if (length < 1) return "";
    const middle = text.charCodeAt(start + (length >> 1));
    const slot = (length * 131 + middle * 31 + text.charCodeAt(start) * 7 + text.charCodeAt(end - 1)) % SLOTS;
    const known = this.names[slot] ?? "";
    if (known.length === length && text.startsWith(known, start)) return known;
    const name = text.slice(start, end);
    if (!this.form.test(name)) return "";
    this.names[slot] = interned(name);
    return this.names[slot];
  }
}
