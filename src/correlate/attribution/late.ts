import { isDistinctive } from "../../model/equivalence.js";
import { type Exchange, hasFailed, isWrite } from "../../model/exchange.js";
import { inconsistenciesOf, type Operation } from "../../model/operation.js";
import { containsWhole, lastSegment, urlDecoded } from "../../model/text.js";
import { apiMessageOf } from "../api-message.js";
import { failedBehindSuccess } from "../conventions/long-running.js";
import type { Thread } from "./claimant.js";

function sentText({ request }: Exchange): string {
  return `${request.path} ${request.query} ${urlDecoded(request.body.text)}`;
}

/** How strongly what was said of an operation after its requests, its id, warnings and errors, points to a thread. */
export function lateEvidence(operation: Operation, thread: Thread): number {
  const sent = thread.exchanges
    .filter(({ request }) => isWrite(request))
    .map(sentText)
    .join("\n");
  const returned = thread.exchanges.map(({ response }) => response?.body.text ?? "").join("\n");
  let score = 0;
  const id = operation.id;
  if (id && (containsWhole(returned, id) || thread.tokens.has(id) || thread.tokens.has(lastSegment(id)))) score += 8;
  for (const { problems } of inconsistenciesOf(operation, "result")) {
    for (const { was, now, kind } of problems) {
      if (kind === "vanished" && thread.exchanges.at(-1)?.response?.status === 404) score += 4;
      if (!isDistinctive(was) || !containsWhole(sent, String(was))) continue;
      score += isDistinctive(now) && containsWhole(returned, String(now)) && !containsWhole(sent, String(now)) ? 4 : 1;
    }
  }
  const errors = operation.errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
  if (!errors) return score;
  const last = thread.exchanges.at(-1);
  const message =
    last?.response && (hasFailed(last) || failedBehindSuccess(last)) ? apiMessageOf(last.response) : undefined;
  if (message) score += errors.includes(message) ? 4 : 1;
  for (const [token, weight] of thread.tokens)
    if (weight > 3 && token.length > 2 && containsWhole(errors, token)) score += 2;
  return score;
}
