import { parseBody } from "../../api/body/document.js";
import type { Body } from "../../model/exchange.js";
import {
  forEachLeaf,
  fromJson,
  isJsonObject,
  type Json,
  type JsonObject,
  objectOf,
  textOf,
  type Value,
} from "../../model/value.js";
import { credentialIn, type Found } from "./credential.js";
import { isProtobufSecret, withholdStrings, withholdWhole } from "./unparsed.js";

interface ObjectSecretFinder {
  found: Found;
  isSecretName(name: string): boolean;
  marked(value: Value, name: string): void;
}

const SECRET_ENDPOINT =
  /\/secrets?(?:[/ :?]|$)|^\/v1\/(?:[^/]{1,200}\/){1,8}data\/|^\/v1\/(?:kv|cubbyhole)\/|SecretValue|\/keyString\b|\/apikeys\b|\/(?:list|regenerate)(?:Keys?|Secrets|\w{0,30}Credentials?)\b/;
/** An endpoint that issues credentials, which it returns under a generic name such as `key`, `key2` or `value`. */
const KEY_ENDPOINT = /\/(?:(?:api|app|application|access)[_-]?keys?|(?:list|regenerate)Keys?|tokens)\b/i;
const MAY_HOLD_SECRET =
  /SecureString|"(?:Secret(?:List)?"|accessor"|destroyed"|payload"|recoveryLevel"|[tT]ype": ?"(?:secret|encrypted|sensitive))|(?:[mM]asked|[sS]ensitive|[sS]ecured?|[sS]ecret|[eE]ncrypted)": ?true/;
/** A shorter `key` value is assumed to be the key of a tag. */
const SHORTEST_KEY = 20;
const PAYLOAD_KEYS = [
  "value",
  "Value",
  "data",
  "stringData",
  "payload",
  "text",
  "example",
  "encrypted_value",
  "string_value",
  "bytes_value",
];
/** Wrapper keys in a secret's request or response. The objects under them are still part of the secret. */
const WRAPPER_KEYS = ["kubeconfigs", "items", "item", "properties", "keys", "passwords", "value"];
/** A flag that says, when true, that the value beside it is secret. */
const SECRET_FLAG = /^(?:is_?)?(?:value_?)?(?:masked|sensitive|secured?|secret|encrypted)$/i;
const SECRET_TYPE = /^(?:SecureString|secret(?:_text)?|encrypted|sensitive)$/;

/** Whether a request's path and action show that the request or its response carries a secret. */
export function isSecretEndpoint(endpoint: string): boolean {
  return SECRET_ENDPOINT.test(endpoint) || KEY_ENDPOINT.test(endpoint);
}

function isMarkedSecret(object: JsonObject): boolean {
  return (
    SECRET_TYPE.test(textOf(object.Type ?? object.type)) ||
    object.kind === "Secret" ||
    Object.keys(object).some((key) => object[key] === true && SECRET_FLAG.test(key)) ||
    "destroyed" in objectOf(object.metadata) ||
    [object.id, object.name].some((id) => textOf(id).includes("/secrets/"))
  );
}

/** Whether this is a pair, such as an environment variable, whose name or type says that its value is secret. */
export function isSecretPair(object: JsonObject, finder: Pick<ObjectSecretFinder, "isSecretName">): boolean {
  const value = object.value ?? object.Value;
  if (typeof value !== "string") return false;
  const labels = [object.name ?? object.Name ?? object.key ?? object.Key, object.type ?? object.Type];
  return labels.some((label) => typeof label === "string" && finder.isSecretName(label) && credentialIn(value, label));
}

function searchSecretObjects(json: Json, secret: boolean, finder: ObjectSecretFinder): void {
  if (Array.isArray(json)) {
    for (const item of json) searchSecretObjects(item, secret, finder);
    return;
  }
  if (!isJsonObject(json)) return;
  // A JSON Patch of a secret may change only its labels, which are not secret.
  const patchesData = typeof json.op !== "string" || /^\/(?:data|stringData)/.test(textOf(json.path));
  const holdsSecret = (secret && patchesData) || isMarkedSecret(json) || isSecretPair(json, finder);
  for (const [key, member] of Object.entries(json)) {
    const isList = key === "value" && Array.isArray(member);
    if (holdsSecret && PAYLOAD_KEYS.includes(key) && !isList) {
      // Vault nests a secret's data, next to its metadata, in a second `data`. The metadata alone is not secret.
      const inner = objectOf(member);
      if (!("created_time" in inner)) finder.marked(fromJson(inner.data ?? member), key);
    } else searchSecretObjects(member, (secret || json.kind === "SecretList") && WRAPPER_KEYS.includes(key), finder);
  }
}

function findIssuedKeys(body: Body, finder: ObjectSecretFinder): void {
  forEachLeaf(fromJson(parseBody(body)?.json ?? null), (leaf, name) => {
    if (/^(?:key\d?|value)$/.test(name) && typeof leaf === "string" && leaf.length >= SHORTEST_KEY)
      finder.marked(leaf, name);
  });
}

/** Handles a secret's body that cannot be parsed, where the secret may be anywhere. */
export function findInUnparsed(body: Body, endpoint: string, finder: ObjectSecretFinder): void {
  if (body.state === "unlogged" || body.elisions) return;
  if (isProtobufSecret(body)) withholdWhole(body, finder.found);
  else if (SECRET_ENDPOINT.test(endpoint) || (body.state === "truncated" && /"kind": ?"Secret/.test(body.text))) {
    const document = parseBody(body);
    if (document?.complete || /^(?:null|true|false|ok|"")$/i.test(body.text)) return;
    if (document && /^\s*[{[]\s*["{[]/.test(body.text)) withholdStrings(body, PAYLOAD_KEYS, finder.found);
    else withholdWhole(body, finder.found);
  }
}

/** Finds the value or data of objects that the API calls secret. A body is parsed only if it may hold one. */
export function findSecretObjects(
  body: Body,
  endpoint: string,
  namesSecretPair: boolean,
  finder: ObjectSecretFinder,
): void {
  if (KEY_ENDPOINT.test(endpoint)) findIssuedKeys(body, finder);
  const secret = SECRET_ENDPOINT.test(endpoint);
  if (!secret && !namesSecretPair && !MAY_HOLD_SECRET.test(body.text)) return;
  const json = parseBody(body)?.json ?? null;
  searchSecretObjects(json, secret, finder);
  const object = objectOf(json);
  // Vault's KV version 1 takes a secret's members at the top level of the body, with no wrapper.
  if (
    /^\/v1\/(?:secret|kv|cubbyhole)\/(?!metadata\/|config)/.test(endpoint) &&
    !("data" in object || "errors" in object)
  )
    finder.marked(fromJson(json), "");
  // The id of a Vault token is the token itself.
  const data = objectOf(object.data);
  if ("accessor" in data && "policies" in data) finder.marked(fromJson(data.id ?? null), "id");
}
