import { limitNote } from "../../model/coverage.js";
import type { Inconsistency } from "../../model/diagnostic.js";
import type { LogEvent } from "../../model/event.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { parseWarning } from "./inconsistency.js";
import { LoggedErrors, SUBGRAPH_FAILED } from "./logged-errors.js";
import { COMMAND_ENTRY, readCommand, readPlanEnd, readPlanFailure } from "./outcome.js";
import { PluginProcesses } from "./plugin-process.js";
import { parseProblem } from "./problem.js";
import { readCoreRemark } from "./remarks.js";
import { readWalkEntry } from "./walk.js";

const VISITED = '": visit complete';
const HEADLESS_ITEM = /^ {6}- \.\S+: was .*, but now /;
/** A plan that is printed after a warning marks what it removes with a dash too. */
const LIST_ITEM = /^\s{0,40}- (?=[.[a-zR])(?![\w-]+ +[={]|\[\s*$|resource ")/;
/** How the TRACE entries that matter start, but for a vertex's. */
const TRACE_STARTS = String.raw`checkPlannedChange: V|dag/walk: (?:upstream|\S.* is waiting)|NodeAbstractResour?ceInstance\.refresh|readDataSource: |(?:maybe|EvalMaybe)Tainted: |backend/local: stopping`;
const TRACE_START = new RegExp(TRACE_STARTS, "y");

/** Whether a TRACE entry of core, from `start` on, is worth a look. Most of a TRACE log is not. */
export function mattersAtTrace(line: string, start: number): boolean {
  const first = line.charCodeAt(start);
  // Only a resource instance's vertex has no suffix in parentheses.
  if (first === 118 && line.charCodeAt(line.length - 1) === 115) return line.endsWith(SUBGRAPH_FAILED);
  if (first === 118)
    return line.slice(-VISITED.length) === VISITED && line.charCodeAt(line.length - VISITED.length - 1) !== 41;
  TRACE_START.lastIndex = start;
  return TRACE_START.test(line);
}

const ROUTINE_TRACE = new RegExp(
  String.raw`^(?:\d{4}-\d\d-\d\dT[^ ]+ \[TRACE\] (?![pv]|${TRACE_STARTS})| {2,4}[\w[][^*\x1b]+ - \*)`,
);

/** Whether a line is a TRACE entry that cannot matter, or a line of a graph. It is quick, and may say no to some that are. */
export function isRoutineTrace(line: string): boolean {
  return ROUTINE_TRACE.test(line);
}

/** Whether a line has ` - *`, as one that gives a graph's node and its type has. A star is far rarer than a space. */
export function hasNodeType(text: string): boolean {
  for (let star = text.indexOf("*", 3); star >= 0; star = text.indexOf("*", star + 1))
    if (text.startsWith(" - ", star - 3)) return true;
  return false;
}

/** TRACE dumps the whole graph after each step, which makes a third of such a log's lines. */
export function isGraphLine(text: string): boolean {
  return hasNodeType(text) || text === "------" || / - (?:terraform|tofu)\.\w+$/.test(text.slice(-80));
}

/** Reads the log entries of Terraform's or OpenTofu's core. */
export class CoreReader {
  private warning: Inconsistency | undefined;
  /** The changes begun in this walk, as far as it takes to know whether there is only one. */
  private readonly changing = new Set<string>();
  /** The command is `terraform test`, in which a plan may be expected to fail. */
  private isTest = false;
  private readonly processes: PluginProcesses;
  private readonly errors: LoggedErrors;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {
    this.processes = new PluginProcesses(sink, now);
    this.errors = new LoggedErrors(sink, now, this.processes);
  }

  /** Whether a warning or an error may go on in the next lines. */
  get listOpen(): boolean {
    return this.warning !== undefined || this.errors.isOpen;
  }

  get awaitsHandshake(): boolean {
    return this.processes.awaitsHandshake;
  }

  /** Takes what a provider printed while `awaitsHandshake`. */
  pluginSaid(text: string): void {
    this.processes.said(text);
  }

  /** Reads an entry's first line. False if it is none of the entries that matter. */
  entry(message: string): boolean {
    if (message.startsWith('Provider "')) {
      this.end();
      this.warning = parseWarning(detach(message), this.now());
      return this.warning !== undefined;
    }
    const event =
      readWalkEntry(message, this.now) ??
      readPlanEnd(message, this.now) ??
      readCoreRemark(message, this.now) ??
      (this.isTest ? undefined : readPlanFailure(message, this.now));
    if (event) this.walked(event);
    else if (message.startsWith("provider: ") || message.startsWith("plugin: "))
      return this.processes.entry(message.slice(message.indexOf(" ") + 1));
    else if (message.startsWith(" version: ", 9) || message.startsWith(" version: ", 8)) this.version(message);
    else if (message.startsWith(COMMAND_ENTRY)) {
      this.errors.command(message);
      const command = readCommand(message);
      this.isTest = command.name === "test";
      this.sink.emit({ type: "command", command });
    } else return this.errors.entry(message);
    return true;
  }

  /** Adds a line to the open warning or error. False if it is no part of one. */
  add(text: string): boolean {
    if (!this.listOpen && HEADLESS_ITEM.test(text)) this.warning = this.warningOfOnlyChange();
    const warning = this.warning;
    if (!warning) return this.errors.add(text);
    const marker = LIST_ITEM.exec(text);
    if (!marker) return text.includes("The following problems may be");
    if (warning.problems.length < LIMITS.recordLines) {
      warning.problems.push(parseProblem(text.slice(marker[0].length).trimEnd(), this.now()));
    } else {
      this.sink.emit({ type: "note", note: limitNote("the rest of a warning", LIMITS.recordLines, warning.at) });
      this.end();
    }
    return true;
  }

  end(): void {
    this.errors.end();
    const inconsistency = this.warning;
    this.warning = undefined;
    if (inconsistency) this.sink.emit({ type: "warning", inconsistency });
  }

  private walked(event: LogEvent): void {
    if (event.type === "phase") this.changing.clear();
    else if (event.type === "apply-start" && event.action !== "Read" && this.changing.size < 2)
      this.changing.add(event.address);
    this.sink.emit(event);
  }

  /** A filter may drop a warning's first line and keep its list, which then has an owner only if one change has begun. */
  private warningOfOnlyChange(): Inconsistency | undefined {
    const [address, other] = this.changing;
    if (!address || other) return undefined;
    return { stage: "result", tolerated: true, address, problems: [], text: "", at: this.now() };
  }

  private version(message: string): void {
    const [, tool, version] = /^(Terraform|OpenTofu) version: (\S+)/.exec(detach(message)) ?? [];
    if (!tool) return;
    this.processes.reset();
    this.changing.clear();
    this.sink.emit({ type: "run-start", tool, version, at: this.now() });
  }
}
