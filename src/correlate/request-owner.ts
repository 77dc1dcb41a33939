import type { Exchange } from "../model/exchange.js";
import type { Tokens } from "./attribution/tokens.js";
import type { OpenExchange } from "./open-exchange.js";

export function inLogOrder({ request: { at: one } }: Exchange, { request: { at: other } }: Exchange): number {
  return one.file === other.file ? one.line - other.line : 0;
}

/** Holds the requests that were given to an open operation, or to a group that has no resource yet. */
export class RequestOwner {
  /** The values by which its later requests are recognised. `CandidateIndex` maintains them. */
  readonly tokens: Tokens = new Map();
  private readonly list: OpenExchange[] = [];
  private skipped = 0;
  private hasWritten = false;
  private rpc: string | undefined;

  get exchanges(): readonly OpenExchange[] {
    return this.list;
  }

  /** How many requests were removed from `exchanges` to save memory. */
  get skippedPolls(): number {
    return this.skipped;
  }

  get wrote(): boolean {
    return this.hasWritten;
  }

  /** The id of the provider RPC that made its requests, if the log gives one. */
  get rpcId(): string | undefined {
    return this.rpc;
  }

  addExchange(exchange: OpenExchange): void {
    this.list.push(exchange);
    this.hasWritten ||= exchange.intent === "write";
  }

  removeExchanges(start: number, count: number): OpenExchange[] {
    return this.list.splice(start, count);
  }

  sortExchanges(): void {
    this.list.sort(inLogOrder);
  }

  countSkipped(count: number): void {
    this.skipped += count;
  }

  setRpc(id: string): void {
    this.rpc = id;
  }
}
