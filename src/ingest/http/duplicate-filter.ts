import { sameCall } from "../../api/retries.js";
import type { Request, Response } from "../../model/exchange.js";

/** The most messages between two records of one call. A record that is further away is listed as a separate call. */
const MAX_DUPLICATE_DISTANCE = 32;
const DUPLICATE_WINDOW_MS = 300;

interface Logged<Message> {
  dialect: string;
  message: Message;
}

function sameText({ body: one }: Request | Response, { body: other }: Request | Response): boolean {
  if (one.state !== "whole" || other.state !== "whole") return true;
  return one.text.replace(/\s+/g, "") === other.text.replace(/\s+/g, "");
}

/** Removes and returns the oldest record of the same message that a different dialect logged. */
function takeDuplicate<Message extends Request | Response>(
  records: Logged<Message>[],
  { dialect, message }: Logged<Message>,
  isSame: (one: Message, other: Message) => boolean,
): Message | undefined {
  const index = records.findIndex(
    (record) => record.dialect !== dialect && isSame(record.message, message) && sameText(record.message, message),
  );
  return index < 0 ? undefined : records.splice(index, 1)[0]?.message;
}

function isSameRequest(one: Request, other: Request): boolean {
  const apart = Math.abs((one.at.time ?? 0) - (other.at.time ?? 0));
  const sameQuery = one.query === other.query || !one.query || !other.query;
  return sameCall(one, other) && sameQuery && apart <= DUPLICATE_WINDOW_MS;
}

function sameStatus(one: Response, other: Response): boolean {
  return one.status === other.status;
}

/** Removes duplicates when two layers of a provider's client log the same call, each in a different dialect. */
export class DuplicateFilter {
  /** The requests logged since the provider last had no outstanding request. */
  private requests: Logged<Request>[] = [];
  private outstanding = 0;
  private responses: Logged<Response>[] = [];
  /** Responses held back because a duplicate may follow with the id needed for pairing. */
  private held: Logged<Response>[] = [];
  /** The pair ids of duplicated requests that are still waiting for a response. */
  private readonly awaited = new Set<string>();
  /** The number of duplicated requests whose duplicate response has not been seen yet. */
  private expectedDuplicates = 0;

  constructor(private readonly deliver: (response: Response) => void) {}

  get isEmpty(): boolean {
    return this.held.length === 0;
  }

  /** Whether a request is the second record of a call. */
  isDuplicate(dialect: string, request: Request): boolean {
    const record = { dialect, message: request };
    const first = takeDuplicate(this.requests, record, isSameRequest);
    if (!first) {
      this.outstanding++;
      if (this.requests.push(record) > MAX_DUPLICATE_DISTANCE) this.requests.shift();
      return false;
    }
    this.expectedDuplicates = Math.min(this.expectedDuplicates + 1, MAX_DUPLICATE_DISTANCE);
    if (first.call.pairId && this.awaited.size < MAX_DUPLICATE_DISTANCE) this.awaited.add(first.call.pairId);
    return true;
  }

  /** Delivers a response, unless it is a duplicate. */
  response(dialect: string, response: Response): void {
    if (this.expectedDuplicates === 0) {
      this.emitResponse(response);
      return;
    }
    const record = { dialect, message: response };
    const isAwaited = this.awaited.delete(response.call.pairId ?? "");
    if (takeDuplicate(this.responses, record, sameStatus)) this.expectedDuplicates--;
    else if (isAwaited && takeDuplicate(this.held, record, sameStatus)) {
      this.expectedDuplicates--;
      this.emitResponse(response);
    } else if (!isAwaited && this.awaited.size) this.held.push(record);
    else {
      if (this.responses.push(record) > MAX_DUPLICATE_DISTANCE) this.responses.shift();
      this.emitResponse(response);
    }
    this.settle(this.awaited.size && this.held.length < MAX_DUPLICATE_DISTANCE ? (response.at.time ?? 0) : undefined);
  }

  settle(time = Number.POSITIVE_INFINITY): void {
    while (this.held[0] && (this.held[0].message.at.time ?? 0) < time - DUPLICATE_WINDOW_MS) {
      const record = this.held.shift();
      if (record) this.emitResponse(record.message);
    }
  }

  private emitResponse(response: Response): void {
    if (--this.outstanding <= 0) {
      this.outstanding = 0;
      this.requests.length = 0;
    }
    this.deliver(response);
  }
}
