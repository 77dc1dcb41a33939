// One operation's requests and responses, sorted by what they can show about its object.
import { parseBody } from "../api/body/document.js";
import { parseForm } from "../api/body/form.js";
import { graphqlPayload, isGraphql } from "../api/conventions/graphql.js";
import { valuesInHeaders } from "../api/conventions/headers.js";
import { patchedPart } from "../api/conventions/json-patch.js";
import { isPoll, operationIn } from "../api/conventions/long-running.js";
import { isRemoval } from "../api/conventions/removal.js";
import { maskOf } from "../api/conventions/update-mask.js";
import { isRead } from "../api/intent.js";
import { type Exchange, type HttpMessage, hasFailed, sameRequest } from "../model/exchange.js";
import { containsWhole, urlDecoded } from "../model/text.js";
import { type Json, objectOf } from "../model/value.js";
import type { Scope } from "./fields.js";
import { resourceIn } from "./resource.js";
import type { Subject } from "./subject.js";

const ROUTINE_PARAMETER = /(?:^|&)(?:api-version|alt|prettyPrint|update_?[mM]ask)=[^&]*/g;

/** What one message shows of the resource. */
export interface ParsedMessage {
  exchange: Exchange;
  body: Scope | undefined;
  /** The query and the headers. Most values are never in these, so an absence there means nothing. */
  others: Scope[];
  /** The body was logged in full, so a field that it lacks was really absent. */
  complete: boolean;
  mask: string[][];
}

/** The part of a body that holds the object's fields. */
export function payloadOf({ request }: Exchange, json: Json): Json {
  return isGraphql(request) ? graphqlPayload(json) : patchedPart(json);
}

/** Whether a read is the page after a listing's last, whose empty list does not mean that nothing is listed. */
function isPastLastPage({ request, response }: Exchange, previous: Exchange | undefined): boolean {
  if (previous?.request.path !== request.path || previous.request.query === request.query || previous.intent !== "read")
    return false;
  const json = (response && parseBody(response.body)?.json) ?? null;
  const lists = Array.isArray(json) ? [json] : Object.values(objectOf(json)).filter(Array.isArray);
  return lists.length > 0 && lists.every((list) => !list.length);
}

/** The latest exchange of each distinct read, newest first. Polls of long-running operations are left out. */
function newestReads(exchanges: readonly Exchange[]): Exchange[] {
  const reads: Exchange[] = [];
  for (const [at, exchange] of [...exchanges.entries()].reverse()) {
    const { request } = exchange;
    if (!isRead(request) || isPoll(exchange) || isPastLastPage(exchange, exchanges[at - 1])) continue;
    if (!reads.some((newer) => sameRequest(newer.request, request))) reads.push(exchange);
  }
  return reads;
}

/**
 * Whether the response is about another object, as when `GET /widgets/ID1` is followed by `{ "id": "ID2" }` because
 * lines were lost.
 */
function describesAnother({ request, response, pairing }: Exchange): boolean {
  const id = request.path.slice(request.path.lastIndexOf("/") + 1);
  const text = response?.body.text ?? "";
  if (pairing === "id" || !/^(?=.*\d)[\w-]{16,}$/.test(id) || text.includes(id)) return false;
  return /"id": ?"([\w-]+)"/.exec(text)?.[1]?.length === id.length;
}

export class OperationCalls {
  /** The requests that may have changed something, in order. */
  readonly writes: Exchange[];
  private readonly parsedMessages = new Map<HttpMessage, ParsedMessage | undefined>();
  private readonly reads = new Map<Exchange | undefined, Exchange[]>();
  private readonly texts = new Map<Exchange, string>();

  constructor(
    readonly exchanges: readonly Exchange[],
    readonly subject: Subject,
  ) {
    this.writes = exchanges.filter(
      (exchange) => exchange.intent !== "read" && (!hasFailed(exchange) || !exchange.isReliable),
    );
  }

  readsBefore(): Exchange[] {
    const [first] = this.writes;
    return newestReads(first ? this.exchanges.slice(0, this.exchanges.indexOf(first)) : this.exchanges);
  }

  readsAfter(write = this.writes.at(-1)): Exchange[] {
    const reads =
      this.reads.get(write) ?? newestReads(this.exchanges.slice(write ? this.exchanges.indexOf(write) + 1 : 0));
    this.reads.set(write, reads);
    return reads;
  }

  /** The exchanges that show the object after the last write: the reads after it, or else the write's own response. */
  lastResponses(): Exchange[] {
    const [reads, write] = [this.readsAfter(), this.writes.at(-1)];
    return reads.length || !write
      ? reads.filter((read) => this.isAboutSubject(read))
      : this.responseShowsResult(write)
        ? [write]
        : [];
  }

  /**
   * Whether a write's response is the finished object. A 202 shows it before the change, and a POST may return
   * something else.
   */
  responseShowsResult(write: Exchange): boolean {
    const { request, response } = write;
    if (!response || response.status === 202 || isRemoval(request) || this.exchanges.some(isPoll)) return false;
    return request.method !== "POST" || !this.subject.identity.size || this.isNamedIn(response.body.text);
  }

  /** Whether a write holds this text anywhere: in its URL, in a header, or inside a value. */
  mentions(write: Exchange, text: string): boolean {
    const { request } = write;
    let own = this.texts.get(write);
    own ??= [request.path, request.query, ...request.headers.flat(), request.body.text.replaceAll("+", " ")]
      .map(urlDecoded)
      .join(" ");
    this.texts.set(write, own);
    return containsWhole(own, text);
  }

  /**
   * Whether a read is about this resource's object. A provider also reads others: a widget's rack may have a `size`
   * too.
   */
  isAboutSubject({ request, response }: Exchange): boolean {
    const answer = response?.body.text ?? "";
    if (request.call.action) return true;
    // Every GraphQL call has the same path.
    if (isGraphql(request)) return !this.subject.identity.size || this.isNamedIn(answer);
    if (!this.writes.length && !this.subject.identity.size) return true;
    const own = request.path.replace(/\/$/, "");
    const isRelated = this.writes.some((write) => {
      const written = write.request.path.replace(/:[a-zA-Z]+$|\/$/, "");
      const parent = written.slice(0, written.lastIndexOf("/"));
      const isMethod = write.request.method === "POST" && /[A-Z]/.test(written.slice(parent.length));
      return own.startsWith(isMethod ? parent : written);
    });
    return isRelated || this.isNamedIn(own) || this.isNamedIn(answer);
  }

  request(exchange: Exchange): ParsedMessage {
    const { request } = exchange;
    let parsed = this.parsedMessages.get(request);
    if (!parsed) {
      parsed = this.read(exchange, request);
      const query =
        request.query && resourceIn(parseForm(request.query.replace(ROUTINE_PARAMETER, "")), this.subject, "?");
      if (query) parsed.others.push(query);
      parsed.mask = maskOf(request, parseBody(request.body)?.json ?? null);
      this.parsedMessages.set(request, parsed);
    }
    return parsed;
  }

  /** Returns nothing for an error, or for the receipt of a long-running operation. */
  response(exchange: Exchange): ParsedMessage | undefined {
    const { response } = exchange;
    if (!response || !exchange.isReliable || describesAnother(exchange))
      return { exchange, body: undefined, others: [], complete: false, mask: [] };
    if (!this.parsedMessages.has(response))
      this.parsedMessages.set(
        response,
        hasFailed(exchange) || operationIn(response) ? undefined : this.read(exchange, response),
      );
    return this.parsedMessages.get(response);
  }

  private isNamedIn(text: string): boolean {
    for (const name of this.subject.identity) if (containsWhole(text, name)) return true;
    return false;
  }

  private read(exchange: Exchange, message: HttpMessage): ParsedMessage {
    const document = message.unsure ? undefined : parseBody(message.body);
    const body = document && resourceIn(payloadOf(exchange, document.json), this.subject);
    const isEmpty = message.body.state === "whole" && !message.body.text.trim() && exchange.request.method !== "";
    const headers = message === exchange.request || isEmpty ? valuesInHeaders(message, !!document) : undefined;
    const inHeaders = headers && resourceIn(headers, this.subject);
    const complete = isEmpty || (document?.complete === true && (body !== undefined || !document.json));
    return { exchange, body, others: inHeaders ? [inHeaders] : [], complete, mask: [] };
  }
}
