import type { HttpMessage } from "../../model/exchange.js";
import type { JsonObject } from "../../model/value.js";

/** A vendor's header prefix such as `x-acme-`, optionally followed by `meta-`, which marks the user's own entries. */
const VENDOR = /^x[-_][a-z]+[-_](meta[-_])?/i;
const ROUTINE = /date|id$|token|sha256|checksum|target|agent|client|version|limit|signature/i;
/** These headers describe a stored object. If the body is a document, they describe that document instead. */
const OF_OBJECT = /^(?:cache[-_]control|content[-_](?:disposition|encoding|language|type))$/i;

/** The values of a resource that may travel in a message's headers, as an object. */
export function valuesInHeaders({ headers }: HttpMessage, hasDocument: boolean): JsonObject | undefined {
  let values: JsonObject | undefined;
  let metadata: JsonObject | undefined;
  for (const [name, value] of headers) {
    const [prefix, isEntry] = VENDOR.exec(name) ?? [];
    if (prefix ? !isEntry && ROUTINE.test(name) : hasDocument || !OF_OBJECT.test(name)) continue;
    values ??= Object.create(null) as JsonObject;
    if (isEntry) values.metadata = metadata ??= Object.create(null) as JsonObject;
    ((isEntry && metadata) || values)[name.slice(prefix?.length ?? 0)] = value;
  }
  return values;
}
