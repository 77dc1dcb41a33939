import { isExpression, withoutKeys } from "../model/address.js";
import type { Moment } from "../model/position.js";

/** Core logs what each vertex waits for every five seconds, so lines within this time belong to one round. */
const GRAPH_ROUND_MS = 4_000;

/** An expression that is awaited for less than this may only have been next in line. */
const SLOW_EXPRESSION_MS = 10_000;

/** The resources and expressions that the graph's walk waits for, as a TRACE log shows them. */
export class GraphWaits {
  private readonly awaited = new Map<string, { first: Moment; last: Moment }>();
  private readonly blocked = new Map<string, number>();

  add(address: string | undefined, waiter: string | undefined, at: Moment): void {
    if (address) this.awaited.set(address, { first: this.awaited.get(address)?.first ?? at, last: at });
    if (waiter) this.blocked.set(waiter, at.time ?? 0);
  }

  ended(address: string): void {
    this.awaited.delete(address);
  }

  clear(): void {
    this.awaited.clear();
  }

  /** The resources awaited in the latest round that are not blocked themselves, each with its first and last line. */
  latest(): [address: string, first: Moment, last: Moment][] {
    const round =
      [...this.awaited.values()].reduce((most, { last }) => Math.max(most, last.time ?? 0), 0) - GRAPH_ROUND_MS;
    const expanded = new Set([...this.awaited.keys()].filter((address) => address.endsWith("]")).map(withoutKeys));
    return [...this.awaited]
      .filter(([address]) => !expanded.has(address))
      .filter(
        ([address, { first, last }]) =>
          !isExpression(address) || (last.time ?? 0) - (first.time ?? 0) >= SLOW_EXPRESSION_MS,
      )
      .filter(([address, { last }]) => (last.time ?? 0) >= round && (this.blocked.get(address) ?? round - 1) < round)
      .map(([address, { first, last }]) => [address, first, last]);
  }
}
