import { failureInResponse } from "../../api/failure.js";
import { isWrite } from "../../api/intent.js";
import { durationOf, type Exchange, type HttpMessage, hasFailed } from "../../model/exchange.js";
import { sharedCopy } from "../../model/text.js";
import type { ListedExchange } from "../../report/http-text.js";

/** An exchange's row in the list, not yet redacted, and where to find the full exchange. */
export interface ExchangeRow extends ListedExchange {
  endLine: number;
  /** Zero if there is no response. */
  responseLine: number;
  responseEndLine: number;
  unit: string | undefined;
  /** The full exchange's slot in the `SpillStore`. */
  slot: number;
}

const shared = (text: string | undefined): string | null => (text ? sharedCopy(text) : null);

export function rowOf(exchange: Exchange, slot: number): ExchangeRow {
  const { request, response, address, unit, pairing } = exchange;
  return {
    file: request.at.file,
    line: request.at.line,
    endLine: request.endLine,
    responseLine: response?.at.line ?? 0,
    responseEndLine: response?.endLine ?? 0,
    method: sharedCopy(request.method),
    service: shared(request.call.service),
    origin: sharedCopy(request.origin),
    action: shared(request.call.action),
    path: sharedCopy(request.path),
    status: response?.status ?? null,
    error_code: response && hasFailed(exchange) ? shared(failureInResponse(response).code) : null,
    pairing: pairing ?? null,
    unsure: request.unsure === true || response?.unsure === true,
    duration_ms: durationOf(exchange) ?? null,
    address: shared(address),
    unit,
    write: isWrite(request),
    slot,
  };
}

function withoutTree<Message extends HttpMessage>(message: Message): Message {
  return { ...message, body: { ...message.body, document: undefined } };
}

/** The exchange without its parsed bodies, as plain data that can be serialized. */
export function withoutParsedBodies(exchange: Exchange): Exchange {
  const { request, response } = exchange;
  return { ...exchange, request: withoutTree(request), response: response && withoutTree(response) };
}
