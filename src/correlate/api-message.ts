import { parseBody } from "../ingest/body/document.js";
import type { Response } from "../model/exchange.js";
import { oneLine } from "../model/text.js";
import { isPrimitive, type Json } from "../model/value.js";

const MESSAGE_KEY = /^(?:message|error_?message|error_description|detail|details|description|errors?|reason|title)$/i;

function messageIn(json: Json, underMessage: boolean): string | undefined {
  if (isPrimitive(json)) return underMessage && typeof json === "string" && json ? json : undefined;
  const members = Object.entries(json);
  const rank = (key: string): number => (/message/i.test(key) ? 0 : MESSAGE_KEY.test(key) ? 1 : 2);
  for (const [key, member] of members.sort(([one], [other]) => rank(one) - rank(other))) {
    const message = messageIn(
      member,
      rank(key) < 2 || (underMessage && !isPrimitive(member)) || (underMessage && Array.isArray(json)),
    );
    if (message) return message;
  }
  return undefined;
}

/** The API's own words in a response that reports a failure. */
export function apiMessageOf({ body }: Response): string | undefined {
  const document = parseBody(body);
  if (document) return messageIn(document.json, false);
  return body.state === "whole" && body.text && body.text.length < 500 ? oneLine(body.text) : undefined;
}
