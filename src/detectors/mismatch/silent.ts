import { isServerOwned } from "../../correlate/conventions/server-owned.js";
import { equivalent, isMasked, missingFrom } from "../../model/equivalence.js";
import type { Cause, Severity } from "../../model/finding.js";
import { Fit, type Trace } from "../../model/operation.js";
import { lastName } from "../../model/path.js";
import { is, isEmpty, isShown, type Value } from "../../model/value.js";

export interface Judgement {
  cause: Cause;
  severity: Severity;
}

/** The factors between the units that an attribute and its field may have. */
const UNIT_RATIOS = [8, 24, 60, 100, 1000, 1024, 3600, 86_400, 1e6, 2 ** 20, 1e9, 2 ** 30];

function formOf(text: string): string {
  return text.replace(/[a-z]+/gi, "a").replace(/\d+/g, "9");
}

/** Whether two different values are in the same notation, so that one cannot be the provider's translation of the other. */
function inSameNotation(planned: Value, wire: Value): boolean {
  if (typeof planned === "number" && typeof wire === "number") {
    return planned > 0 && wire > 0 && !UNIT_RATIOS.includes(Math.max(planned / wire, wire / planned));
  }
  // A bare word may be one of an enumeration, which providers rename freely.
  if (typeof planned === "string" && typeof wire === "string")
    return formOf(planned) === formOf(wire) && /\d[^a-z\d]|[^a-z\d]\d/i.test(planned);
  return typeof planned === "boolean" && typeof wire === "boolean";
}

function itemsOf(value: Value): Value[] {
  return is(value, "list") ? value.items : [];
}

function judgeBlocks({ blocks, sent, planned }: Trace): Judgement {
  if (is(sent.value, "absent")) return { cause: "not-sent", severity: "error" };
  if (!is(sent.value, "list")) return { cause: "unknown", severity: "warning" };
  const surplus = sent.value.items.length - itemsOf(planned).length;
  if (surplus === 0) return { cause: "api-changed", severity: "error" };
  // Some APIs take a set's elements one request at a time.
  return blocks === "kept" && surplus > 0
    ? { cause: "sent-wrong", severity: "error" }
    : { cause: "unknown", severity: "warning" };
}

/** The API was given the planned value, and the same field comes back with another. */
function judgeSentAsPlanned(trace: Trace, stuck: boolean, inSet: boolean): Judgement | undefined {
  const { planned, prior, sent, returned, readBack } = trace;
  const isSameField =
    sent.place === returned.place
      ? (returned.fit >= Fit.loose && sent.fit === returned.fit) || Math.min(sent.fit, returned.fit) >= Fit.near
      : Math.min(sent.fit, returned.fit) >= Fit.near && !`${sent.place}${returned.place}`.includes(".");
  const doubt: Judgement = { cause: "api-changed", severity: "info" };
  const fault: Judgement = { cause: "api-changed", severity: "error" };
  if (is(returned.value, "absent"))
    return returned.fit === Fit.exact && typeof trace.path.at(-1) === "object" && !readBack ? fault : undefined;
  if (!isSameField || (!inSet && returned.fit < Fit.near)) return undefined;
  if (is(planned, "list")) {
    const extra = missingFrom(planned.items, itemsOf(returned.value));
    const lostSome = missingFrom(itemsOf(returned.value), planned.items).length > 0;
    const keptSome = missingFrom(itemsOf(prior), extra).length < extra.length;
    // An API may add elements of its own, which the provider then leaves out of the state.
    return lostSome || keptSome || !planned.items.length ? fault : doubt;
  }
  if (stuck) return fault;
  // A zero value asks for the API's default.
  if (isEmpty(planned) && planned !== false) return undefined;
  // The provider read this text back and stored the planned one, so it takes the two for the same.
  return typeof planned === "string" && !inSet && readBack ? doubt : fault;
}

/**
 * Judges a difference that Terraform did not warn of. That takes positive evidence, since providers convert values
 * and APIs normalise them in ways that no list can hold.
 */
export function judgeSilent(trace: Trace): Judgement | undefined {
  const { path, planned, prior, sent, returned, before } = trace;
  if (trace.blocks) return judgeBlocks(trace);
  if (sent.reason === "no-write") return { cause: "not-sent", severity: "error" };
  if (isMasked(returned.value) || isMasked(sent.value) || isServerOwned(lastName(path), planned, returned.value))
    return undefined;
  const isPrior = (value: Value): boolean => isShown(prior) && isShown(value) && equivalent(prior, value);
  const isPartial = is(planned, "list") && planned.partial === true;
  const changed = (isShown(prior) || is(prior, "absent")) && (isPartial || !equivalent(prior, planned));
  const stuck = changed && isPrior(returned.value);
  // The legacy SDK copies a planned set into the state, so Terraform cannot notice a difference inside one.
  const inSet = is(planned, "list") || path.some((step) => typeof step === "number");
  const removedItems = isPartial ? missingFrom(itemsOf(planned), itemsOf(prior)) : [];
  const sentAsPlanned =
    isShown(sent.value) &&
    equivalent(planned, sent.value) &&
    missingFrom(itemsOf(sent.value), removedItems).length === removedItems.length;
  if (sentAsPlanned) return judgeSentAsPlanned(trace, stuck, inSet);
  if (returned.fit < Fit.near || !isShown(returned.value)) return undefined;
  if (is(sent.value, "absent")) {
    const isReplacedByDefault =
      inSet && planned !== null && returned.fit === Fit.exact && changed && (isShown(prior) || !isEmpty(planned));
    const comparable =
      typeof planned === typeof returned.value &&
      !(typeof planned === "string" && !inSameNotation(planned, returned.value));
    return stuck || (isReplacedByDefault && comparable && planned !== "")
      ? { cause: "not-sent", severity: "error" }
      : undefined;
  }
  if (!isShown(sent.value)) return stuck ? { cause: "unknown", severity: "warning" } : undefined;
  if (sent.fit < Fit.near || !equivalent(sent.value, returned.value)) return undefined;
  const resent = isShown(before.value) && equivalent(before.value, sent.value);
  const isWrong =
    (changed && isPrior(sent.value)) || (inSet && (resent || changed) && inSameNotation(planned, sent.value));
  return isWrong ? { cause: "sent-wrong", severity: "error" } : undefined;
}
