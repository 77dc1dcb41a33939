import type { Problem } from "../../model/diagnostic.js";
import { equivalent } from "../../model/equivalence.js";
import type { Exchange } from "../../model/exchange.js";
import { inconsistenciesOf, type Operation } from "../../model/operation.js";
import { valueAt, withValueAt } from "../../model/path.js";
import { Fit, type Trace } from "../../model/trace.js";
import { is, isEmpty, isShown, UNLOGGED, type Value } from "../../model/value.js";
import { type Change, plannedLine, traceOf } from "./change.js";
import { follow, NOT_WRITTEN, type Observed } from "./observe.js";
import { compareStates } from "./states.js";
import { subjectOf } from "./subject.js";
import { NOT_SEEN, Wire } from "./wire.js";

const UNOBSERVED: Observed = { sent: NOT_SEEN, returned: NOT_SEEN, before: NOT_SEEN };

/** A difference between the plan and the new state, and whether the run failed on it. */
export interface Warned {
  problem: Problem;
  fatal: boolean;
}

export function warnedOf(operation: Operation): Warned[] {
  const warned: Warned[] = [];
  for (const { problems, tolerated } of inconsistenciesOf(operation, "result"))
    for (const problem of problems) warned.push({ problem, fatal: !tolerated });
  const { change, stored } = operation;
  // Terraform has compared the states already, unless its messages are not in this log.
  if (warned.length || !change || !stored) return warned.filter(({ problem }) => problem.path.length > 0);
  return compareStates(change.planned, stored.value, stored.at).map((problem) => ({ problem, fatal: false }));
}

/** The plan, with what the warnings add: they show values that were unknown or hidden in it. */
export function plannedState(operation: Operation, warned: Warned[]): Value {
  let state = operation.change?.planned ?? UNLOGGED;
  for (const { problem } of warned.slice(0, 1000)) {
    const { path, kind, was } = problem;
    if (!isShown(was) || isEmpty(was)) continue;
    const known = valueAt(state, path);
    if (kind === "value" && !isShown(known)) state = withValueAt(state, path, was);
    else if (
      kind === "set-element" &&
      (!is(known, "list") || (known.partial && !known.items.some((item) => equivalent(item, was))))
    ) {
      state = withValueAt(state, path, {
        kind: "list",
        items: [...(is(known, "list") ? known.items : []), was],
        partial: true,
      });
    }
  }
  return state;
}

/** Whether one of these requests writes a field for an attribute that Terraform warned of. */
export function holdsWarnedField(operation: Operation, exchanges: Exchange[]): boolean {
  const warned = warnedOf(operation);
  const wire = new Wire(exchanges, subjectOf(operation, plannedState(operation, warned), []));
  return warned.some(({ problem: { path, was, now } }) => {
    const sent = equivalent(was, now) ? NOT_SEEN : wire.sent({ path, values: [was, now] });
    return sent.fit >= Fit.near && (isShown(sent.value) || sent.reason === "outside-mask");
  });
}

/** Follows an attribute that Terraform complained of. */
export function traceWarned(change: Change, { problem, fatal }: Warned): Trace {
  const { operation, wire } = change;
  const { path, kind, was, now } = problem;
  const isValue = kind === "value";
  const planned = isValue && !is(was, "unlogged") ? was : valueAt(change.planned, path);
  const stored = isValue && !is(now, "unlogged") ? now : valueAt(operation.stored?.value ?? UNLOGGED, path);
  const prior = valueAt(change.prior, path);
  const blocks =
    !isValue &&
    !(is(planned, "list") && planned.items.length > 0 && planned.items.every((item) => !is(item, "object")));
  const isNoise = isValue && !fatal && isEmpty(planned) && isEmpty(stored);
  const hasTraffic = operation.exchanges.length > 0;
  const observed =
    isNoise || !hasTraffic ? UNOBSERVED : follow(wire, { path, values: [planned, stored, prior], blocks });
  const trace = traceOf(change, { path, planned, prior }, observed);
  if (change.wroteNothing && hasTraffic) trace.sent = NOT_WRITTEN;
  if (operation.ambiguous && is(trace.sent.value, "absent")) trace.sent = NOT_SEEN;
  const isInPlan = !isNoise && !is(valueAt(operation.change?.planned ?? UNLOGGED, path), "unlogged");
  trace.plannedAt = isInPlan ? plannedLine(operation, path) : problem.at;
  trace.stored = stored;
  trace.storedAt = problem.at;
  trace.problem = problem;
  trace.fatal = fatal;
  return trace;
}
