import { ADDRESS } from "../../model/address.js";
import { limitNote } from "../../model/coverage.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { actionOfVertex } from "./actions.js";
import { listedErrors } from "./diagnostic-text.js";
import { parseInconsistency, stageOfSummary } from "./inconsistency.js";
import { maskedResourceOf } from "./masked-address.js";
import type { PluginProcesses } from "./plugin-process.js";
import { readProgress } from "./progress.js";
import { resourceOf, vertexAt } from "./walk.js";

/** From Terraform 0.14 until the versions that log errors, only this entry names the resource that a plan failed on. */
export const SUBGRAPH_FAILED = ": dynamic subgraph encountered errors";
const APPLY_ERRORED = new RegExp(`^(${ADDRESS}): apply errored, but [^:]*: (.*)`, "u");
/**
 * The error entry up to Terraform 0.13. Excludes container steps, which repeat their children's errors, and early exits
 * and warnings, which are logged as errors.
 */
const EVAL_ERROR =
  /^(?:\S{1,300}: )?eval: \*terraform\.Eval(?!Sequence|OpFilter|If)(\w{1,40}), err: (?!early exit|Warnings: .*Errors: \[\]$)(.*)/;
const PROVISIONING = new RegExp(`^Errors while provisioning (${ADDRESS}) with "[^"]*", so aborting`, "u");
const TAINTED = new RegExp(`^(?:maybe|EvalMaybe)Tainted: (${ADDRESS}) encountered an error`, "u");
const ACTION_CHECK = /\(action (\w+)\) matches planned change \(action (\w+)\)/;
const BECAME = /^After incorporating new values learned so far during apply, (.+) change has become (\w+)$/;
/** The errors that `expect_failures` can expect. Core logs them as errors before the test accepts them. */
const CONDITION_FAILURE = /^(?:Invalid value for variable|[\w ]{1,30}(?:precondition|postcondition|assertion) failed)$/;
const CONNECTION_ERROR = /^(?:connection error: |no reply from ssh server|SSH authentication failed)/;
const CONNECTED = /^(?:scp stderr|starting remote command|opening new ssh session)/;
const CONSOLE_START = /^(?:[╷│╵]|```|Error: |Warning: |panic: |Stack trace from |!!!!|\{"@)/;

/**
 * Reads the errors that core logs, in every version's format, and the indirect signs of errors that it does not log.
 */
export class LoggedErrors {
  /** Whether the command is `terraform test`, where an error may be expected. */
  private testing = false;
  /** Why a provisioner last failed to connect. Cleared when a connection succeeds. */
  private connectionError: string | undefined;
  private open: { diagnostic: Diagnostic; lines: string[] } | undefined;
  private actions: (Diagnostic["actions"] & { address?: string }) | undefined;
  /** The resources whose provisioner has failed, but whose error has not been logged yet. */
  private readonly provisioned: string[] = [];

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
    private readonly processes: PluginProcesses,
  ) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  /** Called when a run starts, with its command-line arguments. */
  command(args: string): void {
    this.testing = args.includes('{"test"');
    this.connectionError = undefined;
    this.provisioned.length = 0;
  }

  /** Reads an entry's first line. Returns false if the entry is not about an error. */
  entry(message: string): boolean {
    if (message.startsWith('vertex "')) {
      const [name = "", rest = ""] = vertexAt(detach(message), "vertex ".length) ?? [];
      if (rest.startsWith(" error: ")) this.vertexFailed(name, rest.slice(" error: ".length));
      else if (rest === SUBGRAPH_FAILED && resourceOf(name))
        this.emitIndirectError("Reading or planning the resource failed", resourceOf(name), true);
    } else if (message.startsWith("checkPlannedChange: ")) {
      const [, to, from] = ACTION_CHECK.exec(detach(message)) ?? [];
      if (from) this.actions = from === to ? undefined : { from, to, at: this.now() };
    } else if (message.startsWith("After incorporating ")) {
      const [, address, to] = BECAME.exec(detach(message)) ?? [];
      if (address) this.actions = { address, to, at: this.now() };
    } else if (CONNECTION_ERROR.test(message)) this.connectionError = detach(message);
    else if (this.connectionError && CONNECTED.test(message)) this.connectionError = undefined;
    else return message.includes("rr") && this.olderEntry(message);
    return true;
  }

  /** Reads a line without a prefix. Returns false if it may be console output, so that the console loses no line. */
  add(text: string): boolean {
    const open = this.open;
    if (!open) return false;
    if (open.lines.length >= LIMITS.diagnosticLines) {
      const note = limitNote("the rest of an error", LIMITS.diagnosticLines, open.diagnostic.at);
      this.sink.emit({ type: "note", note });
      this.end();
    } else if (CONSOLE_START.test(text) || readProgress(text, this.now)) this.end();
    else open.lines.push(detach(text));
    return this.open !== undefined && /^[\t ]/.test(text);
  }

  end(): void {
    const open = this.open;
    if (!open) return;
    this.open = undefined;
    for (const diagnostic of listedErrors({ ...open.diagnostic, detail: open.lines.join("\n").trim() }))
      this.sink.emit({ type: "error", diagnostic: withInconsistency(diagnostic) });
  }

  /**
   * Core logs an action's error twice: for the action, and for the vertex that triggers it. Neither entry sets the
   * error's `vertex`, so both merge with the single error that the console prints for the triggering resource.
   */
  private vertexFailed(name: string, summary: string): void {
    const action = actionOfVertex(name);
    if (action) {
      this.begin(summary, action.trigger);
      this.open?.lines.push(`In ${action.address}.`);
    } else this.begin(summary, resourceOf(name) ?? maskedResourceOf(name), name);
  }

  /** Before Terraform 1.0, core logs an error in one of these formats, or logs only that an error occurred. */
  private olderEntry(message: string): boolean {
    if (!/ err: | errored, | an error during |^Errors while/.test(message)) return false;
    const own = detach(message);
    const [, address, applyError] = APPLY_ERRORED.exec(own) ?? [];
    const [, step, evalError] = EVAL_ERROR.exec(own) ?? [];
    const provisioned = PROVISIONING.exec(own)?.[1];
    const failed = provisioned ?? TAINTED.exec(own)?.[1];
    if (applyError) this.begin(applyError, address);
    else if (evalError) this.begin(evalError, step === "ApplyPost" ? this.provisioned.shift() : undefined);
    else if (failed) this.emitIndirectError(provisioned ? "A provisioner failed" : "The create failed", failed);
    else if (own.startsWith("dag/walk: upstream of "))
      this.emitIndirectError("A step failed, and the steps that depend on it were skipped");
    else return false;
    if (provisioned && this.provisioned.length < LIMITS.openOperations) this.provisioned.push(provisioned);
    return true;
  }

  private emitIndirectError(summary: string, address?: string, partialAddress?: boolean): void {
    if (!this.testing)
      this.sink.emit({
        type: "error",
        diagnostic: { summary, detail: "", address, partialAddress, source: "walk", at: this.now() },
      });
  }

  private begin(summary: string, address: string | undefined, vertex?: string): void {
    this.end();
    if (this.testing && CONDITION_FAILURE.test(summary)) return;
    const diagnostic: Diagnostic = { summary, detail: "", address, vertex, source: "log", at: this.now() };
    if (summary.startsWith("Plugin did not respond")) diagnostic.pluginExit = this.processes.lastBadExit;
    if (summary.endsWith("inconsistent final plan")) {
      if ((this.actions?.address ?? address) === address) diagnostic.actions = this.actions;
      this.actions = undefined;
    }
    const connection = /^(?:file|remote-exec) provisioner error/.test(summary) && this.connectionError;
    this.open = {
      diagnostic,
      lines: connection ? [`The last attempt to connect failed with: ${connection}`] : [],
    };
  }
}

/** Up to Terraform 0.14, the log has a consistency error's summary and detail on one line. */
function withInconsistency(diagnostic: Diagnostic): Diagnostic {
  const colon = diagnostic.summary.indexOf(": ");
  if (colon < 0 || !stageOfSummary(diagnostic.summary)) return diagnostic;
  const summary = diagnostic.summary.slice(0, colon);
  const detail = diagnostic.summary.slice(colon + 2);
  const inconsistency = parseInconsistency(summary, detail, diagnostic.at);
  return { ...diagnostic, summary, detail, inconsistency, address: inconsistency?.address ?? diagnostic.address };
}
