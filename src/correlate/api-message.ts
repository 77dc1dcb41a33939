import { parseBody } from "../ingest/body/document.js";
import { headerOf, type Response } from "../model/exchange.js";
import { oneLine } from "../model/text.js";
import { isPrimitive, type Json } from "../model/value.js";

const MESSAGE_KEY = /^(?:error_?message|error_description|details?|description|errors?|reason|title)$/i;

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

function messageIn(json: Json): string | undefined {
  const texts = textsIn(json, "", []);
  return (texts.find(([key]) => /^message$/i.test(key)) ?? texts.find(([key]) => MESSAGE_KEY.test(key)))?.[1];
}

/** The API's own words in a response that reports a failure. */
export function apiMessageOf({ body }: Response): string | undefined {
  const document = parseBody(body);
  if (document) return messageIn(document.json);
  return body.state === "whole" && body.text && body.text.length < 500 ? oneLine(body.text) : undefined;
}

const CODE_KEY = /^(?:__type|error_?code|code|status|reason|type|error)$/i;
const CODE = /^[A-Za-z][\w.:-]{2,99}$/;

/** The API's name for a failure, such as `AccessDenied` or `NOT_FOUND`. A number only repeats the status, and is none. */
export function apiErrorCodeOf(response: Response): string | undefined {
  const document = parseBody(response.body);
  const codes = textsIn(document?.json ?? null, "", [])
    .filter(([key]) => CODE_KEY.test(key))
    .map(([key, text]) => ({ key, code: text.slice(text.lastIndexOf("#") + 1) }))
    .filter(({ code }) => CODE.test(code) && !/^(?:error|fail(?:ed|ure)?|sender|receiver)$/i.test(code));
  const named = codes.find(({ key }) => /code|__type/i.test(key)) ?? codes[0];
  return (
    named?.code ?? (headerOf(response, "x-amzn-errortype") ?? headerOf(response, "x-ms-error-code"))?.split(":")[0]
  );
}
