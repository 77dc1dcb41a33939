import { isHousekeeping } from "../api/intent.js";
import { isDataSource, isResourceAddress, partsOf } from "../model/address.js";
import type { Action, PlannedChange, ProtocolChange } from "../model/change.js";
import type { ProviderInfo } from "../model/coverage.js";
import { limitNote } from "../model/coverage.js";
import type { Diagnostic, Inconsistency } from "../model/diagnostic.js";
import type { LogEvent } from "../model/event.js";
import type { Request } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { InFlight, Operation, Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { serves } from "./attribution/candidates.js";
import type { RequestGroup } from "./attribution/request-group.js";
import { writesWarnedField } from "./attribution/warned-field.js";
import type { Observer } from "./correlator.js";
import { Ending } from "./ending.js";
import { Remarks } from "./errors/remarks.js";
import { backendError, unansweredBackendError, unreachedProviderError } from "./errors/silent.js";
import { GraceQueue } from "./grace.js";
import { Watch } from "./in-flight.js";
import { OpenOperation, type RunContext } from "./open-operation.js";
import { OpenOperations } from "./open-operations.js";
import { OtherWrites } from "./other-writes.js";
import type { Plans } from "./plans.js";
import { matchProtocolDump } from "./protocol.js";
import { RunErrors } from "./run-errors.js";
import { RunTiming } from "./timing.js";
import { Traffic } from "./traffic.js";

/** An excerpt has only a few resources. Beyond this many, requests are not matched with them by field names. */
const MAX_EXCERPTED = 32;

type EventOf<Type> = Extract<LogEvent, { type: Type }>;

/** What the runs of all units share. */
export interface SharedByRuns {
  readonly observer: Observer;
  readonly protocolChanges: Set<ProtocolChange>;
  /** By short name. */
  readonly providers: ReadonlyMap<string, ProviderInfo>;
  nextId(): number;
}

/** The provider that Terraform's message names, or else the one that the address implies, with its logged version. */
function providerInfoOf(
  { address = "", warnings, errors }: Pick<Operation, "address" | "warnings" | "errors">,
  known: SharedByRuns["providers"],
): ProviderInfo | undefined {
  const named = warnings[0]?.provider ?? errors.find((error) => error.inconsistency?.provider)?.inconsistency?.provider;
  const name = named?.slice(named.lastIndexOf("/") + 1) ?? partsOf(address).provider;
  const plugin = known.get(name) ?? known.get(`${name}-beta`);
  return named && (!plugin || named.includes("/")) ? { name: named, version: plugin?.version } : plugin;
}

/**
 * One invocation of a CLI. It opens an operation for each change or read, and closes it once all of its lines are in.
 */
export class Run {
  /** How many resources the run has changed. */
  changed = 0;
  /** Whether the run has planned or applied anything. `init` and `version` do not. */
  active = false;
  hasVersionLine = false;
  /** The file that shows the run's first change starting. */
  startedIn: string | undefined;
  readonly traffic: Traffic;
  readonly errors: RunErrors;
  /** The CLI logs each error that it prints, as versions from 1.1 do. */
  logsErrors = false;
  readonly ending = new Ending();
  readonly remarks = new Remarks();
  readonly timing = new RunTiming();
  readonly operations = new OpenOperations((open) => this.evict(open));
  readonly watch: Watch;
  private readonly otherWrites = new OtherWrites();
  /** Closed operations that failed, by address. The console may print their errors in full later. */
  private readonly failed = new Map<string, OpenOperation>();
  /** Failed operations that have got more errors since. They are revised together, because one may get hundreds. */
  private readonly amended = new Set<OpenOperation>();
  private interruptedAt: Moment | undefined;
  /** The addresses whose operations report the interrupt. `undefined` stands for unattributed requests. */
  private readonly interrupted = new Set<string | undefined>();
  private readonly grace: GraceQueue;
  /** Changes that are known only from a warning or an error. */
  private readonly excerpted: OpenOperation[] = [];
  /** The changes seen so far. The log, the console and CI may each report the same one. */
  private readonly applied = new Set<string>();
  /** The reads seen so far, each with the file that reported it. One file may show a resource being read twice. */
  private readonly read = new Map<string, string>();
  /** The log has "applying the planned ... change" lines, so the "Starting apply" lines before them add nothing. */
  private logsActions = false;
  /** Changes whose "Starting apply" line is still to come. The console may overtake the log by a whole change. */
  private readonly startedOnConsole = new Set<string>();
  private cutOff = false;
  private sawPhase = false;

  constructor(
    private readonly shared: SharedByRuns,
    readonly number: number,
    readonly unit: string | undefined,
    readonly plans: Plans,
  ) {
    this.traffic = new Traffic(shared.observer, unit, {
      refused: (exchange) => this.errors.refusals.refused(exchange),
      abandoned: (group) => this.abandoned(group),
      gap: () => this.gap(),
    });
    this.grace = new GraceQueue(
      (open) => this.close(open),
      (open) => this.traffic.awaitsResponse(open),
    );
    this.errors = new RunErrors({
      openMessage: () => this.open("message"),
      emit: (message) => this.emit(message),
      fail: (address, error) => this.fail(address, error),
      isActive: () => this.active || this.hasVersionLine,
      unfinished: () => this.operations.unfinished.flatMap((open) => open.state.address ?? []),
      idOf: (address) => this.operations.at(address)?.state.objectId,
    });
    this.watch = new Watch(this.operations, this.traffic, this.timing, this.errors, {
      isExcerpt: ({ at }) =>
        !this.hasVersionLine && (this.excerpted.length > 0 || (at.time === undefined && !this.sawPhase)),
      snapshotOf: (open) => open.snapshot(this.contextOf(open, true)),
    });
  }

  advance(time: number | undefined): void {
    if (time === undefined) return;
    this.timing.advance(time);
    this.grace.advance(time);
  }

  tick(now: number): void {
    this.grace.tick(now);
    this.reviseAmended();
  }

  phase(phase: "plan" | "apply"): void {
    this.active = true;
    this.sawPhase = true;
    if (phase === "plan") this.plans.printed.clear();
    this.timing.enter(phase);
    this.ending.begin(phase);
    this.closeAll(this.operations.reads);
  }

  /**
   * During a plan, core adds a vertex for each instance just before reading it. A log file has no other sign of a
   * refresh.
   */
  vertex({ name, references, at }: EventOf<"vertex">): void {
    this.timing.vertex(name, references);
    if (this.timing.phase !== "plan" || this.read.has(name) || !isResourceAddress(name)) return;
    this.read.set(name, at.file);
    if (!this.operations.at(name)) this.expect(name, "Read");
  }

  planned(change: PlannedChange): void {
    this.active = true;
    const merged = this.plans.add(change);
    const open = this.operations.at(change.address);
    if (open && (open.state.action ?? merged.action) === merged.action) open.setChange(merged);
    const { shared, number: run, unit } = this;
    const { address } = merged;
    const provider = providerInfoOf({ address, warnings: [], errors: [] }, shared.providers);
    shared.observer.plan({ kind: "plan", id: shared.nextId(), run, unit, address, provider, change: merged });
  }

  /** Reports an error that a given plan records. */
  planError(error: Diagnostic): void {
    const message = this.open("message", error.address);
    message.addError(error);
    this.emit(message);
  }

  start({ address, action, id, logged, at }: EventOf<"apply-start">): void {
    this.active = true;
    const latest = this.operations.at(address);
    const isKnown = latest?.state.action === action;
    if (!isKnown && !this.recordStart(address, action, at)) return;
    // A "Starting apply" line has opened the operation, but did not name its action.
    const isUnnamed = latest?.started && !latest.ended && !latest.state.action && action !== "Read";
    const open = latest && (isKnown || isUnnamed) ? latest : this.expect(address, action, id);
    if (action !== "Read") {
      this.logsActions ||= logged;
      const change = id || isUnnamed ? this.plans.of(address, action, id) : undefined;
      if (isUnnamed) {
        open.setAction(action);
        open.setChange(change);
      }
    }
    if (!logged && action !== "Read" && !open.started) this.startedOnConsole.add(address);
    this.operations.activate(open);
    open.markStarted(this.timed(at), logged ? "log" : "console");
    this.identify(open, id);
  }

  applying({ address, at }: EventOf<"applying">): void {
    if (this.timing.phase !== "apply") this.phase("apply");
    if (this.startedOnConsole.delete(address) || this.logsActions) return;
    const latest = this.operations.at(address);
    if (latest?.onConsole && !latest.ended) return;
    const open = this.begin(address);
    this.traffic.attributor.index.add(open);
    open.markStarted(at, "log");
  }

  progress({ address, action, id, elapsed, at }: EventOf<"progress">): void {
    const isNew = this.operations.at(address)?.state.action !== action;
    if (isNew) this.start({ type: "apply-start", address, action, id, logged: false, at });
    const open = this.operations.at(address);
    if (open?.state.action !== action) return;
    if (isNew) open.markGap("lines-missing");
    open.setElapsed(elapsed);
    open.markProgress(at);
  }

  end({ address, action, id, took, at }: EventOf<"apply-end">): void {
    this.watch.graph.ended(address);
    const open = this.operations.at(address);
    if (!open || (action && open.state.action !== action)) return;
    if (took !== undefined) open.setElapsed(took);
    // After an interrupt Terraform lets running changes finish, so one that completes is no longer waiting.
    if (action) open.setWait(undefined);
    this.identify(open, id);
    this.markEnded(open, at);
    // Give it its requests now, or it would compete for those of the resources that start after it.
    if (id && open.candidacy.groups.size) this.traffic.attributor.settle(open);
  }

  interrupt(at: Moment): void {
    if (this.interruptedAt) return;
    this.interruptedAt = at;
    this.errors.interrupted();
    this.stop();
  }

  request(request: Request): void {
    // With TF_LOG_PROVIDER alone no line starts a change, so every planned change is opened at the first request.
    if (!this.sawPhase && !this.plans.isEmpty) {
      this.sawPhase = true;
      for (const { address, action } of this.plans.all().slice(0, LIMITS.openOperations)) {
        if (action !== "Read" && !this.operations.at(address))
          this.begin(address, action === "Replace" ? "Create" : action);
      }
    }
    const owner = this.traffic.request(request);
    if (!(owner instanceof OpenOperation)) return;
    if (owner.state.action === "Read") this.operations.activate(owner);
    else if (owner.wrote) this.otherWrites.add(owner);
  }

  warning(inconsistency: Inconsistency): void {
    const { address, stage, at } = inconsistency;
    if (stage !== "result") {
      const message = this.open("message", address);
      message.addWarning(inconsistency);
      this.emit(message);
      return;
    }
    const latest = this.operations.at(address);
    const open = latest && latest.state.action !== "Read" ? latest : this.begin(address);
    open.addWarning(inconsistency);
    this.markEnded(open, at);
  }

  /** A log file has no completion lines at DEBUG, so the provider's exit is what ends its changes. */
  pluginExited(provider: string, at: Moment): void {
    this.timing.pluginExited(provider, at);
    const running = this.timing.runningPlugins;
    if (!running.length) this.watch.graph.clear();
    const wasItsOwn = (open: OpenOperation): boolean =>
      serves(provider, open.provider) &&
      !running.some((other) => serves(other, open.provider)) &&
      (open.exchanges[0]?.request.call.provider || provider) === provider;
    const isDone = ({ started, onConsole, ended, wrote, state }: OpenOperation): boolean =>
      started ? !onConsole || ended : wrote || state.action === "Read";
    this.closeAll(this.operations.all.filter((open) => isDone(open) && wasItsOwn(open)));
  }

  /** Ends the run. `at` is the last line of the input if that is what ended it. */
  finish(at?: Moment, truncated = false): void {
    const { interruptedAt, interrupted, ending, errors } = this;
    errors.flush(ending.isFinished, ending.hasPlanned ? undefined : this.silentError(!at));
    for (const address of errors.halted) if (!interrupted.has(address)) this.atWork(address);
    const running = this.timing.runningPlugins.length > 0;
    const unfinished = this.operations.unfinished.length;
    const isOver = !truncated && (ending.isAtRest || errors.any || (!running && !unfinished));
    // Other changes go on after an error, so a failed run is over only when its providers have exited.
    const mayBeWaiting = !ending.isAtRest && !interruptedAt && (running || !errors.any);
    const inFlight = mayBeWaiting ? this.stop() : [];
    for (const open of this.operations.active) if (this.mayLackLines(open, isOver)) open.markGap("lines-missing");
    this.cutOff ||= !isOver;
    this.closeAll(this.operations.all);
    this.reviseAmended();
    this.traffic.attributor.flush();
    if (interruptedAt && !interrupted.size && !this.ending.isFinished) {
      const message = this.open("message");
      message.markInterrupted(interruptedAt);
      this.emit(message);
    }
    const { observer } = this.shared;
    const cutOff = at && !isOver && !interruptedAt ? { at, isDamaged: truncated, changes: unfinished } : undefined;
    const { number, unit, changed, timing: times } = this;
    const hasAppliedSilently = isOver && this.logsErrors && times.isLogged && !inFlight.length;
    const ends = ending.outcomes({ failed: errors.failed, wasInterrupted: !!interruptedAt, hasAppliedSilently });
    const outcomes = ends.map((end) => ({ run: number, unit, ...end }));
    const isUnchanged =
      ending.hasWholePlan && !errors.failed
        ? (address: string) => this.read.has(address) && !this.plans.printed.has(address)
        : undefined;
    observer.ending({ number, unit, command: ending.command, outcomes, isUnchanged, inFlight, cutOff });
    if (this.active)
      observer.run({
        number,
        unit,
        changed,
        planMismatch: this.plans.mismatch,
        printsGivenPlan: this.plans.printed.size > 0 && !this.plans.mismatch,
        times,
      });
  }

  /** The error of a command that stopped without logging one. `isFollowed`: the log goes on with another command. */
  private silentError(isFollowed: boolean): Diagnostic | undefined {
    const { lastSent } = this.traffic;
    return (
      backendError(lastSent, this.ending.command?.name === "init" && !this.timing.isLogged) ??
      unreachedProviderError(this.remarks.failedCall) ??
      (isFollowed && !this.interruptedAt ? unansweredBackendError(lastSent, this.watch.inFlight(this.unit)) : undefined)
    );
  }

  /** The run stops here, by an interrupt or because its log ends. Records what each operation was waiting for. */
  private stop(): InFlight[] {
    const { operations, traffic, watch, unit } = this;
    for (const open of operations.all) if (open.candidacy.groups.size) traffic.attributor.settle(open);
    for (const open of operations.expected) if (open.exchanges.length) operations.activate(open);
    // The graph also waits for resources that are only queued, so it is used only if nothing else is in flight.
    for (const [address, first, last] of watch.inFlight(unit).length ? [] : watch.graph.latest())
      this.atWork(address).markProgress(last, first);
    for (const [open, wait] of watch.stop()) open.setWait(wait);
    return watch.inFlight(unit);
  }

  /** The operation at an address that the graph or an error shows to be running. It is opened if need be. */
  private atWork(address: string): OpenOperation {
    const action = this.timing.phase === "plan" || isDataSource(address) ? "Read" : undefined;
    return this.operations.activate(this.operations.at(address) ?? this.expect(address, action));
  }

  private recordWait(open: OpenOperation, wait: Wait | undefined): void {
    if (!wait) return;
    open.setWait({ ...wait, isLogged: this.watch.isLogged });
    if (!this.interruptedAt) return;
    open.markInterrupted(this.interruptedAt);
    this.interrupted.add(open.state.address);
  }

  /** A response without a request shows that lines are missing, so any open change may have lost some too. */
  private gap(): void {
    for (const open of this.operations.active) open.markGap("lines-missing");
  }

  /**
   * Unattributed requests become an operation without an address if they wrote, were one read RPC, or were still
   * waiting.
   */
  private abandoned(group: RequestGroup): void {
    const wait = this.watch.waitOfGroup(group);
    const wrote = group.wrote && !isHousekeeping(group.facts.request);
    const { rpc } = group.facts.request.call;
    const read = rpc === "ReadResource" ? "refresh" : rpc === "ReadDataSource" ? "read" : undefined;
    if (!wait && !wrote && !read) return;
    const open = this.open(read ?? (wrote ? "apply" : "message"));
    for (const exchange of group.exchanges) open.addExchange(exchange);
    open.countSkipped(group.skippedPolls);
    if (this.cutOff) open.markGap("lines-missing");
    this.recordWait(open, wait);
    this.emit(open);
  }

  /** Whether the log may lack the change's end, or the provider's late lines after it. */
  private mayLackLines({ ended, started, onConsole }: OpenOperation, isOver: boolean): boolean {
    if (this.ending.isFinished) return onConsole && !ended;
    if (!isOver) return true;
    return started && (!ended || (this.timing.end !== undefined && !this.errors.any));
  }

  /** Records that a change or read starts. Returns false if another part of the input has reported it already. */
  private recordStart(address: string, action: Action, { file }: Moment): boolean {
    if (action === "Read") {
      if (!this.read.has(address)) this.read.set(address, file);
      return this.read.get(address) === file;
    }
    if (this.applied.has(`${action} ${address}`)) return false;
    if (this.timing.phase !== "apply") this.phase("apply");
    this.applied.add(`${action} ${address}`);
    this.startedIn ??= file;
    return true;
  }

  private timed(at: Moment): Moment {
    return at.time === undefined ? { ...at, time: this.timing.end } : at;
  }

  private open(kind: Operation["kind"], address?: string): OpenOperation {
    return new OpenOperation(this.shared.nextId(), kind, address);
  }

  private begin(address: string, action?: Action): OpenOperation {
    return this.operations.activate(this.expect(address, action));
  }

  /** Opens an operation that requests can be given to, without marking it as running. */
  private expect(address: string, action?: Action, id?: string): OpenOperation {
    const open = this.open(action !== "Read" ? "apply" : isDataSource(address) ? "read" : "refresh", address);
    open.setAction(action);
    if (action === "Read") open.candidacy.prior = this.plans.priorOf(address);
    else open.setChange(this.plans.of(address, action, id));
    this.operations.expect(open);
    if (action) this.traffic.attributor.index.add(open);

    return open;
  }

  private evict(open: OpenOperation): void {
    const { state, ended, wrote, onConsole } = open;
    // A change that wrote and got its response this long ago is taken to be over. Any other loses the rest of its
    // lines.
    if (!ended && state.kind === "apply" && (!wrote || onConsole || this.traffic.awaitsResponse(open))) {
      open.markGap("lines-missing");
      const { start } = state;
      if (start) this.shared.observer.note(limitNote("the rest of an unfinished change", LIMITS.openOperations, start));
    }
    this.close(open);
  }

  private identify(open: OpenOperation, id: string | undefined): void {
    if (!id) return;
    open.setObjectId(id);
    this.traffic.attributor.index.identify(open, id);
  }

  private fail(address: string, error: Diagnostic): void {
    this.active = true;
    const closed = this.failed.get(address);
    if (closed) {
      if (closed.addError(error)) this.amended.add(closed);
      return;
    }
    const open = this.operations.at(address) ?? this.begin(address);
    open.addError(error);
    this.markEnded(open, error.at);
  }

  private markEnded(open: OpenOperation, at: Moment): void {
    if (open.ended) return;
    open.markEnded(this.timed(at));
    // The graph announced a read that never happened, as for a new instance, which is not refreshed.
    if (this.operations.expected.has(open) && !open.candidacy.groups.size && !open.state.errors.length) {
      this.close(open);
      return;
    }
    if (!open.started && open.state.kind === "apply" && this.excerpted.length < MAX_EXCERPTED)
      this.excerpted.push(open);
    // An excerpt's operations stay open to the end, because only then can its requests be attributed.
    if (open.started || this.hasVersionLine) this.grace.add(open, at.time);
  }

  /** All operations take their groups before any is closed, because each choice narrows the others. */
  private closeAll(done: OpenOperation[]): void {
    if (done.length > 1) for (const open of done) if (open.candidacy.groups.size) this.traffic.attributor.settle(open);
    for (const open of done) this.close(open);
  }

  private close(open: OpenOperation): void {
    if (!this.operations.remove(open)) return;
    const { state } = open;
    const { address = "", action } = state;
    this.recordWait(open, state.wait ?? (this.interruptedAt && this.watch.waitOfHalted(open, this.interruptedAt)));
    this.traffic.seal(open, (exchanges) => {
      const fitting = this.excerpted.filter((warned) => writesWarnedField(warned, exchanges));
      return fitting.length === 1 && fitting[0] === open;
    });
    const happened = open.started || open.wrote || open.ended;
    if (happened && (action ? action !== "Read" : open.started)) {
      this.applied.add(`${action} ${address}`);
      this.changed++;
    }
    if (state.change?.source === "given" && this.plans.mismatch) open.setChange(undefined);
    if (this.errors.hasLost(address)) open.markGap("provider-lost");
    if (action !== "Read" || state.errors.length) {
      if (happened || state.wait) this.emitChange(open);
    } else if (open.started || open.allExchanges.length || state.wait) this.emit(open);
    this.traffic.release(open.exchanges);
  }

  /** Adds the new state from Pulumi's outputs or a protocol dump, and hands on a change or a failed read. */
  private emitChange(open: OpenOperation): void {
    const { address, change, errors } = open.state;
    if (change?.stored) open.setStored({ value: change.stored, at: change.at });
    const match = matchProtocolDump(open, this.shared.protocolChanges);
    if (match) {
      this.shared.protocolChanges.delete(match.dump);
      open.setChange(match.change);
      if (match.stored) open.setStored(match.stored);
    }
    if (errors.length && address) this.failed.set(address, open);
    this.otherWrites.closed(open);
    this.emit(open);
  }

  private reviseAmended(): void {
    for (const open of this.amended) this.emit(open);
    this.amended.clear();
  }

  private emit(open: OpenOperation): void {
    this.shared.observer.operation(open.close(this.contextOf(open)));
  }

  private contextOf(open: OpenOperation, isInFlight = false): RunContext {
    const { number: run, unit, otherWrites } = this;
    const { kind, errors, wait, interruptedAt } = open.state;
    const isApply = kind === "apply";
    const hasTrouble = isInFlight || errors.length > 0 || wait || interruptedAt;
    return {
      run,
      unit,
      provider: providerInfoOf(open.state, this.shared.providers),
      command: this.ending.command,
      remarks: hasTrouble ? this.remarks.about(open) : [],
      peerWrites: isApply ? otherWrites.ofPeers(open) : [],
      samePathWrites: isApply ? otherWrites.toSamePaths(open) : [],
    };
  }
}
