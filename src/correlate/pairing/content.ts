import { parseBody } from "../../ingest/body/document.js";
import { type Exchange, isWrite, type Response } from "../../model/exchange.js";
import { containsWhole, detach, lastSegment } from "../../model/text.js";
import { objectOf } from "../../model/value.js";
import { identityOf, segmentsOf, type Tokens, tokensOf, Weight } from "../attribution/tokens.js";
import { isPoll, operationIn } from "../conventions/long-running.js";

/** The requests that can get a response of this status and shape. */
function canBeAnswered(response: Response, pending: Exchange[]): Exchange[] {
  const { status = 0, body } = response;
  const isGet = ({ request }: Exchange): boolean => request.method === "GET";
  if (status >= 300) return status === 304 ? pending.filter(isGet) : pending;
  const isReceipt = status === 201 || status === 202 || status === 204;
  if (!isReceipt && body.state === "whole" && (body.text === "" || body.text === "{}"))
    return pending.filter((exchange) => !isGet(exchange));
  return isReceipt || operationIn(response)
    ? pending.filter((exchange) => !isGet(exchange) || isPoll(exchange))
    : pending;
}

const subjects = new WeakMap<Exchange, string[]>();

/** The ends of the link to the object that a request is about: `/collection/name`. */
function subjectsOf(exchange: Exchange): string[] {
  let found = subjects.get(exchange);
  if (!found) {
    const { request } = exchange;
    const segments = segmentsOf(request.path);
    const names = request.method === "POST" ? identityOf(request).map(lastSegment) : [];
    found = [`/${segments.slice(-2).join("/")}`, ...names.map((name) => `/${segments.at(-1)}/${name}`)].map(detach);

    subjects.set(exchange, found);
  }
  return found;
}

/** The candidates whose object the response names as its own. */
function namedBy(response: Response, candidates: Exchange[]): Exchange[] {
  const operation = operationIn(response);
  const body = operation ?? objectOf(response.body.text.startsWith("{") ? parseBody(response.body)?.json : undefined);
  const linked = (keys: string[], among: Exchange[]): Exchange[] => {
    const links = keys.filter((key) => typeof body[key] === "string").map((key) => `/${body[key]}`);
    return among.filter((exchange) =>
      subjectsOf(exchange).some((subject) => links.some((link) => link.endsWith(subject))),
    );
  };
  const own = linked(["selfLink", "name", "id", "url"], candidates);
  if (own.length || !operation) return own;
  const writes = candidates.filter(({ request }) => isWrite(request));
  return linked(["targetLink"], writes);
}

const requestTokens = new WeakMap<Exchange, Tokens>();

/** The values that a response to this request is likely to repeat, each with its weight. */
function expectedIn(exchange: Exchange, known: Tokens | undefined): Tokens {
  const own = requestTokens.get(exchange) ?? tokensOf(exchange.request);
  requestTokens.set(exchange, own);
  const expected: Tokens = new Map();
  for (const [token, weight] of known ?? []) {
    if (!token.includes("=")) expected.set(token, weight >= Weight.identity ? 4 : token.length >= 8 ? 2 : 1);
  }
  for (const [token, weight] of own) {
    if (!token.includes("="))
      expected.set(token, Math.max(expected.get(token) ?? 0, weight > 1 ? 6 : token.length >= 8 ? 2 : 1));
  }
  return expected;
}

/** Narrows the requests that a response may answer by what it holds. `knownOf` gives the values of a request's resource. */
export function narrowByContent(
  response: Response,
  pending: Exchange[],
  knownOf: (exchange: Exchange) => Tokens | undefined,
): Exchange[] {
  const possible = canBeAnswered(response, pending);
  let candidates = possible.length ? possible : pending;
  if (candidates.length === 1 || !response.body.text) return candidates;
  const named = namedBy(response, candidates);
  if (named.length) candidates = named;
  if (candidates.length === 1) return candidates;

  const expected = candidates.map((exchange) => expectedIn(exchange, knownOf(exchange)));
  const holders = new Map<string, number>();
  for (const tokens of expected) for (const token of tokens.keys()) holders.set(token, (holders.get(token) ?? 0) + 1);
  const text = response.body.text.slice(0, 100_000);
  const scores = expected.map((tokens) => {
    let score = 0;
    for (const [token, weight] of tokens) {
      const sharedBy = holders.get(token) ?? 1;
      if (sharedBy < candidates.length && (token.length > 2 || weight > 2) && containsWhole(text, token))
        score += weight / sharedBy;
    }
    return score;
  });
  const best = Math.max(...scores);
  return candidates.filter((_, index) => best - (scores[index] ?? 0) < Math.max(1.5, best / 4));
}
