// Why a difference does not matter. These checks lower a finding to `info`, and none of them hides it.

import { isIP } from "node:net";
import { isSecretName } from "../../api/secret-name.js";
import { compare, isMasked, mayBeSame } from "../../compare/equivalence.js";
import { describeNotations, NOTATIONS } from "../../compare/likeness.js";
import { configures } from "../../model/change.js";
import type { Apply } from "../../model/operation.js";
import { lastName, nameOf } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import type { Value } from "../../model/value.js";
import { hasValue, hasValueOrIsAbsent, identical, is, isEmpty } from "../../model/value.js";
import { isInList } from "./cause.js";
import { compareWithPlan, inSameNotation, isChanged, isOpenChoice, kindOf } from "./comparison.js";
import { isResolvedForm, wasLookedUp } from "./resolved.js";
import { looksServerOwned } from "./server-owned.js";

export interface HarmlessReason {
  id: string;
  /** Completes "harmless: ...". */
  text: string;
}

export const HARMLESS = {
  spelling: { id: "spelling", text: "the two values mean the same, and differ only in format" },
  reordered: { id: "reordered", text: "the list has the same elements in a different order" },
  resolved: { id: "resolved", text: "the API resolved the planned value, as it resolves an alias or a major version" },
  apiDefault: { id: "api-default", text: "the API set a default for something that the plan left unset" },
  emptyBlock: { id: "empty-block", text: "an empty block is the same as none" },
  writeOnly: { id: "write-only", text: "the value is write-only" },
  rebuiltId: { id: "rebuilt-id", text: "the provider rebuilds the id from the attributes that changed" },
  serverOwned: { id: "server-owned", text: "the API sets this value, and the plan only copied the old one" },
  secret: { id: "secret", text: "APIs rarely return a secret as it was sent" },
  accepted: { id: "accepted", text: "the API returned a different value, which the provider seems to treat as equal" },
  noDifference: {
    id: "no-difference",
    text: "Terraform does not say what differs, and the requests and responses show no difference",
  },
  noResponse: { id: "no-response", text: "Terraform does not say what differs, and no response shows the attribute" },
} satisfies Record<string, HarmlessReason>;

/**
 * A value that appears is a default, as when `ttl = null` becomes 60. It is not one if the plan had removed that same
 * 60.
 */
function whyAdditionIsHarmless({ prior, stored, planned, problem }: AttributeTrace): HarmlessReason | undefined {
  if (!hasValue(prior) || isEmpty(prior)) return HARMLESS.apiDefault;
  if (problem?.kind === "value") return mayBeSame(prior, stored) ? undefined : HARMLESS.apiDefault;
  const countOf = (value: Value): number =>
    is(value, "list") ? value.items.length : hasValue(value) && !isEmpty(value) ? 1 : 0;
  return countOf(prior) > countOf(planned) ? undefined : HARMLESS.apiDefault;
}

/**
 * Whether the user changed the value. Without a plan the traffic shows it: the object had another value, or the write
 * did.
 */
function isSetByUser(trace: AttributeTrace, actual: Value): boolean {
  const { prior, planned, before, sent } = trace;
  if (hasValueOrIsAbsent(prior)) return !identical(prior, planned) && (hasValue(prior) || trace.problem !== undefined);
  const wasOther = before.isCertain && hasValue(before.value) && compareWithPlan(before, trace) !== "planned";
  return (
    (wasOther && compareWithPlan(sent, trace) === "planned") ||
    (sent.isCertain && hasValue(sent.value) && mayBeSame(actual, sent.value))
  );
}

/** An IP address that no write set may change by itself, as when a machine restarts and 192.0.2.1 becomes 192.0.2.9. */
function isReassignedAddress({ planned, sent }: AttributeTrace, actual: Value): boolean {
  return !hasValue(sent.value) && [planned, actual].every((value) => typeof value === "string" && isIP(value));
}

/** An update plans a computed attribute as unchanged, as with `node = "a"`, and the server then moves it to "b". */
function wasOnlyCarriedOver({ change, action }: Apply, trace: AttributeTrace, actual: Value): boolean {
  const { path, prior, planned, sent, before, problem } = trace;
  if (action !== "Update" || isEmpty(actual) || !problem) return false;
  const wasRead = before.isCertain && hasValue(before.value) && identical(before.value, planned);
  if (!(hasValue(prior) || wasRead || change?.source === "console")) return false;
  const isConfigured = path.length === 1 ? configures(change, nameOf(path[0] ?? "")) : undefined;
  // A schema's default is not configured either, and is sent. A long text is no default, even if the provider sends it
  // back.
  if (isConfigured === false && typeof planned === "string" && planned.length > 15) return true;
  return !isConfigured && !hasValue(sent.value);
}

/** The server may change an attribute that the user neither sets nor changes, such as an `etag`. */
function isServerOwned(apply: Apply, trace: AttributeTrace, actual: Value): boolean {
  if ((apply.action === "Create" && trace.problem) || isSetByUser(trace, actual)) return false;
  return (
    looksServerOwned(lastName(trace.path), trace.planned, actual) ||
    isReassignedAddress(trace, actual) ||
    wasOnlyCarriedOver(apply, trace, actual)
  );
}

/** Whether the provider sent exactly the old value. Then even a small change, such as "web" to "Web", was not made. */
export function resentOldValue({ prior, planned, sent, stored }: AttributeTrace): boolean {
  if (!hasValue(prior) || identical(prior, planned) || !identical(sent.value, prior) || !identical(stored, prior))
    return false;
  // The provider may expand a name to the link that the state had, or write a document in its normal form.
  const { answer, notations } = compare(planned, prior);
  return answer === "different" || notations.includes(NOTATIONS.case);
}

/** The values differ only in notation, as "1h" and "3600" do, or probably do, as "Web" and "web" do. */
function whySpellingIsHarmless(trace: AttributeTrace): HarmlessReason | undefined {
  const likeness = compare(trace.planned, trace.stored);
  if (!hasValue(trace.planned) || likeness.answer === "different" || resentOldValue(trace)) return undefined;
  if (likeness.answer === "same") return HARMLESS.spelling;
  const notations = describeNotations(likeness);
  return { id: `probably ${notations}`, text: `the two values are probably the same: they differ in ${notations}` };
}

/**
 * The legacy SDK plans an unset value as its type's zero, so `tier = ""` or `port = 0` leaves the choice to the API.
 */
function isZeroForUnset({ action }: Apply, { path, prior, planned, sent, stored }: AttributeTrace): boolean {
  if (planned === 0) return /(?:id|port)$/i.test(lastName(path)) && (!hasValue(prior) || isEmpty(prior));
  const wasRemoved = hasValue(prior) && !mayBeSame(prior, stored) && !hasValue(sent.value);
  return planned === "" && (wasRemoved || action === "Create");
}

/** A password comes back as `********`, or not at all. A flag such as `use_token` is no secret, whatever its name. */
function isWriteOnly({ path, planned, stored }: AttributeTrace): boolean {
  const isSecret = is(planned, "sensitive") || (typeof planned !== "boolean" && isSecretName(lastName(path)));
  return isMasked(stored) || (isSecret && isEmpty(stored));
}

/** An id may be made of other attributes, so `www_A` becomes `www_AAAA` when a record's type changes. */
function isRebuiltId({ path }: AttributeTrace): boolean {
  return path.length === 1 && lastName(path) === "id";
}

function whyValueIsHarmless(apply: Apply, trace: AttributeTrace): HarmlessReason | undefined {
  const { path, planned, stored } = trace;
  const spelling = whySpellingIsHarmless(trace);
  if (spelling) return spelling;
  if (isResolvedForm(lastName(path), planned, stored) || wasLookedUp(apply, planned, stored)) return HARMLESS.resolved;
  if (planned === null || is(planned, "absent")) return whyAdditionIsHarmless(trace);
  if (isZeroForUnset(apply, trace)) return HARMLESS.apiDefault;
  if (isWriteOnly(trace)) return HARMLESS.writeOnly;
  if (isRebuiltId(trace)) return HARMLESS.rebuiltId;
  return isServerOwned(apply, trace, stored) ? HARMLESS.serverOwned : undefined;
}

/** Why a difference that Terraform tolerated does not matter. Returns nothing if it does matter. */
export function whyToleratedIsHarmless(apply: Apply, trace: AttributeTrace): HarmlessReason | undefined {
  const { problem, planned, returned } = trace;
  switch (problem?.kind) {
    case "value":
      return whyValueIsHarmless(apply, trace);
    case "more":
    case "appeared":
      return whyAdditionIsHarmless(trace);
    case "fewer":
    case "vanished":
      // A block that sets nothing, such as `logging {}`, is not returned.
      return hasValue(planned) && isEmpty(planned) ? HARMLESS.emptyBlock : undefined;
    default:
      // "Planned set element does not correlate" is also logged when an element only gains a computed id.
      return hasValue(returned.value) ? HARMLESS.noDifference : HARMLESS.noResponse;
  }
}

/**
 * Whether the provider read a different text back and still stored the planned one, as with "gold" and "tier_gold". It
 * either treats the two as equal or does not look.
 */
export function mayBeAccepted(trace: AttributeTrace): boolean {
  const isOld = isChanged(trace) && compareWithPlan(trace.returned, trace) === "old";
  return typeof trace.planned === "string" && trace.wasReadBack && !isInList(trace) && !isOld;
}

/**
 * A truncated text ("page the team", "page the") or an unrelated word ("gold", "iron") is no other form of what was
 * sent.
 */
function isClearlyDifferent(sent: Value, returned: Value): boolean {
  if (typeof sent !== "string" || typeof returned !== "string" || isOpenChoice(sent)) return false;
  const [one, other] = [sent.toLowerCase(), returned.toLowerCase()];
  if (one.includes(" ") && other !== "" && one.startsWith(other)) return true;
  const isSameKind = kindOf(sent) !== undefined && kindOf(sent) === kindOf(returned);
  return (isSameKind && !one.includes(other) && !other.includes(one)) || inSameNotation(sent, returned);
}

/** Why a difference that only the traffic shows does not matter. The old value coming back always matters. */
export function whySilentIsHarmless(apply: Apply, trace: AttributeTrace): HarmlessReason | undefined {
  const { path, planned, sent, returned } = trace;
  const name = lastName(path);
  if (!hasValue(returned.value) || (isChanged(trace) && compareWithPlan(returned, trace) === "old")) return undefined;
  if (isResolvedForm(name, planned, returned.value) || wasLookedUp(apply, planned, returned.value))
    return HARMLESS.resolved;
  if (isServerOwned(apply, trace, returned.value)) return HARMLESS.serverOwned;
  // A `password` may come back hashed or encrypted.
  if (typeof planned !== "boolean" && isSecretName(name)) return HARMLESS.secret;
  return mayBeAccepted(trace) && !isClearlyDifferent(sent.value, returned.value) ? HARMLESS.accepted : undefined;
}
