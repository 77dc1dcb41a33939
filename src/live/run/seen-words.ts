import { detach } from "../../model/text.js";

const WORD = /[\p{L}\p{N}]+/gu;
/** Past either limit a word counts as not seen, so more is left out. */
const MOST_WORDS = 1_000_000;
const LONGEST_WORD = 100;

/** The words of a log, which tell whether writing a value into it would add anything to what it reveals. */
export class SeenWords {
  private readonly words = new Set<string>();

  add(chunk: Buffer): void {
    const { words } = this;
    for (const word of words.size < MOST_WORDS ? (chunk.toString().match(WORD) ?? []) : [])
      if (word.length <= LONGEST_WORD && !words.has(word)) words.add(detach(word));
  }

  hasAllOf(text: string): boolean {
    return (text.match(WORD) ?? []).every((word) => this.words.has(word));
  }
}
