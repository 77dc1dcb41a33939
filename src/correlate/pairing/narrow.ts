// Which waiting request a response without an id answers. Evidence has three ranks, and a lower one only chooses among
// what the higher ones have left: what the two messages state, contradictions, and likeness.
import { isGraphql } from "../../api/conventions/graphql.js";
import { isPoll } from "../../api/conventions/long-running.js";
import { headerOf, type Response, targetOf } from "../../model/exchange.js";
import { lastSegment } from "../../model/text.js";
import { objectOf } from "../../model/value.js";
import type { OpenExchange } from "../open-exchange.js";
import { type Agreement, agreementOf, mostAlike } from "./likeness.js";
import { looksLikeId, requestSubjectOf } from "./request-subject.js";
import type { ResponseFacts } from "./response-facts.js";
import type { ResponseShapes } from "./response-shapes.js";

/** Each completes "it answers this request, because ...", and is for display only. */
const PAIRING_REASONS = {
  url: "the response repeats the request's URL",
  header: "the response repeats the request's id header",
  contradiction: "the response's status, structure or id rules out the other open requests",
  name: "the response contains the id or name at the end of the request's path",
  values: "the response repeats values that only this request contains",
};

function areDifferent(one: string | undefined, other: string | undefined): boolean {
  return !!one && !!other && one !== other;
}

/** Whether the two log entries can be one call's: in that order, of the same provider, action and method, and URL if that is repeated. */
function isSameCall({ request }: OpenExchange, { call, method, target, at }: Response): boolean {
  return !(
    (request.at.file === at.file && request.at.line > at.line) ||
    areDifferent(request.call.provider, call.provider) ||
    areDifferent(request.call.action, call.action) ||
    areDifferent(request.call.service, call.service) ||
    areDifferent(request.method, method) ||
    (target !== undefined && target !== targetOf(request))
  );
}

function repeatsRequestId({ request }: OpenExchange, response: Response): boolean {
  return request.headers.some(
    ([name, id]) => id.length > 7 && /request-id$/i.test(name) && headerOf(response, name.toLowerCase())?.includes(id),
  );
}

/** An id's length and punctuation, or "number". */
function idFormOf(id: string): string {
  return /^\d+$/.test(id) ? "number" : `${id.length} ${id.replace(/[a-z\d]/gi, "")}`;
}

/** Whether the response shows another object of the kind that the request asks for: `w-18` for `GET /widgets/w-17`. */
function showsAnotherObject({ request }: OpenExchange, facts: ResponseFacts): boolean {
  const { id, target } = facts;
  if (!id || target) return false;
  const { last = "" } = requestSubjectOf(request);
  return (
    !facts.names.includes(last) &&
    looksLikeId(last) &&
    idFormOf(id) === idFormOf(last) &&
    (/^[\w-]{16,}$/.test(id) || !facts.holds(last))
  );
}

/** A GET is not answered by a receipt, a HEAD by a body, an action or a GraphQL query by another's result, nor a create by the list of its collection. */
function fitsMethod(exchange: OpenExchange, { status, response: { body }, isReceipt, top }: ResponseFacts): boolean {
  const { method, path } = exchange.request;
  if (method === "HEAD") return !body.text;
  const [, action] = /^(?:<\?xml[^>]{0,100}>\s*)?<(\w+)Response\b/.exec(body.text) ?? [];
  if (action !== "Error" && areDifferent(action, exchange.request.call.action)) return false;
  const [field] = isGraphql(exchange.request) ? Object.keys(objectOf(top.data)) : [];
  if (field && !exchange.request.body.text.includes(field)) return false;
  if (status === 201 && method === "PATCH") return false;
  const collection = lastSegment(path);
  if (method === "POST" && Array.isArray(top[collection]) && !exchange.request.body.text.includes(`"${collection}"`))
    return exchange.intent !== "write";
  if (method !== "GET") return status !== 304;
  if (status >= 300) return true;
  return isReceipt
    ? status === 200 && (isPoll(exchange) || /operation/i.test(path))
    : body.state !== "whole" || !["", "{}"].includes(body.text);
}

/** Whether the response is unlikely to be this request's. An API may still answer so, which only an id could show. */
export function isContradicted(exchange: OpenExchange, facts: ResponseFacts, shapes: ResponseShapes): boolean {
  const { request } = exchange;
  const { last = "" } = requestSubjectOf(request);
  // `GET /widgets/w-17` is answered by a body that has `w-17` somewhere.
  const lacksId = request.method === "GET" && facts.isSuccess && facts.id && looksLikeId(last) && !facts.holds(last);
  return (
    !fitsMethod(exchange, facts) || !!lacksId || showsAnotherObject(exchange, facts) || shapes.rulesOut(request, facts)
  );
}

/** Whether the response gives the end of the request's path as its own id or name, or as its operation's target. */
function isNamedByResponse({ request, intent }: OpenExchange, { names, target, top }: ResponseFacts): boolean {
  const { last, collection, names: written } = requestSubjectOf(request);
  // A link also says of which collection the object is: `/routers/edge` is not `/networks/edge`.
  const endsIn = (link: string, name: string): boolean => link === name || link.endsWith(`/${collection}/${name}`);
  if (target && intent === "write" && [last ?? "", ...written].some((name) => endsIn(target, name))) return true;
  if (last === undefined) return false;
  const links = names.filter((name) => name.endsWith(`/${last}`));
  if (links.length) return links.some((link) => endsIn(`/${link}`, last));
  // An API may know an object by a second key, as it knows a user by `email` too.
  return names.includes(last) || (last.length > 11 && Object.values(top).includes(last));
}

/**
 * Whether a request that the response does not name may still return that object: an action on it such as
 * `POST /widgets/w1/start`, a part of it, or its own create. A create of another name never does.
 */
function mayReturnIt({ exchange, isEcho, changed }: Agreement, facts: ResponseFacts): boolean {
  const { ids, names } = requestSubjectOf(exchange.request);
  if (facts.names.includes(ids.at(-1) ?? "")) return exchange.intent === "write" || !facts.id;
  if (names.length) return isEcho && names.some((name) => facts.names.includes(name));
  return (isEcho && !changed.size) || (facts.isReceipt && exchange.intent === "write" && !facts.target);
}

/** Whether the response has something that points to the request, and does not merely fit it better than the others. */
function pointsTo({ exchange, isEcho, holdsName, repeated }: Agreement, { isSuccess }: ResponseFacts): boolean {
  const { last = "", ids } = requestSubjectOf(exchange.request);
  return (
    isEcho ||
    holdsName === true ||
    [last, ...ids.slice(-1)].some((value) => repeated.has(value)) ||
    (!isSuccess && repeated.size > 0)
  );
}

/** Whether a response that is merely left over may be taken for the request's: it shows no object, or points to it. */
export function isPlausible(exchange: OpenExchange, facts: ResponseFacts, shapes: ResponseShapes): boolean {
  if (isContradicted(exchange, facts, shapes)) return false;
  if (isNamedByResponse(exchange, facts)) return true;
  const agreement = agreementOf(exchange, facts);
  // A response that has a name, and not the one that was written, is another object's.
  if (agreement.holdsName === false && facts.valuesNamed("name")) return false;
  return !facts.names.length || pointsTo(agreement, facts);
}

export interface Narrowed {
  candidates: OpenExchange[];
  reasons: string[];
  /** A URL or a header that both messages have decided. */
  isStated: boolean;
  /** The candidates before likeness chose among them. Such a choice may be taken back. */
  outscored: OpenExchange[];
}

/** The requests that a response may answer, with the reasons that set them apart from the others. */
export function narrow(facts: ResponseFacts, waiting: readonly OpenExchange[], shapes: ResponseShapes): Narrowed {
  const { response } = facts;
  let candidates = waiting.filter((exchange) => isSameCall(exchange, response));
  if (response.target !== undefined)
    return { candidates, reasons: [PAIRING_REASONS.url], isStated: true, outscored: [] };
  const reasons: string[] = [];
  const keep = (reason: string, kept: OpenExchange[]): void => {
    if (!kept.length || kept.length === candidates.length) return;
    candidates = kept;
    if (!reasons.includes(reason)) reasons.push(reason);
  };
  const stated = candidates.filter((exchange) => repeatsRequestId(exchange, response));
  keep(PAIRING_REASONS.header, stated);
  const isStated = stated.length > 0;
  if (!isStated) candidates = candidates.filter((exchange) => !showsAnotherObject(exchange, facts));
  if (candidates.length < 2) return { candidates, reasons, isStated, outscored: [] };

  const agreements = new Map(candidates.map((exchange) => [exchange, agreementOf(exchange, facts)]));
  const keepIf = (reason: string, test: (agreement: Agreement) => boolean): void =>
    keep(
      reason,
      [...agreements.values()]
        .filter((one) => candidates.includes(one.exchange) && test(one))
        .map(({ exchange }) => exchange),
    );
  keepIf(PAIRING_REASONS.contradiction, ({ exchange }) => fitsMethod(exchange, facts));
  const named = candidates.filter((exchange) => isNamedByResponse(exchange, facts));
  if (named.length) keepIf(PAIRING_REASONS.name, (one) => named.includes(one.exchange) || mayReturnIt(one, facts));
  keepIf(PAIRING_REASONS.contradiction, ({ exchange }) => !isContradicted(exchange, facts, shapes));
  // A read returns all that a write of its object returns, so likeness cannot choose between the two.
  const isRead = (exchange: OpenExchange): boolean =>
    exchange.intent !== "write" &&
    (named.includes(exchange) ||
      candidates.some(
        ({ request }) =>
          request.method === "PUT" &&
          requestSubjectOf(request).kind.slice(3) === requestSubjectOf(exchange.request).kind.slice(3) &&
          !facts.id,
      ));
  const before = candidates;
  const best = mostAlike(candidates.flatMap((exchange) => agreements.get(exchange) ?? []));
  if (best.some((one) => pointsTo(one, facts)))
    keepIf(PAIRING_REASONS.values, (one) => best.includes(one) || isRead(one.exchange));
  return {
    candidates,
    reasons,
    isStated,
    outscored: candidates === before || best.every(({ holdsName }) => holdsName) ? [] : before,
  };
}
