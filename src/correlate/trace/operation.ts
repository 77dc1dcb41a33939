import { isWrite } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";
import type { Trace } from "../../model/trace.js";
import { UNLOGGED } from "../../model/value.js";
import type { Change } from "./change.js";
import { traceSilent } from "./silent.js";
import { type Aliases, subjectOf } from "./subject.js";
import { plannedState, traceWarned, warnedOf } from "./warned.js";
import { Wire } from "./wire.js";
import type { WireMemory } from "./wire-memory.js";

/** Follows each attribute that Terraform complained of, and each that a response shows to differ from the plan. */
export function traceOperation(operation: Operation, memory: WireMemory, aliases: Aliases): Trace[] {
  const { action, exchanges, incomplete } = operation;
  const warned = warnedOf(operation);
  if (action === "Delete" || (!warned.length && !operation.change)) return [];
  const planned = plannedState(operation, warned);
  const change: Change = {
    operation,
    prior: action === "Create" ? null : (operation.change?.prior ?? UNLOGGED),
    planned,
    wire: new Wire(exchanges, subjectOf(operation, planned, aliases)),
    wroteNothing: action === "Update" && !incomplete && !exchanges.some(({ request }) => isWrite(request)),
  };
  const traces = warned.map((one) => traceWarned(change, one));
  const failed = operation.errors.some((error) => error.inconsistency?.stage !== "result" || !warned.length);
  if (incomplete || failed || !action || (!change.wire.writes.length && !change.wroteNothing)) return traces;
  const loud = traces.filter(({ problem }) => problem?.kind === "value").map(({ path }) => path);
  return traces.concat(traceSilent(change, loud, memory));
}
