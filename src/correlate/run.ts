import { isHousekeeping } from "../api/intent.js";
import { isDataSource, isResourceAddress } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import { limitNote } from "../model/coverage.js";
import type { Diagnostic, Inconsistency } from "../model/diagnostic.js";
import type { LogEvent } from "../model/event.js";
import type { Request } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { counted } from "../model/text.js";
import { holdsWarnedField } from "../trace/tracer.js";
import { serves } from "./attribution/candidates.js";
import { OpenOperation, type RequestGroup } from "./attribution/owner.js";
import { Dispatcher } from "./dispatcher.js";
import { addError } from "./errors/duplicates.js";
import { GraceQueue } from "./grace.js";
import { inFlightNotes } from "./in-flight.js";
import type { SharedByRuns } from "./observer.js";
import { OpenOperations } from "./open-operations.js";
import type { Plans } from "./plans.js";
import { RunErrors } from "./run-errors.js";
import { RunTiming } from "./timing.js";
import { Traffic } from "./traffic.js";
import { Watch } from "./watch.js";

/** An excerpt shows a few resources. With more, no request is matched with one by its fields alone. */
const MOST_EXCERPTED = 32;

type EventOf<Type> = Extract<LogEvent, { type: Type }>;

/** One run of a CLI: opens an operation for each change, and closes it once all of its lines are in. */
export class Run {
  /** Resources that it has changed. */
  changed = 0;
  /** Whether it has planned or applied anything, as `init` and `version` do not. */
  active = false;
  /** The console has said that it is over. */
  finished = false;
  hasVersionLine = false;
  /** The file that shows its first change starting. */
  startedIn: string | undefined;
  readonly traffic: Traffic;
  readonly errors: RunErrors;
  readonly timing = new RunTiming();
  readonly operations = new OpenOperations((open) => this.evict(open));
  readonly watch = new Watch(this);
  private readonly dispatcher: Dispatcher;
  private readonly grace: GraceQueue;
  /** Operations that are known from a warning or an error alone. */
  private readonly excerpted: Operation[] = [];
  /** The log, the console and CI may each tell of the same change. */
  private readonly applied = new Set<string>();
  /** The same for reads, with the file that told of each. One file may show a resource being read twice. */
  private readonly read = new Map<string, string>();
  /** The log has the line that follows "Starting apply", and so that one adds nothing. */
  private namesActions = false;
  private cutOff = false;
  private sawWindows = false;

  constructor(
    private readonly shared: SharedByRuns,
    readonly number: number,
    readonly unit: string | undefined,
    readonly plans: Plans,
  ) {
    this.dispatcher = new Dispatcher(shared, number, unit);
    this.traffic = new Traffic(shared.observer, unit, {
      refused: (exchange) => this.errors.refused(exchange),
      abandoned: (group) => this.abandoned(group),
      gap: () => this.gap(),
    });
    this.grace = new GraceQueue(
      (open) => this.close(open),
      (open) => this.traffic.awaitsResponse(open),
    );
    this.errors = new RunErrors(this.dispatcher, {
      fail: (address, error) => this.fail(address, error),
      isActive: () => this.active || this.hasVersionLine,
      unfinished: () => this.operations.unfinished.flatMap((open) => open.operation.address ?? []),
      idOf: (address) => this.operations.at(address)?.operation.id,
    });
  }

  advance(time: number | undefined): void {
    if (time === undefined) return;
    this.timing.advance(time);
    this.grace.advance(time);
  }

  tick(now: number): void {
    this.grace.tick(now);
    this.dispatcher.resubmit();
  }

  phase(phase: "plan" | "apply"): void {
    this.active = true;
    this.sawWindows = true;
    if (phase === "plan") this.plans.printed.clear();
    this.timing.enter(phase);
    this.closeAll(this.operations.reads);
  }

  /** A plan's walk adds a vertex for each instance just before it is read, and a log file shows no other sign of that. */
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
    if (open && (open.operation.action ?? merged.action) === merged.action) open.operation.change = merged;
    this.dispatcher.submitPlan(merged);
  }

  start({ address, action, id, logged, at }: EventOf<"apply-start">): void {
    this.active = true;
    const latest = this.operations.at(address);
    const isKnown = latest?.operation.action === action;
    if (!isKnown && !this.recordStart(address, action, at)) return;
    // "Starting apply" has opened it, without its action.
    const isUnnamed = latest?.started && !latest.ended && !latest.operation.action && action !== "Read";
    const open = latest && (isKnown || isUnnamed) ? latest : this.expect(address, action, id);
    if (action !== "Read") {
      this.namesActions ||= logged;
      const change = id || isUnnamed ? this.plans.of(address, action, id) : undefined;
      if (isUnnamed) Object.assign(open.operation, { action, change });
    }
    this.operations.activate(open);
    open.started = true;
    open.onConsole ||= !logged;
    if (open.operation.start?.time === undefined || logged) open.operation.start = this.timed(at);
    this.identify(open, id);
  }

  applying({ address, at }: EventOf<"applying">): void {
    if (this.timing.phase !== "apply") this.phase("apply");
    const latest = this.operations.at(address);
    if (this.namesActions || (latest?.onConsole && !latest.ended)) return;
    const open = this.begin(address);
    this.traffic.attributor.index.add(open);
    open.started = true;
    open.operation.start = at;
  }

  progress({ address, action, id, elapsed, at }: EventOf<"progress">): void {
    const isNew = this.operations.at(address)?.operation.action !== action;
    if (isNew) this.start({ type: "apply-start", address, action, id, logged: false, at });
    const open = this.operations.at(address);
    if (open?.operation.action !== action) return;
    open.operation.incomplete ||= isNew;
    open.operation.elapsed = elapsed;
    open.progressAt = at;
  }

  end({ address, action, id, took, at }: EventOf<"apply-end">): void {
    this.watch.graph.ended(address);
    const open = this.operations.at(address);
    if (!open || (action && open.operation.action !== action)) return;
    open.operation.elapsed = took ?? open.operation.elapsed;
    // Terraform lets what is in flight finish, if it can.
    if (action) open.operation.wait = undefined;
    this.identify(open, id);
    this.markEnded(open, at);
    // Until it has its own requests, it would compete for those of the resources that start after it.
    if (id && open.groups.size) this.traffic.attributor.settle(open);
  }

  interrupt(at: Moment): void {
    if (this.watch.interruptedAt) return;
    this.watch.interruptedAt = at;
    this.errors.interrupted();
    this.watch.stop();
  }

  atWork(address: string): OpenOperation {
    const action = this.timing.phase === "plan" || isDataSource(address) ? "Read" : undefined;
    return this.operations.activate(this.operations.at(address) ?? this.expect(address, action));
  }

  request(request: Request): void {
    // With TF_LOG_PROVIDER alone no line starts a change, and only the plan says which are made.
    if (!this.sawWindows && !this.plans.isEmpty) {
      this.sawWindows = true;
      for (const { address, action } of this.plans.all().slice(0, LIMITS.openOperations)) {
        if (action !== "Read" && !this.operations.at(address))
          this.begin(address, action === "Replace" ? "Create" : action);
      }
    }
    const owner = this.traffic.request(request);
    if (!(owner instanceof OpenOperation)) return;
    if (owner.operation.action === "Read") this.operations.activate(owner);
    else if (owner.wrote) this.dispatcher.tracer.wrote(owner.operation);
  }

  warning(inconsistency: Inconsistency): void {
    const { address, stage, problems, at } = inconsistency;
    if (stage !== "result") {
      const operation = this.dispatcher.create(address);
      operation.warnings.push(inconsistency);
      this.dispatcher.submit(operation);
      return;
    }
    const latest = this.operations.at(address);
    const open = latest && latest.operation.action !== "Read" ? latest : this.begin(address);
    const { warnings } = open.operation;
    if (!warnings.slice(0, 100).some((other) => other.problems[0]?.text === problems[0]?.text))
      warnings.push(inconsistency);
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
    const isDone = ({ started, onConsole, ended, wrote, operation }: OpenOperation): boolean =>
      started ? !onConsole || ended : wrote || operation.action === "Read";
    this.closeAll(this.operations.all.filter((open) => isDone(open) && wasItsOwn(open)));
  }

  /** Ends the run. `at` is the last line of the input if that is what ended it. */
  finish(at?: Moment, truncated = false): void {
    this.errors.flush(this.finished);
    const { interruptedAt, told } = this.watch;
    for (const address of this.errors.halted) if (!told.has(address)) this.atWork(address);
    const running = this.timing.runningPlugins.length > 0;
    const unfinished = this.operations.unfinished.length;
    const isOver = !truncated && (this.finished || this.errors.any || (!running && !unfinished));
    // After an error the others go on, so it is the providers' exit that shows a failed run to be over.
    const mayBeWaiting = !this.finished && !interruptedAt && (running || !this.errors.any);
    const inFlight = mayBeWaiting ? this.watch.stop() : [];
    for (const open of this.operations.active) open.operation.incomplete ||= this.mayLackLines(open, isOver);
    this.cutOff ||= !isOver;
    this.closeAll(this.operations.all);
    this.dispatcher.resubmit();
    this.traffic.attributor.flush();
    if (interruptedAt && !told.size && !this.finished)
      this.dispatcher.submit({ ...this.dispatcher.create(), interruptedAt });
    const { observer } = this.shared;
    for (const note of inFlightNotes(inFlight)) observer.note(note);
    if (at && !isOver && !interruptedAt) {
      const left = unfinished ? `, with ${counted(unfinished, "change")} unfinished and unchecked` : "";
      const cause = truncated ? "The compressed log is cut off or damaged" : "The log is cut off";
      const message = `${cause}: it ends before the run does${left}.`;
      observer.note({ code: "cut-off", message, file: at.file, line: at.line });
    }
    const { number, unit, changed, timing: times } = this;
    if (this.active) observer.run({ number, unit, changed, planMismatch: this.plans.mismatch, times });
  }

  /** A response without its request shows that a slice of the log is missing, and any open change may have lost more. */
  private gap(): void {
    for (const { operation } of this.operations.active) operation.incomplete = true;
  }

  /** Requests that are nobody's are judged by themselves, if they wrote, were one read, or were left waiting. */
  private abandoned(group: RequestGroup): void {
    const wait = this.watch.waitOf(group);
    const wrote = group.wrote && !isHousekeeping(group.facts.request);
    const { rpc } = group.facts.request.call;
    const read = rpc === "ReadResource" ? "refresh" : rpc === "ReadDataSource" ? "read" : undefined;
    if (!wait && !wrote && !read) return;
    const { exchanges, skippedPolls } = group;
    const operation = { ...this.dispatcher.create(), exchanges, skippedPolls, wait, incomplete: this.cutOff };
    this.watch.markInterrupted(operation);
    if (read) this.dispatcher.submit({ ...operation, kind: read, action: "Read" });
    else if (wrote) this.dispatcher.submitChange({ ...operation, kind: "apply" });
    else this.dispatcher.submit(operation);
  }

  /** Without its end, or with the late lines after its end missing, a change is judged on Terraform's word alone. */
  private mayLackLines({ ended, started, onConsole }: OpenOperation, isOver: boolean): boolean {
    if (this.finished) return onConsole && !ended;
    if (!isOver) return true;
    return started && (!ended || (this.timing.end !== undefined && !this.errors.any));
  }

  /** Notes that a piece of work starts. False if another part of the input has told of it. */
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

  private begin(address: string, action?: Action): OpenOperation {
    return this.operations.activate(this.expect(address, action));
  }

  /** Makes an operation that requests may be given to. */
  private expect(address: string, action?: Action, id?: string): OpenOperation {
    const open = new OpenOperation(this.dispatcher.begin(address, action));
    if (action === "Read") open.prior = this.plans.priorOf(address);
    else open.operation.change = this.plans.of(address, action, id);
    this.operations.expect(open);
    if (action) this.traffic.attributor.index.add(open);

    return open;
  }

  private evict(open: OpenOperation): void {
    const { operation, ended, wrote, onConsole } = open;
    // So many changes after its last response, a change whose end the log does not show is over.
    if (!ended && operation.kind === "apply" && (!wrote || onConsole || this.traffic.awaitsResponse(open))) {
      operation.incomplete = true;
      const { start } = operation;
      if (start) this.shared.observer.note(limitNote("the rest of an unfinished change", LIMITS.openOperations, start));
    }
    this.close(open);
  }

  private identify(open: OpenOperation, id: string | undefined): void {
    if (!id) return;
    open.operation.id = id;
    this.traffic.attributor.index.identify(open, id);
  }

  private fail(address: string, error: Diagnostic): void {
    this.active = true;
    if (this.dispatcher.amend(address, error)) return;
    const open = this.operations.at(address) ?? this.begin(address);
    addError(open.operation.errors, error);
    this.markEnded(open, error.at);
  }

  private markEnded(open: OpenOperation, at: Moment): void {
    if (open.ended) return;
    open.ended = true;
    open.operation.end = this.timed(at);
    // An instance that is new is not refreshed.
    if (this.operations.expected.has(open) && !open.groups.size && !open.operation.errors.length) {
      this.close(open);
      return;
    }
    if (!open.started && open.operation.kind === "apply" && this.excerpted.length < MOST_EXCERPTED)
      this.excerpted.push(open.operation);
    // In an excerpt, which request is whose can be said only when all of it has been read.
    if (open.started || this.hasVersionLine) this.grace.add(open, at.time);
  }

  /** All take their groups before any is judged, for each one's choice narrows the others'. */
  private closeAll(done: OpenOperation[]): void {
    if (done.length > 1) for (const open of done) if (open.groups.size) this.traffic.attributor.settle(open);
    for (const open of done) this.close(open);
  }

  private close(open: OpenOperation): void {
    if (!this.operations.remove(open)) return;
    const { operation } = open;
    const { address = "", action } = operation;
    this.watch.closing(open);
    this.traffic.close(open, (exchanges) => {
      const fitting = this.excerpted.filter((warned) => holdsWarnedField(warned, exchanges));
      return fitting.length === 1 && fitting[0] === operation;
    });
    const happened = open.started || open.wrote || open.ended;
    if (happened && (action ? action !== "Read" : open.started)) {
      this.applied.add(`${action} ${address}`);
      this.changed++;
    }
    if (operation.change?.source === "given" && this.plans.mismatch) operation.change = undefined;
    if (this.errors.hasLost(address)) Object.assign(operation, { lost: true, incomplete: true });
    if (action !== "Read" || operation.errors.length) {
      if (happened || operation.wait) this.dispatcher.submitChange(operation);
    } else if (open.started || operation.exchanges.length || operation.wait) this.dispatcher.submitRead(operation);
    this.traffic.release(open.exchanges);
  }
}
