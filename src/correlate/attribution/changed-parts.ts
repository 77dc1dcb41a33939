import { parseBody } from "../../api/body/document.js";
import type { Exchange, Request } from "../../model/exchange.js";
import { isJsonObject, isPrimitive, type Json, objectOf, textOf } from "../../model/value.js";

/** A provider reads the parent just before it writes it, so only the latest reads are kept. */
const MAX_READS = 16;
const MOST_PART_DEPTH = 6;

/** Whether the write has a value that the read has otherwise. What only one of them has, such as an etag, says nothing. */
function differsFromRead(sent: Json, read: Json | undefined): boolean {
  if (read === undefined) return false;
  if (isPrimitive(sent) || isPrimitive(read)) return sent !== read;
  return Object.entries(sent).some(([key, value]) =>
    differsFromRead(value, Object.entries(read).find(([own]) => own === key)?.[1]),
  );
}

function namesOfChanged(sent: Json, read: Json | undefined, depth: number): string[] {
  if (isPrimitive(sent) || depth > MOST_PART_DEPTH) return [];
  if (!Array.isArray(sent))
    return Object.entries(sent).flatMap(([key, value]) => namesOfChanged(value, objectOf(read)[key], depth + 1));
  const held = new Map((Array.isArray(read) ? read : []).map((item) => [textOf(objectOf(item).name), item]));
  return sent.filter(isJsonObject).flatMap((item) => {
    const name = textOf(item.name);
    return name && (!held.has(name) || differsFromRead(item, held.get(name))) ? name : [];
  });
}

/** The parts of one object, such as a load balancer's rules, each write the whole object and change only their own part. */
export class ChangedParts {
  private readonly reads = new Map<string, Exchange>();

  answered(exchange: Exchange): void {
    const { request, response, isReliable } = exchange;
    if (request.method !== "GET" || response?.status !== 200 || !isReliable) return;
    this.reads.delete(request.path);
    if (this.reads.set(request.path, exchange).size <= MAX_READS) return;
    for (const oldest of this.reads.keys()) if (this.reads.delete(oldest)) break;
  }

  /** The name of the only element of the object's lists that this write adds or changes, if there is just one. */
  partOf({ method, path, body }: Request): string | undefined {
    const read = method === "PUT" || method === "PATCH" ? this.reads.get(path)?.response : undefined;
    const names = read ? namesOfChanged(parseBody(body)?.json ?? null, parseBody(read.body)?.json, 0) : [];
    return names.length === 1 ? names[0] : undefined;
  }
}
