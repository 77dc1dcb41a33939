// What a successful response says is wrong with its object, short of a failed state.

import type { Response } from "../../model/exchange.js";
import { oneLine } from "../../model/text.js";
import { isPrimitive, type Json, objectOf, textOf } from "../../model/value.js";
import { parseBody } from "../body/document.js";

/** The types of a condition that is bad when it is true, such as `Degraded`. Any other is bad when it is false. */
const BAD_WHEN_TRUE = /fail|error|degraded|stalled|remaining|pressure|unavailable|blocked|denied|rejected/i;
const STATUS_MESSAGE = /^(?:(?:status|state|health|lifecycle)_?(?:message|reason|details?)|last_?error\w{0,10})$/i;
const STATUS_OBJECT = /^(?:status|state|health)$/i;
const MAY_HOLD_TROUBLE = /conditions|warnings|message|reason|detail|last_?error/i;
/** How deep the object may be in envelopes. What lies deeper is about one of its parts. */
const MOST_TROUBLE_DEPTH = 4;

function isSentence(text: string): boolean {
  return text.includes(" ") && !/\bsuccess/i.test(text);
}

/** A condition that names a failure is a cause. One that is only not yet true, such as `Ready`, is its effect. */
function failingConditions(conditions: readonly Json[]): string[] {
  const failing = conditions.map(objectOf).flatMap(({ type, status, state, reason, message }) => {
    const isCause = BAD_WHEN_TRUE.test(textOf(type));
    const holds = textOf(status ?? state).toLowerCase();
    const words = textOf(message) || textOf(reason);
    const isFailing = holds === String(isCause) || holds.endsWith("failed");
    return isFailing && words ? { isCause, text: `${textOf(type)}${isCause ? "" : ` is ${holds}`}: ${words}` } : [];
  });
  const causes = failing.filter(({ isCause }) => isCause);
  return (causes.length ? causes : failing).map(({ text }) => text);
}

function findTrouble(json: Json, parent: string, depth: number): string[] {
  // In a list of several objects, the one in trouble may belong to another resource.
  if (isPrimitive(json) || depth > MOST_TROUBLE_DEPTH || (Array.isArray(json) && json.length > 1)) return [];
  return Object.entries(json).flatMap(([key, member]) => {
    if (typeof member === "string") {
      const isStatus = STATUS_MESSAGE.test(key) || (STATUS_OBJECT.test(parent) && /^(?:message|reason)$/i.test(key));
      return isStatus && isSentence(member) ? member : [];
    }
    if (Array.isArray(member) && /^conditions$/i.test(key)) return failingConditions(member);
    if (Array.isArray(member) && /^warnings$/i.test(key))
      return member.map((warning) => textOf(objectOf(warning).message ?? warning)).filter(isSentence);
    return findTrouble(member, key, depth + 1);
  });
}

/** The failing entries of `conditions`, a status message such as `statusReason`, and the `warnings`. */
export function troubleInBody({ body, status = 0 }: Response): string[] {
  if (status >= 400 || !MAY_HOLD_TROUBLE.test(body.text)) return [];
  return [...new Set(findTrouble(parseBody(body)?.json ?? null, "", 0).map(oneLine))];
}
