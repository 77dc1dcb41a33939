import { withoutRequestIds } from "../api/error-text.js";
import { partsOf, withoutKeys } from "../model/address.js";
import type { Finding } from "../model/finding.js";
import { wordingOf } from "../model/finding.js";
import { literalPattern } from "../model/text.js";

/** Whether a finding only quotes an error, so that only its text distinguishes it from other findings. */
function quotesError({ attribute, cause, from_action, to_action, evidence }: Finding): boolean {
  return !attribute && !cause && !from_action && !to_action && evidence.some(({ role }) => role === "error");
}

/** The error text that a finding quotes, without request ids. Returns "" for any other kind of finding. */
export function reasonOf(finding: Finding): string {
  const { message, status, code, details = [], source } = finding;
  if (!quotesError(finding)) return "";
  // If the API's status or code is known, the details only repeat the error in the provider's words.
  const words = status || code ? [message] : [message, ...details, source?.file, source?.line];
  return withoutRequestIds(words.join("\n"));
}

/**
 * Findings with the same key are shown as one entry with all their addresses. A finding without an address has no key.
 */
export function foldKey(finding: Finding): string | undefined {
  const { unit, rule, severity, address, attribute, cause, status, advice, resolved_in: resolved } = finding;
  if (!address) return undefined;
  const fault = quotesError(finding)
    ? [reasonOf(finding), advice]
    : [withoutKeys(address), attribute, cause, status, wordingOf(finding).messageId];
  return [unit, rule, severity, resolved, ...fault].join("\n");
}

/** A looser key, equal for errors of one resource type that differ only in their instances' names and numbers. */
export function looseFoldKey(finding: Finding): string | undefined {
  const { unit, rule, severity, address, status, code, message, details = [], advice, resolved_in: resolved } = finding;
  if (!address || !quotesError(finding) || advice.includes(address)) return undefined;
  const { type, name } = partsOf(address);
  const keys = [...address.matchAll(/\["([^"]+)"\]/g)].map(([, key = ""]) => key);
  const own = new RegExp(`\\S*\\b(?:${[name, ...keys].map(literalPattern).join("|")})\\b\\S*`, "g");
  const words = withoutRequestIds([message, ...(status || code ? [] : details), advice].join("\n"));
  const bare = words.replace(own, "").replace(/\([^()\s]{1,200}\)|\b\d+ times\b(?: (?:in|over) \S+)?/g, "");
  return [unit, rule, severity, resolved, type, status, code, bare].join("\n");
}
