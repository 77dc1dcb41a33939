import type { Operation } from "../../model/operation.js";
import type { Followed } from "../../model/trace.js";
import { traceOperation } from "./operation.js";
import type { Aliases } from "./subject.js";
import { WireMemory } from "./wire-memory.js";

/** Follows the values of a run's changes, and keeps what each teaches about its type. */
export class Tracer {
  private readonly memory = new WireMemory();

  constructor(private readonly aliases: Aliases) {}

  /** Takes a refresh that has ended. */
  refreshed(operation: Operation): void {
    this.memory.rememberRefresh(operation);
  }

  /** Takes a change that has written something, and may still be open. */
  wrote(operation: Operation): void {
    this.memory.rememberWriter(operation);
  }

  /** Takes a change that has ended. */
  follow(operation: Operation): Followed {
    const followed: Followed = { traces: [], unseen: [], oversized: false };
    operation.followed = followed;
    followed.traces = traceOperation(operation, this.memory, this.aliases);
    return followed;
  }
}
