// Without a plan, each write takes the plan's place and is compared with the read after it.
import { parseBody } from "../api/body/document.js";
import { patchedPart } from "../api/conventions/json-patch.js";
import { isRemoval } from "../api/conventions/removal.js";
import { covers, maskOf } from "../api/conventions/update-mask.js";
import { isIdentifying } from "../api/identity.js";
import type { Exchange } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { formatPath, nameOf } from "../model/path.js";
import { containsWhole, lastSegment, urlDecoded } from "../model/text.js";
import { type AttributeTrace, NOT_SEEN } from "../model/trace.js";
import { fromJson, hasValue, isEmpty, isJsonObject, type Json, UNLOGGED } from "../model/value.js";
import { wordsOf } from "../model/words.js";
import { type Attribute, Block } from "./attributes.js";
import { OperationCalls } from "./calls.js";
import { Finder, holdsPlanned } from "./finder.js";
import { type Subject, subjectOf } from "./subject.js";

/** The written object is identified by the names in the request, even if its resource is unknown. */
function subjectOfWrite(apply: Apply, { request }: Exchange, json: Json): Subject {
  const subject = subjectOf(apply, Block.of(fromJson(json), UNLOGGED));
  const nouns = wordsOf(request.call.action ?? "").slice(1);
  const names = [...subject.root.attributes.values()].flatMap(({ name, planned }) =>
    typeof planned === "string" && isIdentifying(name, nouns) ? [planned] : [],
  );
  return {
    ...subject,
    typeWords: new Set([...subject.typeWords, ...nouns]),
    identity: new Set([...subject.identity, ...names]),
  };
}

function traceWrite(apply: Apply, write: Exchange, later: readonly Exchange[]): AttributeTrace[] {
  const document = parseBody(write.request.body);
  const json = patchedPart(document?.json ?? null);
  if (!document?.complete || !isJsonObject(json)) return [];
  const subject = subjectOfWrite(apply, write, json);
  const calls = new OperationCalls(apply.exchanges, subject);
  const mask = maskOf(write.request, json);
  const laterText = later.map(({ request }) => request.body.text.toLowerCase()).join("\n");
  // Skip zero values, fields outside the update mask, and fields that a later write sets again, as with `size` 1 then
  // 2.
  const isFinalValue = ({ name, path, planned }: Attribute): boolean =>
    (planned === false || !isEmpty(planned)) &&
    !laterText.includes(name.toLowerCase()) &&
    (!mask.length || covers(mask, path.filter((step) => typeof step !== "number").map(nameOf)));
  const wanted = new Set(subject.root.all().filter(isFinalValue));
  const finder = new Finder(calls, wanted);
  return [...wanted].flatMap((attribute): AttributeTrace[] => {
    const returned = finder.returned(attribute, write);
    if (!returned.isCertain || !hasValue(returned.value) || holdsPlanned(attribute, returned)) return [];
    const { path, shape, planned } = attribute;
    const sent = { ...NOT_SEEN, value: planned, isCertain: true, exchange: write, field: formatPath(path) };
    const before = finder.read(attribute, calls.readsBefore());
    const wasReadBack = returned.exchange !== write;
    return [
      {
        path,
        shape,
        isSetByPlan: true,
        prior: UNLOGGED,
        planned,
        before,
        sent,
        returned,
        stored: UNLOGGED,
        isFatal: false,
        wasReadBack,
        isNamedInWrite: false,
      },
    ];
  });
}

/**
 * Whether another resource wrote the same object between this write and the read. A router and its NAT both write the
 * whole router, so the NAT's write may have changed the value.
 */
function wasOverwritten({ samePathWrites }: Apply, { request: write }: Exchange, read: Exchange): boolean {
  const until = read.response?.at.line ?? 0;
  return samePathWrites.some(
    ({ request, response }) =>
      !request.call.action &&
      request.method === write.method &&
      request.path === write.path &&
      (request.method !== "POST" || request.path.includes(":")) &&
      request.at.line < until &&
      (response?.at.line ?? until) > write.at.line,
  );
}

/**
 * Whether only likeness ties a create to the object that was read. Among parallel creates without ids, a response with
 * "blue" for "red" is more likely another create's. A read by the name that the create sent leaves no such doubt.
 */
function mayBeSiblings({ request, wasAmongOthers }: Exchange, read: Exchange): boolean {
  if (!wasAmongOthers || request.method !== "POST") return false;
  const name = urlDecoded(lastSegment(read.request.path));
  return read.request === request || !containsWhole(`${request.path} ${request.query} ${request.body.text}`, name);
}

/** The written fields that a response shows with another value. */
export function traceUnplanned(apply: Apply): AttributeTrace[] {
  const { writes } = new OperationCalls(apply.exchanges, subjectOf(apply, new Block()));
  return writes.flatMap((write, index) => {
    if (write.intent !== "write" || isRemoval(write.request) || !write.response || !write.isReliable) return [];
    const later = writes.slice(index + 1);
    // A temporary object is written and then deleted, so a later read does not show it.
    if (later.some(({ request }) => request.method === "DELETE")) return [];
    return traceWrite(apply, write, later).filter(
      ({ returned: { exchange = write } }) =>
        !wasOverwritten(apply, write, exchange) && !mayBeSiblings(write, exchange),
    );
  });
}
