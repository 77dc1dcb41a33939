import { partsOf } from "../model/address.js";
import type { ProviderInfo } from "../model/coverage.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { NOTHING_FOLLOWED } from "../model/trace.js";
import { addError } from "./failures.js";
import type { Host } from "./host.js";
import { attachProtocolChange } from "./protocol.js";
import { Tracer } from "./trace/tracer.js";

function providerOf({ address = "", warnings, errors }: Operation, known: Host["providers"]): ProviderInfo | undefined {
  const named = warnings[0]?.provider ?? errors.find((error) => error.inconsistency?.provider)?.inconsistency?.provider;
  const name = named?.slice(named.lastIndexOf("/") + 1) ?? partsOf(address).provider;
  const plugin = known.get(name) ?? known.get(`${name}-beta`);
  return named && (!plugin || named.includes("/")) ? { name: named, version: plugin?.version } : plugin;
}

/** Makes a run's operations, and hands them on once they are complete. */
export class Docket {
  readonly tracer: Tracer;
  /** Operations that failed, whose errors the console has yet to print in full. */
  private readonly failed = new Map<string, Operation>();
  /** Those that have more errors now. They are handed on together, for one resource may have hundreds. */
  private readonly amended = new Set<Operation>();

  constructor(
    private readonly host: Host,
    private readonly run: number,
    private readonly unit: string | undefined,
  ) {
    this.tracer = new Tracer(host.aliases);
  }

  /** Every key is set here, since objects of one shape are quicker to use. */
  create(address?: string): Operation {
    return {
      serial: this.host.nextSerial(),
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
      incomplete: false,
      ambiguous: false,
      lost: false,
      inferred: false,
      warnings: [],
      errors: [],
      panic: undefined,
      bystanders: [],
      followed: NOTHING_FOLLOWED,
    };
  }

  /** Hands on an operation that has no values to follow: a plan, a harmless warning, an error of the run. */
  submit(operation: Operation): void {
    operation.provider = providerOf(operation, this.host.providers);
    this.host.observer.operation(operation);
  }

  /** Follows the values of a change that has been closed, and hands it on. */
  submitChange(operation: Operation): void {
    const { address, change, errors } = operation;
    if (change?.stored) operation.stored = { value: change.stored, at: change.at };
    attachProtocolChange(operation, this.host.protocolChanges);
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
