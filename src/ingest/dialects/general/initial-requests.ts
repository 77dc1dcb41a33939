import { isHousekeeping } from "../../../api/intent.js";
import type { Request, Response } from "../../../model/exchange.js";
import { findSecretsInEvent } from "../../secrets/in-event.js";
import type { Sink } from "../../sink.js";

/** Milliseconds of log time within which a dialect's record of a call follows a mere mention of it. */
const DIALECT_WAIT_MS = 300;
/** More requests than this end the wait early. */
const MAX_BUFFERED_REQUESTS = 32;

/**
 * Holds back a provider's first requests, since a client often mentions a call just before a listed dialect logs it.
 * Calls for a token go through a client of their own, and so show nothing about how the provider logs the others.
 */
export class InitialRequestBuffer {
  private held: Request[] | undefined = [];
  /** A write or a status has been logged, so likely every call is, and not only the reads of some function. */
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

  /** A dialect logs the calls, so those held are repeats. */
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
