// Finds a run's critical path: the resource that finished last, the resource that it waited for, and so on.
import { isResourceAddress, withoutKeys } from "../model/address.js";
import { durationOfSpan, type OperationSpan } from "./span.js";

/** A provider's lines are relayed late, so a resource may seem to end a little after the next has started. */
const LATE_MS = 500;

export interface PlacedSpan {
  span: OperationSpan;
  start: number;
  end: number;
}

/**
 * Puts spans on one timeline. Without timestamps, a span starts at the latest end that the console printed before it.
 */
export function placeOnTimeline(spans: readonly OperationSpan[]): PlacedSpan[] {
  const timed = spans.flatMap((span) =>
    span.start === undefined ? [] : { span, start: span.start, end: span.start + (durationOfSpan(span) ?? 0) },
  );
  if (timed.length) return timed;
  const placed = spans.flatMap((span) => (span.elapsed === undefined ? [] : { span, start: 0, end: 0 }));
  const lines = placed.flatMap((entry) => [
    { entry, line: entry.span.line, starts: true },
    { entry, line: entry.span.endLine, starts: false },
  ]);
  let clock = 0;
  for (const { entry, starts } of lines.sort((one, other) => one.line - other.line)) {
    if (starts) Object.assign(entry, { start: clock, end: clock + (entry.span.elapsed ?? 0) });
    else clock = Math.max(clock, entry.end);
  }
  return placed;
}

function namesIn(references: string): string[] {
  return withoutKeys(references)
    .split(" ")
    .filter((name) => !name.startsWith("("));
}

/**
 * Returns a function that lists the resources an address depends on, including through variables, locals and outputs.
 */
function dependenciesIn(references: ReadonlyMap<string, string>): (address: string) => Set<string> {
  const graph = new Map<string, string[]>();
  for (const [vertex, referred] of references) {
    const [name = ""] = namesIn(vertex);
    graph.set(name, [...(graph.get(name) ?? []), ...namesIn(referred)]);
  }
  return (address) => {
    // The search continues through resources too, because an unchanged resource still waits for its own dependencies.
    const reached = new Set(graph.get(withoutKeys(address)));
    for (const name of reached) for (const next of graph.get(name) ?? []) reached.add(next);
    return new Set([...reached].filter(isResourceAddress));
  };
}

function lastToEnd(placed: readonly PlacedSpan[]): PlacedSpan | undefined {
  const isLater = (one: PlacedSpan, other: PlacedSpan): boolean =>
    (one.end - other.end || one.span.endLine - other.span.endLine) > 0;
  return placed.reduce<PlacedSpan | undefined>(
    (last, entry) => (!last || isLater(entry, last) ? entry : last),
    undefined,
  );
}

/**
 * The critical path through one phase's spans, in order. Without a dependency graph, a span is taken to have waited for
 * the span that ended as it began.
 */
export function criticalPathOf(placed: readonly PlacedSpan[], references: ReadonlyMap<string, string>): PlacedSpan[] {
  const dependenciesOf = dependenciesIn(references);
  const chain: PlacedSpan[] = [];
  let earlier = placed;
  for (let link = lastToEnd(placed); link; ) {
    chain.push(link);
    const { start, span } = link;
    const needed = dependenciesOf(span.address);
    const waitedFor = (other: PlacedSpan): boolean => {
      if (!references.size || span.address.endsWith(".?"))
        return other.end >= start - 2 * LATE_MS && other.span.endLine < span.line;
      // The order is reversed for a destroy, which waits for the resources that refer to it.
      if (span.action !== "Delete")
        return other.span.address === span.address || needed.has(withoutKeys(other.span.address));
      return other.span.action === "Delete" && other.end >= start - 2 * LATE_MS;
    };
    earlier = earlier.filter((other) => other !== link && other.start <= start && other.end <= start + LATE_MS);
    link = lastToEnd(earlier.filter(waitedFor));
  }
  return chain.reverse();
}
