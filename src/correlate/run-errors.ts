import { errorTextOf } from "../api/error-text.js";
import { partsOf, withoutKeys } from "../model/address.js";
import type { Diagnostic, Panic } from "../model/diagnostic.js";
import { LIMITS } from "../model/limits.js";
import { containsWhole, oneLine } from "../model/text.js";
import { ErrorDetails } from "./errors/details.js";
import { isHalted, isPluginLost, MAX_COMPARED, sameError } from "./errors/duplicates.js";
import { crashedResourceOf } from "./errors/panic.js";
import { Refusals } from "./errors/refusals.js";
import type { OpenOperation } from "./open-operation.js";

export interface ErrorHooks {
  /** Opens an operation for a message that belongs to no work on a resource. */
  openMessage(): OpenOperation;
  /** Hands on such an operation, or its next revision. */
  emit(message: OpenOperation): void;
  /** Adds an error to the operation at this address, opening one if need be. */
  fail(address: string, error: Diagnostic): void;
  /** The addresses whose change has started and not finished. */
  unfinished(): string[];
  /** The object id of the open operation at an address. */
  idOf?(address: string): string | undefined;
  /** Whether the run has planned or applied anything. */
  isActive(): boolean;
}

function summaryKey({ summary }: Diagnostic): string {
  return oneLine(summary).slice(0, 200);
}

function addWithinLimit(errors: Diagnostic[], error: Diagnostic): void {
  if (errors.length < LIMITS.openOperations) errors.push(error);
}

/** Assigns each of a run's errors to a resource, to a panic or to the run itself, and drops duplicates. */
export class RunErrors {
  /** The resources whose errors show that an interrupt stopped them. */
  readonly halted = new Set<string>();
  readonly refusals = new Refusals();
  /**
   * The first vertex that core logged each error for. The key is the address without instance keys, and the summary.
   */
  private readonly firstVertices = new Map<string, string>();
  /** By summary, the resources that core logged the error for. */
  private readonly logged = new Map<string, Set<string>>();
  /** The resources that the log shows failing without giving a reason. */
  private readonly unexplained = new Set<string>();
  /** By summary, the errors that belong to no resource. Each has its own operation. */
  private readonly general = new Map<string, OpenOperation[]>();
  /** By summary, the first error that was assigned to a resource. */
  private readonly placed = new Map<string, Diagnostic>();
  private readonly assigned: Diagnostic[] = [];
  private readonly details = new ErrorDetails();
  private readonly lost: Diagnostic[] = [];
  private readonly lostAddresses = new Set<string>();
  private crash: OpenOperation | undefined;
  private panicked = false;
  private wasInterrupted = false;
  /**
   * Errors held until the run ends. They count only if the run did not succeed and no fuller report of them has come.
   */
  private readonly deferred: Diagnostic[] = [];
  private count = 0;
  private wasReported = false;

  constructor(private readonly hooks: ErrorHooks) {}

  get any(): boolean {
    return (
      this.count > 0 ||
      this.deferred.some(({ source }) => (source === "console" ? !this.hooks.isActive() : source !== "wrapper"))
    );
  }

  /** Whether the run has failed. It is final once `flush` has been called. */
  get failed(): boolean {
    return this.count > 0 || this.wasReported;
  }

  error(error: Diagnostic): void {
    if (this.wasInterrupted && isHalted(error)) {
      if (error.address) this.halted.add(error.address);
    } else if (error.source === "provider") {
      const explained = this.details.returned(error);
      if (explained) this.assign(explained);
    } else if (this.mayGetFullerReport(error)) addWithinLimit(this.deferred, error);
    else {
      this.count++;
      this.panicked ||= error.panicked === true;
      if (error.source === "log" && this.isDuplicateOfChild(error)) return;
      if (this.followsFromLostPlugin(error)) this.addPluginLost(error);
      else this.assign(error.source === "log" ? this.details.logged(error) : error);
    }
  }

  panic(panic: Panic): void {
    this.count++;
    this.panicked = true;
    // A stack trace has no end marker, so core may log the resulting failures before the panic is complete.
    for (const address of this.unexplained) this.lostAddresses.add(address);
    // The console repeats the trace that the log already gave.
    const earlier = this.crash?.state.panic;
    if (earlier?.message === panic.message && earlier.frames.length) return;
    if (!this.crash || earlier?.message !== panic.message) this.crash = this.hooks.openMessage();
    this.reportCrash(this.crash, panic);
  }

  /** The run was interrupted. Later errors that say only that are dropped, because the interrupt is reported once. */
  interrupted(): void {
    this.wasInterrupted = true;
  }

  /** Whether a resource failed only because its provider was gone. */
  hasLost(address: string | undefined): boolean {
    return this.lostAddresses.has(address ?? "");
  }

  /**
   * Assigns the deferred errors when the run ends. If it `succeeded`, they are from some other step of the job. `silent`
   * is what stopped the run if no error did.
   */
  flush(succeeded: boolean, silent: Diagnostic | undefined): void {
    if (!this.panicked) for (const error of this.lost.splice(0)) this.assign(error);
    if (succeeded) return;
    const from = (source: Diagnostic["source"]): Diagnostic[] =>
      this.deferred.filter((error) => error.source === source);
    for (const error of from("console")) this.assign(error);
    for (const error of from("log")) {
      const isReported =
        (this.panicked && isPluginLost(error)) || this.assigned.some((other) => sameError(other, error));
      if (!isReported) this.assign(error);
    }
    if (this.panicked) return;
    // A provider's error that core did not log may have been tolerated. It counts only if a failure is still
    // unexplained.
    const hasReason = this.assigned.length > 0;
    for (const error of this.details.unclaimed)
      if (!hasReason || this.unexplained.has(this.addressOf(error) ?? "")) this.assign(error);
    if (this.count || this.assigned.length) return;
    if (silent && !this.wasInterrupted) {
      this.count++;
      this.assign(silent);
      return;
    }
    const named = from("walk").filter(({ address }) => address);
    for (const sign of named.length ? named : [...from("walk"), ...from("wrapper")].slice(0, 1)) this.assign(sign);
  }

  private mayGetFullerReport(error: Diagnostic): boolean {
    const { source, address, vertex, bare } = error;
    if (source === "walk" && error.partialAddress) return true;
    if (source !== "console") return source === "wrapper" || (!address && !vertex);
    // Before the run has done anything, a bare error may come from an earlier step of the job.
    return bare === true && !this.hooks.isActive() && !isPluginLost(error);
  }

  private followsFromLostPlugin(error: Diagnostic): boolean {
    if (error.source === "walk") return this.panicked;
    return isPluginLost(error) && (this.panicked || !error.summary.includes("connection refused"));
  }

  private addPluginLost(error: Diagnostic): void {
    const address = this.addressOf(error);
    addWithinLimit(this.lost, error);
    if (address) this.lostAddresses.add(address);
    if (this.crash?.state.panic) this.reportCrash(this.crash, this.crash.state.panic);
  }

  private reportCrash(crash: OpenOperation, panic: Panic): void {
    const failed = [...this.lostAddresses];
    const unfinished = this.hooks.unfinished();
    const duringApply =
      panic.duringApply || unfinished.length > 0 || this.lost.some(({ detail }) => detail.includes("ApplyResource"));
    const address = crashedResourceOf(panic, failed.length ? failed : unfinished);
    crash.setPanic(
      { ...panic, duringApply },
      address,
      failed.filter((other) => other !== address),
    );
    this.hooks.emit(crash);
  }

  /**
   * Whether core is repeating an instance's error for one of its parents in the graph, such as `acme_widget.all
   * (expand)`.
   */
  private isDuplicateOfChild(error: Diagnostic): boolean {
    const { address, vertex = address ?? "" } = error;
    const addresses = this.logged.get(summaryKey(error)) ?? new Set();
    if (!address) return addresses.size > 0 && !/(?:^|\.)(?:local|output|var)\.|^provider\[/.test(vertex);
    const key = `${withoutKeys(address)} ${error.summary}`;
    const first = this.firstVertices.get(key) ?? vertex;
    this.firstVertices.set(key, first);
    // A parent has fewer instance keys in its name, while another instance has as many.
    if (first !== vertex && (vertex.endsWith(" (expand)") || vertex.split("[").length < first.split("[").length))
      return true;
    this.logged.set(summaryKey(error), addresses.add(address));
    return false;
  }

  private addressOf(error: Diagnostic): string | undefined {
    const { address, partialAddress, vertex, configuredAt, rpc } = error;
    // An error with a location but no address is about a variable, an output or a provider.
    if (address ? !partialAddress : vertex || configuredAt) return address;
    const logged = [...(this.logged.get(summaryKey(error)) ?? [])];
    const failing = logged.length ? logged : [...new Set([...this.unexplained, ...this.hooks.unfinished()])];
    const candidates = failing.filter((candidate) =>
      address
        ? `.${withoutKeys(candidate)}`.endsWith(`.${address}`)
        : !rpc?.resourceType || partsOf(candidate).type === rpc.resourceType,
    );
    const named = this.namedById(error, candidates);
    if (named) return named;
    const [first] = candidates;
    if (candidates.length > 1) return logged.length && address ? first : address;
    const isKnownToFail = logged.length > 0 || this.unexplained.has(first ?? "");
    return address || isKnownToFail || rpc?.name === "ApplyResourceChange" ? (first ?? address) : undefined;
  }

  /**
   * The resource whose object id comes first in the error. An error names its subject before the objects that it
   * depends on.
   */
  private namedById(error: Diagnostic, addresses: string[]): string | undefined {
    const text = errorTextOf(error);
    const [first, second] = addresses
      .map((address) => ({ address, id: this.hooks.idOf?.(address) ?? "" }))
      .filter(({ id }) => id.length > 3 && containsWhole(text, id))
      .sort((one, other) => text.indexOf(one.id) - text.indexOf(other.id) || other.id.length - one.id.length);
    return first?.id === second?.id ? undefined : first?.address;
  }

  private assign(error: Diagnostic): void {
    const address = this.addressOf(error);
    const key = summaryKey(error);
    this.wasReported = true;
    if (error.source !== "walk") {
      addWithinLimit(this.assigned, error);
      this.unexplained.delete(address ?? "");
      if (!error.inconsistency) this.refusals.tie(error);
    } else if (address && !this.assigned.some((other) => other.address === address)) this.unexplained.add(address);
    if (address) {
      this.hooks.fail(address, error);
      if (error.source === "walk" || this.placed.has(key)) return;
      this.placed.set(key, error);
      this.withdrawUnplacedDuplicate(error);
      return;
    }
    const placed = this.placed.get(key);
    // Skip the console's copy, which has no address, of an error that the log gave to several resources.
    if (placed && !error.vertex && !error.configuredAt && sameError(placed, error)) return;
    const operations = this.general.get(key) ?? [];
    const duplicate = operations.find(
      ({
        state: {
          errors: [other],
        },
      }) => other && sameError(other, error),
    );
    const operation = duplicate ?? this.hooks.openMessage();
    if (!duplicate && operations.length < MAX_COMPARED) this.general.set(key, [...operations, operation]);
    if (operation.addError(error)) this.hooks.emit(operation);
  }

  /**
   * Withdraws an earlier copy of this error that had no resource. Bug reports often quote the first line, and then all
   * of it.
   */
  private withdrawUnplacedDuplicate(error: Diagnostic): void {
    for (const operation of this.general.get(summaryKey(error)) ?? []) {
      const [other] = operation.state.errors;
      if (!other || other.vertex || other.configuredAt || !sameError(other, error)) continue;
      operation.withdrawErrors();
      this.hooks.emit(operation);
    }
  }
}
