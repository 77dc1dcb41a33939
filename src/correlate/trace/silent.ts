import { LIMITS } from "../../model/limits.js";
import { type Path, startsWith, valueAt } from "../../model/path.js";
import type { Trace } from "../../model/trace.js";
import { is, isShown, UNLOGGED } from "../../model/value.js";
import { type Change, plannedLine, traceOf } from "./change.js";
import { isUnseen, type Observed, observeSilently, observeUnwritten } from "./observe.js";
import { type PlannedValue, plannedValues } from "./planned-values.js";
import { Wire } from "./wire.js";
import type { WireMemory } from "./wire-memory.js";

const MOST_UNSEEN = 50;

function observerOf(
  { operation, wire, wroteNothing }: Change,
  memory: WireMemory,
): (value: PlannedValue) => Observed | undefined {
  if (!wroteNothing) return (value) => observeSilently(value, wire);
  const refresh = new Wire(memory.refreshOf(operation), wire.subject);
  const sibling = new Wire(memory.siblingWritesOf(operation), wire.subject);
  return (value) => observeUnwritten(value, wire, refresh, sibling);
}

/**
 * Follows each planned value outside `warned` that the traffic shows to differ. Those that could not be checked are
 * noted on the operation.
 */
export function traceSilent(change: Change, warned: Path[], memory: WireMemory): Trace[] {
  const { operation, wire } = change;
  const observe = observerOf(change, memory);
  const needsResponse = operation.action === "Update" && !operation.stored;
  const traces: Trace[] = [];
  for (const value of plannedValues(change.planned, change.prior)) {
    const { path, planned } = value;
    if (value.removed && is(planned, "list") && planned.items.length > LIMITS.setElements)
      operation.followed.oversized = true;
    if (warned.some((prefix) => startsWith(path, prefix))) continue;
    const observed = observe(value);
    const isSeen = observed !== undefined && (isShown(observed.returned.value) || observed.sent.reason === "no-write");
    if (needsResponse && !isSeen && operation.followed.unseen.length < MOST_UNSEEN && isUnseen(value, wire))
      operation.followed.unseen.push(path);
    if (!observed) continue;
    const trace = traceOf(change, value, observed);
    trace.plannedAt = plannedLine(operation, path);
    trace.stored = valueAt(operation.stored?.value ?? UNLOGGED, path);
    trace.storedAt = operation.stored?.at;
    traces.push(trace);
  }
  return traces;
}
