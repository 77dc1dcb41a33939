import type { Body } from "../../model/exchange.js";
import { fromJson, isJsonObject, type Json, type JsonObject, textOf, type Value } from "../../model/value.js";
import { parseBody } from "../body/document.js";

interface Finder {
  isSecretName(name: string): boolean;
  marked(value: Value): void;
}

const SECRET_SUBJECT = /\/secrets?(?:\/|$|:)|^\/v1\/(?:[^/]+\/)+data\/|SecretValue/;
const MAY_HOLD_SECRET = /SecureString|"Secret(?:List)?"|"(?:masked|sensitive|secured|is_?[sS]ecret)": ?true/;
const NAME_OF_PAIR = /"(?:[nN]ame|[kK]ey)": ?"([\w.-]{1,120})"/g;
const PAYLOAD_KEYS = ["value", "Value", "data", "stringData", "payload", "encrypted_value"];
const SECRET_FLAGS = ["masked", "sensitive", "secured", "is_secret", "isSecret"];

function callsItselfSecret(object: JsonObject, finder: Finder): boolean {
  const name = object.name ?? object.Name ?? object.key ?? object.Key;
  return (
    (object.Type ?? object.type) === "SecureString" ||
    object.kind === "Secret" ||
    SECRET_FLAGS.some((flag) => object[flag] === true) ||
    (typeof name === "string" && finder.isSecretName(name))
  );
}

function search(json: Json, secret: boolean, finder: Finder): void {
  if (Array.isArray(json)) {
    for (const item of json) search(item, secret, finder);
    return;
  }
  if (!isJsonObject(json)) return;
  // A JSON Patch of a secret may as well change its labels.
  const patchesData = typeof json.op !== "string" || /^\/(?:data|stringData)/.test(textOf(json.path));
  const holdsSecret = (secret && patchesData) || callsItselfSecret(json, finder);
  for (const [key, member] of Object.entries(json)) {
    const isList = key === "value" && Array.isArray(member);
    if (holdsSecret && PAYLOAD_KEYS.includes(key) && !isList) {
      // Vault wraps a secret's data, with its metadata, in a second `data`.
      finder.marked(fromJson(isJsonObject(member) && isJsonObject(member.data) ? member.data : member));
    } else search(member, secret && (key === "items" || key === "properties"), finder);
  }
}

function namesSecretPair(text: string, finder: Finder): boolean {
  if (!text.includes('alue"')) return false;
  for (const [, name = ""] of text.matchAll(NAME_OF_PAIR)) if (finder.isSecretName(name)) return true;
  return false;
}

/** Finds the value or data of objects that the API calls secret. A body is parsed only if it may hold one. */
export function findSecretObjects(body: Body, subject: string, finder: Finder): void {
  const secret = SECRET_SUBJECT.test(subject);
  // The id of a Vault token is the token.
  const isToken = body.text.includes('"accessor"');
  if (!secret && !isToken && !MAY_HOLD_SECRET.test(body.text) && !namesSecretPair(body.text, finder)) return;
  const json = parseBody(body)?.json ?? null;
  search(json, secret, finder);
  if (isToken && isJsonObject(json) && isJsonObject(json.data) && "policies" in json.data) {
    finder.marked(fromJson(json.data.id ?? null));
  }
}
