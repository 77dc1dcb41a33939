import type { Action, PlannedChange } from "../model/change.js";
import { limitNote } from "../model/coverage.js";
import type { Diagnostic, Inconsistency } from "../model/diagnostic.js";
import type { LogEvent } from "../model/event.js";
import type { Request } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { counted } from "../model/text.js";
import { OpenOperation } from "./attribution/owner.js";
import { Dispatcher } from "./dispatcher.js";
import { addError } from "./failures.js";
import { GraceQueue } from "./grace.js";
import type { SharedByRuns } from "./observer.js";
import type { Plans } from "./plans.js";
import { RunErrors } from "./run-errors.js";
import { holdsWarnedField } from "./trace/warned.js";
import { Traffic } from "./traffic.js";

const MOST_REFRESHING = 64;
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
  private readonly dispatcher: Dispatcher;
  private readonly grace: GraceQueue;
  private readonly open = new Set<OpenOperation>();
  private readonly latest = new Map<string, OpenOperation>();
  private readonly refreshing = new Set<OpenOperation>();
  /** Operations that are known from a warning or an error alone. */
  private readonly excerpted: Operation[] = [];
  /** The log, the console and CI may each tell of the same change. */
  private readonly applied = new Set<string>();
  /** How many processes of each provider are running. */
  private readonly plugins = new Map<string, number>();
  private clock: number | undefined;
  private sawWindows = false;

  constructor(
    private readonly shared: SharedByRuns,
    readonly number: number,
    private readonly unit: string | undefined,
    readonly plans: Plans,
  ) {
    this.dispatcher = new Dispatcher(shared, number, unit);
    this.traffic = new Traffic(shared.observer, unit);
    this.grace = new GraceQueue(
      (open) => this.close(open),
      (open) => this.traffic.awaitsResponse(open),
    );
    this.errors = new RunErrors(this.dispatcher, {
      fail: (address, error) => this.fail(address, error),
      isActive: () => this.active || this.hasVersionLine,
      unfinished: () => this.unfinished().flatMap((open) => open.operation.address ?? []),
    });
  }

  advance(time: number | undefined): void {
    if (time === undefined) return;
    this.clock = time;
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
    for (const open of this.refreshing) this.close(open);
  }

  planned(change: PlannedChange): void {
    this.active = true;
    const merged = this.plans.add(change);
    const open = this.latest.get(change.address);
    if (open && (open.operation.action ?? merged.action) === merged.action) open.operation.change = merged;
    this.dispatcher.submitPlan(merged);
  }

  start({ address, action, id, logged, at }: EventOf<"apply-start">): void {
    this.active = true;
    let open = this.latest.get(address);
    if (open?.operation.action !== action) {
      if (this.applied.has(`${action} ${address}`)) return;
      if (action !== "Read") {
        this.phase("apply");
        this.applied.add(`${action} ${address}`);
        this.startedIn ??= at.file;
      }
      open = this.begin(address, action, id);
    } else if (id && action !== "Read") this.plans.of(address, action, id);
    open.started = true;
    open.onConsole ||= !logged;
    if (open.operation.start?.time === undefined || logged) open.operation.start = this.timed(at);
    this.identify(open, id);
  }

  end({ address, action, id, at }: EventOf<"apply-end">): void {
    const open = this.latest.get(address);
    if (!open || (action && open.operation.action !== action)) return;
    this.identify(open, id);
    this.markEnded(open, at);
  }

  request(request: Request): void {
    // With TF_LOG_PROVIDER alone no line starts a change, and only the plan says which are made.
    if (!this.sawWindows && !this.plans.isEmpty) {
      this.sawWindows = true;
      for (const { address, action } of this.plans.all().slice(0, LIMITS.openOperations)) {
        if (action !== "Read" && !this.latest.has(address))
          this.begin(address, action === "Replace" ? "Create" : action);
      }
    }
    const owner = this.traffic.request(request);
    if (owner instanceof OpenOperation && owner.wrote) this.dispatcher.tracer.wrote(owner.operation);
  }

  warning(inconsistency: Inconsistency): void {
    const { address, stage, problems, at } = inconsistency;
    if (stage !== "result") {
      const operation = this.dispatcher.create(address);
      operation.warnings.push(inconsistency);
      this.dispatcher.submit(operation);
      return;
    }
    const latest = this.latest.get(address);
    const open = latest && latest.operation.action !== "Read" ? latest : this.begin(address);
    const { warnings } = open.operation;
    if (!warnings.slice(0, 100).some((other) => other.problems[0]?.text === problems[0]?.text))
      warnings.push(inconsistency);
    this.markEnded(open, at);
  }

  pluginStarted(provider: string): void {
    this.plugins.set(provider, (this.plugins.get(provider) ?? 0) + 1);
  }

  /** A log file has no completion lines at DEBUG, so the provider's exit is what ends its changes. */
  pluginExited(provider: string): void {
    const running = Math.max(0, (this.plugins.get(provider) ?? 0) - 1);
    this.plugins.set(provider, running);
    if (running) return;
    const isDone = (open: OpenOperation): boolean => (open.started ? !open.onConsole || open.ended : open.wrote);
    this.closeAll([...this.open].filter((open) => provider.startsWith(open.parts.provider) && isDone(open)));
  }

  /** Ends the run. `at` is the last line of the input if that is what ended it. */
  finish(at?: Moment, truncated = false): void {
    this.errors.flush(this.finished);
    const running = [...this.plugins.values()].some((count) => count > 0);
    const unfinished = this.unfinished().length;
    const isOver = !truncated && (this.finished || this.errors.any || (!running && !unfinished));
    for (const open of this.open) open.operation.incomplete ||= this.mayLackLines(open, isOver);
    this.closeAll([...this.open]);
    this.dispatcher.resubmit();
    this.traffic.attributor.flush();
    const { observer } = this.shared;
    if (at && !isOver) {
      const left = unfinished ? `, with ${counted(unfinished, "change")} unfinished and unchecked` : "";
      const cause = truncated ? "The compressed log is cut off or damaged" : "The log is cut off";
      observer.note({
        code: "cut-off",
        message: `${cause}: it ends before the run does${left}.`,
        file: at.file,
        line: at.line,
      });
    }
    if (this.active)
      observer.run({ number: this.number, unit: this.unit, changed: this.changed, foreignPlan: this.plans.foreign });
  }

  /** Without its end, or with the late lines after its end missing, a change is judged on Terraform's word alone. */
  private mayLackLines({ ended, started, onConsole }: OpenOperation, isOver: boolean): boolean {
    if (this.finished) return onConsole && !ended;
    if (!isOver) return true;
    return started && (!ended || (this.clock !== undefined && !this.errors.any));
  }

  private unfinished(): OpenOperation[] {
    return [...this.open].filter(({ started, ended, operation }) => started && !ended && operation.action !== "Read");
  }

  private timed(at: Moment): Moment {
    return at.time === undefined ? { ...at, time: this.clock } : at;
  }

  private begin(address: string, action?: Action, id?: string): OpenOperation {
    const operation = this.dispatcher.begin(address, action);
    if (action !== "Read") operation.change = this.plans.of(address, action, id);
    const open = new OpenOperation(operation);
    this.open.add(open);
    this.latest.set(address, open);
    if (action) this.traffic.attributor.index.add(open);
    // Nothing marks the end of a refresh.
    if (action === "Read" && this.refreshing.add(open).size > MOST_REFRESHING) this.closeOldest(this.refreshing);
    if (this.open.size > LIMITS.openOperations) this.closeOldest(this.open);
    return open;
  }

  private closeOldest([oldest]: Set<OpenOperation>): void {
    if (!oldest) return;
    const { operation, ended, wrote, onConsole } = oldest;
    // So many changes after its last response, a change whose end the log does not show is over.
    if (!ended && operation.action !== "Read" && (!wrote || onConsole || this.traffic.awaitsResponse(oldest))) {
      operation.incomplete = true;
      if (operation.start)
        this.shared.observer.note(
          limitNote("the rest of an unfinished change", LIMITS.openOperations, operation.start),
        );
    }
    this.close(oldest);
  }

  private identify(open: OpenOperation, id: string | undefined): void {
    if (!id) return;
    open.operation.id = id;
    this.traffic.attributor.index.identify(open, id);
  }

  private fail(address: string, error: Diagnostic): void {
    this.active = true;
    if (this.dispatcher.amend(address, error)) return;
    const open = this.latest.get(address) ?? this.begin(address);
    addError(open.operation.errors, error);
    this.markEnded(open, error.at);
  }

  private markEnded(open: OpenOperation, at: Moment): void {
    if (open.ended) return;
    open.ended = true;
    open.operation.end = this.timed(at);
    if (!open.started && this.excerpted.length < MOST_EXCERPTED) this.excerpted.push(open.operation);
    // In an excerpt, which request is whose can be said only when all of it has been read.
    if (open.started || this.hasVersionLine) this.grace.add(open, at.time);
  }

  /** All take their groups before any is judged, for each one's choice narrows the others'. */
  private closeAll(done: OpenOperation[]): void {
    if (done.length > 1)
      for (const open of done) if (open.groups.size) this.traffic.attributor.settle(open, () => false);
    for (const open of done) this.close(open);
  }

  private close(open: OpenOperation): void {
    if (!this.open.delete(open)) return;
    const { operation } = open;
    const { address = "", action } = operation;
    this.refreshing.delete(open);
    if (this.latest.get(address) === open) this.latest.delete(address);
    this.traffic.close(open, (exchanges) => {
      const fitting = this.excerpted.filter((warned) => holdsWarnedField(warned, exchanges));
      return fitting.length === 1 && fitting[0] === operation;
    });
    const happened = open.started || open.wrote || open.ended;
    if (happened && action && action !== "Read") {
      this.applied.add(`${action} ${address}`);
      this.changed++;
    }
    if (operation.change?.source === "given" && this.plans.foreign) operation.change = undefined;
    if (this.errors.hasLost(address)) Object.assign(operation, { lost: true, incomplete: true });
    if (action === "Read" && !operation.errors.length) this.dispatcher.submitRead(operation);
    else if (happened) this.dispatcher.submitChange(operation);
    this.traffic.release(operation.exchanges);
  }
}
