import type { Claimant } from "./claimant.js";
import type { Tokens } from "./tokens.js";

/** A value that more claimants than this share tells them apart no better than none. */
const MOST_HOLDERS = 24;

/** Finds claimants by their values, so that a request costs the same however many are open. */
export class TokenIndex {
  private readonly holders = new Map<string, Set<Claimant>>();

  add(claimant: Claimant, token: string, weight: number): void {
    if (!token || (claimant.tokens.get(token) ?? 0) >= weight) return;
    claimant.tokens.set(token, weight);
    this.hold(claimant, token);
  }

  addAll(claimant: Claimant): void {
    for (const token of claimant.tokens.keys()) if (!token.includes("=")) this.hold(claimant, token);
  }

  remove(claimant: Claimant): void {
    for (const token of claimant.tokens.keys()) {
      const holders = this.holders.get(token);
      if (holders?.delete(claimant) && !holders.size) this.holders.delete(token);
    }
  }

  holdersOf(tokens: Iterable<string>): Set<Claimant> {
    const found = new Set<Claimant>();
    for (const token of tokens) {
      const holders = this.holders.get(token);
      if (holders && holders.size <= MOST_HOLDERS) for (const holder of holders) found.add(holder);
    }
    return found;
  }

  private hold(claimant: Claimant, token: string): void {
    const holders = this.holders.get(token);
    if (holders) holders.add(claimant);
    else this.holders.set(token, new Set([claimant]));
  }
}

/** How strongly a request's values point to a claimant. */
export function overlap(claimant: Claimant, tokens: Tokens): number {
  const [fewer, more] = tokens.size < claimant.tokens.size ? [tokens, claimant.tokens] : [claimant.tokens, tokens];
  let score = 0;
  for (const [token, weight] of fewer) score += weight * (more.get(token) ?? 0);
  return score;
}
