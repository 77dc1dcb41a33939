/** No form is shorter than this, which lets a search look at this many characters at once. */
export const WINDOW = 6;

const BITS = 20;
const MASK = (1 << BITS) - 1;
/** After six shifts a character has left the hash. */
const SHIFT = 5;

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + WINDOW; at++) hash = ((hash << SHIFT) ^ (text.charCodeAt(at) & 31)) & 0x3fffffff;
  return hash;
}

function slotOf(hash: number): number {
  return (Math.imul(hash, 0x9e3779b1) >>> (32 - BITS)) & MASK;
}

/** Finds any of many strings in one pass, at a cost that does not grow with their number. */
export class Matcher<Tag> {
  private filter: Uint8Array | undefined;
  /** The lengths of the strings that start with each window, longest first. */
  private readonly lengths = new Map<number, number[]>();
  private readonly tags = new Map<string, Tag>();

  get(form: string): Tag | undefined {
    return this.tags.get(form);
  }

  add(form: string, tag: Tag): void {
    if (form.length < WINDOW || this.tags.has(form)) return;
    this.tags.set(form, tag);
    const hash = hashAt(form, 0);
    this.filter ??= new Uint8Array(1 << BITS);
    this.filter[slotOf(hash)] = 1;
    const lengths = this.lengths.get(hash) ?? [];
    if (!lengths.includes(form.length))
      this.lengths.set(
        hash,
        [...lengths, form.length].sort((one, other) => other - one),
      );
  }

  /** Replaces each match, the longest where several start together. `replacement` may decline by returning nothing. */
  replace(text: string, replacement: (tag: Tag, start: number, end: number) => string | undefined): string {
    const { filter } = this;
    if (!filter) return text;
    let result = "";
    let copied = 0;
    let hash = 0;
    for (let at = 0; at < text.length; at++) {
      hash = ((hash << SHIFT) ^ (text.charCodeAt(at) & 31)) & 0x3fffffff;
      if (!filter[slotOf(hash)]) continue;
      const start = at + 1 - WINDOW;
      for (const length of start < 0 ? [] : (this.lengths.get(hash) ?? [])) {
        const end = start + length;
        const tag = end > copied && end <= text.length ? this.tags.get(text.slice(start, end)) : undefined;
        const hidden = tag === undefined ? undefined : replacement(tag, start, end);
        if (hidden === undefined) continue;
        // A secret that overlaps the one before it is hidden from where that one ends.
        result += text.slice(copied, Math.max(copied, start)) + hidden;
        copied = end;
        break;
      }
    }
    return copied ? result + text.slice(copied) : text;
  }
}
