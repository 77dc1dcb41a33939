import type { Action } from "../model/change.js";
import { formatDuration } from "../model/duration.js";
import type { Phase, RunTimes } from "../model/run.js";
import { criticalPathOf, type PlacedSpan, placeOnTimeline } from "./chain.js";
import type { OperationSpan } from "./span.js";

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
  chain: { address: string; kind: OperationSpan["kind"]; action: Action | null; duration_ms: number }[];
  /** How to shorten the run. */
  advice: string | null;
}

/** A run shorter than this gets no advice. */
const SHORT_MS = 2_000;

function placedDurationOf({ start, end }: PlacedSpan): number {
  return end - start;
}

function slowResourceAdvice({ span }: PlacedSpan, length: number): string {
  const { address, backoff, polling, api, throttled, kind, longestRetry, isSerial } = span;
  const most = Math.max(backoff, polling, api);
  const spent = `${address} spent ${formatDuration(most)}`;
  if (most < length / 2) {
    const why = span.requests
      ? "mostly waiting inside the provider between requests"
      : "and the log shows no requests for it";
    return `${address} took ${formatDuration(length)}, ${why}. To start it sooner, remove any dependencies that it does not need.`;
  }
  if (most === backoff && longestRetry)
    return throttled
      ? `${spent} backing off after being throttled. ${isSerial ? "A higher rate limit" : "A lower -parallelism or a higher rate limit"} would save most of that time.`
      : `${spent} backing off between retries. ${longestRetry} Fix the problem that the API reports, or add a dependency if the resource is waiting for another one.`;
  if (most === polling)
    return `${spent} polling until the API had finished. To shorten the run, start this resource sooner or make fewer resources depend on it.`;
  const remedy =
    kind === "apply"
      ? "Only a faster API or a smaller object"
      : "Planning with -refresh=false, or moving it to a separate state,";
  return `${spent} waiting for the API to respond. ${remedy} would save that time.`;
}

/**
 * Advises on the largest share of the wall time: one resource, a long dependency chain, waiting for a -parallelism
 * slot, or work outside any resource.
 */
function slowRunAdvice(wall: number, chain: PlacedSpan[], placed: PlacedSpan[], outside: number): string | null {
  const [longest] = chain.toSorted((one, other) => placedDurationOf(other) - placedDurationOf(one));
  if (!longest || wall < SHORT_MS) return null;
  const inChain = chain.reduce((sum, link) => sum + placedDurationOf(link), 0);
  const unchained = wall - outside - inChain;
  if (outside > Math.max(inChain, unchained))
    return `${formatDuration(outside)} was spent outside any resource: starting Terraform and its providers, handling the state, or waiting for approval.`;
  if (unchained > inChain) {
    const work = placed.reduce((sum, entry) => sum + placedDurationOf(entry), 0);
    return work > 4 * (wall - outside)
      ? `The run was limited by the number of resources, not by their dependencies: about ${Math.round(work / (wall - outside))} ran at a time. A higher -parallelism would shorten the run, if the API's rate limit allows it.`
      : `${formatDuration(unchained)} was spent on work that has no timings in the log, either in Terraform itself or in providers that log no requests.`;
  }
  if (placedDurationOf(longest) >= inChain / 3) return slowResourceAdvice(longest, placedDurationOf(longest));
  return `${chain.length} resources ran one after another for ${formatDuration(inChain)}. Removing a dependency between them would let them overlap.`;
}

export function runStatsOf(
  run: number,
  unit: string | undefined,
  spans: OperationSpan[],
  times: RunTimes | undefined,
): RunStats {
  const placed = placeOnTimeline(spans);
  const references = times?.references ?? new Map();
  const chain = [false, true].flatMap((applies) =>
    criticalPathOf(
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
    chain: chain.filter(placedDurationOf).map((link) => {
      const { address, kind, action = null } = link.span;
      return { address, kind, action, duration_ms: placedDurationOf(link) };
    }),
    advice: slowRunAdvice(wall ?? 0, chain, placed, leadIn + (times?.phases.get("idle") ?? 0)),
  };
}
