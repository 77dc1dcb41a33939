import { isResolvedForm } from "../../correlate/conventions/resolved.js";
import { isServerOwned } from "../../correlate/conventions/server-owned.js";
import { equivalent, isMasked, missingFrom, strayItems } from "../../model/equivalence.js";
import type { Cause, Severity } from "../../model/finding.js";
import { lastName } from "../../model/path.js";
import { Fit, type Trace } from "../../model/trace.js";
import { is, isEmpty, isShown, isTold, itemsOf, type ListValue, type Value } from "../../model/value.js";

export interface Judgement {
  cause: Cause;
  severity: Severity;
}

const fault = (cause: Cause): Judgement => ({ cause, severity: cause === "unknown" ? "warning" : "error" });
const DOUBT: Judgement = { cause: "api-changed", severity: "info" };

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

/** The legacy SDK copies a planned set into the state, so Terraform cannot notice a difference inside one. */
function isInBlock({ path }: Trace): boolean {
  return path.some((step) => typeof step === "number");
}

/** Whether the request's field and the response's are one field. */
function isSameField(trace: Trace): boolean {
  const { sent, returned } = trace;
  const areNear = Math.min(sent.fit, returned.fit) >= Fit.near;
  if (sent.place === returned.place) return areNear || (isInBlock(trace) && sent.fit === returned.fit);
  const [sentName, returnedName] = [sent, returned].map(({ place }) => place?.split(".").at(-1));
  return areNear && (isInBlock(trace) ? sentName === returnedName : !`${sent.place}${returned.place}`.includes("."));
}

function judgeBlocks({ blocks, sent, planned, named }: Trace): Judgement {
  const surplus = itemsOf(sent.value).length - itemsOf(planned).length;
  if (is(sent.value, "list") && surplus === 0) return fault("api-changed");
  if (blocks === "kept" && surplus > 0) return fault("sent-wrong");
  if (named) return fault("api-changed");
  return fault(is(sent.value, "unlogged") ? "unknown" : "not-sent");
}

function judgeSet(trace: Trace, planned: ListValue): Judgement | undefined {
  const { prior, sent, returned, before, named } = trace;
  const { lost, kept } = strayItems(planned, prior, returned.value);
  const inRequest = strayItems(planned, prior, sent.value);
  if (is(sent.value, "list") && equivalent(planned, sent.value) && !inRequest.kept.length) {
    if (!is(returned.value, "list") || !(isSameField(trace) || (sent.place === returned.place && kept.length)))
      return undefined;
    // An API may add elements of its own, which the provider then leaves out of the state.
    return lost.length || kept.length || (!planned.items.length && !planned.partial) ? fault("api-changed") : DOUBT;
  }
  if (!is(returned.value, "list") || returned.fit < Fit.near) return undefined;
  const foreign = missingFrom([...planned.items, ...itemsOf(prior)], returned.value.items);
  const wasRead = isShown(before.value) && equivalent(before.value, sent.value);
  // What looks lost may be there in the provider's translation, unless all else is as planned or as it was.
  const isUntranslated =
    !foreign.length || (wasRead && foreign.every((item) => lost.some((own) => inSameNotation(own, item))));
  if (!kept.length && !(lost.length && isUntranslated && (returned.value.items.length > 0 || named))) return undefined;
  if (is(sent.value, "list") && equivalent(sent.value, returned.value)) return fault("sent-wrong");
  if (named) return fault(inRequest.kept.length ? "unknown" : "api-changed");
  return fault(is(sent.value, "unlogged") ? "unknown" : "not-sent");
}

/** The API was given the planned value, and the response shows another. */
function judgeSentAsPlanned(trace: Trace, stuck: boolean): Judgement | undefined {
  const { path, planned, returned, readBack } = trace;
  if (is(returned.value, "absent"))
    return returned.fit === Fit.exact && typeof path.at(-1) === "object" && !readBack
      ? fault("api-changed")
      : undefined;
  if (!isSameField(trace)) return undefined;
  if (stuck) return fault("api-changed");
  // A zero value asks for the API's default.
  if (isEmpty(planned) && planned !== false) return undefined;
  // The provider read this text back and stored the planned one, so it takes the two for the same.
  return typeof planned === "string" && !isInBlock(trace) && readBack ? DOUBT : fault("api-changed");
}

function judgeValue(trace: Trace): Judgement | undefined {
  const { planned, prior, sent, returned, before } = trace;
  const isPrior = (value: Value): boolean => isShown(prior) && isShown(value) && equivalent(prior, value);
  const changed = isTold(prior) && !equivalent(prior, planned);
  const stuck = changed && isPrior(returned.value);
  if (isShown(sent.value) && equivalent(planned, sent.value)) return judgeSentAsPlanned(trace, stuck);
  if (returned.fit < Fit.near || !isShown(returned.value)) return undefined;
  if (is(sent.value, "absent")) {
    // In a new block a zero value may only be the SDK's way to say "unset".
    const wasSet = changed && planned !== null && planned !== "" && (isShown(prior) || !isEmpty(planned));
    const isComparable =
      typeof planned === "string" ? inSameNotation(planned, returned.value) : typeof planned === typeof returned.value;
    return stuck || (isInBlock(trace) && returned.fit === Fit.exact && wasSet && isComparable)
      ? fault("not-sent")
      : undefined;
  }
  if (!isShown(sent.value)) return stuck ? fault("unknown") : undefined;
  if (sent.fit < Fit.near || !equivalent(sent.value, returned.value)) return undefined;
  const wasRead = isShown(before.value) && equivalent(before.value, sent.value);
  const isWrong =
    (changed && isPrior(sent.value)) ||
    (isInBlock(trace) && (wasRead || changed) && inSameNotation(planned, sent.value));
  return isWrong ? fault("sent-wrong") : undefined;
}

/**
 * Judges a difference that Terraform did not warn of. That takes positive evidence, since providers convert values
 * and APIs normalise them in ways that no list can hold.
 */
export function judgeSilent(trace: Trace): Judgement | undefined {
  const { path, planned, sent, returned } = trace;
  if (trace.blocks) return judgeBlocks(trace);
  if (sent.reason === "no-write") return fault("not-sent");
  if (isMasked(returned.value) || isMasked(sent.value) || isServerOwned(lastName(path), planned, returned.value))
    return undefined;
  if (isResolvedForm(lastName(path), planned, returned.value)) return undefined;
  return is(planned, "list") ? judgeSet(trace, planned) : judgeValue(trace);
}
