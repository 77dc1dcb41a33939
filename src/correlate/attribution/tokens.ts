import { parseBody } from "../../api/body/document.js";
import { patchedPart } from "../../api/conventions/json-patch.js";
import { pollPathsOf } from "../../api/conventions/long-running.js";
import { isIdentifying } from "../../api/identity.js";
import { forEachPrimitive } from "../../api/leaves.js";
import { partsOf } from "../../model/address.js";
import type { Request, Response } from "../../model/exchange.js";
import { lastSegment, urlDecoded } from "../../model/text.js";
import { objectOf, type Primitive } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";

/**
 * Values, each weighted by how well it identifies an owner. A key of the form `=name=value` is a value together with
 * its field's name.
 */
export type Tokens = Map<string, number>;

export const Weight = { value: 1, named: 2, readPath: 3, identity: 4, path: 8 } as const;

/** Only an object's first values are used. If those do not identify it, the request stays unattributed. */
const MAX_TOKENS = 400;

export function addToken(tokens: Tokens, token: string, weight: number): void {
  if (token && token.length < 1000 && (tokens.get(token) ?? 0) < weight) tokens.set(token, weight);
}

export function addLeaf(tokens: Tokens, leaf: Primitive, name: string, weight: number, namedWeight: number): void {
  if (leaf === null || leaf === "" || tokens.size > MAX_TOKENS) return;
  const text = String(leaf);
  if (name && text.length < 200) addToken(tokens, `=${stemOf(name)}=${text}`, namedWeight);
  if (typeof leaf === "boolean" || (weight === 1 && text.length < 3)) return;
  addToken(tokens, text, weight);
  const last = lastSegment(text);
  if (last !== text && !/^\d{0,3}$/.test(last)) addToken(tokens, last, weight);
}

function lowerCaseWords(name: string): string[] {
  return name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/**
 * The names and keys in an address, as `~web` and `~eu` in `acme_host.web["eu"]`. They are often part of the object's
 * name.
 */
export function labelsOf(address: string): string[] {
  const keys = [...address.matchAll(/\["((?:[^"\\]|\\.){1,200})"\]|\bmodule\.([\w-]+)/g)].map(
    ([, key, module]) => key ?? module ?? "",
  );
  const { type, name } = partsOf(address);
  // A name that repeats the type, as in `acme_host.host`, is left out: it would match every path of that type.
  return [
    ...new Set(
      [...(type.includes(stemOf(name)) ? [] : [name]), ...keys].map((label) => `~${lowerCaseWords(label).join("-")}`),
    ),
  ];
}

/**
 * The runs of words in these values that a label could match. Longer runs, and those in the subject's name, weigh more.
 */
export function wordRunsIn(tokens: Tokens): Tokens {
  const wordRuns: Tokens = new Map();
  for (const [token, weight] of tokens) {
    if (token.startsWith("=") || token.length > 200) continue;
    const words = lowerCaseWords(token);
    if (words.length) addToken(wordRuns, `~${words.join("-")}`, (weight + 2) * words.length);
    // In a path or an ARN, only the last two segments name the object.
    const named = /[/:]/.test(token) ? lowerCaseWords(token.split(/[/:]/).slice(-2).join("-")) : words;
    for (let start = 0; start < named.length; start++) {
      let run = `~${named[start]}`;
      for (let length = 1; length <= 3 && start + length <= named.length; run += `-${named[start + length++]}`)
        addToken(wordRuns, run, (weight + 1) * length);
    }
  }
  return wordRuns;
}

/** A method of an object, as in `things/a/setLabels` or `things/a:resume`. */
const METHOD = /:[a-zA-Z]+$|\/(?:set|add|remove|patch|update|attach|detach|expand|enable|disable)[A-Z]\w{0,60}$/;

let latest: { path: string; segments: readonly string[] } = { path: "", segments: [] };

/**
 * Splits a path into segments, without a trailing method. The last result is cached, because each request asks several
 * times.
 */
export function segmentsOf(path: string): readonly string[] {
  if (path !== latest.path)
    latest = { path, segments: path.replace(METHOD, "").split("/", 40).filter(Boolean).map(urlDecoded) };
  return latest.segments;
}

/** The nouns of a request's action, or of the last segment of its path. */
export function nounsOf(request: Request): readonly string[] {
  return request.call.action ? wordsOf(request.call.action).slice(1) : wordsOf(lastSegment(request.path));
}

/**
 * Whether a field names the request's subject. `SetQueueAttributes` is about attributes, but its `QueueUrl` still does.
 */
function namesSubject(name: string, nouns: readonly string[]): boolean {
  return (
    isIdentifying(name, nouns) ||
    (/^(?:attribute|tag|policy|listener)$/.test(nouns.at(-1) ?? "") && isIdentifying(name, nouns.slice(0, -1)))
  );
}

/** A request's values. Those that name its subject count double. */
export function tokensOf(request: Request, tokens: Tokens = new Map()): Tokens {
  const segments = segmentsOf(request.path);
  let tail = "";
  for (const segment of segments.toReversed()) {
    addToken(tokens, segment, 1);
    tail = tail ? `${segment}/${tail}` : segment;
    addToken(tokens, tail, 2);
  }
  if (tail) addToken(tokens, `/${tail}`, 2);
  const nouns = nounsOf(request);
  const add = (leaf: Primitive, name: string, depth: number): void => {
    const isSubject = depth <= 2 && namesSubject(name, nouns);
    addLeaf(tokens, leaf, name, isSubject ? 2 : 1, 1);
  };
  if (request.query) for (const [name, value] of new URLSearchParams(request.query)) add(value, name, 1);
  forEachPrimitive(patchedPart(parseBody(request.body)?.json ?? null), add);
  return tokens;
}

/** The names and ids that a write, or its response, gives the object. */
export function objectNamesOf(request: Request, response?: Response, nouns = nounsOf(request)): string[] {
  const found = response ? pollPathsOf(response) : [];
  const levels: [string, number][] = [];
  forEachPrimitive(parseBody((response ?? request).body)?.json ?? null, (leaf, name, depth) => {
    if (leaf && leaf !== true && depth <= 4 && isIdentifying(name, nouns)) levels.push([String(leaf), depth]);
  });
  // Only the shallowest ids count. Deeper ones belong to objects that this one refers to.
  const top = levels.reduce((least, [, depth]) => Math.min(least, depth), 4);
  for (const [value, depth] of levels) if (depth === top) found.push(value, lastSegment(value));
  return found;
}

/** The ids at the top of a create's response that its request lacks, if there is no plain `id`. A later path uses one. */
export function newIdsIn(request: Request, response: Response): string[] {
  const top = objectOf(request.method === "POST" ? parseBody(response.body)?.json : undefined);
  if ("id" in top) return [];
  const ids = Object.entries(top).flatMap(([key, value]) =>
    /_id$|[a-z]Id$|^guid$/.test(key) && !/request/i.test(key) && typeof value === "string" ? value : [],
  );
  return ids.filter((id) => id.length > 5 && !request.path.includes(id) && !request.body.text.includes(id));
}
