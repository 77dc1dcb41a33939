import { isRefused } from "../api/retries.js";
import { LIMITS } from "../model/limits.js";
import type { OpenOperation } from "./open-operation.js";

/** Several times Terraform's default parallelism, so that every read still running is among them. */
const MAX_READING = 64;

/** A run's open operations, kept within their limits. */
export class OpenOperations {
  readonly active = new Set<OpenOperation>();
  /** Reads that only the graph has announced. They become active with their first request or their start. */
  readonly expected = new Set<OpenOperation>();
  /** The active reads, least recently active first. */
  private readonly reading = new Set<OpenOperation>();
  private readonly latest = new Map<string | undefined, OpenOperation>();

  /** `evict` closes an operation to make room. */
  constructor(private readonly evict: (open: OpenOperation) => void) {}

  get all(): OpenOperation[] {
    return [...this.active, ...this.expected];
  }

  get reads(): OpenOperation[] {
    return [...this.reading, ...this.expected];
  }

  /** The changes that have started and not ended. */
  get unfinished(): OpenOperation[] {
    return [...this.active].filter(({ started, ended, state }) => started && !ended && state.kind === "apply");
  }

  at(address: string): OpenOperation | undefined {
    return this.latest.get(address);
  }

  expect(open: OpenOperation): void {
    this.expected.add(open);
    this.latest.set(open.state.address, open);
  }

  /** Marks an operation as running, and evicts another if that passes a limit. */
  activate(open: OpenOperation): OpenOperation {
    this.expected.delete(open);
    if (this.active.add(open).size > LIMITS.openOperations) this.evict(oldestOf(this.active) ?? open);
    if (open.state.action !== "Read") return open;
    this.reading.delete(open);
    if (this.reading.add(open).size <= MAX_READING) return open;
    // No line marks the end of a refresh. The least recently active one is taken to be over, unless it is waiting or
    // retrying.
    const oldest = oldestOf(this.reading) ?? open;
    const last = oldest.exchanges.at(-1);
    this.reading.delete(oldest);
    if (last && (!last.response || isRefused(last))) this.reading.add(oldest);
    else this.evict(oldest);
    return open;
  }

  /** Returns false if the operation was removed already. */
  remove(open: OpenOperation): boolean {
    if (!this.active.delete(open) && !this.expected.delete(open)) return false;
    this.reading.delete(open);
    if (this.latest.get(open.state.address) === open) this.latest.delete(open.state.address);
    return true;
  }
}

function oldestOf(operations: Set<OpenOperation>): OpenOperation | undefined {
  return operations.values().next().value;
}
