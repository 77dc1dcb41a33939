import type { Request, Response } from "../../model/exchange.js";
import { GeneralReader } from "../dialects/general/reader.js";
import type { Entry } from "../framing/entry.js";
import { findSecretsInEvent } from "../secrets/in-event.js";
import type { Sink } from "../sink.js";
import type { Dialect, Outlet } from "./dialect.js";
import { Drafts } from "./drafts.js";
import { DuplicateFilter } from "./duplicate-filter.js";
import { PendingRequests } from "./pending-requests.js";

/** Turns one provider's entries into requests and responses, using the dialects or else the general reader. */
export class TrafficReader {
  /**
   * Cleared once dialects have read both requests and responses, because any other mention of a call is a duplicate.
   */
  private general: GeneralReader | undefined;
  private readonly outlets = new Map<Dialect, Outlet>();
  private readonly drafts: Drafts[] = [];
  private readonly duplicates: DuplicateFilter;
  private readonly pending = new PendingRequests();
  private hasRequests = false;
  private exchanges = 0;

  constructor(
    readonly provider: string,
    private readonly sink: Sink,
  ) {
    this.duplicates = new DuplicateFilter((response) => sink.emit({ type: "response", response }));
    this.general = new GeneralReader(provider, sink);
  }

  get wantsUnknown(): boolean {
    return this.general !== undefined;
  }

  /** Whether any message is buffered and not yet emitted. */
  get isWaiting(): boolean {
    for (const drafts of this.drafts) if (!drafts.isEmpty) return true;
    return !this.duplicates.isEmpty || this.general?.isWaiting === true;
  }

  /** Returns whether the dialect accepted the entry. */
  read(entry: Entry, dialect: Dialect): boolean {
    if (dialect.sparse) {
      if (!this.general || this.hasRequests) return true;
      this.general.settle();
    }
    return dialect.read(entry, this.outlets.get(dialect) ?? this.outletFor(dialect));
  }

  readUnknown(entry: Entry): void {
    // A dialect's request may still be waiting for its body, and must be emitted before its response.
    if (this.general) for (const drafts of this.drafts) drafts.settle(entry.at.time ?? Number.NEGATIVE_INFINITY);
    this.general?.read(entry);
  }

  /** Emits the messages whose wait has expired by `time`, or all messages if no time is given. */
  settle(time?: number): void {
    for (const drafts of this.drafts) drafts.settle(time);
    this.duplicates.settle(time);
    this.general?.settle(time);
  }

  /** Emits the pending requests when the run stops, because they may never be logged in full. */
  interrupt(): void {
    for (const request of this.pending.release()) {
      request.call.pairId = this.pairIdOf(request);
      this.sink.emit({ type: "request", request });
    }
  }

  endRun(): void {
    this.interrupt();
    this.pending.forgetReleased();
  }

  flush(): void {
    this.settle();
    this.endRun();
    this.general?.flush();
  }

  private pairIdOf({ at }: Request): string {
    return `${this.provider}#${at.line}.${this.exchanges++}`;
  }

  private outletFor(dialect: Dialect): Outlet {
    const { sink, duplicates, pending } = this;
    const request = (request: Request): void => {
      if (this.general && !dialect.sparse) {
        this.hasRequests = true;
        this.general.noteDialectRequest(request);
      }
      if (duplicates.isDuplicate(dialect.name, request)) findSecretsInEvent({ type: "request", request }, sink.secrets);
      else sink.emit({ type: "request", request });
    };
    const response = (response: Response): void => {
      if (this.hasRequests) this.general = undefined;
      else this.general?.noteDialectResponse(response);
      duplicates.response(dialect.name, response);
    };
    const drafts = new Drafts((message) => ("path" in message ? request(message) : response(message)));
    const exchange = (sent: Request, received: Response | undefined): void => {
      const counted = pending.takeReleased(sent);
      const pairId = counted?.call.pairId ?? this.pairIdOf(sent);
      for (const { call } of received ? [sent, received] : [sent]) call.pairId = pairId;
      if (counted) findSecretsInEvent({ type: "request", request: sent }, sink.secrets);
      else request(sent);
      if (received) response(received);
    };
    const outlet = { provider: this.provider, request, response, exchange, drafts, pending, secrets: sink.secrets };
    this.outlets.set(dialect, outlet);
    this.drafts.push(drafts);
    return outlet;
  }
}
