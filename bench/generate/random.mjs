const WORDS = `amber anchor aspen basil birch bolt canyon cedar cobalt comet coral delta dune ember fable fern flint
  garnet glade harbor hazel indigo ivory jade juniper kelp lagoon larch lumen maple marble meadow nectar nova oasis onyx
  orchid pebble pine prism quartz raven reef ridge sable sierra spruce summit tundra umber vale willow yarrow zenith`.split(
  /\s+/,
);

/** Numbers, words and ids that depend on the seed alone. */
export class Random {
  constructor(seed) {
    this.state = seed >>> 0 || 1;
  }

  /** A whole number from 0 up to `bound`, by Marsaglia's xorshift. */
  below(bound) {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return Math.floor(((this.state >>> 0) / 2 ** 32) * bound);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  word() {
    return this.pick(WORDS);
  }

  hex(digits) {
    let text = "";
    while (text.length < digits) text += (65_536 + this.below(65_536)).toString(16).slice(1);
    return text.slice(0, digits);
  }

  uuid() {
    return [8, 4, 4, 4, 12].map((digits) => this.hex(digits)).join("-");
  }

  shuffled(items) {
    const result = [...items];
    for (let at = result.length - 1; at > 0; at--) {
      const other = this.below(at + 1);
      [result[at], result[other]] = [result[other], result[at]];
    }
    return result;
  }
}
