import { errorTextOf } from "../api/error-text.js";
import type { PlannedChange } from "../model/change.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { formatPath, type Path } from "../model/path.js";
import { is, type Value } from "../model/value.js";
import { lineEvidence, reportAdvice } from "./evidence.js";
import type { Rule, RuleFinding } from "./rule.js";

const IMPORT_ADVICE =
  "The resource is in the state, but no code could be generated for it: write it by hand and leave this property out.";

/**
 * The paths of null list elements. A null member of an object is only an unset property, but a null element fits no
 * type.
 */
function nullElements(value: Value, path: Path = []): Path[] {
  if (is(value, "object")) return [...value.entries].flatMap(([name, entry]) => nullElements(entry, [...path, name]));
  if (!is(value, "list")) return [];
  return value.items.flatMap((item, index) =>
    item === null ? [[...path, index]] : nullElements(item, [...path, index]),
  );
}

function fromError(error: Diagnostic, operation: Operation): RuleFinding {
  const text = errorTextOf(error);
  const evidence = [lineEvidence("error", error.at)];
  if (!text.includes("anonymous.pp")) {
    const attribute = /Path: (?!Target Type)(\S+)/.exec(text)?.[1];
    const message = "the provider received a null that its own data types cannot hold";
    return {
      severity: "error",
      attribute,
      messageId: "null-in-provider",
      message,
      advice: reportAdvice(operation),
      details: [text],
      source: error.configuredAt,
      evidence,
    };
  }
  const members = [...new Set([...text.matchAll(/[{,] ?([a-z]\w*):/gi)].map((match) => match[1]))];
  const type = /of type "([^"]+)"/.exec(text)?.[1];
  const what = members.length
    ? `It is a list of objects with ${members.join(", ")}.`
    : type
      ? `Its type is ${type}.`
      : undefined;
  return {
    severity: "error",
    messageId: "null-in-import",
    message: "the import read a null where the property's type needs a value",
    advice: `${IMPORT_ADVICE} To see which property it is, import again with PULUMI_DEBUG_GRPC=grpc.json and scan that file too.`,
    details: what ? [`The error does not name the property. ${what}`] : [text],
    evidence,
  };
}

/** A finding for each null in what a Pulumi import read. It is a warning until an error shows that it did harm. */
function importedNulls(
  change: PlannedChange | undefined,
  errors: readonly Diagnostic[],
  source: Pick<Operation, "provider">,
): RuleFinding[] {
  if (!change?.imported) return [];
  return nullElements(change.imported).map((path) => ({
    severity: errors.length ? "error" : "warning",
    attribute: formatPath(path),
    messageId: "null-in-import",
    message: "the import read a null where the property's type needs a value",
    advice: `${IMPORT_ADVICE} ${reportAdvice(source)}`,
    returned: null,
    evidence: [lineEvidence("returned", change.at), ...errors.map((error) => lineEvidence("error", error.at))],
  }));
}

export const nullValue: Rule = {
  name: "null-value",
  summary: "The provider returned null where its schema or generated code needs a value.",
  expected: "The provider returns a value of the type that its schema declares.",
  plan: (plan) => importedNulls(plan.change, [], plan),
  error: {
    kind: "null",
    check(errors, operation) {
      const located = importedNulls(workOf(operation)?.change, errors, operation);
      return located.length ? located : errors.map((error) => fromError(error, operation));
    },
  },
};
