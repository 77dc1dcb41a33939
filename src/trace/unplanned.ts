// Without a plan, each write takes the plan's place and is compared with the read after it.
import { parseBody } from "../api/body/document.js";
import { operationIn } from "../api/conventions/long-running.js";
import { isRemoval } from "../api/conventions/removal.js";
import { covers, maskOf } from "../api/conventions/update-mask.js";
import { isIdentifying } from "../api/identity.js";
import type { Exchange } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { formatPath, nameOf } from "../model/path.js";
import { containsWhole, lastSegment, urlDecoded } from "../model/text.js";
import { type ApplyTraces, type AttributeTrace, NOT_SEEN } from "../model/trace.js";
import {
  fromJson,
  hasValue,
  is,
  isEmpty,
  isJsonObject,
  type Json,
  objectOf,
  UNLOGGED,
  type Value,
} from "../model/value.js";
import { wordsOf } from "../model/words.js";
import { type Attribute, Block } from "./attributes.js";
import { OperationCalls, payloadOf } from "./calls.js";
import { Finder, holdsPlanned } from "./finder.js";
import { type Subject, subjectOf } from "./subject.js";

/** The written object is identified by the names in the request, even if its resource is unknown. */
function subjectOfWrite(apply: Apply, write: Exchange, json: Json): Subject {
  const { request, response } = write;
  const subject = subjectOf(apply, Block.of(fromJson(json), UNLOGGED));
  const nouns = wordsOf(request.call.action ?? "").slice(1);
  const names = [...subject.root.attributes.values()].flatMap(({ name, planned }) =>
    typeof planned === "string" && isIdentifying(name, nouns) ? [planned] : [],
  );
  // The id in the response ties a later read to the object, also one whose path is not under the write's.
  const answer = response && !operationIn(response) ? parseBody(response.body)?.json : undefined;
  const { id, name } = objectOf(payloadOf(write, answer ?? null));
  if (typeof id === "string" || (typeof id === "number" && id > 99)) names.push(String(id));
  else if (typeof name === "string" && containsWhole(request.body.text, name)) names.push(name);
  return {
    ...subject,
    typeWords: new Set([...subject.typeWords, ...nouns]),
    identity: new Set([...subject.identity, ...names]),
  };
}

/** The resource's exchanges from before this apply. The refresh's are ordered newest first. */
export interface EarlierExchanges {
  refresh: readonly Exchange[];
  apply: readonly Exchange[];
}

/**
 * Finds what a field held before the write: what the previous apply sent, or else prose that a refresh read. Any other
 * text in a refresh may be the API's spelling of the same value that is sent again.
 */
function priorValues(
  subject: Subject,
  wanted: ReadonlySet<Attribute>,
  earlier: EarlierExchanges,
): (attribute: Attribute) => Value {
  const inApply = new Finder(new OperationCalls(earlier.apply, subject), wanted);
  const inRefresh = new Finder(new OperationCalls(earlier.refresh.toReversed(), subject), wanted);
  const isProse = (value: Value): boolean => typeof value === "string" && /^[^{[<]*[a-z] [a-z]/i.test(value);
  return (attribute) => {
    const [sent, read] = [inApply.sent(attribute), inRefresh.read(attribute, earlier.refresh)];
    if (sent.isCertain && hasValue(sent.value)) return sent.value;
    return read.isCertain && isProse(read.value) && isProse(attribute.planned) ? read.value : UNLOGGED;
  };
}

/** Whether the object that came back has another name, and no id shows that it is the one that was written. */
function hasAnotherName(write: Exchange, { root }: Subject, finder: Finder): boolean {
  const name = root.attributes.get("name");
  if (!name || write.pairing === "id" || write.pairing === "url" || write.request.method !== "POST") return false;
  const returned = finder.returned(name, write);
  return returned.isCertain && hasValue(returned.value) && !holdsPlanned(name, returned);
}

type Compared = Pick<ApplyTraces, "unplanned" | "written">;
const NOTHING_COMPARED: Compared = { unplanned: [], written: { sent: 0, returned: 0 } };

function traceWrite(apply: Apply, write: Exchange, later: readonly Exchange[], earlier: EarlierExchanges): Compared {
  const document = parseBody(write.request.body);
  const json = payloadOf(write, document?.json ?? null);
  if (!document?.complete || !isJsonObject(json)) return NOTHING_COMPARED;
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
  const priorOf = priorValues(subject, wanted, earlier);
  if (hasAnotherName(write, subject, finder)) return NOTHING_COMPARED;
  const written = { sent: 0, returned: 0 };
  const unplanned = [...wanted].flatMap((attribute): AttributeTrace[] => {
    const { path, shape, planned } = attribute;
    const returned = finder.returned(attribute, write);
    if (shape !== "blocks") written.sent++;
    if (!returned.isCertain || !hasValue(returned.value)) return [];
    const isNulled = is(planned, "object") && returned.source?.json === null;
    if (!isNulled && holdsPlanned(attribute, returned)) {
      if (shape !== "blocks") written.returned++;
      return [];
    }
    const read = returned.exchange ?? write;
    if (wasOverwritten(apply, write, read) || mayBeSiblings(write, read)) return [];
    const sent = { ...NOT_SEEN, value: planned, isCertain: true, exchange: write, field: formatPath(path) };
    const before = finder.read(attribute, calls.readsBefore());
    const wasReadBack = returned.exchange !== write;
    return [
      {
        path,
        shape,
        isSetByPlan: true,
        prior: shape === "value" ? priorOf(attribute) : UNLOGGED,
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
  return { unplanned, written };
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
 * Whether only likeness ties a write to the object that came back. Among parallel writes without ids, a response with
 * "blue" for "red" is more likely another write's. A read by the name that the write sent leaves no such doubt.
 */
function mayBeSiblings({ request, wasAmongOthers }: Exchange, read: Exchange): boolean {
  if (!wasAmongOthers) return false;
  if (read.request === request) return true;
  const name = urlDecoded(lastSegment(read.request.path));
  return request.method === "POST" && !containsWhole(`${request.path} ${request.query} ${request.body.text}`, name);
}

/** The written fields that a response shows with another value, and the count of those that it shows unchanged. */
export function traceUnplanned(apply: Apply, earlier: EarlierExchanges): Compared {
  const { writes } = new OperationCalls(apply.exchanges, subjectOf(apply, new Block()));
  const compared = writes.flatMap((write, index) => {
    if (write.intent !== "write" || isRemoval(write.request) || !write.response || !write.isReliable) return [];
    const later = writes.slice(index + 1);
    // A temporary object is written and then deleted, so a later read does not show it.
    return later.some(({ request }) => request.method === "DELETE") ? [] : traceWrite(apply, write, later, earlier);
  });
  const total = (key: "sent" | "returned"): number => compared.reduce((sum, { written }) => sum + written[key], 0);
  return {
    unplanned: compared.flatMap(({ unplanned }) => unplanned),
    written: { sent: total("sent"), returned: total("returned") },
  };
}
