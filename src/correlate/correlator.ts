import type { PlannedChange, ProtocolChange } from "../model/change.js";
import type { Coverage, Note, ProviderInfo } from "../model/coverage.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { LogEvent } from "../model/event.js";
import type { Exchange } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { InFlight, Operation, ResourcePlan } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import type { RunEnding, RunSummary } from "../model/run.js";
import { Plans } from "./plans.js";
import type { SharedByRuns } from "./run.js";
import { Run } from "./run.js";

/** Receives what correlation produces. */
export interface Observer {
  /** An exchange that will not change any more. Exchanges do not come in log order. */
  exchange(exchange: Exchange): void;
  /** A closed operation, or a new revision of one that got a late error. */
  operation(operation: Operation): void;
  /** A planned change, as soon as it is read. */
  plan(plan: ResourcePlan): void;
  note(note: Note): void;
  /** Called when any run ends, after its last operation. */
  ending(ending: RunEnding): void;
  /** Called next, if the run planned or applied anything. */
  run(summary: RunSummary): void;
}

function eventTimeOf(event: LogEvent): number | undefined {
  if ("at" in event) return event.at.time;
  if (event.type === "request") return event.request.at.time;
  if (event.type === "response") return event.response.at.time;
  if (event.type === "warning") return event.inconsistency.at.time;
  return event.type === "error" ? event.diagnostic.at.time : undefined;
}

/** Turns events into exchanges and closed operations. It keeps one `Run` for each unit, and routes each event to it. */
export class Correlator implements SharedByRuns {
  private readonly givenPlan = new Map<string, PlannedChange>();

  readonly protocolChanges = new Set<ProtocolChange>();
  readonly providers = new Map<string, ProviderInfo>();
  tool: Coverage["tool"];
  private readonly runs = new Map<string, Run>();
  private lastId = 0;

  constructor(readonly observer: Observer) {}

  nextId(): number {
    return ++this.lastId;
  }

  /** Takes a plan from outside the log. */
  givePlan(changes: Iterable<PlannedChange>): void {
    const planning = new Run(this, 0, undefined, new Plans(new Map()));
    for (const change of changes) {
      this.givenPlan.set(change.address, change);
      planning.planned(change);
    }
  }

  /** Takes the errors that a plan from outside the log records. */
  giveErrors(errors: readonly Diagnostic[]): void {
    const planning = new Run(this, 0, undefined, new Plans(new Map()));
    for (const error of errors) planning.planError(error);
  }

  event(event: LogEvent, unit: string): void {
    const run = this.runFor(event, unit);
    run.advance(eventTimeOf(event));
    switch (event.type) {
      case "run-start":
        run.hasVersionLine = event.version !== undefined;
        run.logsErrors = /^v?(?:1\.[1-9]|[2-9])/.test(event.version ?? "");
        this.tool = { name: event.tool, version: event.version };
        break;
      case "tool":
        this.tool ??= { name: event.tool };
        break;
      case "run-end":
        run.ending.finished(event.command, event.isDeclined);
        break;
      case "command":
        run.ending.command = event.command;
        break;
      case "succeeded":
        run.ending.succeeded(event.command);
        break;
      case "plan-end":
        run.active ||= event.result === "empty";
        run.ending.planned(event.result);
        break;
      case "phase":
        run.phase(event.phase);
        break;
      case "plan-start":
        run.active = true;
        run.plans.printed.clear();
        run.ending.planned("changes");
        break;
      case "plugin-start":
        if (this.providers.size < LIMITS.sources)
          this.providers.set(event.provider, { name: event.source, version: event.version });
        run.timing.pluginStarted(event.provider, event.at);
        break;
      case "plugin-exit":
        run.pluginExited(event.provider, event.at);
        break;
      case "planned":
        run.planned(event.change);
        break;
      case "apply-start":
        run.start(event);
        break;
      case "apply-end":
        run.end(event);
        break;
      case "applying":
        run.applying(event);
        break;
      case "progress":
        run.progress(event);
        break;
      case "vertex":
        run.vertex(event);
        break;
      case "graph-wait":
        run.watch.graph.add(event.address, event.waiter, event.at);
        break;
      case "interrupt":
        run.interrupt(event.at);
        break;
      case "announcement":
        run.traffic.attributor.index.announce(event.kind, event.id, event.names, event.at.line);
        break;
      case "request":
        run.request(event.request);
        break;
      case "response":
        run.errors.refusals.response(event.response);
        run.traffic.response(event.response);
        break;
      case "warning":
        run.warning(event.inconsistency);
        break;
      case "error":
        run.ending.error();
        run.errors.error(event.diagnostic);
        break;
      case "remark":
        run.remarks.add(event.remark);
        break;
      case "panic":
        run.errors.panic(event.panic);
        break;
      case "note":
        this.observer.note(event.note);
    }
  }

  /** Advances the wall clock, in milliseconds, so that operations close even if live input goes quiet. */
  tick(now: number): void {
    for (const run of this.runs.values()) run.tick(now);
  }

  /** The unfinished work of all runs. `ahead` is the time since the last line came, in milliseconds. */
  waits(ahead = 0): InFlight[] {
    return [...this.runs.values()].flatMap((run) => (run.ending.isAtRest ? [] : run.watch.inFlight(run.unit, ahead)));
  }

  /** The input has ended at `at`. */
  finish(at: Moment, truncated: boolean): void {
    if (truncated && !this.runs.size) this.runs.set("", new Run(this, 1, undefined, new Plans(this.givenPlan)));
    for (const run of this.runs.values()) run.finish(at, truncated);
    this.runs.clear();
  }

  private runFor(event: LogEvent, unit: string): Run {
    const current = this.runs.get(unit);
    if (current && !startsAnotherRun(current, event)) return current;
    current?.finish();
    // A plan that one run printed may be saved and applied by the next.
    const plans = new Plans(this.givenPlan, current && !current.changed ? current.plans.printed : undefined);
    const run = new Run(this, (current?.number ?? 1) + (current?.active ? 1 : 0), unit || undefined, plans);
    this.runs.set(unit, run);
    return run;
  }
}

function startsAnotherRun(run: Run, event: LogEvent): boolean {
  if (event.type === "run-start") return event.version !== undefined && (run.hasVersionLine || run.active);
  // Console output alone has no version line.
  if (event.type === "plan-start")
    return run.ending.isFinished || (!run.hasVersionLine && run.startedIn === event.at.file);
  return run.ending.isFinished && (event.type === "phase" || (event.type === "apply-start" && !run.hasVersionLine));
}
