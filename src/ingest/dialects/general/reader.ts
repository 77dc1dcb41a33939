import { splitUrl } from "../../../api/url.js";
import {
  type Body,
  type Call,
  type HttpMessage,
  type Request,
  type Response,
  targetOf,
} from "../../../model/exchange.js";
import type { Moment } from "../../../model/position.js";
import { counted, detach } from "../../../model/text.js";
import type { Entry } from "../../framing/entry.js";
import { Drafts, type MessageSide } from "../../http/drafts.js";
import {
  callFromFields,
  carriesBody,
  HTTP_METHOD_PATTERN,
  httpMessageOf,
  loggedBodyOf,
  missingBody,
  requestOf,
  responseOf,
  unloggedBody,
} from "../../http/message.js";
import type { Sink } from "../../sink.js";
import { type KnownCall, KnownCalls, MAX_KNOWN_CALLS } from "./calls.js";
import { InitialRequestBuffer } from "./initial-requests.js";
import { assignBodySides, inheritFromPrevious, type LoggedBody, type Mention } from "./mention.js";
import { mentionsIn } from "./mention-parser.js";
import { SplitJson } from "./split-json.js";
import { StatuslessResponses } from "./statusless.js";

/** A mention, together with its entry and the call details derived from both. */
interface MentionContext {
  mention: Mention;
  entry: Entry;
  call: Call;
  /** The RPC id or logged id that all entries of the call share. */
  key: string | undefined;
  known: KnownCall | undefined;
}

/** A cheap test for entries that may be part of an HTTP call. Most provider entries fail it and are skipped. */
const HTTP_HINT = new RegExp(
  `${HTTP_METHOD_PATTERN}|[Mm]ethod|[Vv]erb|U[Rr][LI]|ur[li]\\b|RE(?:Q|SP)|Re(?:q|sp)|re(?:q|sp)|[Bb]ody|[Pp]ayload|HTTP`,
);
/** Terraform's own look-ups of providers and versions. */
const CORE_URL =
  /^https:\/\/(?:registry\.(?:terraform\.io|opentofu\.org)|(?:releases|checkpoint-api)\.hashicorp\.com)\//;
const ERROR_WORDS = /\b(?:err(?:or)?(?!=)|fail(?:ed|ure)?|unable|retrying|giving up)\b/i;
const VARIABLE_WORDS = new RegExp(String.raw`${HTTP_METHOD_PATTERN}|\S*\d\S*`, "g");
/** After this many calls without a logged response body, stop waiting for response bodies. */
const FIRST_CALLS = 3;

/**
 * The fixed text of an entry: the words before its URL or JSON, plus the word after the URL. Entries written by the
 * same log statement have the same template.
 */
function messageTemplateOf({ lines }: Entry): string {
  const start = lines.find(Boolean)?.slice(0, 2000) ?? "";
  const [, before = "", after = ""] = /^(.*?)(?:(?:https?:|\/)\S*(?: ([A-Za-z]+)\b(?!=))?|[{"]|$)/.exec(start) ?? [];
  return detach(`${before.slice(0, 200).replace(VARIABLE_WORDS, "")} ${after}`);
}

function hasHttpHint({ lines, fields }: Entry): boolean {
  if (lines.some((line) => HTTP_HINT.test(line))) return true;
  return Array.from(fields).some(
    ([name, value]) => !/^@|^tf_(?!http)/.test(name) && HTTP_HINT.test(`${name} ${value}`),
  );
}

/** Adds the missing scheme to a URL, or the missing leading slash to a path. */
function normalizeUrl(url: string): string {
  if (/^(?:https?:|\/)/.test(url)) return url;
  return /^[\w-]+(?:\.[\w-]+)*(?:\.[a-z]{2,}|:\d+)\//.test(url) ? `https://${url}` : `/${url}`;
}

function bodyFrom({ text, complete }: LoggedBody): Body {
  return loggedBodyOf(detach(text), [], !complete);
}

/**
 * Reads the HTTP traffic of a provider whose format matches no dialect. A method with a URL is a request, and a status
 * is a response. JSON is the body of one of them if the surrounding words say so. A body that is not found counts as
 * not logged.
 */
export class GeneralReader {
  private readonly initialRequests: InitialRequestBuffer;
  private readonly drafts = new Drafts((message) => this.initialRequests.add(message), true);
  private readonly splitJson = new SplitJson(
    (entry) => this.readJoined(entry),
    (text) => this.sink.secrets.inText(text),
  );
  private readonly statusless = new StatuslessResponses();
  private calls = new KnownCalls();
  private last: Mention | undefined;
  /** Bodies that came before their requests. */
  private earlyBodies: { body: Body; key: string | undefined; at: Moment }[] = [];
  private unread: { count: number; first: Moment } | undefined;
  private lastTemplate = "";
  private lastSide: MessageSide = "request";
  private logsResponseBodies = false;
  /** The provider logs the request body before the response status. */
  private logsBodiesFirst = false;
  /** A dialect reads the provider's requests. */
  private readsOnlyResponses = false;

  constructor(
    private readonly provider: string,
    private readonly sink: Sink,
  ) {
    this.initialRequests = new InitialRequestBuffer(sink);
  }

  get isWaiting(): boolean {
    return !this.drafts.isEmpty || this.initialRequests.isWaiting || this.splitJson.isOpen;
  }

  read(entry: Entry): void {
    if (entry.fields.get("@module")?.startsWith("sdk.")) return;
    if (this.calls.count > 0 || this.last?.endsWithLabel || this.splitJson.isOpen || hasHttpHint(entry))
      this.splitJson.add(entry);
  }

  /** Emits the messages whose wait has expired by `time`, or all messages if no time is given. */
  settle(time = Number.POSITIVE_INFINITY): void {
    this.splitJson.settle(time);
    this.drafts.settle(time);
    this.initialRequests.settle(time);
  }

  /**
   * Called when a dialect has read a request. From then on, mentions of requests are duplicates and are ignored, but
   * responses may still be in an unknown format.
   */
  noteDialectRequest(request: Request): void {
    if (!this.readsOnlyResponses) {
      this.readsOnlyResponses = true;
      this.drafts.discard();
      this.initialRequests.discard();
      this.calls = new KnownCalls();
      this.unread = undefined;
    }
    this.calls.add({ request, target: targetOf(request), id: undefined, hasResponse: false, templates: [] });
  }

  /** Called when a dialect has read a response but no requests, so the response belongs to a request read here. */
  noteDialectResponse(response: Response): void {
    const [only, other] = this.calls.open;
    if (only && !other) response.call.pairId = only.request.call.pairId;
    this.initialRequests.logsAllCalls = true;
    this.calls.recordResponse(other ? undefined : only, response);
    this.settle();
  }

  /** Emits an `unread-traffic` note if the unreadable entries outnumber the calls that were read. */
  flush(): void {
    this.dropEarlyBodies(() => true);
    const { unread } = this;
    this.unread = undefined;
    if (!unread || this.readsOnlyResponses || unread.count <= this.calls.count) return;
    const entries = `${counted(unread.count, "entry", "entries")} from ${this.provider || "a provider"}`;
    const message = `${entries} ${unread.count === 1 ? "looks" : "look"} like HTTP traffic, but the format was not recognized. Please send a sample, with secrets removed, to tflog-scan's maintainers.`;
    const { file, line } = unread.first;
    this.sink.emit({ type: "note", note: { code: "unread-traffic", message, file, line } });
  }

  private readJoined(entry: Entry): void {
    for (const mention of mentionsIn(entry)) {
      if (CORE_URL.test(mention.url ?? "")) continue;
      if (this.last) inheritFromPrevious(this.last, mention);
      this.readMention(mention, entry);
      this.last = mention;
    }
  }

  private readMention(mention: Mention, entry: Entry): void {
    const { method, url, side, bodies, id, mayRepeat } = mention;
    const call = callFromFields(entry.fields, this.provider);
    const template = messageTemplateOf(entry);
    const target = url && detach(splitUrl(normalizeUrl(url)).target);
    const status = mention.status ? Number.parseInt(mention.status, 10) : undefined;
    // An error message can name a call too, but does not show that the provider logs its calls.
    const isErrorText = ERROR_WORDS.test(template) && (status === undefined || this.calls.count === 0);
    const describesOutcome =
      isErrorText || (side === "response" && !status && !bodies.some((body) => body.side === "request"));
    const sent = side === "response" || status ? undefined : bodies[0]?.text;
    const known = this.calls.find({
      method,
      target,
      id,
      rpcId: call.rpcId,
      status,
      sent,
      template,
      describesOutcome,
      mayRepeat,
    });
    const isNew =
      !known && method !== undefined && target !== undefined && !describesOutcome && !this.readsOnlyResponses;
    const key = call.rpcId ?? (isNew ? this.calls.usableId(id) : this.calls.knows(id) ? id : undefined);
    const context = { mention, entry, call, key: key && detach(key), known };
    assignBodySides(mention, { isNew, expected: this.expectedSide(context) });
    this.statusless.showsStatuses ||= status !== undefined && !isErrorText && status < 400;
    if (method || side) this.lastSide = side ?? "request";
    if (isNew) context.known = this.beginRequest(context, target);
    else this.addToRequest(context);
    if (target) context.known?.templates.push(template);
    if (known || !target || isNew) this.addToResponse(context);
    const lacksUrl = method !== undefined && !url && side === "request";
    if (!context.known && !isErrorText && !this.readsOnlyResponses && (lacksUrl || (mention.hasUnreadableBody && side)))
      this.countUnread(entry.at);
    this.lastTemplate = template;
  }

  /**
   * The side that the next body belongs to. If both a request and a response lack a body, the side mentioned last is
   * only a guess.
   */
  private expectedSide({ mention, key }: MentionContext): MessageSide {
    const requests = this.drafts.awaitingBody("request", key);
    const responses = this.drafts.awaitingBody("response", key).filter(({ body }) => !body.text);
    if (!responses.length) return "request";
    if (!requests.length) return "response";
    if (this.logsResponseBodies && !mention.method && mention.bodies.some(({ side, labelled }) => labelled && !side))
      for (const message of [...requests, ...responses]) message.unsure = true;
    return this.lastSide;
  }

  private beginRequest({ mention, entry, call, key }: MentionContext, target: string): KnownCall {
    const { method = "", url = "", status } = mention;
    this.initialRequests.logsAllCalls ||= method !== "GET" && !mention.mayBeSettings;
    this.finishAnswered();
    const pairId = status ? `${this.provider}@${entry.at.line}.${this.calls.count}` : key;
    const own = mention.bodies.filter(({ side }) => side === "request").map(bodyFrom);
    const [body, otherBody] = own.length || !carriesBody(method) ? own : this.takeEarlyBodies(key);
    const message = httpMessageOf(entry, { ...call, pairId }, body ?? missingBody(method), mention.headers.request);
    message.unsure ||= mention.mayBeSettings || (otherBody !== undefined && otherBody.text !== body?.text) || undefined;
    const request = requestOf(message, method, normalizeUrl(url));
    const known = { request, target, id: mention.id && detach(mention.id), hasResponse: false, templates: [] };
    this.logsBodiesFirst ||= body !== undefined;
    this.calls.add(known);
    this.drafts.begin("request", request, !body && carriesBody(method), key);
    return known;
  }

  private addToRequest({ mention, entry, key, known }: MentionContext): void {
    const { drafts, sink } = this;
    const headers = mention.headers.request;
    if (headers.length && !drafts.addHeaders("request", headers, key)) sink.secrets.inHeaders(headers);
    for (const body of mention.bodies.filter(({ side }) => side === "request").map(bodyFrom)) {
      this.logsBodiesFirst ||= this.calls.open.length > 0;
      if (known && drafts.awaitingBody("request").includes(known.request)) drafts.finish(known.request, body);
      else if (known && mention.url) sink.secrets.inBody(body, "");
      else if (!drafts.addBody("request", body, entry.endLine, key)) {
        sink.secrets.inBody(body, "");
        if (this.calls.open.some(({ request }) => request.body.text === body.text)) continue;
        if (this.earlyBodies.push({ body, key, at: entry.at }) > MAX_KNOWN_CALLS) this.dropEarlyBodies(() => true);
      }
    }
  }

  private addToResponse(context: MentionContext): void {
    const { mention, entry, key, known } = context;
    const logged = mention.bodies.find(({ side }) => side === "response");
    const isBlank =
      !logged && !mention.status && mention.endsWithLabel && this.statusless.isBlank(messageTemplateOf(entry));
    const body = isBlank ? unloggedBody() : logged && bodyFrom(logged);
    if (logged && !mention.status && messageTemplateOf(entry).trim())
      this.statusless.noteInline(messageTemplateOf(entry));
    this.logsResponseBodies ||= body !== undefined;
    const isTaken =
      (mention.status || body) && (this.completeResponse(context, body) || this.beginResponse(context, body));
    const headers = mention.headers.response;
    if (headers.length && !this.drafts.addHeaders("response", headers, key)) this.sink.secrets.inHeaders(headers);
    if (isTaken && (body || this.logsBodiesFirst || !this.drafts.awaitingBody("response").length))
      this.finishAnswered();
    if (isTaken) return;
    if (body && !mention.status) this.statusless.noteUnmatched(this.titleOf(entry));
    if (body) this.sink.secrets.inBody(body, "");
    const isResponse = body !== undefined || (mention.status !== undefined && /http|resp/i.test(entry.lines[0] ?? ""));
    if (isResponse && !known && this.calls.count === 0) this.countUnread(entry.at);
  }

  /** Adds the missing status or body to a response that already has the other. Returns whether the mention was used. */
  private completeResponse({ mention, entry, key, known }: MentionContext, body: Body | undefined): boolean {
    const { drafts } = this;
    const { status } = mention;
    const waiting = drafts.awaitingBody("response", key) as Response[];
    const candidates = known?.response ? waiting.filter((candidate) => candidate === known.response) : waiting;
    const [first] = candidates.filter((candidate) =>
      status ? !candidate.status || candidate === known?.response : !candidate.body.text,
    );
    if (!first) return known?.hasResponse === true;
    if (!status && body && (candidates.length > 1 || !known))
      return drafts.addBody("response", body, entry.endLine, key);
    if (known && !known.response && mention.url) {
      Object.assign(first, { target: targetOf(known.request), method: known.request.method });
      this.calls.assignResponse(known, first);
    }
    if (status)
      Object.assign(first, { status: Number.parseInt(status, 10), unsure: candidates.length > 1 || undefined });
    if (body || first.body.text) drafts.finish(first, body);
    return true;
  }

  private beginResponse({ mention, entry, call, key, known }: MentionContext, body: Body | undefined): boolean {
    const { status, url } = mention;
    const open = known ? [known] : this.calls.open;
    if (!open.length) return false;
    const request = open.length === 1 ? open[0]?.request : undefined;
    const isEmpty = status?.startsWith("204") ?? false;
    const head = httpMessageOf(
      entry,
      { ...call, pairId: request?.call.pairId },
      body ?? (isEmpty ? loggedBodyOf("", []) : unloggedBody()),
    );
    // A response without an id would be paired only with the requests that have no id, which may be wrong.
    const mayBeMispaired = open.some((one) => one.request.call.pairId) && open.some((one) => !one.request.call.pairId);
    const isReliableResponse =
      status !== undefined ||
      (request !== undefined && this.statusless.isReliableResponse(this.titleOf(entry), head.body));
    head.unsure ||= !isReliableResponse || mayBeMispaired || undefined;
    const named = url ? request : undefined;
    const response = responseOf(head, status && detach(status), named && targetOf(named), named?.method);
    this.calls.recordResponse(request && open[0], response);
    this.initialRequests.logsAllCalls ||= status !== undefined;
    if (request) this.dropEarlyBodies((bodyKey) => bodyKey === key && (key !== undefined || !this.calls.open.length));
    const mayGetBody = !body && !isEmpty && (this.logsResponseBodies || this.calls.count <= FIRST_CALLS);
    this.drafts.begin("response", response, mayGetBody || (!status && body?.text !== ""), key);
    return true;
  }

  /** The words that introduce an entry's body. They may be in the previous entry. */
  private titleOf(entry: Entry): string {
    const own = messageTemplateOf(entry);
    return own.trim() || !this.last?.endsWithLabel ? own : this.lastTemplate;
  }

  /**
   * Stops waiting for the bodies of requests that have a response. Some clients log both bodies after the call ends,
   * but the request body never follows the response body.
   */
  private finishAnswered(): void {
    const open = new Set<HttpMessage>(this.calls.open.map(({ request }) => request));
    for (const request of this.drafts.awaitingBody("request")) if (!open.has(request)) this.drafts.finish(request);
  }

  /** Returns the early bodies that could belong to a new request, and removes the first, which the request will use. */
  private takeEarlyBodies(key: string | undefined): Body[] {
    const matching = this.earlyBodies.filter((early) => early.key === key);
    this.earlyBodies = this.earlyBodies.filter((early) => early !== matching[0]);
    return matching.map(({ body }) => body);
  }

  /** Discards early bodies whose request never appeared, and counts them as unread. */
  private dropEarlyBodies(shouldDrop: (key: string | undefined) => boolean): void {
    for (const { key, at } of this.earlyBodies) if (shouldDrop(key)) this.countUnread(at);
    this.earlyBodies = this.earlyBodies.filter(({ key }) => !shouldDrop(key));
  }

  private countUnread(at: Moment): void {
    this.unread ??= { count: 0, first: at };
    this.unread.count++;
  }
}
