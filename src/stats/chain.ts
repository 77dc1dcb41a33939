/* The chain of resources that set a run's length: the last to end, what it had to wait for, and so on back. */
import { isResourceAddress, withoutKeys } from "../model/address.js";
import { durationOfSpan, type Span } from "./span.js";

/** A provider's lines are relayed late, so a resource may seem to end a little after the next has started. */
const LATE_MS = 500;

export interface Placed {
  span: Span;
  start: number;
  end: number;
}

/** Puts spans on one clock. Without time stamps, each starts when the last one before it on the console had ended. */
export function place(spans: readonly Span[]): Placed[] {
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

/** Returns the resources that one refers to, also through variables, locals and outputs. */
function dependenciesIn(references: ReadonlyMap<string, string>): (address: string) => Set<string> {
  const graph = new Map<string, string[]>();
  for (const [vertex, referred] of references) {
    const [name = ""] = namesIn(vertex);
    graph.set(name, [...(graph.get(name) ?? []), ...namesIn(referred)]);
  }
  return (address) => {
    // A resource that does not change passes on the wait for its own dependencies, so the search goes through it too.
    const reached = new Set(graph.get(withoutKeys(address)));
    for (const name of reached) for (const next of graph.get(name) ?? []) reached.add(next);
    return new Set([...reached].filter(isResourceAddress));
  };
}

function lastToEnd(placed: readonly Placed[]): Placed | undefined {
  const isLater = (one: Placed, other: Placed): boolean =>
    (one.end - other.end || one.span.endLine - other.span.endLine) > 0;
  return placed.reduce<Placed | undefined>((last, entry) => (!last || isLater(entry, last) ? entry : last), undefined);
}

/** The chain among the spans of one phase, first link first. Without a graph, a link is what ended as the next began. */
export function chainOf(placed: readonly Placed[], references: ReadonlyMap<string, string>): Placed[] {
  const dependenciesOf = dependenciesIn(references);
  const chain: Placed[] = [];
  let earlier = placed;
  for (let link = lastToEnd(placed); link; ) {
    chain.push(link);
    const { start, span } = link;
    const needed = dependenciesOf(span.address);
    const waitedFor = (other: Placed): boolean => {
      if (!references.size || span.address.endsWith(".?"))
        return other.end >= start - 2 * LATE_MS && other.span.endLine < span.line;
      // What is destroyed waits for what refers to it.
      if (span.action !== "Delete")
        return other.span.address === span.address || needed.has(withoutKeys(other.span.address));
      return other.span.action === "Delete" && other.end >= start - 2 * LATE_MS;
    };
    earlier = earlier.filter((other) => other !== link && other.start <= start && other.end <= start + LATE_MS);
    link = lastToEnd(earlier.filter(waitedFor));
  }
  return chain.reverse();
}
