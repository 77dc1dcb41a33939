import type { Request, Response } from "../../model/exchange.js";

/** How far apart two records of one call can be. One that is further off is listed as a call of its own. */
const MOST_BETWEEN = 32;
const WAIT = 300;

interface Logged<Message> {
  dialect: string;
  message: Message;
}

function sameText({ body: one }: Request | Response, { body: other }: Request | Response): boolean {
  if (one.state !== "whole" || other.state !== "whole") return true;
  return one.text.replace(/\s+/g, "") === other.text.replace(/\s+/g, "");
}

/** Takes out of `records` the oldest that another dialect made of the same message. */
function takeTwin<Message extends Request | Response>(
  records: Logged<Message>[],
  { dialect, message }: Logged<Message>,
  isSame: (one: Message, other: Message) => boolean,
): Message | undefined {
  const index = records.findIndex(
    (record) => record.dialect !== dialect && isSame(record.message, message) && sameText(record.message, message),
  );
  return index < 0 ? undefined : records.splice(index, 1)[0]?.message;
}

function sameCall(one: Request, other: Request): boolean {
  const apart = Math.abs((one.at.time ?? 0) - (other.at.time ?? 0));
  const sameQuery = one.query === other.query || !one.query || !other.query;
  return (
    one.method === other.method &&
    one.path === other.path &&
    sameQuery &&
    one.call.action === other.call.action &&
    apart <= WAIT
  );
}

function sameStatus(one: Response, other: Response): boolean {
  return one.status === other.status;
}

/** Lets each call through once, where two layers of a provider's client both log it, each in its own dialect. */
export class Echoes {
  /** Those logged since the provider last had nothing outstanding. */
  private requests: Logged<Request>[] = [];
  private outstanding = 0;
  private responses: Logged<Response>[] = [];
  /** Responses that may be echoes of some that are yet to come, with the id that pairs them. */
  private held: Logged<Response>[] = [];
  /** The ids of the requests that were echoed, and that await their response. */
  private readonly awaited = new Set<string>();
  /** How many requests were echoed, and their responses not yet. */
  private owed = 0;

  constructor(private readonly deliver: (response: Response) => void) {}

  get isEmpty(): boolean {
    return this.held.length === 0;
  }

  /** Whether a request is the second record of a call. */
  repeats(dialect: string, request: Request): boolean {
    const record = { dialect, message: request };
    const first = takeTwin(this.requests, record, sameCall);
    if (!first) {
      this.outstanding++;
      if (this.requests.push(record) > MOST_BETWEEN) this.requests.shift();
      return false;
    }
    this.owed = Math.min(this.owed + 1, MOST_BETWEEN);
    if (first.call.pairId && this.awaited.size < MOST_BETWEEN) this.awaited.add(first.call.pairId);
    return true;
  }

  /** Passes a response on, unless it is the second record of one. */
  response(dialect: string, response: Response): void {
    if (this.owed === 0) {
      this.answer(response);
      return;
    }
    const record = { dialect, message: response };
    const isAwaited = this.awaited.delete(response.call.pairId ?? "");
    if (takeTwin(this.responses, record, sameStatus)) this.owed--;
    else if (isAwaited && takeTwin(this.held, record, sameStatus)) {
      this.owed--;
      this.answer(response);
    } else if (!isAwaited && this.awaited.size) this.held.push(record);
    else {
      if (this.responses.push(record) > MOST_BETWEEN) this.responses.shift();
      this.answer(response);
    }
    this.settle(this.awaited.size && this.held.length < MOST_BETWEEN ? (response.at.time ?? 0) : undefined);
  }

  settle(time = Number.POSITIVE_INFINITY): void {
    while (this.held[0] && (this.held[0].message.at.time ?? 0) < time - WAIT) {
      const record = this.held.shift();
      if (record) this.answer(record.message);
    }
  }

  private answer(response: Response): void {
    if (--this.outstanding <= 0) {
      this.outstanding = 0;
      this.requests.length = 0;
    }
    this.deliver(response);
  }
}
