// What is kept of refreshes and applies, for the plans that may follow them.
import type { PlannedChange } from "../model/change.js";
import type { Problem } from "../model/diagnostic.js";
import type { Exchange, HttpMessage } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { isEmpty } from "../model/value.js";

/** An operation, less all that no later plan needs. */
export interface Remembered {
  run: number;
  id: string | undefined;
  change: PlannedChange | undefined;
  at: Moment;
  problems: Problem[];
  exchanges: Exchange[];
  size: number;
}

function slim<Message extends HttpMessage>(message: Message): Message {
  return { ...message, headers: [], body: { text: message.body.text, state: message.body.state } };
}

/** Null against empty says nothing, and is most of what Terraform warns of. */
export function isRealDifference({ kind, was, now }: Problem): boolean {
  return kind !== "value" || !isEmpty(was) || !isEmpty(now);
}

/** The last operation of each resource. Past its limit it keeps no more exchanges. */
export class Memory extends Map<string, Remembered> {
  private characters = 0;

  constructor(private readonly limit: number) {
    super();
  }

  override delete(address: string): boolean {
    this.characters -= this.get(address)?.size ?? 0;
    return super.delete(address);
  }

  add({ address = "", run, id, change, start, end, exchanges }: Operation, problems: Problem[] = []): void {
    const at = start ?? end ?? exchanges[0]?.request.at;
    if (!at) return;
    this.characters -= this.get(address)?.size ?? 0;
    let size = exchanges.reduce(
      (sum, { request, response }) => sum + 600 + request.body.text.length + (response?.body.text.length ?? 0),
      0,
    );
    if (this.characters + size > this.limit) size = 0;
    this.characters += size;
    const kept = size
      ? exchanges.map((one) => ({ ...one, request: slim(one.request), response: one.response && slim(one.response) }))
      : [];
    this.set(address, {
      run,
      id,
      change: change && { ...change, lines: undefined },
      at,
      problems,
      exchanges: kept,
      size,
    });
  }

  /** Keeps `most` operations from before a run, and returns the addresses of the older ones. */
  trim(run: number, most: number): string[] {
    const earlier = [...this].filter(([, one]) => one.run < run).sort(([, one], [, other]) => one.run - other.run);
    const older = earlier.slice(0, -most).map(([address]) => address);
    for (const address of older) this.delete(address);
    return older;
  }
}
