// How what was sent and what came back stand to the plan.

import { isMasked, mayBeSame, missingFrom } from "../../compare/equivalence.js";
import { differInUnit, isNumeric } from "../../compare/quantity.js";
import type { AttributeTrace, ComparisonResult, FieldValue } from "../../model/trace.js";
import {
  hasValue,
  hasValueOrIsAbsent,
  identical,
  is,
  isEmpty,
  isPrimitive,
  itemsOf,
  unmarked,
  type Value,
} from "../../model/value.js";

export function isChanged({ prior, planned }: AttributeTrace): boolean {
  return hasValueOrIsAbsent(prior) && !mayBeSame(prior, planned);
}

function lengthOf(value: Value): number | undefined {
  return is(value, "list") && !value.partial ? value.items.length : is(value, "object") ? 1 : undefined;
}

/** Where Terraform speaks of a list as a whole, its length is what can be compared. */
function compareCount(
  { value, missing, extra }: FieldValue,
  { planned, problem, sent, returned }: AttributeTrace,
): ComparisonResult {
  if (extra?.length) return "old";
  if (missing?.length) return "other";
  const implied = problem?.kind === "vanished" ? 1 : problem?.kind === "appeared" ? 0 : undefined;
  // Without the plan, a request that has what then vanished, or lacks what appeared, is taken to be as planned.
  const gain = (lengthOf(returned.value) ?? Number.NaN) - (lengthOf(sent.value) ?? Number.NaN);
  const isExplained = problem?.kind === "fewer" ? gain < 0 : problem?.kind === "more" && gain > 0;
  const count =
    problem?.counts?.[0] ?? lengthOf(planned) ?? implied ?? (isExplained ? lengthOf(sent.value) : undefined);
  if (!problem) return "planned";
  if (count === undefined || problem.kind === "set-element" || problem.kind === "sensitive") return "unseen";
  return lengthOf(value) === count ? "planned" : "other";
}

export function compareWithPlan(seen: FieldValue, trace: AttributeTrace): ComparisonResult {
  const { value, extra } = seen;
  const { planned, prior, stored, problem, shape } = trace;
  if (is(value, "absent")) return "left-out";
  if (!hasValue(value) || (isMasked(value) && !identical(value, stored))) return "unseen";
  if (problem ? problem.kind !== "value" : shape === "blocks") return compareCount(seen, trace);
  // Without the plan, a map's entry that vanished is known only to have been there.
  if (!hasValueOrIsAbsent(planned)) return is(stored, "absent") ? "planned" : "unseen";
  // When Terraform complains of a mere spelling, only the exact one tells the steps apart.
  const isStored = problem && identical(value, stored) && !identical(value, planned);
  if (!isStored && !extra?.length && mayBeSame(planned, value)) return "planned";
  const isOld = hasValue(prior) && (isChanged(trace) ? mayBeSame(prior, value) : identical(prior, value));
  if (extra?.length || isOld) return "old";
  // A doubtful field that holds none of the attribute's values is more likely another field.
  return seen.isCertain || !problem || mayBeSame(stored, value) ? "other" : "unseen";
}

function formOf(text: string): string {
  return text.replace(/[a-z]+/gi, "a").replace(/\d+/g, "9");
}

/** Whether two different values are in the same notation, so that one cannot be the provider's translation of the other. */
export function inSameNotation(planned: Value, wire: Value): boolean {
  if (is(planned, "list") && is(wire, "list")) {
    const missing = missingFrom(wire.items, planned.items);
    return (
      missing.length > 0 &&
      missingFrom(planned.items, wire.items).every((item) => missing.some((own) => inSameNotation(own, item)))
    );
  }
  if (typeof planned === "number" && typeof wire === "number")
    return planned > 0 && wire > 0 && !differInUnit(planned, wire);
  // A bare word may be one of an enumeration, which providers rename freely.
  if (typeof planned === "string" && typeof wire === "string")
    return formOf(planned) === formOf(wire) && /\d[^a-z\d]|[^a-z\d]\d/i.test(planned);
  return typeof planned === "boolean" && typeof wire === "boolean";
}

export type Kind = "number" | "flag" | "word";

/** Forms and XML have only text, so the text decides. Longer texts are rewritten by APIs in ways that no list can hold. */
export function kindOf(value: Value): Kind | undefined {
  const own = unmarked(value);
  if (own === null || !isPrimitive(own)) return undefined;
  const text = String(own);
  if (/^(?:true|false)$/i.test(text)) return "flag";
  return isNumeric(text) ? "number" : /^[A-Za-z][A-Za-z_-]{0,39}\d{0,3}$/.test(text) ? "word" : undefined;
}

/** Whether a list lacks planned elements and has none in their place, which might be their translation. */
export function onlyLost({ planned, prior }: AttributeTrace, { value, missing = [] }: FieldValue): boolean {
  return (
    missing.length > 0 &&
    !isEmpty(value) &&
    !missingFrom([...itemsOf(planned), ...itemsOf(prior)], itemsOf(value)).length
  );
}

/** Whether a value leaves the choice to the API. */
export function isOpenChoice(value: Value): boolean {
  return /^(?:-1|0|auto\w*|default|latest|any|inherit\w*|\w*unspecified|system|dynamic)$/i.test(String(value));
}
