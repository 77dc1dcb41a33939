// The signals that decide which request a response without an id answers. docs/attribution.md lists them.
import { parseBody } from "../../api/body/document.js";
import { isPoll, operationIn } from "../../api/conventions/long-running.js";
import { headerOf, type Response, targetOf } from "../../model/exchange.js";
import { leaders, RULED_OUT, rank, type Scored, type Signal } from "../../model/signals.js";
import { containsWhole, detach, lastSegment } from "../../model/text.js";
import { isJsonObject, isPrimitive, objectOf } from "../../model/value.js";
import { identityOf, segmentsOf, type Tokens, tokensOf } from "../attribution/tokens.js";
import type { OpenExchange } from "../open-exchange.js";

/** `name` completes "chosen because ...", and is for display only. */
interface PairingSignal<Context> extends Signal<OpenExchange, Context> {
  name: string;
}

type AnySignal = PairingSignal<never>;

const GENERATED_ID = /^(?=.*\d)[\w-]{12,}$/;
const REQUEST_ID = /request-id$/i;

function differs(one: string | undefined, other: string | undefined): boolean {
  return !!one && !!other && one !== other;
}

export const BY_URL: PairingSignal<Response> = {
  name: "it repeats the request's URL",
  weigh: ({ request }, { target }) => (target === undefined ? 0 : target === targetOf(request) ? 1 : RULED_OUT),
};

/** Signals from the log entry and the headers. */
export const ENVELOPE: readonly PairingSignal<Response>[] = [
  {
    name: "it is of the same provider, action and method",
    weigh: ({ request: { call, method } }, response) =>
      differs(call.provider, response.call.provider) ||
      differs(call.action, response.call.action) ||
      differs(call.service, response.call.service) ||
      differs(method, response.method)
        ? RULED_OUT
        : 0,
  },
  BY_URL,
  {
    name: "it repeats the request's id header",
    weigh: ({ request }, response) =>
      Number(
        request.headers.some(
          ([name, id]) =>
            id.length > 7 && REQUEST_ID.test(name) && headerOf(response, name.toLowerCase())?.includes(id),
        ),
      ),
  },
];

/** What a response's status and body show about its object. */
interface ResponseFacts {
  response: Response;
  isReceipt: boolean;
  /** The object's own links and names (`links`), and the link to a long-running operation's target (`targets`). */
  links: string[];
  targets: string[];
  /** The keys of the body whose values are lists. */
  lists: string[];
  /**
   * A POST is among the candidates. Its path has no name, and its new object may have the name in another request's
   * path.
   */
  hasWaitingPost: boolean;
  /** The object's name and id, which may be inside an envelope or its metadata. */
  names: string[];
}

function responseFactsOf(response: Response, waiting: OpenExchange[]): ResponseFacts {
  const { status, body } = response;
  const operation = operationIn(response);
  const object = operation ?? objectOf(body.text.startsWith("{") ? parseBody(body)?.json : undefined);
  const linksAt = (keys: string[]): string[] =>
    keys.filter((key) => typeof object[key] === "string").map((key) => `/${object[key]}`);
  return {
    response,
    hasWaitingPost: waiting.some(({ request }) => request.method === "POST"),
    lists: Object.keys(object).filter((key) => Array.isArray(object[key])),
    isReceipt: status === 201 || status === 202 || status === 204 || operation !== undefined,
    links: linksAt(["selfLink", "name", "id", "url"]),
    names:
      [object, ...Object.values(object).filter(isJsonObject)]
        .map(({ name, id }) => [name, id].flatMap((value) => (value && isPrimitive(value) ? String(value) : [])))
        .find((names) => names.length) ?? [],
    targets: operation ? linksAt(["targetLink"]) : [],
  };
}

const subjects = new WeakMap<OpenExchange, string[]>();

/** Whether one of the links ends in the `/collection/name` of the object that the request is about. */
function isLinked(exchange: OpenExchange, links: string[]): boolean {
  if (!links.length) return false;
  let ends = subjects.get(exchange);
  if (!ends) {
    const { request } = exchange;
    const segments = segmentsOf(request.path);
    const names = request.method === "POST" ? identityOf(request).map(lastSegment) : [];
    ends = [`/${segments.slice(-2).join("/")}`, ...names.map((name) => `/${segments.at(-1)}/${name}`)].map(detach);
    subjects.set(exchange, ends);
  }
  return ends.some((end) => links.some((link) => link.endsWith(end)));
}

function fitsMethod(
  exchange: OpenExchange,
  { response: { status = 0, body }, isReceipt, lists }: ResponseFacts,
): boolean {
  const { method, path } = exchange.request;
  // A post to a collection returns the new object, and not the collection.
  if (method === "POST" && lists.includes(lastSegment(path))) return exchange.intent !== "write";
  if (method !== "GET") return status !== 304;
  if (status >= 300) return true;
  return isReceipt ? isPoll(exchange) : body.state !== "whole" || (body.text !== "" && body.text !== "{}");
}

/** Signals from the kind of response and the object that it names. Each outweighs all the later ones together. */
export const OBJECT: readonly PairingSignal<ResponseFacts>[] = [
  {
    name: "its status and shape fit the request's method",
    weigh: (exchange, facts) => (fitsMethod(exchange, facts) ? 8 : 0),
  },
  {
    name: "it names the request's object as its own",
    weigh: (exchange, { links }) => (isLinked(exchange, links) ? 4 : 0),
  },
  {
    name: "it is an operation on the object that was written",
    weigh: (exchange, { targets }) => (isLinked(exchange, targets) && exchange.intent === "write" ? 2 : 0),
  },
  {
    name: "it has the name or id that ends the request's path",
    weigh: (exchange, { names, hasWaitingPost }) =>
      Number(!hasWaitingPost && names.includes(segmentsOf(exchange.request.path).at(-1) ?? "")),
  },
];

interface SentValues {
  status: number;
  text: string;
  /** How many requests are waiting, and how many of them sent each value. */
  waiting: number;
  senders: Map<string, number>;
}

const requestTokens = new WeakMap<OpenExchange, Tokens>();

function sentIn(exchange: OpenExchange): Tokens {
  const sent = requestTokens.get(exchange) ?? tokensOf(exchange.request);
  requestTokens.set(exchange, sent);
  return sent;
}

function sentValuesOf({ status = 0, body }: Response, candidates: OpenExchange[]): SentValues {
  const senders = new Map<string, number>();
  for (const exchange of candidates)
    for (const token of sentIn(exchange).keys()) senders.set(token, (senders.get(token) ?? 0) + 1);
  return { status, text: body.text.slice(0, 100_000), waiting: candidates.length, senders };
}

/**
 * Scores the request's values that the response repeats. A value counts less the more requests sent it, and not at all
 * if all did.
 */
function scoreRepeatedValues(
  exchange: OpenExchange,
  { text, waiting, senders }: SentValues,
  ofSubject: boolean,
): number {
  let score = 0;
  for (const [token, weight] of sentIn(exchange)) {
    if (weight > 1 !== ofSubject) continue;
    const sharedBy = senders.get(token) ?? waiting;
    const worth = weight > 1 ? 6 : token.length >= 8 ? 2 : token.length > 2 ? 1 : 0;
    if (worth && sharedBy < waiting && !token.startsWith("=") && containsWhole(text, token)) score += worth / sharedBy;
  }
  return score;
}

const BY_NAME: PairingSignal<SentValues> = {
  name: "it holds the name of what the request is about",
  weigh: (exchange, sent) => scoreRepeatedValues(exchange, sent, true),
};

export const VALUES: readonly PairingSignal<SentValues>[] = [
  BY_NAME,
  { name: "it repeats the request's values", weigh: (exchange, sent) => scoreRepeatedValues(exchange, sent, false) },
  {
    name: "it lacks the id that the request asks for",
    weigh({ request }, { text, status }) {
      const id = segmentsOf(request.path).at(-1) ?? "";
      return status < 300 && request.method === "GET" && GENERATED_ID.test(id) && !text.includes(id) ? -6 : 0;
    },
  },
];

interface Narrowed {
  candidates: OpenExchange[];
  signals: AnySignal[];
  /** The candidates, if only plain values could choose among them. Such a choice may be taken back. */
  outscored: OpenExchange[];
}

/**
 * The requests that a response may answer, with the signals that set them apart. The tables are tried in turn, the
 * cheapest first, until one request is left.
 */
export function narrow(response: Response, waiting: OpenExchange[]): Narrowed {
  const found: Narrowed = { candidates: waiting, signals: [], outscored: [] };
  const keep = (ranked: Scored<OpenExchange, AnySignal>[], margin: number): void => {
    const best = leaders(ranked, margin);
    if (best.length < found.candidates.length || response.target) found.signals.push(...(best[0]?.signals ?? []));
    const kept = new Set(best.map(({ candidate }) => candidate));
    found.candidates = found.candidates.filter((exchange) => kept.has(exchange));
  };
  keep(rank(ENVELOPE, waiting, response), 1);
  if (found.candidates.length > 1) keep(rank(OBJECT, found.candidates, responseFactsOf(response, found.candidates)), 1);
  if (found.candidates.length > 1 && response.body.text) {
    const ranked = rank(VALUES, found.candidates, sentValuesOf(response, found.candidates));
    if (!ranked[0]?.signals.includes(BY_NAME)) found.outscored = found.candidates;
    keep(ranked, Math.max(1.5, (ranked[0]?.score ?? 0) / 4));
  }
  return found;
}
