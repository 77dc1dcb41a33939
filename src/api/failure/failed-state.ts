import type { Response } from "../../model/exchange.js";
import { isJsonObject, isPrimitive, type Json, type JsonObject } from "../../model/value.js";
import { parseBody } from "../body/document.js";

export interface FailedState {
  /** As the API spells it, such as `CREATE_FAILED`. */
  state: string;
  reason?: string;
}

const STATE_KEY = /(?:state|status|phase)$/i;
const FAILED = /^(?:[a-z]{1,20}[_ -]?)?(?:failed|failure|error|errored)$/i;
const REASON_KEY = /(?:message|reason|details?|error|errors|fault|failure\w{0,20})$/i;
/** How deep the object may be in envelopes and lists. A state that lies deeper belongs to one of its parts. */
const MOST_STATE_DEPTH = 4;

function reasonsIn(json: Json, isReason: boolean): string[] {
  if (typeof json === "string") return isReason && json.includes(" ") ? [json] : [];
  if (isPrimitive(json)) return [];
  return Object.entries(json).flatMap(([key, member]) =>
    isReason || REASON_KEY.test(key) ? reasonsIn(member, true) : [],
  );
}

function stateOf(object: JsonObject): FailedState | undefined {
  for (const [key, state] of Object.entries(object))
    if (typeof state === "string" && STATE_KEY.test(key) && FAILED.test(state))
      return { state, reason: [...new Set(reasonsIn(object, false))].join(" ") || undefined };
  return undefined;
}

function findFailedState(json: Json, depth: number): FailedState | undefined {
  // In a list of several objects, the failed one may belong to another resource.
  if (isPrimitive(json) || depth > MOST_STATE_DEPTH || (Array.isArray(json) && json.length > 1)) return undefined;
  let found = isJsonObject(json) ? stateOf(json) : undefined;
  for (const member of Object.values(json)) found ??= findFailedState(member, depth + 1);
  return found;
}

/** The failed state of the object that a successful response describes. */
export function failedStateInBody({ body, status = 0 }: Response): FailedState | undefined {
  if (status >= 400 || !/(?:failed|failure|error|errored)["<]/i.test(body.text)) return undefined;
  return findFailedState(parseBody(body)?.json ?? null, 0);
}
