import { isSecretName } from "../../api/secret-name.js";
import { mayBeSame } from "../../compare/equivalence.js";
import { credentialIn } from "../../ingest/secrets/credential.js";
import { partsOf } from "../../model/address.js";
import type { Evidence, MismatchCause, Point } from "../../model/finding.js";
import type { Apply } from "../../model/operation.js";
import { formatPath, lastName } from "../../model/path.js";
import { counted } from "../../model/text.js";
import type { AttributeTrace, FieldValue } from "../../model/trace.js";
import { hasValue, is, isEmpty, isPrimitive, stringify, toJson, type Value } from "../../model/value.js";
import { lineEvidence, providerOf, reportAdvice, requestEvidence, responseEvidence } from "../evidence.js";
import { loggingAdviceFor } from "../provider-logging.js";
import type { RuleFinding } from "../rule.js";
import { describeReasons } from "./field-reasons.js";

const MESSAGES = {
  "sent-old": "the provider sent the old value",
  "sent-wrong": "the provider sent the wrong value",
  "no-write": "the provider made no request for this change",
  "only-in-mask": "the provider named the field in the update mask, but left it out of the request body",
  "outside-mask": "the provider left the field out of the update mask",
  "left-out": "the provider left the value out of the request",
  "kept-block": "the API kept a block that was removed",
  "dropped-block": "the API dropped a block that the provider sent",
  "kept-removed": "the API kept a value that the request removed",
  dropped: "the API dropped the value that the provider sent",
  changed: "the API returned a different value from the one that was sent",
  misread: "the API returned the planned value, but the provider did not store it",
  "result-differs": "the result differs from the plan",
  "stored-differs": "the stored value differs from the plan",
  "returned-differs": "the API returned a different value from the planned one",
};

function messageIdFor(cause: MismatchCause, trace: AttributeTrace): keyof typeof MESSAGES {
  const { sent, returned, prior, before, isFatal, problem, shape, isNamedInWrite } = trace;
  switch (cause) {
    case "sent-wrong":
      return [prior, before.value].some((value) => hasValue(value) && mayBeSame(value, sent.value))
        ? "sent-old"
        : "sent-wrong";
    case "not-sent":
      return sent.whyAbsent && sent.whyAbsent !== "unreadable" ? sent.whyAbsent : "left-out";
    case "api-changed":
      if (shape === "blocks" && returned.extra?.length) return "kept-block";
      if (shape === "blocks" && returned.missing?.length) return "dropped-block";
      if (isNamedInWrite && !hasValue(sent.value) && !returned.missing?.length) return "kept-removed";
      return is(returned.value, "absent") ? "dropped" : "changed";
    case "misread":
      return "misread";
    case "unknown":
      return !problem ? "returned-differs" : isFatal ? "result-differs" : "stored-differs";
  }
}

export function messageFor(cause: MismatchCause, trace: AttributeTrace): { messageId: string; message: string } {
  const messageId = messageIdFor(cause, trace);
  return { messageId, message: MESSAGES[messageId] };
}

/**
 * How to capture the requests. A tolerated warning, or a start line with a timestamp, shows that the log is at DEBUG
 * already.
 */
function captureAdvice({ isFatal }: AttributeTrace, { address = "", start, warnings, provider }: Apply): string {
  const isDebug = start?.time !== undefined || (!isFatal && warnings.length > 0 && provider?.version !== undefined);
  return (
    loggingAdviceFor(partsOf(address).provider, "requests", provider?.version) ??
    (isDebug ? "" : "To log the requests, set TF_LOG=DEBUG.")
  );
}

export function adviceFor(cause: MismatchCause, trace: AttributeTrace, apply: Apply): string {
  if (trace.isFatal && isEmpty(trace.planned) && isEmpty(trace.stored))
    return `One value is empty and the other is null, which Terraform treats as different. To work around this, leave ${formatPath(trace.path)} out of the configuration. ${reportAdvice(apply)}`;
  const outcome = trace.isFatal
    ? "This difference failed the apply, after the object had already been changed."
    : cause === "misread"
      ? "The real object has the planned value, but the state does not, so the next plan will show a change."
      : `Terraform reported no error${trace.problem ? "" : " or warning"} for this resource, but this setting does not have the planned value.`;
  if (cause === "api-changed") {
    return `${outcome} The provider sent the planned value, so the API changed it. Check the API's limits and policies, and configure a value that the API accepts.`;
  }
  if (cause !== "unknown") return `${outcome} ${reportAdvice(apply)}`;
  if (!apply.exchanges.length && apply.gaps.has("write-unattributed"))
    return `${outcome} This resource's requests could not be separated from other resources', so the log does not show where the value changed. List the requests with \`tflog-scan http\`.`;
  const remedy = apply.exchanges.length
    ? "The requests do not show which step changed it. List them with `tflog-scan http`."
    : `The log has no requests for this resource, so it cannot show whether ${providerOf(apply)} or the API changed the value. ${captureAdvice(trace, apply)}`.trim();
  return `${outcome} ${remedy}`;
}

/** Describes a block by the values that it sets, leaving out secrets. */
export function describeBlock(block: Value): string {
  const entries = is(block, "object") ? [...block.entries] : [];
  const set = entries.filter(
    ([name, value]) =>
      !isSecretName(name) &&
      !isEmpty(value) &&
      (isPrimitive(value) || (is(value, "list") && value.items.every(isPrimitive))),
  );
  return set.map(([name, value]) => `${name} = ${stringify(toJson(value) ?? null)}`).join(", ") || "a block";
}

function noteOn(value: Value, absent: string): string | undefined {
  if (is(value, "absent")) return absent;
  if (is(value, "sensitive") && !hasValue(value)) return "sensitive";
  if (is(value, "unknown")) return "known after apply";
  return is(value, "list") && value.partial ? "partly hidden in the plan" : undefined;
}

function wireNote({ value, whyAbsent }: FieldValue): string | undefined {
  if (whyAbsent === "outside-mask") return "not in the update mask";
  if (whyAbsent === "only-in-mask") return "in the update mask, not in the body";
  if (whyAbsent === "unreadable") return "not readable";
  return is(value, "unlogged") ? "no matching field" : noteOn(value, "left out");
}

type Values = Pick<RuleFinding, Point | "prior" | "evidence" | "sensitive" | "showsCounts">;

/** A trace's four values, each with its line. */
export function tracedValuesOf(trace: AttributeTrace): Values {
  const { planned, sent, returned, stored, plannedAt, storedAt, problem, path } = trace;
  const counts = problem?.counts?.map((count) => counted(count, "element"));
  const isWhole = problem ? problem.kind === "value" : trace.shape !== "blocks";
  const countOf = (seen: FieldValue): Evidence["note"] =>
    !isWhole && !wireNote(seen) && is(seen.value, "list") ? counted(seen.value.items.length, "element") : undefined;
  const shown = (seen: FieldValue): Evidence["note"] => wireNote(seen) ?? countOf(seen);
  const evidence: Evidence[] = [];
  const plannedCount =
    !isWhole && is(planned, "list") && !planned.partial ? counted(planned.items.length, "element") : undefined;
  if (plannedAt)
    evidence.push(lineEvidence("planned", plannedAt, counts?.[0] ?? plannedCount ?? noteOn(planned, "not set")));
  if (sent.exchange)
    evidence.push({
      ...requestEvidence("sent", sent.exchange),
      field: sent.field,
      note: shown(sent),
      signals: describeReasons(sent),
    });
  if (returned.exchange)
    evidence.push({
      ...responseEvidence("returned", returned.exchange),
      field: returned.field,
      note: shown(returned),
      signals: describeReasons(returned),
    });
  if (storedAt) evidence.push(lineEvidence("stored", storedAt, counts?.[1] ?? noteOn(stored, "missing")));
  const sensitive =
    (isSecretName(lastName(path)) &&
      [planned, stored].some((value) => typeof value === "string" && credentialIn(value, lastName(path)))) ||
    [planned, stored, trace.prior].some((value) => is(value, "sensitive"));
  return {
    prior: toJson(trace.prior) ?? undefined,
    planned: toJson(planned),
    sent: toJson(sent.value),
    returned: toJson(returned.value),
    stored: toJson(stored),
    sensitive: sensitive || problem?.kind === "sensitive" || undefined,
    evidence,
    showsCounts: !!(
      counts ||
      (plannedAt && plannedCount) ||
      [sent, returned].some((seen) => seen.exchange && countOf(seen))
    ),
  };
}
