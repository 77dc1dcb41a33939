import type { Aliases } from "../model/config.js";
import { inconsistenciesOf } from "../model/operation.js";
import { valueAt } from "../model/path.js";
import { UNLOGGED } from "../model/value.js";
import { type AttributeWarning, Block } from "./attributes.js";
import { compareStates } from "./states.js";
import type { SubjectSource } from "./subject.js";
import { type Subject, subjectOf } from "./subject.js";

function attributeWarningsOf(operation: SubjectSource): AttributeWarning[] {
  const warnings: AttributeWarning[] = [];
  for (const { problems, tolerated } of inconsistenciesOf(operation, "result"))
    for (const problem of problems) warnings.push({ problem, isFatal: !tolerated });
  const { change, stored } = operation;
  // Compare the states only if the log has no warnings. If it has any, Terraform has compared them already.
  if (warnings.length || !change || !stored) return warnings.filter(({ problem }) => problem.path.length > 0);
  return compareStates(change.planned, stored.value, stored.at).map((problem) => ({ problem, isFatal: false }));
}

/** Builds a change's resource from the values in its plan and in Terraform's warnings. */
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
