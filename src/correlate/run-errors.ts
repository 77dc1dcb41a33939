import { withoutKeys } from "../model/address.js";
import type { Diagnostic, Panic } from "../model/diagnostic.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { oneLine } from "../model/text.js";
import type { Docket } from "./docket.js";
import { addError, culpritOf, echoKey, isPluginLost } from "./failures.js";

export interface ErrorHooks {
  /** Adds an error to the operation of this address, which it opens if need be. */
  fail(address: string, error: Diagnostic): void;
  /** The addresses whose change has started and not finished. */
  unfinished(): string[];
  /** Whether the run has planned or applied anything. */
  isActive(): boolean;
}

function summaryKey({ summary }: Diagnostic): string {
  return oneLine(summary).slice(0, 200);
}

/** Sorts a run's errors: to their resource, to a panic, or to the run itself, and each only once. */
export class RunErrors {
  private readonly echoes = new Map<string, string>();
  /** The resources that the log shows failing with each summary. */
  private readonly logged = new Map<string, Set<string>>();
  /** Errors of no resource, by summary. */
  private readonly general = new Map<string, Operation>();
  private readonly lost: Diagnostic[] = [];
  private readonly lostAddresses = new Set<string>();
  private crash: Operation | undefined;
  private panicked = false;
  /** Errors that count only if the run did not succeed; those of a wrapper or a provider, only if it has no other. */
  private readonly fallbacks: Diagnostic[] = [];
  private count = 0;

  constructor(
    private readonly docket: Docket,
    private readonly hooks: ErrorHooks,
  ) {}

  get any(): boolean {
    return this.count > 0 || this.fallbacks.some(({ source }) => source === "console" && !this.hooks.isActive());
  }

  error(error: Diagnostic): void {
    // Before the run has done anything, a bare error may be an earlier step's.
    if (
      error.source === "wrapper" ||
      error.source === "provider" ||
      (error.bare && !this.hooks.isActive() && !isPluginLost(error))
    ) {
      if (this.fallbacks.length < LIMITS.openOperations) this.fallbacks.push(error);
      return;
    }
    this.count++;
    this.panicked ||= error.panicked === true;
    if (error.source === "log" && this.isEcho(error)) return;
    if (isPluginLost(error) && (this.panicked || !error.summary.includes("connection refused"))) {
      const address = this.addressOf(error);
      if (this.lost.length >= LIMITS.openOperations) return;
      this.lost.push(error);
      if (address) this.lostAddresses.add(address);
      if (this.crash?.panic) this.blame(this.crash, this.crash.panic);
    } else this.assign(error);
  }

  panic(panic: Panic): void {
    this.count++;
    this.panicked = true;
    // The console repeats the trace that the log already gave.
    if (this.crash?.panic?.message === panic.message && this.crash.panic.frames.length) return;
    if (this.crash?.panic?.message !== panic.message) this.crash = this.docket.create();
    this.crash.panic = panic;
    this.blame(this.crash, panic);
  }

  /** Whether a resource failed only because its provider was gone. */
  hasLost(address: string | undefined): boolean {
    return this.lostAddresses.has(address ?? "");
  }

  /** The run has ended. After one that `succeeded`, a command that failed is some other step. */
  flush(succeeded: boolean): void {
    if (!this.panicked) for (const error of this.lost.splice(0)) this.assign(error);
    if (succeeded) return;
    const [bare = [], provider = [], wrapper = []] = ["console", "provider", "wrapper"].map((source) =>
      this.fallbacks.filter((error) => error.source === source),
    );
    const lastResort = provider.length ? provider : wrapper.slice(0, 1);
    for (const error of this.count || bare.length ? bare : lastResort) this.assign(error);
  }

  private blame(crash: Operation, panic: Panic): void {
    const failed = [...this.lostAddresses];
    const suspects = failed.length ? failed : this.hooks.unfinished().slice(0, 100);
    crash.address = culpritOf(panic, suspects);
    crash.bystanders = failed.filter((address) => address !== crash.address);
    this.docket.submit(crash);
  }

  private isEcho(error: Diagnostic): boolean {
    const { address } = error;
    const addresses = this.logged.get(summaryKey(error)) ?? new Set();
    if (!address) return addresses.size > 0;
    const first = this.echoes.get(echoKey(error));
    if (first !== undefined && first !== address) {
      // A parent has fewer keys than the instance; a sibling has as many.
      if (address.split("[").length < first.split("[").length) return true;
    } else this.echoes.set(echoKey(error), address);
    this.logged.set(summaryKey(error), addresses.add(address));
    return false;
  }

  private addressOf(error: Diagnostic): string | undefined {
    if (error.address && !error.partialAddress) return error.address;
    const logged = [...(this.logged.get(summaryKey(error)) ?? [])];
    const fits = (address: string): boolean =>
      !error.address || `.${withoutKeys(address)}`.endsWith(`.${error.address}`);
    const candidates = (logged.length || !error.address ? logged : this.hooks.unfinished()).filter(fits);
    return candidates.length === 1 || (logged.length && error.address) ? candidates[0] : error.address;
  }

  private assign(error: Diagnostic): void {
    const address = this.addressOf(error);
    const key = summaryKey(error);
    if (address) {
      this.hooks.fail(address, error);
      return;
    }
    // The console names no resource for an error that the log gave to several.
    if (this.logged.get(key)?.size) return;
    const operation = this.general.get(key) ?? this.docket.create();
    this.general.set(key, operation);
    if (addError(operation.errors, error)) this.docket.submit(operation);
  }
}
