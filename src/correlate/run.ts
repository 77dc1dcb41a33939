import { partsOf } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import { limitNote } from "../model/coverage.js";
import type { Diagnostic, Inconsistency } from "../model/diagnostic.js";
import type { LogEvent } from "../model/event.js";
import type { Request } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { counted } from "../model/text.js";
import { OpenOperation } from "./attribution/claimant.js";
import { addError } from "./failures.js";
import type { Host } from "./host.js";
import type { Plans } from "./plans.js";
import { attachProtocolChange } from "./protocol.js";
import { RunErrors } from "./run-errors.js";
import { holdsWarnedField, traceOperation } from "./trace/operation.js";
import { WireMemory } from "./trace/wire-memory.js";
import { Traffic } from "./traffic.js";

/** A provider's lines reach the log late, so an operation is judged only this long after its end. */
const GRACE_MS = 500;
const LONGEST_GRACE_MS = 5_000;
/** Where the log has no clock, an operation is judged once this many others have ended. */
const MOST_ENDED = 256;
const MOST_REFRESHING = 64;
const MOST_EXCERPTED = 32;

type EventOf<Type> = Extract<LogEvent, { type: Type }>;

/** One run of a CLI: opens an operation for each change, and releases it once all of its lines are in. */
export class Run {
  /** Resources that it has started to change. */
  changed = 0;
  /** Whether it has planned or applied anything, as `init` and `version` do not. */
  active = false;
  /** The console has said that it is over. */
  finished = false;
  hasVersionLine = false;
  /** The file that shows its first change starting. */
  startedIn: string | undefined;
  readonly traffic: Traffic;
  private readonly errors: RunErrors;
  private readonly memory = new WireMemory();
  private readonly open = new Set<OpenOperation>();
  private readonly latest = new Map<string, OpenOperation>();
  private readonly ended = new Set<OpenOperation>();
  private readonly refreshing = new Set<OpenOperation>();
  /** Judged operations whose errors the console has yet to print in full. */
  private readonly failed = new Map<string, Operation>();
  /** Operations that are known from a warning or an error alone. */
  private readonly excerpted: Operation[] = [];
  private readonly applied = new Set<string>();
  private readonly plugins = new Map<string, number>();
  private clock: number | undefined;
  private sawWindows = false;
  private implied = false;

  constructor(
    private readonly host: Host,
    readonly number: number,
    private readonly unit: string | undefined,
    readonly plans: Plans,
  ) {
    this.traffic = new Traffic(host.observer, unit);
    this.errors = new RunErrors({
      fail: (address, error) => this.fail(address, error),
      unfinished: () =>
        [...this.open].filter((open) => open.started && !open.ended).flatMap((open) => open.operation.address ?? []),
      create: (address) => this.create(address),
      judge: (operation) => this.judge(operation),
    });
  }

  private hasApplied(address: string, action: Action): boolean {
    return this.applied.has(`${action} ${address}`);
  }

  /** Moves the log's clock, and judges what has had its grace. */
  advance(time: number | undefined): void {
    if (time === undefined) return;
    this.clock = time;
    for (const open of this.ended) {
      open.endTime ??= time;
      const waited = Math.abs(time - open.endTime);
      if (waited > GRACE_MS && (waited > LONGEST_GRACE_MS || !this.traffic.awaitsResponse(open))) this.close(open);
    }
  }

  /** The same by the wall's clock, for live input that has gone quiet. */
  tick(now: number): void {
    for (const open of this.ended) {
      open.endTick ??= now;
      if (now - open.endTick >= GRACE_MS) this.close(open);
    }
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
    if (merged.replacePaths.length || merged.imported) this.judge({ ...this.create(change.address), change: merged });
  }

  start({ address, action, id, logged, at }: EventOf<"apply-start">): void {
    this.active = true;
    let open = this.latest.get(address);
    if (open?.operation.action !== action) {
      if (this.hasApplied(address, action)) return;
      if (action !== "Read") {
        for (const refresh of this.refreshing) this.close(refresh);
        this.applied.add(`${action} ${address}`);
        this.startedIn ??= at.file;
        this.sawWindows = true;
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
    if (!this.sawWindows && !this.implied && !this.plans.isEmpty) {
      this.implied = true;
      for (const { address, action } of this.plans.all().slice(0, LIMITS.openOperations)) {
        if (action !== "Read" && !this.latest.has(address))
          this.begin(address, action === "Replace" ? "Create" : action);
      }
    }
    const claimant = this.traffic.request(request);
    if (claimant instanceof OpenOperation && claimant.wrote) this.memory.rememberWriter(claimant.operation);
  }

  warning(inconsistency: Inconsistency): void {
    const { address, stage, at } = inconsistency;
    if (stage !== "result") {
      this.judge({ ...this.create(address), warnings: [inconsistency] });
      return;
    }
    const open = this.changing(address);
    if (!open.operation.warnings.some((other) => other.problems[0]?.text === inconsistency.problems[0]?.text)) {
      open.operation.warnings.push(inconsistency);
    }
    this.markEnded(open, at);
  }

  error(event: EventOf<"error" | "panic">): void {
    if (event.type === "error") this.errors.error(event.diagnostic);
    else this.errors.panic(event.panic);
  }

  pluginStarted(provider: string): void {
    this.plugins.set(provider, (this.plugins.get(provider) ?? 0) + 1);
  }

  /** A log file has no completion lines at DEBUG, so the provider's exit is what ends its changes. */
  pluginExited(provider: string): void {
    const running = Math.max(0, (this.plugins.get(provider) ?? 0) - 1);
    this.plugins.set(provider, running);
    if (running) return;
    const done = [...this.open].filter(
      (open) => provider.startsWith(open.parts.provider) && (open.started ? !open.onConsole || open.ended : open.wrote),
    );
    this.closeAll(done);
  }

  /** Ends the run. `at` is the last line of the input if that is what ended it. */
  finish(at?: Moment, truncated = false): void {
    this.errors.flush();
    const running = [...this.plugins.values()].some((count) => count > 0);
    const unfinished = [...this.open].filter((open) => open.started && !open.ended && open.operation.action !== "Read");
    const over = !truncated && (this.finished || this.errors.any || (!running && !unfinished.length));
    for (const open of this.open) {
      // Without its end, or with the lines that follow its end missing, a change is judged on Terraform's word alone.
      const mayLackLines = open.ended
        ? !over || (!this.finished && this.clock !== undefined && !this.errors.any && open.started)
        : open.started || !over;
      open.operation.incomplete ||= mayLackLines && !(this.finished && !open.onConsole);
    }
    this.closeAll([...this.open]);
    this.traffic.attributor.flush();
    if (at && !over) {
      const left = unfinished.length ? `, with ${counted(unfinished.length, "change")} unfinished and unchecked` : "";
      const cause = truncated ? "The compressed log is cut off or damaged: it" : "The log is cut off: it";
      this.host.observer.note({
        code: "cut-off",
        message: `${cause} ends before the run does${left}.`,
        file: at.file,
        line: at.line,
      });
    }
    if (this.active)
      this.host.observer.run({
        number: this.number,
        unit: this.unit,
        changed: this.changed,
        foreignPlan: this.plans.foreign,
      });
  }

  private timed(at: Moment): Moment {
    return at.time === undefined ? { ...at, time: this.clock } : at;
  }

  private create(address?: string): Operation {
    return {
      serial: this.host.nextSerial(),
      run: this.number,
      unit: this.unit,
      address,
      exchanges: [],
      incomplete: false,
      inferred: false,
      warnings: [],
      errors: [],
      bystanders: [],
      traces: [],
    };
  }

  private begin(address: string, action?: Action, id?: string): OpenOperation {
    const operation = this.create(address);
    operation.action = action;
    if (action !== "Read") operation.change = this.plans.of(address, action, id);
    const open = new OpenOperation(operation);
    this.open.add(open);
    this.latest.set(address, open);
    if (action) this.traffic.attributor.roster.add(open);
    if (action === "Read") this.refreshing.add(open);
    const [oldestRefresh] = this.refreshing;
    if (oldestRefresh && this.refreshing.size > MOST_REFRESHING) this.close(oldestRefresh);
    if (this.open.size > LIMITS.openOperations) this.evict();
    return open;
  }

  private evict(): void {
    const [oldest] = this.open;
    if (!oldest) return;
    // So many changes after its last response, a change whose end the log does not show is over.
    if (!oldest.wrote || oldest.onConsole || this.traffic.awaitsResponse(oldest)) {
      oldest.operation.incomplete = true;
      const at = oldest.operation.start;
      if (at) this.host.observer.note(limitNote("the rest of an unfinished change", LIMITS.openOperations, at));
    }
    this.close(oldest);
  }

  private identify(open: OpenOperation, id: string | undefined): void {
    if (!id) return;
    open.operation.id = id;
    this.traffic.attributor.roster.identify(open, id);
  }

  /** The open change of an address, or a new one for a message whose change the log does not show. */
  private changing(address: string): OpenOperation {
    const open = this.latest.get(address);
    return open && open.operation.action !== "Read" ? open : this.begin(address);
  }

  private fail(address: string, error: Diagnostic): void {
    this.active = true;
    const judged = this.failed.get(address);
    if (judged) {
      if (addError(judged.errors, error)) this.judge(judged, true);
      return;
    }
    const open =
      this.latest.get(address)?.operation.action === "Read" ? this.latest.get(address) : this.changing(address);
    if (!open) return;
    addError(open.operation.errors, error);
    this.markEnded(open, error.at);
  }

  private markEnded(open: OpenOperation, at: Moment): void {
    if (open.ended) return;
    open.ended = true;
    open.endTime = at.time;
    open.operation.end = this.timed(at);
    // In an excerpt, which request is whose can be said only when all of it has been read.
    if (!open.started && this.excerpted.length < MOST_EXCERPTED) this.excerpted.push(open.operation);
    if (!open.started && !this.hasVersionLine) return;
    this.ended.add(open);
    const [oldest] = this.ended;
    if (oldest && this.ended.size > MOST_ENDED) this.close(oldest);
  }

  /** All take their threads before any is judged, for each one's choice narrows the others'. */
  private closeAll(done: OpenOperation[]): void {
    if (done.length > 1)
      for (const open of done) if (open.threads.size) this.traffic.attributor.settle(open, () => false);
    for (const open of done) this.close(open);
  }

  private close(open: OpenOperation): void {
    const { operation } = open;
    const { attributor } = this.traffic;
    attributor.settle(open, ({ exchanges }) => {
      const fitting = this.excerpted.filter((warned) => holdsWarnedField(warned, exchanges));
      return fitting.length === 1 && fitting[0] === operation;
    });
    attributor.close(open);
    for (const set of [this.open, this.ended, this.refreshing]) set.delete(open);
    if (this.latest.get(operation.address ?? "") === open) this.latest.delete(operation.address ?? "");
    this.traffic.settle(operation);
    const happened = open.started || open.wrote || open.ended;
    if (operation.address && happened && operation.action && operation.action !== "Read") {
      this.applied.add(`${operation.action} ${operation.address}`);
      this.changed++;
    }
    if (operation.change?.source === "given" && this.plans.foreign) operation.change = undefined;
    if (operation.change?.stored) operation.stored = { value: operation.change.stored, at: operation.change.at };
    if (this.errors.hasLost(operation.address)) Object.assign(operation, { lost: true, incomplete: true });
    attachProtocolChange(operation, this.host.protocolChanges);
    if (operation.errors.length && operation.address) this.failed.set(operation.address, operation);
    if (operation.action === "Read" && !operation.errors.length) this.memory.rememberRefresh(operation);
    else if (happened) this.judge(operation, true);
    this.traffic.release(operation.exchanges);
  }

  private judge(operation: Operation, trace = false): void {
    const { provider } = partsOf(operation.address ?? "");
    const named = [...operation.warnings, ...operation.errors.map((error) => error.inconsistency)].find(
      (said) => said?.provider,
    )?.provider;
    const known =
      this.host.providers.get(named?.split("/").at(-1) ?? provider) ?? this.host.providers.get(`${provider}-beta`);
    operation.provider = named?.includes("/")
      ? { ...known, name: named }
      : (known ?? (named ? { name: named } : undefined));
    if (trace) operation.traces = traceOperation(operation, this.memory, this.host.aliases);
    this.host.observer.operation(operation);
  }
}
