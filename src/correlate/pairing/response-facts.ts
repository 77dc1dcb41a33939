import { parseBody } from "../../api/body/document.js";
import { operationIn } from "../../api/conventions/long-running.js";
import { forEachPrimitive } from "../../api/leaves.js";
import type { Response } from "../../model/exchange.js";
import { containsWhole, lastSegment } from "../../model/text.js";
import { isJsonObject, type Json, type JsonObject, objectOf } from "../../model/value.js";
import { stemOf } from "../../model/words.js";

const ID_KEYS = ["id", "Id", "ID", "guid", "uuid", "uid"];
const IDENTITY_KEYS = [...ID_KEYS, "name", "Name", "selfLink", "url"];
const ENVELOPES = ["metadata", "data", "result"];
/** Only the start of a larger body is searched for a request's values. */
const LONGEST_TEXT = 100_000;

function textsAt(object: JsonObject, keys: readonly string[]): string[] {
  const texts: string[] = [];
  for (const key of keys) {
    const value = object[key];
    if (value && value !== true && typeof value !== "object") texts.push(String(value));
  }
  return texts;
}

function hasIdentity(object: Json): object is JsonObject {
  return isJsonObject(object) && textsAt(object, IDENTITY_KEYS).length > 0;
}

/** The object that a body shows: its top, or what an envelope holds. */
function shownObject(top: JsonObject): JsonObject | undefined {
  if (hasIdentity(top)) return top;
  const inner: Json[] = Object.keys(top).length > 6 ? ENVELOPES.map((key) => top[key] ?? null) : Object.values(top);
  return inner.find(hasIdentity);
}

/** What a response shows about the request that it answers. Its fields are indexed only if likeness has to decide. */
export class ResponseFacts {
  readonly status: number;
  readonly isSuccess: boolean;
  /** The top of the body; empty for a list, or a body that is no JSON. */
  readonly top: JsonObject;
  /** It only says that a write was accepted. */
  readonly isReceipt: boolean;
  /** The id of the object that it shows, which may be inside an envelope or its metadata. */
  readonly id: string | undefined;
  /** That id, and the object's name and link, each also by its last step. */
  readonly names: string[] = [];
  /** The link to what a long-running operation works on. */
  readonly target: string | undefined;
  private readonly text: string;
  private fields: Map<string, Set<string>> | undefined;

  constructor(readonly response: Response) {
    const { status = 0, body } = response;
    const operation = operationIn(response);
    this.status = status;
    this.isSuccess = status >= 200 && status < 300;
    this.text = body.text.slice(0, LONGEST_TEXT);
    this.top = operation ?? objectOf(body.text.startsWith("{") ? parseBody(body)?.json : undefined);
    this.isReceipt = status === 201 || status === 202 || status === 204 || operation !== undefined;
    const object = (this.isSuccess && shownObject(this.top)) || {};
    [this.id] = textsAt(object, ID_KEYS);
    // Without an `id`, the object's id has its kind in its name, as `user_id` has.
    const ownKeys =
      this.id || !this.isSuccess
        ? []
        : Object.keys(this.top).filter((key) => /_id$|[a-z]Id$/.test(key) && !/request/i.test(key));
    for (const name of textsAt(object, IDENTITY_KEYS).concat(textsAt(this.top, ownKeys.slice(0, 1))))
      this.names.push(name, lastSegment(name));
    [this.target] = operation ? textsAt(operation, ["targetLink"]) : [];
  }

  holds(value: string): boolean {
    return containsWhole(this.text, value);
  }

  /** The values of the fields of this name, at any depth. */
  valuesNamed(stem: string): ReadonlySet<string> | undefined {
    if (!this.fields) {
      const fields = new Map<string, Set<string>>();
      forEachPrimitive(parseBody(this.response.body)?.json ?? null, (leaf, name) => {
        const own = stemOf(name);
        fields.set(own, (fields.get(own) ?? new Set<string>()).add(String(leaf)));
      });
      this.fields = fields;
    }
    return this.fields.get(stem);
  }
}
