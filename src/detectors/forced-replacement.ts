import type { PlannedChange } from "../model/change.js";
import { equivalent, identical, missingFrom } from "../model/equivalence.js";
import { formatPath, nameOf, type Path, valueAt } from "../model/path.js";
import { forEachLeaf, is, isShown, toJson, type Value } from "../model/value.js";
import { lineEvidence } from "./evidence.js";
import type { Rule, Verdict } from "./rule.js";

function leavesOf(value: Value): Set<string> {
  const leaves = new Set<string>();
  forEachLeaf(value, (leaf) => leaves.add(String(leaf)));
  return leaves;
}

/** Whether a component, and not the user, chose the new value: none of the user's inputs holds it. */
function isComputed({ component }: PlannedChange, planned: Value): boolean {
  if (!component) return false;
  const inputs = leavesOf(component.inputs);
  return [...leavesOf(planned)].some((leaf) => !inputs.has(leaf)) || (!inputs.size && is(planned, "list"));
}

function isRespelled(change: PlannedChange, path: Path): boolean {
  const [prior, planned] = [valueAt(change.prior, path), valueAt(change.planned, path)];
  const known = [prior, planned].every((value) => toJson(value) !== undefined || is(value, "absent"));
  return (
    known &&
    !identical(prior, planned) &&
    equivalent(planned, prior) &&
    equivalent(prior, planned) &&
    !differsInCaseOnly(prior, planned)
  );
}

/** A new name that differs in case or separators is a rename, although APIs often take such spellings for the same. */
function differsInCaseOnly(prior: Value, planned: Value): boolean {
  return (
    typeof prior === "string" &&
    typeof planned === "string" &&
    /[-_]/.test(prior + planned) &&
    prior.length === planned.length &&
    prior.toLowerCase() !== planned.toLowerCase() &&
    !prior.startsWith("{")
  );
}

function verdictOn(change: PlannedChange, name: string, paths: Path[]): Verdict {
  const [prior, planned] = [valueAt(change.prior, [name]), valueAt(change.planned, [name])];
  const gone =
    is(prior, "list") && is(planned, "list") && toJson(planned) ? missingFrom(planned.items, prior.items) : [];
  const removed = gone.flatMap((item) => (toJson(item) === undefined ? [] : [toJson(item) ?? null]));
  const respelled = isRespelled(change, [name]) || paths.every((path) => isRespelled(change, path));
  const computed = !respelled && isShown(planned) && !is(planned, "sensitive") && isComputed(change, planned);
  const line = change.lines?.get(formatPath(paths[0] ?? [])) ?? change.lines?.get(name) ?? change.at.line;
  const [message, advice] = respelled
    ? [
        "the resource is replaced although the old and new value mean the same",
        "Write the value as the state has it, and the replacement goes away. The provider should not treat the two as different.",
      ]
    : computed
      ? [
          `the resource is replaced over a value that ${change.component?.type} computed`,
          "If you did not change the component's inputs, something that it looks up has changed. Pass the value yourself to keep the resource.",
        ]
      : ["the resource is replaced because this attribute changed", "Nothing to do if you meant to replace it."];
  return {
    severity: respelled || computed ? "warning" : "info",
    attribute: name,
    message,
    advice,
    prior: toJson(prior),
    planned: toJson(planned),
    removed: removed.length ? removed : undefined,
    sensitive: is(prior, "sensitive") || is(planned, "sensitive") || undefined,
    evidence: [
      lineEvidence("planned", { file: change.at.file, line }, is(planned, "unknown") ? "known after apply" : undefined),
    ],
  };
}

export const forcedReplacement: Rule = {
  name: "forced-replacement",
  summary: "A resource is replaced because of an attribute.",
  check({ change, action, errors, warnings }) {
    // A replacement is judged once, when it is planned, and not again for each step of its apply.
    if (!change || action || errors.length || warnings.length) return [];
    const names = new Set(change.replacePaths.flatMap(([first]) => (first === undefined ? [] : nameOf(first))));
    return [...names].map((name) =>
      verdictOn(
        change,
        name,
        change.replacePaths.filter(([first]) => nameOf(first ?? "") === name),
      ),
    );
  },
};
