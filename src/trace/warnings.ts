import type { Aliases } from "../model/config.js";
import { inconsistenciesOf } from "../model/operation.js";
import { valueAt } from "../model/path.js";
import { UNLOGGED } from "../model/value.js";
import { type AttributeWarning, Block } from "./attributes.js";
import { compareStates } from "./states.js";
import type { SubjectSource } from "./subject.js";
import { type Subject, subjectOf } from "./subject.js";

export function attributeWarningsOf(operation: SubjectSource): AttributeWarning[] {
  const warnings: AttributeWarning[] = [];
  for (const { problems, tolerated } of inconsistenciesOf(operation, "result"))
    for (const problem of problems) warnings.push({ problem, isFatal: !tolerated });
  const { change, stored } = operation;
  // Terraform has compared the states already, unless its messages are not in this log.
  if (warnings.length || !change || !stored) return warnings.filter(({ problem }) => problem.path.length > 0);
  return compareStates(change.planned, stored.value, stored.at).map((problem) => ({ problem, isFatal: false }));
}

/** A change's resource, with the values of its plan and those that Terraform complained of. */
export function subjectOfChange(operation: SubjectSource, aliases?: Aliases): Subject {
  const planned = operation.change?.planned ?? UNLOGGED;
  const prior = operation.action === "Create" ? null : (operation.change?.prior ?? UNLOGGED);
  const root = Block.of(planned, prior);
  for (const warning of attributeWarningsOf(operation)) {
    const { path } = warning.problem;
    root.add(warning, valueAt(prior, path), valueAt(planned, path), valueAt(operation.stored?.value ?? UNLOGGED, path));
  }
  return subjectOf(operation, root, aliases);
}
