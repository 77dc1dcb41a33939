/* Exchanges that serve several resources: one write for a batch of changes, and a read that lists many objects. */

import { isWrite } from "../../api/intent.js";
import { containsWhole } from "../../model/text.js";
import { forEachLeaf } from "../../model/value.js";
import type { OpenExchange } from "../open-exchange.js";
import type { OpenOperation } from "../open-operation.js";
import { NAMES_THE_TYPE } from "./affinity.js";
import type { RequestFacts } from "./request-facts.js";
import type { Owner } from "./request-group.js";
import type { Ranking } from "./signals.js";
import { tokensOf, Weight } from "./tokens.js";

/** A batch is sent while its resources wait, so it is among the first writes that mention one of them. */
const MAX_WRITERS = 16;

/**
 * Tells the candidates that did not get an exchange about it, because it may be a batch or a listing that serves them
 * too.
 */
export function offerToOthers(exchange: OpenExchange, owner: Owner, ranking: Ranking, { writes }: RequestFacts): void {
  const [best] = ranking;
  for (const { candidate } of ranking) {
    const { open, named, affinity, names, values } = candidate;
    if (!open || open === owner) continue;
    if (!writes) {
      if (best?.candidate.named ? named && open.type === best.candidate.owner.type : affinity === NAMES_THE_TYPE)
        open.candidacy.listing = exchange;
    } else if (!open.wrote && open.candidacy.writers.size < MAX_WRITERS) {
      if (named || (open.type === best?.candidate.open?.type && names + values > 0)) open.candidacy.writers.add(owner);
    }
  }
}

/** The strings that a change sets and that its object did not have before. */
function newValuesOf({ state: { change } }: OpenOperation): string[] {
  const values = new Set<string>();
  forEachLeaf(
    change?.planned ?? null,
    (leaf) => void (typeof leaf === "string" && leaf.length > 2 && values.add(leaf)),
  );
  forEachLeaf(change?.prior ?? null, (leaf) => void values.delete(String(leaf)));
  return [...values];
}

/** Another owner's write that contains all of this operation's new values, with the exchanges after it. */
export function batchFor(open: OpenOperation): OpenExchange[] {
  const wanted = open.candidacy.writers.size ? newValuesOf(open) : [];
  for (const { exchanges } of wanted.length ? open.candidacy.writers : []) {
    const at = exchanges.findIndex(({ request }) => {
      const sent = isWrite(request) && tokensOf(request);
      return sent && wanted.every((value) => sent.has(value));
    });
    if (at >= 0) return exchanges.slice(at);
  }
  return [];
}

/** Whether another owner's write names this operation's object. If so, having no write of its own proves nothing. */
export function isNamedByWriter(open: OpenOperation): boolean {
  return [...open.candidacy.writers].some(({ exchanges }) =>
    exchanges.some(({ request }) => isWrite(request) && ownNamesOf(open).some((name) => tokensOf(request).has(name))),
  );
}

function ownNamesOf({ tokens }: OpenOperation): string[] {
  return [...tokens].flatMap(([token, weight]) => (weight >= Weight.identity ? token : []));
}

/** A listing that contains the operation's object, if it was read after the operation's last request. */
export function listingFor(open: OpenOperation): OpenExchange[] {
  const {
    exchanges,
    candidacy: { listing },
  } = open;
  const last = exchanges.at(-1);
  if (
    !listing?.response ||
    (last && !(last.intent === "write" && (last.response?.at.line ?? 0) < listing.request.at.line))
  )
    return [];
  const { text } = listing.response.body;
  return ownNamesOf(open).some((name) => containsWhole(text, name)) ? [listing] : [];
}
