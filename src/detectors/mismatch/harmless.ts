// Why a difference does not matter. These lower a finding to `info`; none of them hides it.
import { isIP } from "node:net";
import { isSecretName } from "../../api/secret-name.js";
import { compare, isMasked, mayBeSame } from "../../compare/equivalence.js";
import { describeNotations, NOTATIONS } from "../../compare/likeness.js";
import type { Operation } from "../../model/operation.js";
import { lastName, nameOf } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, hasValueOrIsAbsent, identical, is, isEmpty, type Value } from "../../model/value.js";
import { isInList } from "./cause.js";
import { compareWithPlan, inSameNotation, isChanged, isOpenChoice, kindOf } from "./comparison.js";
import { isResolvedForm } from "./resolved.js";
import { looksServerOwned } from "./server-owned.js";

const DEFAULT = "the API set a default for something that the plan left unset";
const SERVERS = "the server owns this value, and the plan only carried it over";
const RESOLVED = "the value that came back is what the planned one stands for";

function whyAdditionIsHarmless({ prior, stored, planned, problem }: AttributeTrace): string | undefined {
  if (!hasValue(prior) || isEmpty(prior)) return DEFAULT;
  if (problem?.kind === "value") return mayBeSame(prior, stored) ? undefined : DEFAULT;
  const countOf = (value: Value): number =>
    is(value, "list") ? value.items.length : hasValue(value) && !isEmpty(value) ? 1 : 0;
  return countOf(prior) > countOf(planned) ? undefined : DEFAULT;
}

/** The plan shows a change, or the traffic does: the object held another value, or the write did. */
function isSetByUser(trace: AttributeTrace, actual: Value): boolean {
  const { prior, planned, before, sent } = trace;
  if (hasValueOrIsAbsent(prior)) return !identical(prior, planned) && (hasValue(prior) || trace.problem !== undefined);
  const wasOther = before.isCertain && hasValue(before.value) && compareWithPlan(before, trace) !== "planned";
  return (
    (wasOther && compareWithPlan(sent, trace) === "planned") ||
    (sent.isCertain && hasValue(sent.value) && mayBeSame(actual, sent.value))
  );
}

/** An attribute that the user did not change, and does not set, is the server's to change. */
function isServerOwned({ change, action }: Operation, trace: AttributeTrace, actual: Value): boolean {
  const { path, prior, planned, sent, before } = trace;
  if ((action === "Create" && trace.problem) || isSetByUser(trace, actual)) return false;
  if (looksServerOwned(lastName(path), planned, actual)) return true;
  // A machine that is restarted gets another address.
  if (!hasValue(sent.value) && [planned, actual].every((value) => typeof value === "string" && isIP(value)))
    return true;
  if (action !== "Update" || isEmpty(actual) || !trace.problem) return false;
  const wasRead = before.isCertain && hasValue(before.value) && identical(before.value, planned);
  if (!(hasValue(prior) || wasRead || change?.source === "console")) return false;
  const isConfigured = path.length === 1 ? change?.configured?.has(nameOf(path[0] ?? "")) : undefined;
  // A schema's default is not configured either, but the server does not own it: it is sent, or it is wiped.
  if (isConfigured === false && typeof planned === "string" && planned.length > 15) return true;
  return !isConfigured && !hasValue(sent.value);
}

/** However small a change is, the provider did not make it if it sent the old value to the letter. */
export function resentOldValue({ prior, planned, sent, stored }: AttributeTrace): boolean {
  if (!hasValue(prior) || identical(prior, planned) || !identical(sent.value, prior) || !identical(stored, prior))
    return false;
  // It may expand a name to the link that the state had, or write a document in its normal form.
  const { answer, notations } = compare(planned, prior);
  return answer === "different" || notations.includes(NOTATIONS.case);
}

/** Why a difference that Terraform tolerated does not matter; nothing if it does. */
export function whyToleratedIsHarmless(operation: Operation, trace: AttributeTrace): string | undefined {
  const { problem, planned, stored, prior, path } = trace;
  const name = lastName(path);
  switch (problem?.kind) {
    case "more":
    case "appeared":
      return whyAdditionIsHarmless(trace);
    case "fewer":
    case "vanished":
      return hasValue(planned) && isEmpty(planned) ? "an empty block is the same as none" : undefined;
    case "value":
      break;
    default:
      return `Terraform does not say what differs, and ${hasValue(trace.returned.value) ? "the traffic shows no difference" : "no response shows the attribute"}`;
  }
  const likeness = compare(planned, stored);
  if (hasValue(planned) && likeness.answer !== "different" && !resentOldValue(trace))
    return likeness.answer === "same"
      ? "the two values differ only in spelling"
      : `the two values are probably the same: they differ in ${describeNotations(likeness)}`;
  if (isResolvedForm(name, planned, stored)) return RESOLVED;
  if (planned === null || is(planned, "absent")) return whyAdditionIsHarmless(trace);
  // The legacy SDK plans a removed value as its type's zero, and the API then falls back on its default.
  const wasRemoved = planned === "" && hasValue(prior) && !mayBeSame(prior, stored) && !hasValue(trace.sent.value);
  const leavesChoice = planned === 0 && /(?:id|port)$/i.test(name) && (!hasValue(prior) || isEmpty(prior));
  if (wasRemoved || leavesChoice || (planned === "" && operation.action === "Create")) return DEFAULT;
  const isSecret = is(planned, "sensitive") || (typeof planned !== "boolean" && isSecretName(name));
  if (isMasked(stored) || (isSecret && isEmpty(stored))) return "the value is write-only";
  if (path.length === 1 && name === "id") return "the provider builds the id anew from the attributes that changed";
  return isServerOwned(operation, trace, stored) ? SERVERS : undefined;
}

/** The provider read this text back and kept the planned one. Either it takes the two for the same, or it does not look. */
export function mayBeAccepted(trace: AttributeTrace): boolean {
  const isOld = isChanged(trace) && compareWithPlan(trace.returned, trace) === "old";
  return typeof trace.planned === "string" && trace.wasReadBack && !isInList(trace) && !isOld;
}

/** A text that was cut short, or another value in the same notation, is no other form of the one that was sent. */
function isPlainlyAnother(sent: Value, returned: Value): boolean {
  if (typeof sent !== "string" || typeof returned !== "string" || isOpenChoice(sent)) return false;
  const [one, other] = [sent.toLowerCase(), returned.toLowerCase()];
  if (one.includes(" ") && other !== "" && one.startsWith(other)) return true;
  const isSameKind = kindOf(sent) !== undefined && kindOf(sent) === kindOf(returned);
  return (isSameKind && !one.includes(other) && !other.includes(one)) || inSameNotation(sent, returned);
}

/** The same for a difference that only the traffic shows. The old value is never an innocent one. */
export function whySilentIsHarmless(operation: Operation, trace: AttributeTrace): string | undefined {
  const { path, planned, returned } = trace;
  const name = lastName(path);
  if (!hasValue(returned.value) || (isChanged(trace) && compareWithPlan(returned, trace) === "old")) return undefined;
  if (isResolvedForm(name, planned, returned.value)) return RESOLVED;
  if (isServerOwned(operation, trace, returned.value)) return SERVERS;
  if (typeof planned !== "boolean" && isSecretName(name)) return "a secret seldom comes back as it was sent";
  return mayBeAccepted(trace) && !isPlainlyAnother(trace.sent.value, returned.value)
    ? "the API returned another value, which the provider seems to take for the same"
    : undefined;
}
