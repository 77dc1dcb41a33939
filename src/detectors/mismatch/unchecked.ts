import { isSecretName } from "../../api/secret-name.js";
import { compare, mayBeSame } from "../../compare/equivalence.js";
import { describeNotations } from "../../compare/likeness.js";
import type { Apply } from "../../model/operation.js";
import { mayLackRequests } from "../../model/operation.js";
import { lastName } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, is, isEmpty } from "../../model/value.js";

/** Why a value that is not a fault is not confirmed either. Returns nothing if a response does confirm it. */
export function whyUnchecked(apply: Apply, trace: AttributeTrace): string | undefined {
  const incomplete = mayLackRequests(apply);
  const { planned, sent, returned } = trace;
  if (is(planned, "sensitive")) return "the value is sensitive";
  if (!apply.exchanges.length)
    return incomplete
      ? "the resource's requests could not be separated from other resources'"
      : "the log shows no requests";
  if (hasValue(returned.value)) {
    const likeness = compare(planned, returned.value);
    if (!returned.isCertain) return `the field ${returned.field} may be this attribute, but the match is uncertain`;
    if (likeness.answer === "same") return undefined;
    return likeness.answer === "probably"
      ? `the returned value is probably the same, but differs in ${describeNotations(likeness)}`
      : `${returned.field} holds a different value, which may be the API's format for the planned one`;
  }
  if (incomplete) return "some log lines of this change may be missing";
  if (returned.whyAbsent === "unreadable") return "the response could not be read";
  return hasValue(sent.value)
    ? "the value was sent, but no response contains it"
    : "no request or response has a matching field";
}

/**
 * Whether no capture could confirm the value: it is sensitive, it came back in another spelling, or it is a create's
 * and no response has a certain field for it, as with `force_destroy`. An update's value that appears nowhere may have
 * been forgotten, so that stays in doubt.
 */
export function isBeyondCapture(apply: Apply, { planned, returned, stored, problem, path }: AttributeTrace): boolean {
  if (is(planned, "sensitive") || (typeof planned === "string" && isSecretName(lastName(path)))) return true;
  // Terraform's warning shows that the provider read the value back in another spelling, even if no response does.
  if (problem?.kind === "value" && !isEmpty(planned) && hasValue(stored) && mayBeSame(planned, stored)) return true;
  if (mayLackRequests(apply) || returned.whyAbsent === "unreadable") return false;
  if (returned.isCertain && hasValue(returned.value)) return mayBeSame(planned, returned.value);
  return apply.action === "Create";
}
