import { isHousekeeping } from "../../../api/intent.js";
import type { Request, Response } from "../../../model/exchange.js";
import { findSecretsInEvent } from "../../secrets/in-event.js";
import type { Sink } from "../../sink.js";

/** How long, in log time, to wait for a dialect to log a call that has only been mentioned. */
const DIALECT_WAIT_MS = 300;
/** The wait ends early once more than this many requests are buffered. */
const MAX_BUFFERED_REQUESTS = 32;

/**
 * Buffers a provider's first requests, because a client often mentions a call just before logging it in a known
 * dialect. Token requests do not start the wait: they use a separate client, so they show nothing about how the
 * provider logs its other calls.
 */
export class InitialRequestBuffer {
  private held: Request[] | undefined = [];
  /** A write or a status has been logged, so the provider probably logs every call, not just one function's reads. */
  logsAllCalls = false;

  constructor(private readonly sink: Sink) {}

  get isWaiting(): boolean {
    return this.first !== undefined;
  }

  private get first(): Request | undefined {
    return this.held?.find((request) => !isHousekeeping(request));
  }

  add(message: Request | Response): void {
    if (!("path" in message)) {
      this.end();
      this.sink.emit({ type: "response", response: message });
    } else if (!this.held) this.emit(message);
    else {
      findSecretsInEvent({ type: "request", request: message }, this.sink.secrets);
      if (this.held.push(message) <= MAX_BUFFERED_REQUESTS) return;
      if (this.first) this.end();
      else this.held.shift();
    }
  }

  settle(time: number): void {
    const { first } = this;
    if (first && (first.at.time ?? 0) < time - DIALECT_WAIT_MS) this.end();
  }

  /** Drops the buffered requests. They are duplicates, because a dialect logs the same calls. */
  discard(): void {
    this.held = undefined;
  }

  private end(): void {
    const { held = [] } = this;
    this.held = undefined;
    for (const request of held) this.emit(request);
  }

  private emit(request: Request): void {
    if (!this.logsAllCalls) request.unsure = true;
    this.sink.emit({ type: "request", request });
  }
}
