import type { Diagnostic } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach, oneLine } from "../../model/text.js";
import { parseDiagnostic } from "../terraform/diagnostic-text.js";
import type { OwnError } from "./wrapper.js";

/** Messages that Terragrunt logs at level ERROR without stopping. */
const NON_FATAL_ERROR =
  /Retry \d+ of \d+|^(?:failed to (?:cleanup worktrees|set console mode)|Error (?:ending|ensuring) run for|Error (?:flushing output|shutting down engine)|Failed to (?:get provider|release lock file|forwarding signal)|remote \S+ unreachable|Suggested fixes:)/;
/** Messages that say only that something failed. The reason is in Terraform's error or in another message. */
const FAILURE_WITHOUT_REASON =
  /^(?:\S+ invocation failed in |Unable to determine underlying exit code|Errors encountered running \w+_hooks|Unit '.*' (?:did not run|encountered an error)|Cannot process module |(?:Module|Dependency) \S+ .{0,500}finished with an error|Encountered error while evaluating locals|(?:\[.*\] )?exit status \d+$)|errors? occurred:$/;
const FAILED_COMMAND = /^Failed to execute "(\S+)(?: (\S+?))?[" ]/;
const TERRAFORM = /terraform|tofu/;
const SUBCOMMAND = /^(?:init|validate|plan|apply|destroy|import|refresh|output|show)$/;
/** The heading of the errors that a run ends with. */
const ERROR_LIST_HEADING = /^(?:Run failed: )?(?:\d+ )?errors? occurred:$/;
const ITEM = /^\t?\* /m;
/** The `bare` format, and older versions, put the unit after the message. */
const UNIT_FIELD = /\s{1,4}prefix=\[.*\]$/;
const MAX_TERRAGRUNT_ERROR_LINES = 200;

interface TerragruntErrorMessage {
  lines: string[];
  unit: string;
  at: Moment;
}

/** Reads Terragrunt's own errors, separating those that give a reason from those that only say Terraform failed. */
export class TerragruntErrors {
  private open: TerragruntErrorMessage | undefined;
  /** The reasons given so far. Terragrunt logs an error where it happens, and again when the run ends. */
  private readonly reasons: string[] = [];

  constructor(private readonly emit: (diagnostic: Diagnostic, unit: string) => void) {}

  get isOpen(): boolean {
    return this.open !== undefined;
  }

  add({ text, startsMessage }: OwnError, unit: string, at: Moment): void {
    const lines = detach(text).replace(UNIT_FIELD, "").split("\n");
    if (startsMessage && !this.continuesDiagnostic(text, unit)) {
      this.end();
      this.open = { lines, unit, at };
    } else if (this.open && this.open.lines.length < LIMITS.diagnosticLines) this.open.lines.push(...lines);
  }

  end(): void {
    const open = this.open;
    this.open = undefined;
    if (!open) return;
    const [first = "", ...rest] = open.lines;
    const items = ERROR_LIST_HEADING.test(first.trim()) ? rest.join("\n").split(ITEM).slice(1) : [];
    for (const item of items) this.report({ ...open, lines: item.split("\n") }, true);
    if (!items.length) this.report(open, /^(?:Error: |Hook "|Run failed: )/.test(first));
  }

  /** Terragrunt logs each line of a configuration error as a separate message, then repeats the error on one line. */
  private continuesDiagnostic(text: string, unit: string): boolean {
    const [heading = ""] = this.open?.unit === unit ? this.open.lines : [];
    if (!heading.startsWith("Error: ") || text.startsWith("Error: ")) return false;
    return (
      !text.includes(`${heading.slice("Error".length)};`) && !FAILURE_WITHOUT_REASON.test(text.split("\n", 1)[0] ?? "")
    );
  }

  /** An error that is not known to be fatal counts only if the run did not succeed and has no other error. */
  private report({ lines, unit, at }: TerragruntErrorMessage, isFatal: boolean): void {
    const [first = "", ...rest] = lines.slice(0, MAX_TERRAGRUNT_ERROR_LINES);
    const reason = oneLine(first).replace(/^(?:Error|Run failed): /, "");
    if (!reason || NON_FATAL_ERROR.test(reason)) return;
    const summary = `Terragrunt failed: ${reason}`;
    if (!this.isNewReason(reason)) this.emit({ summary, detail: "", source: "wrapper", at }, unit);
    else {
      if (this.reasons.length < LIMITS.sources) this.reasons.push(reason);
      const { detail, configuredAt } = parseDiagnostic(summary, rest, true, at);
      this.emit({ summary, detail, configuredAt, source: isFatal ? "console" : "provider", at }, unit);
    }
  }

  private isNewReason(reason: string): boolean {
    // Other programs log in the same two formats, but Terragrunt never quotes its message.
    if (FAILURE_WITHOUT_REASON.test(reason) || /^".*"(?: \w+=.*)?$/.test(reason)) return false;
    const [, program, subcommand = ""] = FAILED_COMMAND.exec(reason) ?? [];
    if (program && (TERRAFORM.test(program) || SUBCOMMAND.test(subcommand))) return false;
    const repeats = (earlier: string): boolean =>
      reason === earlier || reason.includes(`: ${earlier};`) || earlier.includes(`(command: ${program}`);
    return !this.reasons.some(repeats);
  }
}
