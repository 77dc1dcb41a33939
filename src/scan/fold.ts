import { withoutRequestIds } from "../api/error-text.js";
import { withoutKeys } from "../model/address.js";
import type { Finding } from "../model/finding.js";
import { wordingOf } from "../model/finding.js";

/** Whether a finding only passes on an error, so that its words are what tells it from another. */
function quotesError({ attribute, cause, from_action, to_action, evidence }: Finding): boolean {
  return !attribute && !cause && !from_action && !to_action && evidence.some(({ role }) => role === "error");
}

/** The reason that a finding passes on, less what differs each time; "" for a finding of any other kind. */
export function reasonOf(finding: Finding): string {
  const { message, status, code, details = [], source } = finding;
  if (!quotesError(finding)) return "";
  // Under an API's answer the details only say how the provider put it.
  const words = status || code ? [message] : [message, ...details, source?.file, source?.line];
  return withoutRequestIds(words.join("\n"));
}

/** Findings with the same key are shown as one, with the others' addresses. Nothing, for one that stands alone. */
export function foldKey(finding: Finding): string | undefined {
  const { unit, rule, severity, address, attribute, cause, status, advice } = finding;
  if (!address) return undefined;
  const fault = quotesError(finding)
    ? [reasonOf(finding), advice]
    : [withoutKeys(address), attribute, cause, status, wordingOf(finding).messageId];
  return [unit, rule, severity, ...fault].join("\n");
}
