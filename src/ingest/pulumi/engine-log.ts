import { partsOf } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { type EngineEntry, engineEntryOf } from "./engine-entry.js";
import { findSecretsInEngineMessage } from "./engine-secrets.js";
import { diagnosticOfError, type PulumiError } from "./error.js";
import type { PulumiResources } from "./resources.js";

const SIGN_OF_ENGINE =
  /urn:pulumi:|^(?:StepExecutor worker|deploymentExecutor\.|(?:event|default)Sink::|langhost\[|Provider\[|ResourceMonitor\.|GetPluginPath\(|gatherPluginsFrom|(?:Unm|M)arshaling property for RPC|\*\*\* Starting \w+\(preview=)/;
/** `pulumi logs decrypt` prints the worker's number as `%!d(float64=2)`. */
const ENGINE_STEP =
  /^StepExecutor worker\S+: (?:applying )?step ([a-z-]+) on (urn:pulumi:.+?) (\(preview false\)$|retired$|failed with an error: )(.*)/s;
const CHECK = /^Provider\[.{1,200}?\]\.Check\((urn:pulumi:.+)\) executing/;
/** The engine does not log the end of every kind of step. */
const DELETED = /^Provider\[.{1,200}?\]\.Delete\((urn:pulumi:.+?),.*\) success$/;
const COMPLETE = /^\*\*\* \w+\(preview=\w+\) complete|^StepExecutor worker.* worker threads all exited$/;
const ENGINE_ERROR = /^(?:event|default)Sink::Error\((.*)/s;
/** The HTTP dumps of the azure-native provider, which a dialect parses. */
const DUMP = /^HTTP Re(?:quest|sponse) Begin /;
const COLOUR_TAG = /<\{%[\w ]{1,20}%\}>/g;
const ENGINE_STEP_ACTIONS = new Map<string, Action>([
  ["create", "Create"],
  ["create-replacement", "Create"],
  ["update", "Update"],
  ["delete", "Delete"],
  ["delete-replaced", "Delete"],
]);
const MAX_ENGINE_ERROR_LINES = 200;

interface OpenError extends PulumiError {
  /** Whether the error was logged for the display. Such a message has no address, and ends with a parenthesis. */
  isDisplayed: boolean;
}

/**
 * Reads the steps and errors in the Pulumi engine's log, from `-v` or `pulumi logs decrypt`. Like those of the display
 * and the gRPC log, its events have no time, so that all three inputs can be scanned together.
 */
export class EngineLogReader {
  private active = false;
  private clock = 0;
  private readonly steps = new Map<string, { action: Action; start: number }>();
  private error: OpenError | undefined;
  /** The details of recent display errors, keyed by summary. The step error that follows each has the address. */
  private readonly details = new Map<string, string>();

  constructor(
    private readonly sink: Sink,
    private readonly resources: PulumiResources,
    private readonly now: () => Moment,
    private readonly readDump: (message: string) => void,
  ) {}

  /** Returns false if the line is not part of the engine's log. */
  read(line: string): boolean {
    const entry = engineEntryOf(line);
    if (!entry) return this.error !== undefined && this.continues(this.error, line);
    this.endError();
    if (DUMP.test(entry.message)) {
      if (entry.isWhole) this.readDump(entry.message);
      return entry.isWhole;
    }
    if (!this.active && !SIGN_OF_ENGINE.test(entry.message)) return false;
    if (!this.active) this.sink.emit({ type: "tool", tool: "Pulumi" });
    this.active = true;
    this.entry(entry);
    return true;
  }

  endError(): void {
    const error = this.error;
    this.error = undefined;
    if (!error) return;
    let text = error.lines.join("\n");
    if (error.isDisplayed) text = text.replace(/\)\s*$/, "");
    // Remove the `error:` and `Preview failed:` labels, which the matching step error does not have.
    const lines = text
      .replace(COLOUR_TAG, "")
      .replace(/^(?:error: )?(?:Preview failed: )?/, "")
      .split("\n");
    const trimmed = lines.map((line) => line.trim()).filter(Boolean);
    const diagnostic = diagnosticOfError({ ...error, lines: trimmed }, this.resources);
    if (this.details.size >= LIMITS.openOperations) this.details.clear();
    if (error.isDisplayed) this.details.set(diagnostic.summary, diagnostic.detail);
    else diagnostic.detail ||= this.details.get(diagnostic.summary) ?? "";
    if (diagnostic.summary) this.sink.emit({ type: "error", diagnostic });
  }

  /** Called at the end of the file. Reports how long each unfinished step had been running at the last entry. */
  flush(): void {
    this.endError();
    for (const [address, { action, start }] of this.steps) {
      const elapsed = this.clock - start;
      if (elapsed > 0) this.sink.emit({ type: "progress", address, action, elapsed, at: this.now() });
    }
    this.steps.clear();
  }

  private entry({ message, clock, isWhole }: EngineEntry): void {
    this.clock = clock;
    findSecretsInEngineMessage(message, this.sink.secrets);
    const [, operation, urn = "", outcome = "", reason = ""] = ENGINE_STEP.exec(message) ?? [];
    const displayed = ENGINE_ERROR.exec(message)?.[1];
    const checked = CHECK.exec(message)?.[1];
    const deleted = DELETED.exec(message)?.[1];
    if (operation) this.step(ENGINE_STEP_ACTIONS.get(operation), detach(urn), outcome, reason);
    else if (displayed !== undefined) this.error = { lines: [detach(displayed)], isDisplayed: true, at: this.now() };
    // The display may show a resource before its step starts, and needs the URN by then.
    else if (checked) this.resources.add(detach(checked));
    else if (deleted) this.endStep(deleted);
    else if (COMPLETE.test(message)) for (const address of this.steps.keys()) this.endStep(address, false);
    // Only a message that starts with a colour tag also ends with one.
    if (isWhole || (displayed !== undefined && (!displayed.startsWith("<{%") || endsMessage(displayed))))
      this.endError();
  }

  private step(action: Action | undefined, address: string, outcome: string, reason: string): void {
    const at = this.now();
    this.resources.add(address);
    if (outcome === "retired") this.endStep(address);
    else if (outcome.startsWith("failed")) {
      this.steps.delete(address);
      this.error = { lines: [detach(reason)], address, isDisplayed: false, at };
    } else if (action && !partsOf(address).type.startsWith("pulumi:") && this.steps.size < LIMITS.openOperations) {
      this.steps.set(address, { action, start: this.clock });
      this.sink.emit({ type: "apply-start", address, action, logged: false, at });
    }
  }

  private endStep(address: string, endedJustNow = true): void {
    const step = this.steps.get(address);
    if (!step) return;
    this.steps.delete(address);
    const took = endedJustNow && this.clock >= step.start ? this.clock - step.start : undefined;
    this.sink.emit({ type: "apply-end", address: detach(address), action: step.action, took, at: this.now() });
  }

  /** A step error has no end marker, and display output may follow it, so only list lines count as its continuation. */
  private continues(error: OpenError, line: string): boolean {
    const belongs = error.lines.length < MAX_ENGINE_ERROR_LINES && (error.isDisplayed || /^(?:\t|\s*\* )/.test(line));
    if (belongs) error.lines.push(detach(line));
    if (!belongs || (error.isDisplayed && endsMessage(line))) this.endError();
    return belongs;
  }
}

function endsMessage(line: string): boolean {
  return line.endsWith("%}>)");
}
