import { parseWholeJson } from "../../../api/body/json.js";
import { isJsonObject, type JsonObject, stringify, stringOf } from "../../../model/value.js";
import type { MessageSide } from "../../http/drafts.js";
import type { Mention } from "./mention.js";
import { endOfJson, FORM_BODY, GO_MAP_HEADER, GO_VALUE, IS_METHOD, sideOfName, XML } from "./tokens.js";

/** Receives the call details found in an entry's fields, or in JSON that describes a call. */
export interface MentionCollector {
  readonly mention: Mention;
  readText(text: string): void;
}

const ENVELOPE_KEY =
  /method|verb|ur[li]|path|endpoint|query|host|header|body|payload|data|status|code|req|resp|msg|message|level|time|duration|elapsed|caller|error|proto|attempt|^id$|token/i;
const BODY_NAME = /(?:body|payload|data|content)$/;
const MESSAGE_NAME = /(?:req|request|resp?|response)$/;
const OTHER_NAME = /(?:json|params|result|input|output|dump|msg|message)$/;

/** Whether a JSON object is a log record or a description of a call, rather than a body. */
export function isLogEnvelope(json: JsonObject): boolean {
  const keys = Object.keys(json);
  if (keys.some((key) => /^@?(?:msg|level)$/.test(key))) return true;
  const objects = [json, ...keys.filter((key) => sideOfName(key)).map((key) => json[key])].filter(isJsonObject);
  const hasMethod = objects.flatMap(Object.values).some((value) => IS_METHOD.test(stringOf(value) ?? ""));
  return hasMethod && keys.filter((key) => ENVELOPE_KEY.test(key)).length > keys.length * 0.6;
}

/** Whether JSON holds a response's status beside its headers or body. */
export function isResponseWrapper(json: JsonObject): boolean {
  const keys = Object.keys(json);
  return keys.some((key) => /^status_?(?:code)?$/i.test(key)) && keys.some((key) => /^(?:body|headers?)$/i.test(key));
}

/** Adds headers that are logged as JSON or as a Go map to the mention. */
export function addSerializedHeaders(mention: Mention, text: string, side: MessageSide | undefined): void {
  const json = parseWholeJson(text);
  const headers = mention.headers[side ?? (mention.status ? "response" : "request")];
  if (isJsonObject(json)) {
    for (const [name, value] of Object.entries(json))
      headers.push([
        name,
        [value]
          .flat()
          .map((part) => stringOf(part) ?? stringify(part))
          .join(", "),
      ]);
  } else for (const [, name = "", value = ""] of text.matchAll(GO_MAP_HEADER)) headers.push([name, value]);
}

function readContent(collector: MentionCollector, word: string, value: string, side: MessageSide | undefined): void {
  const { mention } = collector;
  const json = MESSAGE_NAME.test(word) && value.startsWith("{") ? parseWholeJson(value) : undefined;
  if (isJsonObject(json) && (isLogEnvelope(json) || isResponseWrapper(json))) readObject(collector, json, side);
  else if (/^[{[]\s*[{"}\]]/.test(value))
    mention.bodies.push({ text: value, side, labelled: true, complete: endOfJson(value, 0) > 0 });
  else if (XML.test(value) || (value && FORM_BODY.exec(value)?.[0] === value))
    mention.bodies.push({ text: value, side, labelled: true, complete: true });
  else if (GO_VALUE.test(value) && !value.includes("HTTP/")) mention.hasUnreadableBody ||= !OTHER_NAME.test(word);
  else if (!BODY_NAME.test(word)) {
    mention.side ??= side;
    collector.readText(value);
  }
}

/**
 * Interprets a value by the last word of its name: `http_status` is a status, for example. `outer` is the side of the
 * enclosing object.
 */
export function readNamedValue(collector: MentionCollector, name: string, value: string, outer?: MessageSide): void {
  const { mention } = collector;
  const side = sideOfName(name) ?? outer;
  const word = name.toLowerCase().replace(/[^a-z]/g, "");
  if (/(?:method|verb)$/.test(word) && IS_METHOD.test(value.toUpperCase())) mention.method = value.toUpperCase();
  else if (/(?:ur[li]|path|endpoint)$/.test(word) && /^(?:https?:\/\/|\/|[\w.-]+\/)\S*$/.test(value)) {
    const isPathOfBase = word.endsWith("path") && !mention.url?.includes(value);
    if (!mention.url || isPathOfBase || value.includes(mention.url)) mention.url = value;
  } else if (/(?:status|code)$/.test(word) && /^[1-5]\d\d(?: |$)/.test(value)) {
    if (value.length > (mention.status?.length ?? 0)) mention.status = value;
  } else if (/(?:req|request|trans|transaction|trace|correlation|call)id$/.test(word)) mention.id = value;
  else if (/headers?$/.test(word)) addSerializedHeaders(mention, value, side);
  else if (BODY_NAME.test(word) || MESSAGE_NAME.test(word) || OTHER_NAME.test(word))
    readContent(collector, word, value.trim(), side);
}

export function readObject(collector: MentionCollector, json: JsonObject, side: MessageSide | undefined): void {
  for (const [name, value] of Object.entries(json))
    readNamedValue(collector, name, stringOf(value) ?? stringify(value), side);
}
