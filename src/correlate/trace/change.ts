import type { Operation } from "../../model/operation.js";
import { formatPath, type Path } from "../../model/path.js";
import type { Position } from "../../model/position.js";
import type { Trace } from "../../model/trace.js";
import { UNLOGGED, type Value } from "../../model/value.js";
import type { Observed } from "./observe.js";
import type { Wire } from "./wire.js";

/** A closed operation whose values are being followed. */
export interface Change {
  operation: Operation;
  prior: Value;
  /** With what the warnings add to the plan. */
  planned: Value;
  wire: Wire;
  /** It is an update, and none of its requests is a write. */
  wroteNothing: boolean;
}

export function plannedLine({ change }: Operation, path: Path): Position | undefined {
  for (let length = path.length; change?.lines && length > 0; length--) {
    const line = change.lines.get(formatPath(path.slice(0, length)));
    if (line) return { file: change.at.file, line };
  }
  return change?.at;
}

/** A trace of what the traffic shows. The lines of the plan and the state, and what was stored, are for the caller to add. */
export function traceOf({ wire }: Change, value: Pick<Trace, "path" | "planned" | "prior">, observed: Observed): Trace {
  const { path, planned, prior } = value;
  const { before, sent, returned, witness, blocks, strays, named } = observed;
  return {
    path,
    prior,
    planned,
    plannedAt: undefined,
    before,
    sent,
    returned,
    stored: UNLOGGED,
    storedAt: undefined,
    problem: undefined,
    fatal: false,
    readBack: wire.readBack,
    witness,
    blocks,
    strays,
    named,
  };
}
