// Advice on credentials that an API refused, checked against what else the log shows of them.

import { formatDuration } from "../../model/duration.js";
import { headerOf } from "../../model/exchange.js";
import type { Failure } from "./failure.js";

/** Most APIs accept a signature for five minutes. A smaller difference explains nothing. */
const TOLERATED_SKEW_MS = 4 * 60_000;
const NAMES_THE_TIME = /Signature (?:expired|not yet current)|RequestTimeTooSkewed/;

/** By how many milliseconds the API's clock was ahead of the log's, according to the refusal's `Date` header. */
function skewOf({ exchange, error }: Failure): number {
  const response = exchange?.response ?? error?.refusal;
  return Date.parse((response && headerOf(response, "date")) ?? "") - (response?.at.time ?? Number.NaN);
}

function acceptedText({ exchange }: Failure): string {
  const at = exchange?.lastAccepted;
  return at ? `The API accepted this provider's credentials at line ${at.line}` : "";
}

/** Returns nothing unless the log shows that the clock is at fault. */
export function clockAdvice(failure: Failure): string | undefined {
  const skew = skewOf(failure);
  if (Math.abs(skew) >= TOLERATED_SKEW_MS) {
    const accepted = acceptedText(failure);
    return `${accepted && `${accepted}. `}This machine's clock is ${formatDuration(Math.abs(skew))} ${skew > 0 ? "behind" : "ahead of"} the API's clock, according to the response's Date header. That is the likely cause, because signatures and tokens depend on the time. Correct the clock.`;
  }
  return NAMES_THE_TIME.test(`${failure.text} ${failure.code}`)
    ? "The request's timestamp is too far from the API's clock. Correct this machine's clock, or run again if the machine was asleep during the run."
    : undefined;
}

export function credentialsAdvice(failure: Failure): string {
  const accepted = acceptedText(failure);
  return accepted
    ? `${accepted}, so they are not missing. They may have expired since, or may not be valid for this service, region or provider alias.`
    : "The credentials are missing or were rejected. Check which credentials the provider uses, and that they are for this account and endpoint.";
}
