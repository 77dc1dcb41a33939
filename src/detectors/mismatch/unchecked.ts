import { isSecretName } from "../../api/secret-name.js";
import { compare, mayBeSame } from "../../compare/equivalence.js";
import { describeNotations } from "../../compare/likeness.js";
import type { Apply } from "../../model/operation.js";
import { mayLackRequests } from "../../model/operation.js";
import { lastName } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, is } from "../../model/value.js";

/** Why a value that is not a fault is not confirmed either. Returns nothing if a response does confirm it. */
export function whyUnchecked(apply: Apply, trace: AttributeTrace): string | undefined {
  const incomplete = mayLackRequests(apply);
  const { planned, sent, returned } = trace;
  if (is(planned, "sensitive")) return "it is sensitive";
  if (!apply.exchanges.length)
    return incomplete ? "its requests could not be told from others'" : "the log shows no requests";
  if (hasValue(returned.value)) {
    const likeness = compare(planned, returned.value);
    if (!returned.isCertain) return `only a guess ties it to the field ${returned.field}`;
    if (likeness.answer === "same") return undefined;
    return likeness.answer === "probably"
      ? `what came back is only probably the same: it differs in ${describeNotations(likeness)}`
      : `${returned.field} holds another value, which may be the provider's form of it`;
  }
  if (incomplete) return "some of the change's lines may be missing";
  if (returned.whyAbsent === "unreadable") return "the response could not be read";
  return hasValue(sent.value) ? "it was sent, and no response shows it" : "no field was found for it";
}

/**
 * Whether no capture could confirm the value: it is sensitive, it came back in another spelling, or it is a create's
 * and no response has a certain field for it, as with `force_destroy`. An update's value that appears nowhere may have
 * been forgotten, so that stays in doubt.
 */
export function isBeyondCapture(apply: Apply, { planned, returned, path }: AttributeTrace): boolean {
  if (is(planned, "sensitive") || (typeof planned === "string" && isSecretName(lastName(path)))) return true;
  if (mayLackRequests(apply) || returned.whyAbsent === "unreadable") return false;
  if (returned.isCertain && hasValue(returned.value)) return mayBeSame(planned, returned.value);
  return apply.action === "Create";
}
