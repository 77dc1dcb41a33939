/* The table by which a request, or a group of requests, goes to its resource. docs/attribution.md lists it for users. */

import { isRemoval } from "../../api/conventions/removal.js";
import { failureInResponse, reportsError } from "../../api/failure.js";
import { sameCall } from "../../api/retries.js";
import { type Attribution, sameRequest } from "../../model/exchange.js";
import { inconsistenciesOf } from "../../model/operation.js";
import { RULED_OUT, rank, type Scored, type Signal } from "../../model/signals.js";
import { containsWhole, urlDecoded } from "../../model/text.js";
import { isDistinctive } from "../../model/value.js";
import { OpenOperation } from "../open-operation.js";
import { creates, isPartOfParent, NAMES_THE_TYPE } from "./affinity.js";
import type { RequestFacts } from "./request-facts.js";
import type { Owner } from "./request-group.js";
import { segmentsOf, type Tokens, Weight } from "./tokens.js";

/** The lead over the runner-up that decides a request. */
export const MARGIN = 2;

/** No line of a provider is relayed later than this. */
const LATEST_LINE_MS = 30_000;

/** What an owner has in common with the clues. */
export interface OwnerMatch {
  owner: Owner;
  /** None for a group. */
  open: OpenOperation | undefined;
  affinity: number;
  /** The weight of its ids, names and paths among the values, and that of its other values. */
  names: number;
  values: number;
  /** One of its ids or names is what the request is about. */
  named: boolean;
  labels: number;
}

interface RankingContext {
  facts: RequestFacts;
  matches: OwnerMatch[];
  /** The changes that have yet to write. */
  unwritten: OwnerMatch[];
  /** The best affinity of the candidates that are named. */
  bestNamed: number;
}

/** Whether a name is only that of an object of another parent, as `/b/app` is to `/a/app`. */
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
    // An id that came with a resource's end would favour it over the siblings whose ids are still to come.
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

/** Resources that are parts of one object all write its path, and only an announcement says whose turn it is. */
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

/** Whether a write suits a resource that has yet to write better than one that has, whose name it may well hold. */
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
      // Parts of one object write it in turn, each adding its own name.
      if (affinity < NAMES_THE_TYPE && request.method === "PUT" && (isOver || (isNew && other.names > 0))) return true;
      // An object is created once, and its siblings may have the same name.
      const [first] = owner.exchanges;
      const again = affinity === NAMES_THE_TYPE && first !== undefined && sameCall(first.request, request);
      return (
        other.labels - match.labels >= MARGIN ||
        (isNew && request.method === "POST" && (again || creates(request, type)))
      );
    }
    // A part of an object, such as its policy, has the object's name and path.
    if (isOver && other.affinity >= Math.max(affinity, 1)) return true;
    return (
      other.affinity === NAMES_THE_TYPE &&
      affinity < other.affinity &&
      (other.names + other.values > 0 || !state?.change)
    );
  });
}

/** The refresh of a part of an object reads the whole object, as that object's own refresh has. */
function isNotItsRead({ open }: OwnerMatch, { facts: { request, writes }, matches }: RankingContext): boolean {
  if (open?.state.action !== "Read" || request.call.rpcId) return false;
  const isWaiting = ({ open: other, named, affinity }: OwnerMatch): boolean =>
    other?.state.action === "Read" && !other.exchanges.length && (named || (affinity > 0 && other.type !== open.type));
  const repeats = open.exchanges.some((done) => done.response?.status === 200 && sameRequest(done.request, request));
  return writes || (repeats && matches.some(isWaiting));
}

/** How many of the values that Terraform complained of were sent, and came back as it says. */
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

export interface OwnerSignal extends Signal<OwnerMatch, RankingContext> {
  /** Completes "chosen because ...", and is for display only. */
  name: string;
  /** The word for it in an exchange's `attribution`. A signal without one cannot decide among several kinds of resource. */
  by?: Attribution;
}

export const SIGNALS: readonly OwnerSignal[] = [
  {
    name: "a refresh writes nothing, and reads its object once if another has yet to",
    weigh: (match, context) => (isNotItsRead(match, context) ? RULED_OUT : 0),
  },
  {
    name: "the requests went on long after the resource had finished",
    weigh({ open }, { facts }) {
      const [ended, sent] = [open?.ended ? open.state.end?.time : undefined, facts.exchanges.at(-1)?.request.at.time];
      return ended !== undefined && sent !== undefined && sent - ended > LATEST_LINE_MS ? RULED_OUT : 0;
    },
  },
  {
    // Siblings share most of their values, so no number of those outweighs being the one that the request names.
    name: "it names another resource, whose type fits as well",
    weigh: (match, context) =>
      match.named || match.affinity > context.bestNamed || isAnnouncedPart(match, context) ? 0 : RULED_OUT,
  },
  {
    name: "the resource has written, and the write suits one that has not",
    weigh: (match, context) => (isOthersTurn(match, context) ? RULED_OUT : 0),
  },
  {
    name: "the provider announced this resource last",
    by: "announcement",
    weigh: (match, context) => (isAnnouncedPart(match, context) ? 1_000 : 0),
  },
  {
    name: "it has the resource's id, name or path",
    by: "identity",
    weigh: ({ names, open }) => (open || names ? names : RULED_OUT),
  },
  { name: "it holds the resource's values", by: "values", weigh: ({ values }) => values },
  {
    name: "a name in it holds the key or name in the resource's address",
    by: "values",
    // A word such as `api` may be in any path, so it says nothing of a resource of the wrong kind.
    weigh: ({ labels, affinity }, { matches }) =>
      labels && (affinity || matches.every((other) => !other.affinity)) ? labels : 0,
  },
  {
    name: "it holds the values that Terraform warned of",
    by: "values",
    weigh: ({ open }, { facts }) => (open ? 4 * warnedValues(open, facts) : 0),
  },
  {
    name: "the resource's error repeats it",
    by: "values",
    weigh: ({ open }, { facts }) => (open ? errorRepeats(open, facts) : 0),
  },
  { name: "it is about the resource's type", by: "only-candidate", weigh: ({ affinity }) => affinity },
  {
    name: "it creates or deletes, as the resource was to",
    weigh({ open }, { facts: { request, writes } }) {
      if (!open || !writes) return 0;
      if (open.state.action === "Delete") return isRemoval(request) ? 2 : -2;
      if (open.state.action !== "Create" || open.wrote) return 0;
      if (creates(request, open.type)) return 2;
      return request.method === "PATCH" && !isPartOfParent(open.type, request) ? -3 : 0;
    },
  },
  {
    name: "the resource had yet to send such a request",
    weigh({ owner, open, affinity, names, values, labels }, { facts }) {
      if (!(affinity + names + values + labels)) return 0;
      if (facts.writes) return owner.wrote ? 0 : 3;
      return open?.state.action === "Read" && !open.exchanges.length ? 3 : 0;
    },
  },
  {
    // A provider's lines come late, so one that has ended may still get some, though seldom another write.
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

/** The strongest kind of reason among signals; none if they say only what state the resource was in. */
export function attributionOf(signals: readonly OwnerSignal[]): Attribution | undefined {
  return signals.find(({ by }) => by)?.by;
}
