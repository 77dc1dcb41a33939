import { SHORTEST_SECRET } from "../ingest/secrets/credential.js";

/** The number of characters that are hashed together as one gram. */
const GRAM = 4;
const LONGEST_STRIDE = 12;
const BITS = 20;

/** The bits of a filter slot: the gram occurs near the start of some string, at its start, or at its end. */
const GRAM_NEAR_START = 1;
const GRAM_AT_START = 2;
const GRAM_AT_END = 4;

function gramAt(text: string, at: number): number {
  return (
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 8) ^
    (text.charCodeAt(at + 2) << 16) ^
    (text.charCodeAt(at + 3) << 24)
  );
}

function slotOf(gram: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> (32 - BITS);
}

/** Accepts a match, or rejects it by returning false, so that a shorter match at the same position is tried. */
type Visit<Tag> = (tag: Tag, start: number, end: number) => boolean;

/**
 * Finds any of many strings in one pass, at a cost that does not grow with their number. It samples the text at a
 * stride short enough that no string can be missed.
 */
export class MultiStringMatcher<Tag> {
  private filter: Uint8Array | undefined;
  private stride = LONGEST_STRIDE;
  /** The lengths of the strings that start with each gram, longest first. */
  private readonly lengths = new Map<number, number[]>();
  private readonly tags = new Map<string, Tag>();

  get(form: string): Tag | undefined {
    return this.tags.get(form);
  }

  add(form: string, tag: Tag): void {
    if (form.length < SHORTEST_SECRET || this.tags.has(form)) return;
    this.tags.set(form, tag);
    this.stride = Math.min(this.stride, form.length - GRAM + 1);
    const first = gramAt(form, 0);
    for (let at = 0; at < this.stride; at++) this.mark(gramAt(form, at), GRAM_NEAR_START);
    this.mark(first, GRAM_AT_START);
    this.mark(gramAt(form, form.length - GRAM) + form.length, GRAM_AT_END);
    const lengths = this.lengths.get(first) ?? [];
    if (!lengths.includes(form.length)) lengths.push(form.length);
    lengths.sort((one, other) => other - one);
    this.lengths.set(first, lengths);
  }

  /** Visits the matches in order. Prefers the longest at each position, and skips any inside the previous match. */
  search(text: string, visit: Visit<Tag>): void {
    const { filter, stride } = this;
    if (!filter) return;
    let reached = 0;
    for (let at = 0; at + GRAM <= text.length; at += stride) {
      if (((filter[slotOf(gramAt(text, at))] ?? 0) & GRAM_NEAR_START) === 0) continue;
      for (let start = Math.max(0, at - stride + 1); start <= at; start++)
        reached = this.matchAt(text, start, reached, visit);
      // Skip most of a long match. Matches that overlap its end are still found.
      at = Math.max(at, reached - 100);
    }
  }

  /** Returns the end of the furthest match. */
  private matchAt(text: string, start: number, reached: number, visit: Visit<Tag>): number {
    const first = gramAt(text, start);
    if (!this.isMarked(first, GRAM_AT_START)) return reached;
    for (const length of this.lengths.get(first) ?? []) {
      const end = start + length;
      if (end <= reached) break;
      if (end > text.length || !this.isMarked(gramAt(text, end - GRAM) + length, GRAM_AT_END)) continue;
      const tag = this.tags.get(text.slice(start, end));
      if (tag !== undefined && visit(tag, start, end)) return end;
    }
    return reached;
  }

  private mark(gram: number, bit: number): void {
    this.filter ??= new Uint8Array(1 << BITS);
    this.filter[slotOf(gram)] = (this.filter[slotOf(gram)] ?? 0) | bit;
  }

  private isMarked(gram: number, bit: number): boolean {
    return ((this.filter?.[slotOf(gram)] ?? 0) & bit) !== 0;
  }
}
