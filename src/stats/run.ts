import type { Action } from "../model/change.js";
import { formatDuration } from "../model/duration.js";
import type { Phase, RunTimes } from "../model/run.js";
import { chainOf, type Placed, place } from "./chain.js";
import type { Span } from "./span.js";

/** One run's timings, with the keys that `stats --format json` prints. */
export interface RunStats {
  run: number;
  unit?: string;
  start: string | null;
  wall_ms: number | null;
  /** The log has no timestamps, so the times are estimated from the console's "complete after" lines. */
  estimated: boolean;
  phases: { name: Phase; ms: number }[];
  /** The critical path: the reads and changes that determined the run's duration, in order. */
  chain: { address: string; kind: Span["kind"]; action: Action | null; duration_ms: number }[];
  /** How to shorten the run. */
  advice: string | null;
}

/** A run shorter than this gets no advice. */
const SHORT_MS = 2_000;

function lengthOf({ start, end }: Placed): number {
  return end - start;
}

function adviceOn({ span }: Placed, length: number): string {
  const { address, backoff, polling, api, throttled, kind, longestRetry, isSerial } = span;
  const most = Math.max(backoff, polling, api);
  const spent = `${address} spent ${formatDuration(most)}`;
  if (most < length / 2) {
    const why = span.requests
      ? "mostly between requests, in the provider's own waits"
      : "and the log shows no request of it";
    return `${address} took ${formatDuration(length)}, ${why}. Start it sooner by removing what it need not depend on.`;
  }
  if (most === backoff && longestRetry)
    return throttled
      ? `${spent} backing off after being throttled. ${isSerial ? "A higher rate limit" : "A lower -parallelism, or a higher rate limit,"} would save most of that.`
      : `${spent} backing off between tries. ${longestRetry} Fix what the API refuses, or add the dependency that it waits for.`;
  if (most === polling)
    return `${spent} polling until the API had finished. Only starting it sooner, or depending on it less, would shorten the run.`;
  const cure =
    kind === "apply" ? "Only a faster API, or a smaller object," : "A plan with -refresh=false, or a state of its own,";
  return `${spent} waiting for the API to answer. ${cure} would save that.`;
}

/**
 * Advises on the largest share of the wall time: one resource, a long dependency chain, waiting for a -parallelism
 * slot, or work outside any resource.
 */
function adviceFor(wall: number, chain: Placed[], placed: Placed[], outside: number): string | null {
  const [longest] = chain.toSorted((one, other) => lengthOf(other) - lengthOf(one));
  if (!longest || wall < SHORT_MS) return null;
  const inChain = chain.reduce((sum, link) => sum + lengthOf(link), 0);
  const unchained = wall - outside - inChain;
  if (outside > Math.max(inChain, unchained))
    return `${formatDuration(outside)} went to starting Terraform and its providers, the state or waiting for approval, and not to any resource.`;
  if (unchained > inChain) {
    const work = placed.reduce((sum, entry) => sum + lengthOf(entry), 0);
    return work > 4 * (wall - outside)
      ? `No chain set the length, but the number of resources: about ${Math.round(work / (wall - outside))} ran at a time. A higher -parallelism would shorten it, if the API allows.`
      : `${formatDuration(unchained)} went to work that the log does not time: Terraform's own, or that of providers that log no requests.`;
  }
  if (lengthOf(longest) >= inChain / 3) return adviceOn(longest, lengthOf(longest));
  return `${chain.length} resources ran one after another for ${formatDuration(inChain)}. Removing a dependency between them would let them overlap.`;
}

export function runStatsOf(
  run: number,
  unit: string | undefined,
  spans: Span[],
  times: RunTimes | undefined,
): RunStats {
  const placed = place(spans);
  const references = times?.references ?? new Map();
  const chain = [false, true].flatMap((applies) =>
    chainOf(
      placed.filter(({ span }) => (span.kind === "apply") === applies),
      references,
    ),
  );
  const { start, end } = times ?? {};
  const last = placed.reduce((latest, entry) => Math.max(latest, entry.end), end ?? 0);
  const wall = start === undefined && !placed.length ? null : last - (start ?? 0);
  const leadIn = placed.reduce((first, entry) => Math.min(first, entry.start), last) - (start ?? 0);
  const phases = [...(times?.phases ?? [])].map(([name, ms]) => ({ name, ms }));
  return {
    run,
    unit,
    start: start === undefined ? null : new Date(start).toISOString(),
    wall_ms: wall,
    estimated: start === undefined && wall !== null,
    phases,
    chain: chain.filter(lengthOf).map((link) => {
      const { address, kind, action = null } = link.span;
      return { address, kind, action, duration_ms: lengthOf(link) };
    }),
    advice: adviceFor(wall ?? 0, chain, placed, leadIn + (times?.phases.get("idle") ?? 0)),
  };
}
