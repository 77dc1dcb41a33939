import { LogReader } from "../../ingest/reader.js";
import type { SecretFinder } from "../../ingest/secrets/finder.js";
import type { LogEvent } from "../../model/event.js";
import { durationOf, type Exchange, isWrite, type Request, type Response } from "../../model/exchange.js";
import { sharedCopy } from "../../model/text.js";
import type { LogText } from "./log-text.js";

/** What the list shows of an exchange, and where the rest of it is. */
export interface ExchangeRow {
  file: string;
  line: number;
  endLine: number;
  /** Zero with no response. */
  responseLine: number;
  responseEndLine: number;
  method: string;
  /** The operation's name, or else the path. */
  target: string;
  status: number | undefined;
  duration: number | undefined;
  address: string | undefined;
  unit: string | undefined;
  isWrite: boolean;
  /** Other requests fit the response as well. */
  isGuessed: boolean;
}

/** A message's entry may start this far ahead of the line that it is known by. */
const LEADS = [0, 3, 40];

export function rowOf(exchange: Exchange): ExchangeRow {
  const { request, response, address, unit, pairing } = exchange;
  return {
    file: request.at.file,
    line: request.at.line,
    endLine: request.endLine,
    responseLine: response?.at.line ?? 0,
    responseEndLine: response?.endLine ?? 0,
    method: sharedCopy(request.method),
    target: sharedCopy(request.call.action ?? request.path),
    status: response?.status,
    duration: durationOf(exchange),
    address: address && sharedCopy(address),
    unit,
    isWrite: isWrite(request),
    isGuessed: pairing === "guessed",
  };
}

function eventsIn(log: LogText, first: number, last: number, finder: SecretFinder): LogEvent[] {
  const events: LogEvent[] = [];
  const reader = new LogReader((event) => events.push(event), finder);
  reader.begin(log.name, first);
  for (let line = first; line <= Math.min(last, log.count); line++) reader.read(log.line(line));
  reader.end();
  return events;
}

function reread<Message extends Request | Response>(
  log: LogText,
  [line, endLine]: [number, number],
  finder: SecretFinder,
  pick: (event: LogEvent) => Message | undefined,
): Message | undefined {
  for (const lead of LEADS) {
    const messages = eventsIn(log, Math.max(1, line - lead), endLine + 1, finder).map(pick);
    const message = messages.find((candidate) => candidate?.at.line === line);
    if (message) return message;
  }
  return undefined;
}

/** The exchange, parsed again from its lines. Nothing is returned if the file has changed since. */
export function exchangeOf(row: ExchangeRow, log: LogText, finder: SecretFinder): Exchange | undefined {
  const request = reread(log, [row.line, row.endLine], finder, (event) =>
    event.type === "request" ? event.request : undefined,
  );
  const response = row.responseLine
    ? reread(log, [row.responseLine, row.responseEndLine], finder, (event) =>
        event.type === "response" ? event.response : undefined,
      )
    : undefined;
  return request && { request, response, address: row.address };
}
