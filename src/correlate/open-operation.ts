import { partsOf } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import type { Diagnostic, Inconsistency, Panic } from "../model/diagnostic.js";
import type { Apply, Gap, Operation, Wait } from "../model/operation.js";
import { inconsistenciesOf } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { Candidacy } from "./attribution/candidacy.js";
import { addDistinctError } from "./errors/duplicates.js";
import type { OpenExchange } from "./open-exchange.js";
import { inLogOrder, RequestOwner } from "./request-owner.js";

/** What the log has shown of an operation so far. `Operation` describes the fields. */
interface State {
  kind: Operation["kind"];
  address: string | undefined;
  action: Action | undefined;
  objectId: string | undefined;
  change: PlannedChange | undefined;
  stored: Apply["stored"];
  start: Moment | undefined;
  end: Moment | undefined;
  elapsed: number | undefined;
  wait: Wait | undefined;
  interruptedAt: Moment | undefined;
  panic: Panic | undefined;
  bystanders: readonly string[];
  warnings: Inconsistency[];
  errors: Diagnostic[];
}

type StateView = Readonly<Omit<State, "warnings" | "errors">> & Pick<Operation, "warnings" | "errors">;

/** What a closed operation needs from its run. */
export type RunContext = Pick<
  Apply,
  "run" | "unit" | "provider" | "command" | "remarks" | "peerWrites" | "samePathWrites"
>;

/** A repeated warning is looked for among this many earlier ones. */
const MAX_WARNINGS_COMPARED = 100;

/** An operation whose lines are still coming in. Its state changes only through its methods. */
export class OpenOperation extends RequestOwner {
  readonly type: string;
  /** The provider's short name, which is the first word of the type. */
  readonly provider: string;
  readonly candidacy = new Candidacy();
  private readonly own: State;
  private readonly gaps = new Set<Gap>();
  private shared: readonly OpenExchange[] = [];
  private startSeenIn: "log" | "console" | undefined;
  private lastProgress: Moment | undefined;
  private isSealed = false;
  private revisions = 0;

  constructor(
    private readonly id: number,
    kind: Operation["kind"],
    address?: string,
  ) {
    super();
    ({ type: this.type, provider: this.provider } = partsOf(address ?? ""));
    // Every key is set here, because V8 is quicker with objects of one shape.
    this.own = {
      kind,
      address,
      action: kind === "refresh" || kind === "read" ? "Read" : undefined,
      objectId: undefined,
      change: undefined,
      stored: undefined,
      start: undefined,
      end: undefined,
      elapsed: undefined,
      wait: undefined,
      interruptedAt: undefined,
      panic: undefined,
      bystanders: [],
      warnings: [],
      errors: [],
    };
  }

  get state(): StateView {
    return this.own;
  }

  /** The log showed its start. Otherwise a plan, a graph or a message only implies the operation. */
  get started(): boolean {
    return this.startSeenIn !== undefined;
  }

  /** The console showed its start, and so will show its end. */
  get onConsole(): boolean {
    return this.startSeenIn === "console";
  }

  /** The last line that says that it is still running, such as "Still creating...". */
  get progressAt(): Moment | undefined {
    return this.lastProgress;
  }

  get ended(): boolean {
    return this.own.end !== undefined;
  }

  /** It takes no more requests. */
  get sealed(): boolean {
    return this.isSealed;
  }

  /** Its own exchanges and, once it is sealed, those that it shares with other operations. */
  get allExchanges(): readonly OpenExchange[] {
    return this.shared.length ? [...this.exchanges, ...this.shared].sort(inLogOrder) : this.exchanges;
  }

  setAction(action: Action | undefined): void {
    this.own.action = action;
  }

  setChange(change: PlannedChange | undefined): void {
    this.own.change = change;
  }

  setStored(stored: Apply["stored"]): void {
    this.own.stored = stored;
  }

  setObjectId(id: string): void {
    this.own.objectId = id;
  }

  setElapsed(milliseconds: number): void {
    this.own.elapsed = milliseconds;
  }

  setWait(wait: Wait | undefined): void {
    this.own.wait = wait;
  }

  /** `address` is the resource that caused the panic, if that is known. */
  setPanic(panic: Panic, address: string | undefined, bystanders: readonly string[]): void {
    this.own.panic = panic;
    this.own.address = address;
    this.own.bystanders = bystanders;
  }

  /** The log and the console may both show the start. The log's line is preferred, because it has its own time. */
  markStarted(at: Moment, seenIn: "log" | "console"): void {
    if (!this.onConsole) this.startSeenIn = seenIn;
    if (seenIn === "log" || this.own.start?.time === undefined) this.own.start = at;
  }

  /** `since` stands in for the start if the log shows none. */
  markProgress(at: Moment, since?: Moment): void {
    this.lastProgress = at;
    this.own.start ??= since;
  }

  markEnded(at: Moment): void {
    this.own.end = at;
  }

  markInterrupted(at: Moment): void {
    this.own.interruptedAt = at;
  }

  markGap(reason: Gap): void {
    this.gaps.add(reason);
  }

  /** Adds the warning, unless it repeats an earlier one. */
  addWarning(warning: Inconsistency): void {
    const { warnings } = this.own;
    const isRepeat = (other: Inconsistency): boolean => other.problems[0]?.text === warning.problems[0]?.text;
    if (!warnings.slice(0, MAX_WARNINGS_COMPARED).some(isRepeat)) warnings.push(warning);
  }

  /** Adds the error, replacing a less detailed duplicate. Returns false if it adds nothing. */
  addError(error: Diagnostic): boolean {
    return addDistinctError(this.own.errors, error);
  }

  withdrawErrors(): void {
    this.own.errors = [];
  }

  /** Stops taking requests. `shared` are other operations' exchanges that serve this one too. */
  seal(shared: readonly OpenExchange[]): void {
    this.isSealed = true;
    this.shared = shared;
  }

  /** Builds the read-only record. Calling it again after a late error gives the next revision. */
  close(context: RunContext): Operation {
    const operation = this.snapshot(context);
    this.revisions++;
    return operation;
  }

  /** The read-only record of what is known so far. */
  snapshot({ run, unit, provider, command, remarks, peerWrites, samePathWrites }: RunContext): Operation {
    const { id, skippedPolls } = this;
    const { kind, address, action, objectId, change, stored, start, end, elapsed, wait, interruptedAt } = this.own;
    const [warnings, errors, exchanges] = [[...this.own.warnings], [...this.own.errors], [...this.allExchanges]];
    const revision = this.revisions;
    const base = {
      id,
      revision,
      run,
      unit,
      address,
      provider,
      command,
      remarks,
      warnings,
      errors,
      exchanges,
      skippedPolls,
      wait,
      interruptedAt,
    };
    if (kind === "message")
      return Object.assign(base, { kind, panic: this.own.panic, bystanders: this.own.bystanders });
    const work = Object.assign(base, { objectId, change, start, end, elapsed, gaps: new Set(this.gaps) });
    if (kind === "apply") return Object.assign(work, { kind, action, stored, peerWrites, samePathWrites });
    // An excerpt may go straight from "Refreshing state" to "inconsistent result after apply", which only an apply
    // causes.
    if (inconsistenciesOf(work, "result").length)
      return Object.assign(work, { kind: "apply" as const, peerWrites, samePathWrites });
    return Object.assign(work, { kind, action: "Read" as const });
  }
}
