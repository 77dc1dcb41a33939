import { detach } from "../../model/text.js";

const ALPHANUMERIC_WORD = /[\p{L}\p{N}]+/gu;
/** Beyond either limit, a word counts as not seen, so more values are omitted from the saved log. */
const MAX_SEEN_WORDS = 1_000_000;
const MAX_SEEN_WORD_LENGTH = 100;

/** The set of words in a log. Used to check whether writing a value to the log would reveal anything new. */
export class SeenWords {
  private readonly words = new Set<string>();

  add(chunk: Buffer): void {
    const { words } = this;
    for (const word of words.size < MAX_SEEN_WORDS ? (chunk.toString().match(ALPHANUMERIC_WORD) ?? []) : [])
      if (word.length <= MAX_SEEN_WORD_LENGTH && !words.has(word)) words.add(detach(word));
  }

  hasAllOf(text: string): boolean {
    return (text.match(ALPHANUMERIC_WORD) ?? []).every((word) => this.words.has(word));
  }
}
