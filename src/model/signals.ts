/*
 * Pairing, attribution and field matching all choose in the same way: a table of signals scores each candidate, and the
 * best one is taken only if it leads by a margin. The result keeps the signals that favoured it, to explain the choice.
 */

/** One reason for or against a candidate. */
export interface Signal<Candidate, Context> {
  /** Positive for the candidate, negative against it, 0 if it says nothing, and `RULED_OUT` if it cannot be the one. */
  weigh(candidate: Candidate, context: Context): number;
}

export const RULED_OUT = Number.NEGATIVE_INFINITY;

export interface Scored<Candidate, Row> {
  candidate: Candidate;
  score: number;
  /** The rows of the table that favour it, in the table's order. */
  signals: Row[];
}

/** The candidates that no signal rules out, best first. Put the signals that can rule out at the top of the table. */
export function rank<Candidate, Context, Row extends Signal<Candidate, Context>>(
  table: readonly Row[],
  candidates: Iterable<Candidate>,
  context: Context,
): Scored<Candidate, Row>[] {
  const ranked: Scored<Candidate, Row>[] = [];
  for (const candidate of candidates) {
    const signals: Row[] = [];
    let score = 0;
    for (const signal of table) {
      const weight = signal.weigh(candidate, context);
      score += weight;
      if (score === RULED_OUT) break;
      if (weight > 0) signals.push(signal);
    }
    if (score !== RULED_OUT) ranked.push({ candidate, score, signals });
  }
  return ranked.sort((one, other) => other.score - one.score);
}

/** The best entry of a ranking, and those that trail it by less than `margin`. */
export function leaders<Entry extends { score: number }>(ranked: readonly Entry[], margin: number): Entry[] {
  const best = ranked[0]?.score ?? 0;
  return ranked.filter(({ score }) => best - score < margin);
}

/** The best entry of a ranking, if it scores at least `least` and leads every other by `margin`. */
export function winner<Entry extends { score: number }>(
  [best, second]: readonly Entry[],
  margin: number,
  least = RULED_OUT,
): Entry | undefined {
  return best && best.score >= least && best.score - (second?.score ?? RULED_OUT) >= margin ? best : undefined;
}
