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
/** The dash of a warning's list item. Excludes the lines of a plan printed after it, where a dash marks a removal. */
const LIST_ITEM = /^\s{0,40}- (?=[.[a-zR])(?![\w-]+ +[={]|\[\s*$|resource ")/;
/** The prefixes of relevant TRACE entries, other than vertex entries. */
const TRACE_STARTS = String.raw`checkPlannedChange: V|dag/walk: (?:upstream|\S.* is waiting)|NodeAbstractResour?ceInstance\.refresh|readDataSource: |(?:maybe|EvalMaybe)Tainted: |backend/local: stopping`;
const TRACE_START = new RegExp(TRACE_STARTS, "y");

/** Whether a core TRACE entry whose message begins at `start` may be relevant. Most are not. */
export function mattersAtTrace(line: string, start: number): boolean {
  const first = line.charCodeAt(start);
  // Only a resource instance's vertex name lacks a suffix in parentheses, such as `(expand)`.
  if (first === 118 && line.charCodeAt(line.length - 1) === 115) return line.endsWith(SUBGRAPH_FAILED);
  if (first === 118)
    return line.slice(-VISITED.length) === VISITED && line.charCodeAt(line.length - VISITED.length - 1) !== 41;
  TRACE_START.lastIndex = start;
  return TRACE_START.test(line);
}

const ROUTINE_TRACE = new RegExp(
  String.raw`^(?:\d{4}-\d\d-\d\dT[^ ]+ \[TRACE\] (?![pv]|${TRACE_STARTS})| {2,4}[\w[][^*\x1b]+ - \*)`,
);

/** Whether a line is an irrelevant TRACE entry or part of a graph dump. This fast check may miss some such lines. */
export function isRoutineTrace(line: string): boolean {
  return ROUTINE_TRACE.test(line);
}

/** Whether a line contains ` - *`, which separates a graph node from its type. Searches for the rare `*` first. */
export function hasNodeType(text: string): boolean {
  for (let star = text.indexOf("*", 3); star >= 0; star = text.indexOf("*", star + 1))
    if (text.startsWith(" - ", star - 3)) return true;
  return false;
}

/** Whether a line is part of a graph dump. TRACE dumps the graph after each step, which is a third of all lines. */
export function isGraphLine(text: string): boolean {
  return hasNodeType(text) || text === "------" || / - (?:terraform|tofu)\.\w+$/.test(text.slice(-80));
}

/** Reads the log entries of Terraform or OpenTofu core. */
export class CoreReader {
  private warning: Inconsistency | undefined;
  /** The changes started in this graph walk. Holds at most two, enough to tell whether there is exactly one. */
  private readonly changing = new Set<string>();
  /** Whether the command is `terraform test`, where a plan may be expected to fail. */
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

  /** Whether a warning or an error may continue on the next lines. */
  get listOpen(): boolean {
    return this.warning !== undefined || this.errors.isOpen;
  }

  get awaitsHandshake(): boolean {
    return this.processes.awaitsHandshake;
  }

  /** Records a line that a provider printed while `awaitsHandshake` is true. */
  addPluginOutput(text: string): void {
    this.processes.addOutput(text);
  }

  /** Reads an entry's first line. Returns false if the entry is irrelevant. */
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
    if (event) this.emitWalkEvent(event);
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

  /** Adds a line to the open warning or error. Returns false if the line belongs to neither. */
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

  private emitWalkEvent(event: LogEvent): void {
    if (event.type === "phase") this.changing.clear();
    else if (event.type === "apply-start" && event.action !== "Read" && this.changing.size < 2)
      this.changing.add(event.address);
    this.sink.emit(event);
  }

  /**
   * A filter may drop a warning's first line and keep its list. The resource is then known only if exactly one change
   * has started.
   */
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
