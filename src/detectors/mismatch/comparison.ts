// Compares sent and returned values with the plan.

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

function elementCountOf(value: Value): number | undefined {
  return is(value, "list") && !value.partial ? value.items.length : is(value, "object") ? 1 : undefined;
}

/** Compares a list by its length, for a warning about the list as a whole, such as "element 2 has vanished". */
function compareCount(
  { value, missing, extra }: FieldValue,
  { planned, problem, sent, returned }: AttributeTrace,
): ComparisonResult {
  if (extra?.length) return "old";
  if (missing?.length) return "other";
  const implied = problem?.kind === "vanished" ? 1 : problem?.kind === "appeared" ? 0 : undefined;
  // Without a plan, the sent length is taken as the planned one if the response then shrank or grew as Terraform says.
  const gain = (elementCountOf(returned.value) ?? Number.NaN) - (elementCountOf(sent.value) ?? Number.NaN);
  const isExplained = problem?.kind === "fewer" ? gain < 0 : problem?.kind === "more" && gain > 0;
  const count =
    problem?.counts?.[0] ??
    elementCountOf(planned) ??
    implied ??
    (isExplained ? elementCountOf(sent.value) : undefined);
  if (!problem) return "planned";
  if (count === undefined || problem.kind === "set-element" || problem.kind === "sensitive") return "unseen";
  return elementCountOf(value) === count ? "planned" : "other";
}

export function compareWithPlan(seen: FieldValue, trace: AttributeTrace): ComparisonResult {
  const { value, extra } = seen;
  const { planned, prior, stored, problem, shape } = trace;
  if (is(value, "absent")) return "left-out";
  if (!hasValue(value) || (isMasked(value) && !identical(value, stored))) return "unseen";
  if (problem ? problem.kind !== "value" : shape === "blocks") return compareCount(seen, trace);
  // Without a plan, all that is known of a map's entry that vanished is that it had a value.
  if (!hasValueOrIsAbsent(planned)) return is(stored, "absent") ? "planned" : "unseen";
  // If Terraform warns of a mere spelling, such as "Web" and "web", only an exact comparison shows which step changed
  // it.
  const isStored = problem && identical(value, stored) && !identical(value, planned);
  if (!isStored && !extra?.length && mayBeSame(planned, value)) return "planned";
  const isOld = hasValue(prior) && (isChanged(trace) ? mayBeSame(prior, value) : identical(prior, value));
  if (extra?.length || isOld) return "old";
  // An uncertain field that has neither the planned nor the stored value is probably another attribute's.
  return seen.isCertain || !problem || mayBeSame(stored, value) ? "other" : "unseen";
}

function formOf(text: string): string {
  return text.replace(/[a-z]+/gi, "a").replace(/\d+/g, "9");
}

/**
 * Whether two different values have the same notation, as "10.1.0.0/16" and "10.2.0.0/16" do. Then neither is a
 * conversion of the other.
 */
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
  // A plain word does not count, because providers rename enum values: "gold" may be sent as "premium".
  if (typeof planned === "string" && typeof wire === "string")
    return formOf(planned) === formOf(wire) && /\d[^a-z\d]|[^a-z\d]\d/i.test(planned);
  return typeof planned === "boolean" && typeof wire === "boolean";
}

export type Kind = "number" | "flag" | "word";

/**
 * The kind of a simple value, judged by its text because forms and XML have no types. Longer texts have no kind, since
 * APIs rewrite "a b" in too many ways.
 */
export function kindOf(value: Value): Kind | undefined {
  const own = unmarked(value);
  if (own === null || !isPrimitive(own)) return undefined;
  const text = String(own);
  if (/^(?:true|false)$/i.test(text)) return "flag";
  return isNumeric(text) ? "number" : /^[A-Za-z][A-Za-z_-]{0,39}\d{0,3}$/.test(text) ? "word" : undefined;
}

/**
 * Whether a list lacks planned elements and has no new ones. A new one may be a conversion: `logs.publish` for
 * `logs-write`.
 */
export function onlyLacksElements({ planned, prior }: AttributeTrace, { value, missing = [] }: FieldValue): boolean {
  return (
    missing.length > 0 &&
    !isEmpty(value) &&
    !missingFrom([...itemsOf(planned), ...itemsOf(prior)], itemsOf(value)).length
  );
}

/** Whether a value leaves the choice to the API: `auto`, `latest`, 0, or an enum's "not set" such as `unknown_tier`. */
export function isOpenChoice(value: Value): boolean {
  return /^(?:-1|0|auto\w*|latest|any|inherit\w*|system|dynamic|(?:default|unknown|unspecified|unset)(?:_\w+)?|\w+_(?:default|unknown|unset)|\w*unspecified)$/i.test(
    String(value),
  );
}
