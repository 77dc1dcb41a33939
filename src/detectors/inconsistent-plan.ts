import { mayBeSame } from "../compare/equivalence.js";
import { isUrn } from "../model/address.js";
import type { PlannedChange } from "../model/change.js";
import type { Problem } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { formatPath, valueAt } from "../model/path.js";
import { is, type Value } from "../model/value.js";
import { lineEvidence, providerOf } from "./evidence.js";
import type { Rule } from "./rule.js";

/** The rest are counted, and the finding's `triggers` name them all. */
const MAX_LISTED = 10;

function holdsUnknown(value: Value): boolean {
  if (is(value, "list")) return value.items.some(holdsUnknown);
  if (is(value, "object")) return [...value.entries.values()].some(holdsUnknown);
  return is(value, "sensitive") ? holdsUnknown(value.value) : is(value, "unknown");
}

/**
 * The attributes that may have turned an update into a replacement: the unknown ones in Terraform, the changed ones in
 * Pulumi.
 */
function triggersIn({ address, planned, prior, lines, configuration }: PlannedChange): string[] {
  const names = is(planned, "object") ? [...planned.entries.keys()] : [];
  if (isUrn(address))
    return names.filter((name) => lines?.has(name) || !mayBeSame(valueAt(prior, [name]), valueAt(planned, [name])));
  const unknown = names.filter((name) => holdsUnknown(valueAt(planned, [name])));
  const set = unknown.filter((name) => configuration && Object.hasOwn(configuration.expressions, name));
  return set.length ? set : unknown;
}

function problemDetails(problems: Problem[], actionChanged: boolean): string[] {
  const consequences = actionChanged ? problems.filter(({ now }) => is(now, "unknown")) : [];
  const others = actionChanged ? problems.filter(({ now }) => !is(now, "unknown")) : problems;
  const names = consequences.map(({ path }) => formatPath(path)).sort();
  return [
    ...(names.length ? [`Because of the new action, these attributes became unknown: ${names.join(", ")}.`] : []),
    ...others.slice(0, MAX_LISTED).map(({ text }) => text),
    ...(others.length > MAX_LISTED ? [`And ${others.length - MAX_LISTED} more.`] : []),
  ];
}

function replacementAdvice(operation: Operation, triggers: string[] | undefined): string {
  const isPulumi = isUrn(operation.address ?? "");
  const named = triggers?.join(", ");
  const noPlan = isPulumi
    ? "Run with --diff or PULUMI_DEBUG_GRPC to see the changed properties."
    : "To see which attribute caused this, add --plan, or capture the console output too (2>&1).";
  const found = isPulumi
    ? `One of these changed properties caused this: ${named}.`
    : `The likely trigger is ${named}, which was unknown in the plan.`;
  const trigger = !triggers ? noPlan : named ? found : "The plan shows no attribute that could have caused this.";
  return `${trigger} A second apply may replace the resource, so read that plan first. This is a bug in ${providerOf(operation)}, which planned an update that it cannot make in place.`;
}

export const inconsistentPlan: Rule = {
  name: "inconsistent-plan",
  summary: "The plan changed during the apply.",
  expected: "The apply carries out the plan.",
  stage: "final-plan",
  error: {
    kind: "final-plan",
    check(errors, operation) {
      const [first] = errors;

      const checked = errors.find((error) => error.actions)?.actions;
      const detailed = errors.find((error) => error.inconsistency?.actions);
      const actions = detailed?.inconsistency?.actions ?? checked;
      const problems = errors.flatMap((error) => error.inconsistency?.problems ?? []);
      const replaces = actions !== undefined && (actions.to?.includes("Then") ?? true);
      const change = workOf(operation)?.change;
      const triggers = replaces && change ? triggersIn(change) : undefined;
      const evidence = [lineEvidence("error", (detailed ?? first).at)];
      if (checked && !detailed)
        evidence.unshift({
          ...lineEvidence("plan", checked.at),
          note: checked.from ? "the two actions" : "the new action",
        });
      for (const name of change ? (triggers ?? []).slice(0, MAX_LISTED) : []) {
        if (change)
          evidence.push({
            ...lineEvidence("plan", change.at),
            line: change.lines?.get(name) ?? change.at.line,
            note: name,
          });
      }
      const valueAdvice = problems.length
        ? `A value changed between the plan and the apply. Either ${providerOf(operation)} planned it wrongly, or a resource that this one refers to did not get its planned value. Look for a value-mismatch finding on that resource. A second apply often succeeds.`
        : actions?.to === "NoOp"
          ? `Values that were unknown in the plan turned out to be unchanged, and ${providerOf(operation)} then planned no change at all. Nothing was sent for this resource: plan and apply again.`
          : "The log has only the first line of the error. Add the console output as a second file, or capture with 2>&1, to see what changed.";
      const details = problemDetails(problems, actions !== undefined);
      return [
        {
          severity: "error",
          messageId: actions ? `action-changed ${actions.from} ${actions.to}` : "plan-changed",
          message: actions
            ? `the planned action changed ${actions.from ? `from ${actions.from} ` : ""}to ${actions.to ?? "a replacement"}`
            : "the plan changed during the apply",
          advice: replaces ? replacementAdvice(operation, triggers) : valueAdvice,
          from_action: actions?.from,
          to_action: actions?.to,
          triggers,
          details: details.length ? details : undefined,
          source: first.configuredAt,
          evidence,
        },
      ];
    },
  },
};
