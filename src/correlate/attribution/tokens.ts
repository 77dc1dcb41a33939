import { parseBody } from "../../api/body/document.js";
import { patchedPart } from "../../api/conventions/json-patch.js";
import { pollPathsOf } from "../../api/conventions/long-running.js";
import { isIdentifying } from "../../api/identity.js";
import { forEachPrimitive } from "../../api/leaves.js";
import { partsOf } from "../../model/address.js";
import type { Request, Response } from "../../model/exchange.js";
import { lastSegment, urlDecoded } from "../../model/text.js";
import type { Primitive } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";

/** Whole values, each with how much it says about whose it is. `=name=value` stands for a value under its name. */
export type Tokens = Map<string, number>;

export const Weight = { value: 1, named: 2, readPath: 3, identity: 4, path: 8 } as const;

/** An object is told from its siblings by its first values, or not at all: then the request stays nobody's. */
const MOST_TOKENS = 400;

export function addToken(tokens: Tokens, token: string, weight: number): void {
  if (token && token.length < 1000 && (tokens.get(token) ?? 0) < weight) tokens.set(token, weight);
}

export function addLeaf(tokens: Tokens, leaf: Primitive, name: string, weight: number, namedWeight: number): void {
  if (leaf === null || leaf === "" || tokens.size > MOST_TOKENS) return;
  const text = String(leaf);
  if (name && text.length < 200) addToken(tokens, `=${stemOf(name)}=${text}`, namedWeight);
  if (typeof leaf === "boolean" || (weight === 1 && text.length < 3)) return;
  addToken(tokens, text, weight);
  const last = lastSegment(text);
  if (last !== text && !/^\d{0,3}$/.test(last)) addToken(tokens, last, weight);
}

function wordsIn(name: string): string[] {
  return name.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

/** Without a plan, all that is known of an object is its address, whose names and keys are often parts of its own name. */
export function labelsOf(address: string): string[] {
  const keys = [...address.matchAll(/\["((?:[^"\\]|\\.){1,200})"\]|\bmodule\.([\w-]+)/g)].map(
    ([, key, module]) => key ?? module ?? "",
  );
  const { type, name } = partsOf(address);
  // A resource that is named after its type would be found in every path of its kind.
  return [
    ...new Set(
      [...(type.includes(stemOf(name)) ? [] : [name]), ...keys].map((label) => `~${wordsIn(label).join("-")}`),
    ),
  ];
}

/** The runs of words in values that a label may be. A longer run says more, and so does one in the subject's name. */
export function wordRunsIn(tokens: Tokens): Tokens {
  const wordRuns: Tokens = new Map();
  for (const [token, weight] of tokens) {
    if (token.startsWith("=") || token.length > 200) continue;
    const words = wordsIn(token);
    if (words.length) addToken(wordRuns, `~${words.join("-")}`, (weight + 2) * words.length);
    // Of a path or an ARN, only the end names the object.
    const named = /[/:]/.test(token) ? wordsIn(token.split(/[/:]/).slice(-2).join("-")) : words;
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

/** The segments of the path of the object or collection that a request is about. Each request asks several times in a row. */
export function segmentsOf(path: string): readonly string[] {
  if (path !== latest.path)
    latest = { path, segments: path.replace(METHOD, "").split("/", 40).filter(Boolean).map(urlDecoded) };
  return latest.segments;
}

/** The words for what a request is about: those of its action, or of the collection in its path. */
export function nounsOf(request: Request): readonly string[] {
  return request.call.action ? wordsOf(request.call.action).slice(1) : wordsOf(lastSegment(request.path));
}

/** An action may be about a part of its subject, as `SetQueueAttributes` is, which has a `QueueUrl`. */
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

/** The names and ids that a write and its response give the object, by which its later requests are known. */
export function identityOf(request: Request, response?: Response, nouns = nounsOf(request)): string[] {
  const found = response ? pollPathsOf(response) : [];
  const levels: [string, number][] = [];
  forEachPrimitive(parseBody((response ?? request).body)?.json ?? null, (leaf, name, depth) => {
    if (leaf && leaf !== true && depth <= 4 && isIdentifying(name, nouns)) levels.push([String(leaf), depth]);
  });
  // Deeper ones are those of the objects that it refers to.
  const top = levels.reduce((least, [, depth]) => Math.min(least, depth), 4);
  for (const [value, depth] of levels) if (depth === top) found.push(value, lastSegment(value));
  return found;
}
