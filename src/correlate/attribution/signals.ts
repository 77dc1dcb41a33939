// The signals that decide which resource a request, or a group of requests, belongs to. docs/internals/attribution.md lists them.

import { isRemoval } from "../../api/conventions/removal.js";
import { failureInResponse, reportsError } from "../../api/failure.js";
import { sameCall } from "../../api/retries.js";
import { type Attribution, sameRequest } from "../../model/exchange.js";
import { inconsistenciesOf } from "../../model/operation.js";
import { RULED_OUT, rank, type Scored, type Signal } from "../../model/signals.js";
import { containsWhole, lastSegment, urlDecoded } from "../../model/text.js";
import { isDistinctive } from "../../model/value.js";
import { OpenOperation } from "../open-operation.js";
import { looksLikeId } from "../pairing/request-subject.js";
import { creates, isPartOfParent, NAMES_THE_TYPE } from "./affinity.js";
import type { RequestFacts } from "./request-facts.js";
import type { Owner } from "./request-group.js";
import { segmentsOf, type Tokens, Weight } from "./tokens.js";

/** The best candidate must lead the second by this much. */
export const MARGIN = 2;

/** A provider's line reaches the log at most this long after its resource has ended. */
const LATEST_LINE_MS = 30_000;

/** What a candidate owner has in common with a request. */
export interface OwnerMatch {
  owner: Owner;
  /** The owner if it is an operation, and `undefined` if it is a group. */
  open: OpenOperation | undefined;
  affinity: number;
  /** The summed weights of the shared ids, names and paths (`names`), and of the other shared values (`values`). */
  names: number;
  values: number;
  /** The request's subject is one of the owner's ids or names. */
  named: boolean;
  labels: number;
}

interface RankingContext {
  facts: RequestFacts;
  matches: OwnerMatch[];
  /** The candidate changes that have not written yet. */
  unwritten: OwnerMatch[];
  /** The highest affinity among the candidates that the request names. */
  bestNamed: number;
}

/**
 * Whether the request is for an object of the same name under another parent: `/b/app`, when the operation's id is
 * `/a/app`.
 */
function isSameNameUnderOtherParent(
  { candidacy: { parent }, state }: OpenOperation,
  name: string,
  tokens: Tokens,
): boolean {
  if (parent?.child !== name || state.change || !tokens.has(name)) return false;
  return ![...tokens.keys()].some((value) => value.includes(parent.name));
}

function matchOf(owner: Owner, facts: RequestFacts): OwnerMatch {
  const open = owner instanceof OpenOperation ? owner : undefined;
  const candidates = owner instanceof OpenOperation ? [owner] : owner.candidates;
  const affinity = candidates.reduce((most, { type }) => Math.max(most, facts.affinityOf(type)), 0);
  const match = { owner, open, affinity, names: 0, values: 0, named: false, labels: 0 };
  const { tokens } = facts;
  for (const token of (tokens.size < owner.tokens.size ? tokens : owner.tokens).keys()) {
    // An id that was learned when a resource ended must not favour it over others whose ids are not known yet.
    const known =
      open && isSameNameUnderOtherParent(open, token, tokens) ? Number(!open.ended) : (owner.tokens.get(token) ?? 0);
    const shown = known && (tokens.get(token) ?? 0);
    if (known < Weight.identity) match.values += known * shown;
    else match.names += known * shown;
    match.named ||= known >= Weight.identity && shown > 1;
  }
  for (const label of open?.candidacy.labels ?? []) match.labels += facts.wordRuns.get(label) ?? 0;
  return match;
}

function hasEnded({ ended, state: { end } }: OpenOperation, { request }: RequestFacts): boolean {
  return ended && end?.file === request.at.file && end.line < request.at.line;
}

/**
 * The parts of one object, such as a router's NATs, all write the same path. Only the provider's announcement tells
 * them apart.
 */
function isAnnouncedPart({ open }: OwnerMatch, { facts: { request, writes }, matches }: RankingContext): boolean {
  const { line } = request.at;
  if (!open?.candidacy.announcedAt || open.candidacy.announcedAt > line || !isPartOfParent(open.type, request))
    return false;
  const parent = segmentsOf(request.path).at(-1) ?? "";
  const mayBePart = ({ type, tokens, wrote, state }: OpenOperation): boolean =>
    type === open.type &&
    (tokens.has(parent) ||
      (writes && !wrote && !state.change && !state.objectId) ||
      tokens.has(`/${segmentsOf(request.path).join("/")}`));
  const isLater = ({ candidacy: { announcedAt } }: OpenOperation): boolean =>
    announcedAt > open.candidacy.announcedAt && announcedAt <= line;
  return mayBePart(open) && !matches.some((other) => other.open && isLater(other.open) && mayBePart(other.open));
}

/**
 * Whether this owner has written already and the write fits another that has not, even if it mentions this owner's
 * name.
 */
function isOthersTurn(match: OwnerMatch, { facts, unwritten }: RankingContext): boolean {
  const { owner, open, affinity } = match;
  if (!facts.writes || !owner.wrote) return false;
  const { request } = facts;
  if (owner.exchanges.some((earlier) => sameRequest(earlier.request, request) && earlier.response?.status !== 200))
    return false;
  const isOver = open !== undefined && hasEnded(open, facts);
  return unwritten.some((other) => {
    const { type = "", state } = other.open ?? {};
    if (type === owner.type) {
      const isNew = state?.action === "Create";
      // The parts of one object write it in turn, and each adds its own name.
      if (affinity < NAMES_THE_TYPE && request.method === "PUT" && (isOver || (isNew && other.names > 0))) return true;
      // An object is created only once, so a second create belongs to another resource, even with the same name.
      const [first] = owner.exchanges;
      const again = affinity === NAMES_THE_TYPE && first !== undefined && sameCall(first.request, request);
      return (
        other.labels - match.labels >= MARGIN ||
        (isNew && request.method === "POST" && (again || creates(request, type)))
      );
    }
    // A part of an object, such as its policy, is written with the object's name and path.
    if (isOver && other.affinity >= Math.max(affinity, 1)) return true;
    return (
      other.affinity === NAMES_THE_TYPE &&
      affinity < other.affinity &&
      (other.names + other.values > 0 || !state?.change)
    );
  });
}

/**
 * A refresh does not write. Nor does it repeat a read while another refresh, such as that of a part of its object, has
 * made none.
 */
function isNotItsRead({ open }: OwnerMatch, { facts: { request, writes }, matches }: RankingContext): boolean {
  if (open?.state.action !== "Read" || request.call.rpcId) return false;
  const isWaiting = ({ open: other, named, affinity }: OwnerMatch): boolean =>
    other?.state.action === "Read" && !other.exchanges.length && (named || (affinity > 0 && other.type !== open.type));
  const repeats = open.exchanges.some((done) => done.response?.status === 200 && sameRequest(done.request, request));
  return writes || (repeats && matches.some(isWaiting));
}

/**
 * How many of Terraform's warnings these exchanges bear out: the planned value was sent, and the stored one came back.
 */
function warnedValues({ state }: OpenOperation, { exchanges }: RequestFacts): number {
  if (!exchanges.length) return 0;
  const problems = inconsistenciesOf(state, "result").flatMap((inconsistency) => inconsistency.problems);
  if (!problems.length) return 0;
  const writes = exchanges.filter(({ intent }) => intent === "write");
  const sent = writes.map(({ request }) => `${request.path} ${request.query} ${urlDecoded(request.body.text)}`).join();
  const returned = exchanges.map(({ response }) => response?.body.text).join();
  return problems.filter(({ kind, was, now }) => {
    if (kind === "vanished") return exchanges.at(-1)?.response?.status === 404;
    if (!isDistinctive(was) || !isDistinctive(now) || containsWhole(sent, String(now))) return false;
    return containsWhole(sent, String(was)) && containsWhole(returned, String(now));
  }).length;
}

function errorRepeats({ state }: OpenOperation, facts: RequestFacts): number {
  const last = facts.exchanges.at(-1);
  if (!state.errors.length || !last) return 0;
  const errorText = state.errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
  const failed = last.response && reportsError(last) ? last.response : undefined;
  const message = failed && failureInResponse(failed).messages[0];
  let weight = message && errorText.includes(message) ? 6 : 0;
  for (const [token, shown] of facts.tokens)
    if (shown > 1 && token.length > 2 && containsWhole(errorText, token)) weight += 2;
  return weight;
}

/** Whether the path ends in a name that differs from the resource's id in its numbers alone: `web-64` for `web-55`. */
function isForSibling({ open, named }: OwnerMatch, { request }: RequestFacts): boolean {
  const id = open?.state.objectId;
  const [own, asked] = [lastSegment(id ?? ""), segmentsOf(request.path).at(-1) ?? ""];
  const form = (name: string): string => name.replace(/\d+/g, "0");
  return !named && open?.state.action === "Read" && own !== asked && /[a-z]/i.test(own) && form(own) === form(asked);
}

/**
 * Whether a PUT or PATCH of a new object may as well be the first write of a change that has sent nothing yet. Without a
 * plan nothing tells a widget's second write from the first of a resource that configures the widget.
 */
export function mayBeAnothersFirstWrite(
  owner: Owner,
  pool: readonly Owner[],
  { writes, request }: RequestFacts,
): boolean {
  const isIdle = (open: Owner): boolean =>
    open instanceof OpenOperation &&
    open.state.action === "Create" &&
    open.started &&
    !open.ended &&
    !open.state.change &&
    !open.exchanges.length &&
    !open.candidacy.groups.size;
  return writes && request.method !== "POST" && owner.wrote && pool.some(isIdle);
}

/** A resource makes one call at a time. It may give up on a call, but then it repeats it. */
export function isStillWaiting(
  owner: Owner,
  { request, exchanges }: Pick<RequestFacts, "request" | "exchanges">,
): boolean {
  const last = owner.exchanges.at(-1);
  return !exchanges.length && !!last?.isUnanswered && !sameRequest(last.request, request);
}

/**
 * Whether the resource's type is all that speaks for it, and that is too little. A cluster lists its pools and a pool
 * reads its cluster, so the type says whose a request is only if that is the resource's first write or first refresh.
 */
export function restsOnTypeAlone({ open, names, values, labels }: OwnerMatch, facts: RequestFacts): boolean {
  if (names + values + labels > 0 || !open) return false;
  const { request, writes } = facts;
  if (open.state.action === "Read" || !segmentsOf(request.path).some(looksLikeId)) return false;
  return !writes || open.wrote || (open.state.action === "Create" && request.method === "PATCH");
}

export interface OwnerSignal extends Signal<OwnerMatch, RankingContext> {
  /** Completes "chosen because ...", and is for display only. */
  name: string;
  /**
   * The exchange's `attribution` if this signal decides. A signal without it cannot choose among several resource
   * types.
   */
  by?: Attribution;
}

export const SIGNALS: readonly OwnerSignal[] = [
  {
    name: "the resource was still waiting for a response",
    weigh({ owner, named }, { facts, matches, unwritten }) {
      // Some formats log a response late, so a name prevails unless a resource of another type may be using it.
      const hasRival = named ? unwritten.some((other) => other.owner.type !== owner.type) : matches.length > 1;
      return hasRival && isStillWaiting(owner, facts) ? RULED_OUT : 0;
    },
  },
  {
    name: "it is for an object with a different name",
    weigh: (match, { facts }) => (isForSibling(match, facts) ? RULED_OUT : 0),
  },
  {
    name: "a refresh sends no writes, and reads its object only once",
    weigh: (match, context) => (isNotItsRead(match, context) ? RULED_OUT : 0),
  },
  {
    name: "the requests continued long after the resource had finished",
    weigh({ open }, { facts }) {
      const [ended, sent] = [open?.ended ? open.state.end?.time : undefined, facts.exchanges.at(-1)?.request.at.time];
      return ended !== undefined && sent !== undefined && sent - ended > LATEST_LINE_MS ? RULED_OUT : 0;
    },
  },
  {
    // Resources of one type share most values, so no number of shared values outweighs being named by the request.
    name: "it names another resource, whose type fits as well",
    weigh: (match, context) =>
      match.named || match.affinity > context.bestNamed || isAnnouncedPart(match, context) ? 0 : RULED_OUT,
  },
  {
    name: "the resource has already sent its write, and another resource has not",
    weigh: (match, context) => (isOthersTurn(match, context) ? RULED_OUT : 0),
  },
  {
    name: "the provider's last log line named this resource",
    by: "announcement",
    weigh: (match, context) => (isAnnouncedPart(match, context) ? 1_000 : 0),
  },
  {
    name: "it contains the resource's id, name or path",
    by: "identity",
    weigh: ({ names, open }) => (open || names ? names : RULED_OUT),
  },
  { name: "it contains the resource's planned values", by: "values", weigh: ({ values }) => values },
  {
    name: "it contains the name or instance key from the resource's address",
    by: "values",
    // A label such as `api` may be in any path, so it does not count for a resource of the wrong type.
    weigh: ({ labels, affinity }, { matches }) =>
      labels && (affinity || matches.every((other) => !other.affinity)) ? labels : 0,
  },
  {
    name: "it contains the values that Terraform warned about",
    by: "values",
    weigh: ({ open }, { facts }) => (open ? 4 * warnedValues(open, facts) : 0),
  },
  {
    name: "the resource's error quotes it",
    by: "values",
    weigh: ({ open }, { facts }) => (open ? errorRepeats(open, facts) : 0),
  },
  { name: "its path or action matches the resource type", by: "only-candidate", weigh: ({ affinity }) => affinity },
  {
    name: "it is a create or delete, like the resource's planned action",
    weigh({ open }, { facts: { request, writes } }) {
      if (!open || !writes) return 0;
      if (open.state.action === "Delete") return isRemoval(request) ? 2 : -2;
      if (open.state.action !== "Create" || open.wrote) return 0;
      if (creates(request, open.type)) return 2;
      return request.method === "PATCH" && !isPartOfParent(open.type, request) ? -3 : 0;
    },
  },
  {
    name: "the resource had not yet sent such a request",
    weigh({ owner, open, affinity, names, values, labels }, { facts }) {
      if (!(affinity + names + values + labels)) return 0;
      if (facts.writes) return owner.wrote ? 0 : 3;
      return open?.state.action === "Read" && !open.exchanges.length ? 3 : 0;
    },
  },
  {
    // A provider's lines arrive late, so a finished resource may still get a request, but seldom a write.
    name: "the resource had finished",
    weigh: ({ open }, { facts }) => (open?.wrote && hasEnded(open, facts) ? (facts.writes ? -6 : -2) : 0),
  },
];

export type Ranking = Scored<OwnerMatch, OwnerSignal>[];

export function rankOwners(owners: readonly Owner[], facts: RequestFacts): Ranking {
  const matches = owners.map((owner) => matchOf(owner, facts));
  const unwritten = matches.filter(({ open }) => open && !open.wrote && open.state.action !== "Read");
  const context = { facts, matches, unwritten, bestNamed: -1 };
  for (const match of matches) {
    const { open, named, affinity } = match;
    if (
      named &&
      !(open?.wrote && hasEnded(open, facts)) &&
      !isOthersTurn(match, context) &&
      !isNotItsRead(match, context)
    )
      context.bestNamed = Math.max(context.bestNamed, affinity);
  }
  return rank(SIGNALS, matches, context);
}

/** The strongest kind of reason among the signals. There is none if they describe only the resource's progress. */
export function attributionOf(signals: readonly OwnerSignal[]): Attribution | undefined {
  return signals.find(({ by }) => by)?.by;
}
