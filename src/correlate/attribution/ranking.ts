import { type Attribution, isWrite, type Request, sameRequest } from "../../model/exchange.js";
import { isRemoval } from "../conventions/removal.js";
import { affinityFor } from "./affinity.js";
import { OpenOperation, type Owner, RequestGroup } from "./owner.js";
import { segmentsOf, type Tokens, Weight } from "./tokens.js";

/** The lead over the runner-up that decides a request. */
export const MARGIN = 2;

export function lead<T>(scores: Map<T, number>): [best: T | undefined, margin: number] {
  let best: T | undefined;
  let first = Number.NEGATIVE_INFINITY;
  let second = Number.NEGATIVE_INFINITY;
  scores.forEach((score, item) => {
    second = Math.max(second, Math.min(first, score));
    if (score > first) best = item;
    first = Math.max(first, score);
  });
  return [best, first - second];
}

/** How strongly a request's values point to a owner. */
export function overlap(owner: Owner, tokens: Tokens): number {
  const fewer = tokens.size < owner.tokens.size ? tokens : owner.tokens;
  const more = fewer === tokens ? owner.tokens : tokens;
  let score = 0;
  fewer.forEach((weight, token) => {
    score += weight * (more.get(token) ?? 0);
  });
  return score;
}

function mayClaim(open: OpenOperation, request: Request): boolean {
  const { provider } = request.call;
  if (open.rpcId || (provider && !provider.startsWith(open.parts.provider) && !open.parts.type.includes(":")))
    return false;
  // A refresh reads an object once, so the same read again is that of a resource which is a part of the object.
  const repeats = ({ request: earlier, response }: OpenOperation["exchanges"][number]): boolean =>
    response?.status === 200 && sameRequest(earlier, request);
  return open.operation.action !== "Read" || !open.exchanges.some(repeats);
}

/** How well an operation's state fits a request, whatever their values. */
function readiness(open: OpenOperation, request: Request, writes: boolean): number {
  const { action } = open.operation;
  // A provider's lines come late, so an operation that has ended may still get some, though seldom a write.
  let score = open.ended ? (writes ? -6 : -2) : 0;
  if (!writes) return action === "Read" && !open.exchanges.length ? score + 3 : score;
  if (action === "Read") return Number.NEGATIVE_INFINITY;
  if (!open.wrote) score += action === "Create" && request.method === "POST" ? 5 : 3;
  if (!open.wrote && open.announced) score += 3;
  const spoken = open.exchanges[0]?.request.call.service;
  if (spoken && request.call.service) score += spoken === request.call.service ? 3 : -3;
  if (action === "Delete") score += isRemoval(request) ? 2 : -2;
  return score;
}

interface Contender {
  open: OpenOperation;
  affinity: number;
  /** Its fit apart from values. */
  base: number;
  score: number;
  /** The request's subject is its id or name. */
  named: boolean;
}

function withoutOutranked(contenders: Contender[], writes: boolean): Contender[] {
  let closest = 0;
  let closestNamed = -1;
  for (const { open, affinity, named } of contenders) {
    if (open.ended) continue;
    closest = Math.max(closest, affinity);
    if (named) closestNamed = Math.max(closestNamed, affinity);
  }
  return contenders.filter(
    ({ open, affinity, named }) =>
      // Siblings share most of their values, so no number of those outweighs being the one that the request names.
      (named || affinity > closestNamed) &&
      // A part of an object, such as its policy, has the object's path; once it has ended, the object's writes are not its own.
      !(writes && open.ended && open.wrote && affinity < closest),
  );
}

/** Several resources may be parts of one object and write it in turn; then only their announcements tell them apart. */
function announcedSharer(best: OpenOperation, contenders: Contender[], request: Request): OpenOperation | undefined {
  if (request.method === "POST") return undefined;
  const [collection, object = ""] = ["", "", ...segmentsOf(request.path)].slice(-2);
  const sharers = contenders
    .map(({ open }) => open)
    .filter((open) => open.parts.type === best.parts.type && open.tokens.has(object));
  if (sharers.length < 2 || sharers.some((open) => open.operation.id?.endsWith(`${collection}/${object}`)))
    return undefined;
  const latest = sharers.reduce((one, other) => (other.announced > one.announced ? other : one));
  return latest.announced ? latest : undefined;
}

/** The one owner that a request belongs to, or else the operations that fit it equally, each with its base. */
export type Ranking = { winner: Owner; by: Attribution } | { tied: Map<OpenOperation, number> };

/** Ranks the owners of a request that carries no RPC's id. */
export function rank(request: Request, tokens: Tokens, pool: Iterable<Owner>): Ranking {
  const writes = isWrite(request);
  const affinityOf = affinityFor(request);
  const subjects: string[] = [];
  tokens.forEach((weight, token) => {
    if (weight > 1) subjects.push(token);
  });
  const scores = new Map<Owner, number>();
  const all: Contender[] = [];
  for (const owner of pool) {
    if (owner instanceof RequestGroup) {
      const fit = overlap(owner, tokens);
      if (fit < Weight.identity) continue;
      const affinities = [...owner.candidates.keys()].map((open) => affinityOf(open.parts.type));
      scores.set(owner, fit + Math.max(0, ...affinities) + (writes && !owner.wrote && affinities.length ? 3 : 0));
    } else if (mayClaim(owner, request)) {
      const fit = overlap(owner, tokens);
      const affinity = affinityOf(owner.parts.type);
      const base = affinity + readiness(owner, request, writes);
      const named =
        fit >= 2 * Weight.identity && subjects.some((token) => (owner.tokens.get(token) ?? 0) >= Weight.identity);
      if (writes && named) owner.named = true;
      if (fit + base >= 0) all.push({ open: owner, affinity, base, score: fit + base, named });
    }
  }
  const contenders = withoutOutranked(all, writes);
  for (const { open, score } of contenders) scores.set(open, score);
  const [best, margin] = lead(scores);
  const announced = best instanceof OpenOperation ? announcedSharer(best, contenders, request) : undefined;
  if (announced) return { winner: announced, by: "announcement" };
  const own = contenders.find(({ open }) => open === best);
  // Not having written yet, and a common value or two, are no claim to a request of another kind.
  const isBaseless = own !== undefined && !own.affinity && own.score - own.base < Weight.identity && all.length > 1;
  if (best && (margin >= MARGIN || best instanceof RequestGroup) && !isBaseless) {
    return { winner: best, by: own?.named ? "identity" : own && own.score > own.base ? "values" : "only-candidate" };
  }
  if (isBaseless) return { tied: new Map(contenders.filter(({ open }) => !open.ended).map(({ open }) => [open, 0])) };
  const top = best ? (scores.get(best) ?? 0) : 0;
  return {
    tied: new Map(contenders.filter(({ score }) => top - score < MARGIN).map(({ open, base }) => [open, base])),
  };
}
