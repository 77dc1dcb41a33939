/*
 * The one way in which pairing, attribution and field matching choose: each candidate is scored from a table of named
 * signals, and the best is taken only if it leads by a margin. The names stay on the result, to say why.
 */

/** One reason for or against a candidate. */
export interface Signal<Candidate, Context> {
  /** Shown to users, as the end of "chosen because ...". */
  name: string;
  /** Positive for the candidate, negative against, 0 if it says nothing, and `RULED_OUT` if it cannot be the one. */
  weigh(candidate: Candidate, context: Context): number;
}

export const RULED_OUT = Number.NEGATIVE_INFINITY;

export interface Scored<Candidate> {
  candidate: Candidate;
  score: number;
  /** The names of the signals that speak for it, in the table's order. */
  signals: string[];
}

/** The candidates that no signal rules out, best first. Put the signals that can rule out at the table's top. */
export function rank<Candidate, Context>(
  table: readonly Signal<Candidate, Context>[],
  candidates: Iterable<Candidate>,
  context: Context,
): Scored<Candidate>[] {
  const ranked: Scored<Candidate>[] = [];
  for (const candidate of candidates) {
    const signals: string[] = [];
    let score = 0;
    for (const signal of table) {
      const weight = signal.weigh(candidate, context);
      score += weight;
      if (score === RULED_OUT) break;
      if (weight > 0) signals.push(signal.name);
    }
    if (score !== RULED_OUT) ranked.push({ candidate, score, signals });
  }
  return ranked.sort((one, other) => other.score - one.score);
}

/** The best of a ranking, and those that it does not lead by `margin`. */
export function leaders<Candidate>(ranked: readonly Scored<Candidate>[], margin: number): Scored<Candidate>[] {
  const best = ranked[0]?.score ?? 0;
  return ranked.filter(({ score }) => best - score < margin);
}

/** The best of a ranking, if it scores at least `least` and leads every other by `margin`. */
export function winner<Candidate>(
  [best, second]: readonly Scored<Candidate>[],
  margin: number,
  least = RULED_OUT,
): Scored<Candidate> | undefined {
  return best && best.score >= least && best.score - (second?.score ?? RULED_OUT) >= margin ? best : undefined;
}
