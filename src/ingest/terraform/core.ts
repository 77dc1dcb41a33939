import { ADDRESS, isResourceAddress } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import { limitNote } from "../../model/coverage.js";
import type { Diagnostic, Inconsistency } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { parseWarning } from "./inconsistency.js";
import { parseProblem } from "./problem.js";
import { failure } from "./progress.js";
import { closingQuote, unescapeGo } from "./scanner.js";

const APPLYING = new RegExp(
  `^(${ADDRESS})(?: \\(\\w+ \\w+\\))?: applying the planned (Create|Update|Delete) change$`,
  "u",
);
const OLD_APPLY_ERROR = new RegExp(`^(${ADDRESS}): apply errored, but [^:]*: (.*)`, "u");
/** 0.12 and 0.13 name no resource here, and log an early exit the same way. */
const OLD_EVAL_ERROR =
  /^(?:\S{1,300}: )?eval: \*terraform\.Eval(?:Refresh|ApplyPost|Diff|ReadData|ConfigProvider)\w{0,20}, err: (?!early exit)/;
const ACTION_CHECK = /\(action (\w+)\) matches planned change \(action (\w+)\)/;
const PLUGIN_PATH =
  /(?:([\w-]{1,80})\/[\w-]{1,80}\/(\d[\w.+-]{0,40})\/\w{1,40}\/)?terraform-provider-([a-zA-Z0-9-]+)(?:_v([\d.]+))?/;
const PHASES = new Map<string, "plan" | "apply">([
  ["Plan", "plan"],
  ["PlanDestroy", "plan"],
  ["Refresh", "plan"],
  ["Apply", "apply"],
  ["Destroy", "apply"],
]);
const VISITED = '": visit complete';
const LIST_ITEM = /^\s{0,40}- (?=[.[a-zR])/;

/** Whether a TRACE entry of core, from `start` on, is worth a look. Most of a TRACE log is not. */
export function mattersAtTrace(line: string, start: number): boolean {
  const first = line.charCodeAt(start);
  // Only a resource instance's vertex has no suffix in parentheses.
  if (first === 118)
    return line.slice(-VISITED.length) === VISITED && line.charCodeAt(line.length - VISITED.length - 1) !== 41;
  return first === 99 && line.startsWith("checkPlannedChange: Verifying", start);
}

const ROUTINE_TRACE = /^(?:\d{4}-\d\d-\d\dT[^ ]+ \[TRACE\] [^cpv]| {2,4}[\w[][^*\x1b]+ - \*)/;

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
  private actions: Diagnostic["actions"];

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  get listOpen(): boolean {
    return this.warning !== undefined;
  }

  /** Reads an entry's first line. False if it is none of the entries that matter. */
  entry(message: string): boolean {
    if (message.startsWith('Provider "')) {
      this.end();
      this.warning = parseWarning(detach(message), this.now());
      return this.warning !== undefined;
    }
    if (message.startsWith('vertex "')) this.vertex(detach(message));
    else if (message.endsWith(" change")) return this.applying(detach(message));
    else if (message.startsWith("checkPlannedChange: ")) {
      const [, to, from] = ACTION_CHECK.exec(detach(message)) ?? [];
      this.actions = from && from !== to ? { from, to, at: this.now() } : undefined;
    } else if (message.startsWith("Starting graph walk: walk")) {
      const phase = PHASES.get(message.slice("Starting graph walk: walk".length));
      if (phase) this.sink.emit({ type: "phase", phase, at: this.now() });
    } else if (message.startsWith(" version: ", 9) || message.startsWith(" version: ", 8)) {
      const [, tool, version] = /^(Terraform|OpenTofu) version: (\S+)/.exec(detach(message)) ?? [];
      if (tool) this.sink.emit({ type: "run-start", tool, version, at: this.now() });
    } else if (message.startsWith("provider: plugin ") || message.startsWith("plugin: plugin ")) this.plugin(message);
    else if (message.includes("*terraform.Eval") && OLD_EVAL_ERROR.test(message))
      this.sink.emit(failure(message.slice(message.indexOf(", err: ") + 7), this.now(), "provider"));
    else if (message.includes(": apply errored, but ")) {
      const [, address, summary = ""] = OLD_APPLY_ERROR.exec(detach(message)) ?? [];
      if (address) this.error(address, summary);
    } else return false;
    return true;
  }

  /** Adds a line to the open warning's list. False if it is no part of one. */
  add(text: string): boolean {
    const warning = this.warning;
    if (!warning) return false;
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
    const inconsistency = this.warning;
    this.warning = undefined;
    if (inconsistency) this.sink.emit({ type: "warning", inconsistency });
  }

  private applying(message: string): boolean {
    const match = APPLYING.exec(message);
    if (!match) return false;
    const address = match[1] ?? "";
    this.sink.emit({
      type: "apply-start",
      address,
      action: match[2] as Action,
      id: undefined,
      logged: true,
      at: this.now(),
    });
    return true;
  }

  private plugin(message: string): void {
    const started = message.includes("plugin started:");
    if (!started && !message.includes("process exited")) return;
    const [, namespace, folderVersion, provider, fileVersion] =
      PLUGIN_PATH.exec(detach(message.slice(0, 2000)).replace(/\\+/g, "/")) ?? [];
    if (!provider) return;
    const source = namespace ? `${namespace}/${provider}` : provider;
    const at = this.now();
    if (started) this.sink.emit({ type: "plugin-start", provider, source, version: fileVersion ?? folderVersion, at });
    else this.sink.emit({ type: "plugin-exit", provider, at });
  }

  private vertex(message: string): void {
    const end = closingQuote(message, "vertex ".length);
    if (end < 0) return;
    const name = unescapeGo(message.slice('vertex "'.length, end));
    const rest = message.slice(end + 1);
    if (rest === ": visit complete")
      this.sink.emit({ type: "apply-end", address: name, action: undefined, id: undefined, at: this.now() });
    else if (rest.startsWith(" error: ")) {
      const address = name.replace(/ \([^()]{1,80}\)$/, "");
      this.error(isResourceAddress(address) ? address : undefined, rest.slice(" error: ".length));
    }
  }

  private error(address: string | undefined, summary: string): void {
    const diagnostic: Diagnostic = { summary, detail: "", address, source: "log", at: this.now() };
    if (summary.endsWith("inconsistent final plan")) {
      diagnostic.actions = this.actions;
      this.actions = undefined;
    }
    this.sink.emit({ type: "error", diagnostic });
  }
}
