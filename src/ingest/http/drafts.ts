import { type Body, type Header, headerOf, type Request, type Response } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";

export type MessageSide = "request" | "response";

interface Draft {
  side: MessageSide;
  message: Request | Response;
  /** What the entries of this message share, where the format has such a thing. */
  key: string | undefined;
  awaitsBody: boolean;
  /** Nothing more will come for it. */
  done: boolean;
}

/** A message's entries follow each other within this many milliseconds of log time. */
const BODY_WAIT_MS = 300;
/** A draft past this many is handed on without its body, which then counts as not logged. */
const MAX_OPEN_DRAFTS = 64;

/** How well a body suits the head of a response. */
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

/** Messages whose headers or body come in later entries, between which those of other calls may fall. */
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

  /** Starts a message. Its body stays as given unless it `awaitsBody` and one comes. */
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

  /** Gives headers to the latest message that they can belong to, and returns it. */
  addHeaders(side: MessageSide, headers: Header[], key?: string): Request | Response | undefined {
    const draft = this.waiting.findLast((one) => one.side === side && (key === undefined || one.key === key));
    if (!draft || draft.message.headers.length >= LIMITS.fields) return undefined;
    for (const header of headers) draft.message.headers.push(header);
    return draft.message;
  }

  /** The messages that a body could still be meant for. */
  awaitingBody(side: MessageSide, key?: string): (Request | Response)[] {
    return this.waiting
      .filter((draft) => draft.side === side && draft.awaitsBody && (key === undefined || draft.key === key))
      .map(({ message }) => message);
  }

  /** Gives a body to the message that it suits best, and returns whether there was one. */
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
    // Between heads that say the same, a wrong choice changes nothing.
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

  /** Hands on all but the messages whose body may still come after `time`. */
  settle(time = Number.POSITIVE_INFINITY): void {
    for (const draft of this.waiting) draft.done ||= !draft.awaitsBody;
    this.release(time);
  }

  /** Requests and responses keep their order among each other, since pairing goes by what is outstanding. */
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
