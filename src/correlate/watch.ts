import { partsOf } from "../model/address.js";
import type { Operation, Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { serves } from "./attribution/candidates.js";
import type { OpenOperation, RequestGroup } from "./attribution/owner.js";
import { GraphWaits, type InFlight, inFlightOf, waitOfOpen, waitsOfGroups } from "./in-flight.js";
import type { OpenOperations } from "./open-operations.js";
import type { RunErrors } from "./run-errors.js";
import type { RunTiming } from "./timing.js";
import type { Traffic } from "./traffic.js";
import { waitOf } from "./waits.js";

/** What the watch reads of its run. */
export interface WatchedRun {
  readonly unit: string | undefined;
  readonly operations: OpenOperations;
  readonly traffic: Traffic;
  readonly timing: RunTiming;
  readonly errors: RunErrors;
  /** The operation at an address that something other than its own lines shows to be at work. */
  atWork(address: string): OpenOperation;
}

function mayBeOf({ facts, candidates }: RequestGroup, address: string): boolean {
  const { provider, resourceType } = facts.request.call;
  if (!resourceType) return serves(provider, partsOf(address).provider);
  return candidates.some(({ operation }) => operation.address === address);
}

/** Knows what a run has in flight, and records it with the operations when the run is interrupted or its log ends. */
export class Watch {
  readonly graph = new GraphWaits();
  interruptedAt: Moment | undefined;
  /** The resources whose operations carry the interrupt; `undefined` stands for requests that are nobody's. */
  readonly told = new Set<string | undefined>();
  /** What requests without a resource were waiting for, when the run stopped. */
  private groupWaits = new Map<RequestGroup, Wait>();

  constructor(private readonly run: WatchedRun) {}

  /** `ahead`: the milliseconds since the last line came. */
  inFlight(ahead = 0): InFlight[] {
    const { unit } = this.run;
    const [ofOperations, ofGroups] = this.waits(ahead);
    return [
      ...[...ofOperations].map(([{ operation }, wait]) => inFlightOf(operation, wait)),
      ...[...ofGroups].map(([{ exchanges }, wait]) => inFlightOf({ kind: "message", unit, exchanges }, wait)),
    ];
  }

  /** The run stops here: records with all that is in flight what it was waiting for. */
  stop(): InFlight[] {
    const { operations, traffic } = this.run;
    for (const open of operations.all) if (open.groups.size) traffic.attributor.settle(open);
    for (const open of operations.expected) if (open.exchanges.length) operations.activate(open);
    // The graph also waits for what is only queued, so it is asked last.
    for (const [address, first, last] of this.inFlight().length ? [] : this.graph.latest()) {
      const open = this.run.atWork(address);
      open.operation.start ??= first;
      open.progressAt = last;
    }
    const [ofOperations, ofGroups] = this.waits(0);
    for (const [{ operation }, wait] of ofOperations) operation.wait = wait;
    this.groupWaits = ofGroups;
    return this.inFlight();
  }

  /** Completes an operation that is about to be closed. After an interrupt, its own error may show that it was in flight. */
  closing({ operation, exchanges }: OpenOperation): void {
    const { interruptedAt } = this;
    const { halted } = this.run.errors;
    const { address = "" } = operation;
    // Of a replacement's two steps, the error is the later one's.
    if (interruptedAt && !operation.wait && halted.has(address) && !this.run.operations.at(address)) {
      const [group, ...others] = [...this.groupWaits.keys()].filter((candidate) => mayBeOf(candidate, address));
      const suspects = group && [...halted].filter((other) => mayBeOf(group, other));
      if (group && !others.length && suspects?.length === 1) {
        operation.wait = this.groupWaits.get(group);
        this.groupWaits.delete(group);
      } else {
        const { start = interruptedAt, skippedPolls } = operation;
        const elapsed = (interruptedAt.time ?? 0) - (start.time ?? interruptedAt.time ?? 0);
        operation.wait = {
          ...waitOf(exchanges, skippedPolls, interruptedAt.time, start),
          elapsed: Math.max(0, elapsed),
        };
      }
    }
    this.markInterrupted(operation);
  }

  waitOf(group: RequestGroup): Wait | undefined {
    return this.groupWaits.get(group);
  }

  markInterrupted(operation: Operation): void {
    if (operation.wait) operation.wait.isLogged = this.isLogged;
    if (!operation.wait || !this.interruptedAt) return;

    operation.interruptedAt = this.interruptedAt;
    this.told.add(operation.address);
  }

  private get isLogged(): boolean {
    return this.run.timing.isLogged || this.graph.latest().length > 0;
  }

  private waits(ahead: number): [Map<OpenOperation, Wait>, Map<RequestGroup, Wait>] {
    const { operations, traffic, timing, errors } = this.run;
    const now = timing.end === undefined ? undefined : timing.end + ahead;
    const stands = ({ on, exchange }: Wait): boolean => on !== "response" || !traffic.mayBeAnswered(exchange);
    const { isLogged } = this;
    const ofOperations = new Map<OpenOperation, Wait>();
    for (const open of operations.active) {
      const wait = errors.hasLost(open.operation.address) ? undefined : waitOfOpen(open, now);
      if (wait && stands(wait)) ofOperations.set(open, { ...wait, isLogged });
      else if (wait && open.onConsole) ofOperations.set(open, { ...wait, on: "unknown" });
    }
    // A call that nothing ties to a resource, and after which others were answered, has only lost its response.
    const isPassed = ({ candidates }: RequestGroup, { on, tries, exchange }: Wait): boolean =>
      on === "response" &&
      tries < 3 &&
      !!exchange &&
      !candidates.length &&
      !exchange.request.call.rpcId &&
      !exchange.request.call.pairId &&
      traffic.lastAnswered > exchange.request.at.line;
    const ofGroups = [...waitsOfGroups(traffic.attributor.groups, now)].filter(
      ([group, wait]) => stands(wait) && !timing.hasOutlived(group.facts.request) && !isPassed(group, wait),
    );
    return [ofOperations, new Map(ofGroups)];
  }
}
