import { headerOf, type Response } from "../../model/exchange.js";
import { oneLine } from "../../model/text.js";
import { isPrimitive, type Json } from "../../model/value.js";
import { parseBody } from "../body/document.js";

const MESSAGE_KEY =
  /^(?:error_?(?:message|msg)|error_description|error_?summary|msg|details?|description|errors?|reason|title)$/i;

function textsIn(json: Json, key: string, found: [key: string, text: string][]): [string, string][] {
  if (typeof json === "string" && json) found.push([key, json]);
  else if (!isPrimitive(json)) {
    for (const [name, member] of Object.entries(json)) {
      // Some APIs give their messages by field: `{ "message": { "value": ["is invalid"] } }`.
      textsIn(member, Array.isArray(json) || /^message$/i.test(key) ? key : name, found);
    }
  }
  return found;
}

/** Each of the API's messages in a response that reports a failure, the main one first. */
export function messagesInBody({ body }: Response): string[] {
  const document = parseBody(body);
  const title = /<title>([^<]+)<\/title>/i.exec(body.text)?.[1];
  if (title && /<html/i.test(body.text)) return [oneLine(title)];
  if (!document) return body.state === "whole" && body.text.trim() ? [oneLine(body.text)] : [];
  const texts = textsIn(document.json, "", []);
  const messages = texts.filter(([key]) => /^message$/i.test(key));
  const others = texts.filter(([key]) => MESSAGE_KEY.test(key));
  // If there is a real message, a single word such as `"reason": "invalid"` is only a code.
  const reasons = others.filter(([, text]) => text.includes(" "));
  const all = messages.length || reasons.length ? [...messages, ...reasons] : others;
  return [...new Set(all.map(([, text]) => text))];
}

const CODE_KEY = /^(?:__type|error_?code|code|status|reason|type|error)$/i;
const ERROR_CODE_SHAPE = /^[A-Za-z][\w.:-]{2,99}$/;

/**
 * The API's name for a failure, such as `AccessDenied` or `NOT_FOUND`. A numeric code only repeats the status, and is
 * ignored.
 */
export function codeInBody(response: Response): string | undefined {
  const document = parseBody(response.body);
  const codes = textsIn(document?.json ?? null, "", [])
    .filter(([key]) => CODE_KEY.test(key))
    .map(([key, text]) => ({ key, code: text.slice(text.lastIndexOf("#") + 1) }))
    .filter(({ code }) => ERROR_CODE_SHAPE.test(code) && !/^(?:error|fail(?:ed|ure)?|sender|receiver)$/i.test(code));
  const named = codes.find(({ key }) => /code|__type/i.test(key)) ?? codes[0];
  return (
    named?.code ?? (headerOf(response, "x-amzn-errortype") ?? headerOf(response, "x-ms-error-code"))?.split(":")[0]
  );
}
