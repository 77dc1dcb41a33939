import { type Body, type Header, headerOf, type Request, type Response } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";

export type MessageSide = "request" | "response";

interface Draft {
  side: MessageSide;
  message: Request | Response;
  /** The id that all entries of this message share, if the format has one. */
  key: string | undefined;
  awaitsBody: boolean;
  /** No more entries are expected for this message. */
  done: boolean;
}

/** How long, in log time, a message waits for its remaining entries. */
const BODY_WAIT_MS = 300;
/** Above this many drafts, the oldest is emitted without its body, which then counts as not logged. */
const MAX_OPEN_DRAFTS = 64;

/** Scores how well a body matches a response's status and headers. Higher is better. */
function bodyMatchScore(head: Response, text: string): number {
  const start = text.slice(0, 300);
  const contentLength = Number(headerOf(head, "content-length"));
  const missingBytes = contentLength - Buffer.byteLength(text);
  const isIndented = text.charCodeAt(1) === 10;
  const lengthMatches =
    missingBytes === 0 ||
    missingBytes === 1 ||
    (isIndented && contentLength === text.replace(/\n *|(?<=":) /g, "").length);
  const hasRequestId = head.headers.some(
    ([name, value]) => /request-?id$/i.test(name) && value && text.includes(value),
  );
  return (
    (hasRequestId ? 8 : 0) +
    (lengthMatches ? 4 : 0) +
    (start.includes(`<${head.call.action}Response`) ? 2 : 0) +
    ((head.status ?? 0) >= 400 === /error|exception|fault"|__type/i.test(start) ? 1 : 0)
  );
}

/** Incomplete messages whose headers or body come in later entries, possibly interleaved with those of other calls. */
export class Drafts {
  private waiting: Draft[] = [];

  /** With `lateBodies`, a request's body may come even after the start of its response. */
  constructor(
    private readonly deliver: (message: Request | Response) => void,
    private readonly lateBodies = false,
  ) {}

  get isEmpty(): boolean {
    return this.waiting.length === 0;
  }

  /** Starts a message. Its body is replaced only if `awaitsBody` is set and a body arrives. */
  begin(side: MessageSide, message: Request | Response, awaitsBody: boolean, key = message.call.rpcId): void {
    const { time } = message.at;
    for (const draft of this.waiting) {
      const movedOn = key === undefined ? time === undefined && side === "request" : draft.key === key;
      const mayBeLate = this.lateBodies && side === "response" && draft.side === "request";
      draft.done ||= !draft.awaitsBody || (movedOn && !mayBeLate);
    }
    this.waiting.push({ side, message, key, awaitsBody, done: false });
    const oldest = this.waiting[0];
    if (oldest && this.waiting.length > MAX_OPEN_DRAFTS) oldest.done = true;
    this.release(time ?? Number.NEGATIVE_INFINITY);
  }

  /** Adds headers to the latest message with this side and key, and returns that message. */
  addHeaders(side: MessageSide, headers: Header[], key?: string): Request | Response | undefined {
    const draft = this.waiting.findLast((one) => one.side === side && (key === undefined || one.key === key));
    if (!draft || draft.message.headers.length >= LIMITS.fields) return undefined;
    for (const header of headers) draft.message.headers.push(header);
    return draft.message;
  }

  /** The messages with this side and key that are still waiting for a body. */
  awaitingBody(side: MessageSide, key?: string): (Request | Response)[] {
    return this.waiting
      .filter((draft) => draft.side === side && draft.awaitsBody && (key === undefined || draft.key === key))
      .map(({ message }) => message);
  }

  /** Attaches a body to the best-matching message. Returns false if no message is waiting for a body. */
  addBody(side: MessageSide, body: Body, endLine: number, key?: string): boolean {
    const candidates = this.awaitingBody(side, key);
    const [first] = candidates;
    if (!first) return false;
    const scores = candidates.map((head) =>
      candidates.length > 1 && side === "response" ? bodyMatchScore(head, body.text) : 0,
    );
    const best = Math.max(...scores);
    const tied = candidates.filter((_, index) => scores[index] === best);
    const message = tied[0] ?? first;
    // A tie matters only if the tied messages differ.
    if (tied.some((candidate) => !areInterchangeable(candidate, message)))
      for (const candidate of tied) candidate.unsure = true;
    message.endLine = endLine;
    this.finish(message, body);
    return true;
  }

  /** Stops waiting for a message's body. */
  finish(message: Request | Response, body = message.body): void {
    const draft = this.waiting.find((one) => one.message === message);
    if (!draft) return;
    message.body = body;
    draft.awaitsBody = false;
    draft.done = true;
    this.release(Number.NEGATIVE_INFINITY);
  }

  discard(): void {
    this.waiting = [];
  }

  /** Emits all messages except those whose body may still arrive after `time`. */
  settle(time = Number.POSITIVE_INFINITY): void {
    for (const draft of this.waiting) draft.done ||= !draft.awaitsBody;
    this.release(time);
  }

  /**
   * Emits the drafts that are due. A request never overtakes a response or vice versa, because pairing depends on which
   * requests are outstanding.
   */
  private release(time: number): void {
    const ready: Draft[] = [];
    const held: Draft[] = [];
    for (const draft of this.waiting) {
      const isDue = draft.done || (draft.message.at.time ?? 0) < time - BODY_WAIT_MS;
      (isDue && held.every(({ side }) => side === draft.side) ? ready : held).push(draft);
    }
    this.waiting = held;
    for (const { message } of ready) this.deliver(message);
  }
}

function areInterchangeable(one: Request | Response, other: Request | Response): boolean {
  if ("path" in one) return "path" in other && one.method === other.method && one.path === other.path;
  return !("path" in other) && one.status === other.status && one.call.action === other.call.action;
}
