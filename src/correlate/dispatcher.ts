import { isDataSource, partsOf } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import type { ProviderInfo } from "../model/coverage.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { ApplyOperation, MessageOperation, Operation, ReadOperation } from "../model/operation.js";
import { NOTHING_FOLLOWED } from "../model/trace.js";
import { Tracer } from "../trace/tracer.js";
import { addError } from "./errors/duplicates.js";
import type { SharedByRuns } from "./observer.js";
import { attachProtocolChange } from "./protocol.js";

function providerOf(
  { address = "", warnings, errors }: Operation,
  known: SharedByRuns["providers"],
): ProviderInfo | undefined {
  const named = warnings[0]?.provider ?? errors.find((error) => error.inconsistency?.provider)?.inconsistency?.provider;
  const name = named?.slice(named.lastIndexOf("/") + 1) ?? partsOf(address).provider;
  const plugin = known.get(name) ?? known.get(`${name}-beta`);
  return named && (!plugin || named.includes("/")) ? { name: named, version: plugin?.version } : plugin;
}

/** Makes a run's operations, and hands them on once they are complete. */
export class Dispatcher {
  readonly tracer: Tracer;
  /** Operations that failed, whose errors the console has yet to print in full. */
  private readonly failed = new Map<string, Operation>();
  /** Those that have more errors now. They are handed on together, for one resource may have hundreds. */
  private readonly amended = new Set<Operation>();

  constructor(
    private readonly shared: SharedByRuns,
    private readonly run: number,
    private readonly unit: string | undefined,
  ) {
    this.tracer = new Tracer(shared.aliases);
  }

  /** Every key is set here, since objects of one shape are quicker to use. */
  create(address?: string): MessageOperation {
    return {
      kind: "message",
      serial: this.shared.nextSerial(),
      run: this.run,
      unit: this.unit,
      address,
      action: undefined,
      id: undefined,
      provider: undefined,
      change: undefined,
      start: undefined,
      end: undefined,
      stored: undefined,
      exchanges: [],
      skippedPolls: 0,
      incomplete: false,
      ambiguous: false,
      lost: false,
      inferred: false,
      warnings: [],
      errors: [],
      panic: undefined,
      bystanders: [],
      followed: NOTHING_FOLLOWED,
      elapsed: undefined,
      wait: undefined,

      interruptedAt: undefined,
    };
  }

  /** Makes the operation that an action starts. Without an action it is a change whose start the log does not show. */
  begin(address: string, action: Action | undefined): ReadOperation | ApplyOperation {
    const kind = action !== "Read" ? "apply" : isDataSource(address) ? "read" : "refresh";
    return { ...this.create(), kind, address, action };
  }

  submitPlan(change: PlannedChange): void {
    this.submit({ ...this.create(), kind: "plan", address: change.address, change });
  }

  /** Hands on an operation that has no values to follow: a plan, a harmless warning, an error of the run. */
  submit(operation: Operation): void {
    operation.provider = providerOf(operation, this.shared.providers);
    this.shared.observer.operation(operation);
  }

  submitRead(operation: Operation): void {
    if (operation.kind === "refresh") this.tracer.refreshed(operation);
    this.submit(operation);
  }

  /** Follows the values of a change that has been closed, and hands it on. */
  submitChange(operation: Operation): void {
    const { address, change, errors } = operation;
    if (change?.stored) operation.stored = { value: change.stored, at: change.at };
    attachProtocolChange(operation, this.shared.protocolChanges);
    if (errors.length && address) this.failed.set(address, operation);
    this.trace(operation);
  }

  /** Adds an error to a change that has been handed on. False if there is none at that address. */
  amend(address: string, error: Diagnostic): boolean {
    const operation = this.failed.get(address);
    if (operation && addError(operation.errors, error)) this.amended.add(operation);
    return operation !== undefined;
  }

  resubmit(): void {
    for (const operation of this.amended) this.trace(operation);
    this.amended.clear();
  }

  private trace(operation: Operation): void {
    operation.followed = this.tracer.follow(operation);
    this.submit(operation);
  }
}
