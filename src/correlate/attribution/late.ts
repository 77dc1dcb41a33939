import { isDistinctive } from "../../model/equivalence.js";
import { type Exchange, hasFailed, isWrite } from "../../model/exchange.js";
import { inconsistenciesOf, type Operation } from "../../model/operation.js";
import { containsWhole, lastSegment, urlDecoded } from "../../model/text.js";
import { apiMessageOf } from "../api-message.js";
import { failedBehindSuccess } from "../conventions/long-running.js";
import type { RequestGroup } from "./owner.js";

function sentText({ request }: Exchange): string {
  return `${request.path} ${request.query} ${urlDecoded(request.body.text)}`;
}

/** How strongly what was said of an operation after its requests, its id, warnings and errors, points to a group. */
export function lateEvidence(operation: Operation, group: RequestGroup): number {
  const sent = group.exchanges
    .filter(({ request }) => isWrite(request))
    .map(sentText)
    .join("\n");
  const returned = group.exchanges.map(({ response }) => response?.body.text ?? "").join("\n");
  let score = 0;
  const id = operation.id;
  if (id && (containsWhole(returned, id) || group.tokens.has(id) || group.tokens.has(lastSegment(id)))) score += 8;
  for (const { problems } of inconsistenciesOf(operation, "result")) {
    for (const { was, now, kind } of problems) {
      if (kind === "vanished" && group.exchanges.at(-1)?.response?.status === 404) score += 4;
      if (!isDistinctive(was) || !containsWhole(sent, String(was))) continue;
      score += isDistinctive(now) && containsWhole(returned, String(now)) && !containsWhole(sent, String(now)) ? 4 : 1;
    }
  }
  const errors = operation.errors.map(({ summary, detail }) => `${summary} ${detail}`).join("\n");
  if (!errors) return score;
  const last = group.exchanges.at(-1);
  const message =
    last?.response && (hasFailed(last) || failedBehindSuccess(last)) ? apiMessageOf(last.response) : undefined;
  if (message) score += errors.includes(message) ? 4 : 1;
  for (const [token, weight] of group.tokens)
    if (weight > 3 && token.length > 2 && containsWhole(errors, token)) score += 2;
  return score;
}
