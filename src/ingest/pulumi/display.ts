import { parseWholeJson } from "../../api/body/json.js";
import type { Action, PlannedChange } from "../../model/change.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { ABSENT, type ObjectValue, UNLOGGED, type Value } from "../../model/value.js";
import type { Sink } from "../sink.js";
import { splitAtArrow } from "../terraform/scanner.js";
import { diagnosticOfError, type PulumiError } from "./error.js";
import type { PulumiResources } from "./resources.js";
import { SameValues } from "./same-values.js";
import { fromProperty } from "./values.js";

const SIGN_OF_PULUMI =
  /^(?:Previewing \w+|Updating|Importing|Destroying|Refreshing) \(\S+\):?\s*$|^Diagnostics:\s*$|pulumi:pulumi:Stack|urn:pulumi:|error: anonymous\.pp|^ {0,4}[\w-]+:[\w/.-]*:[A-Z]\w+ \(.+\):$|^\s{0,12}error: +(?:\d+ errors? occurred:|sdk-v2\/|(?:[Pp]review|update) failed|[\w-]+:[\w/.-]*:\w+ resource '|Running program ')|^\s{0,80}[-+~ ]{0,3}[\w-]+:[\w/.-]*:[A-Z]\w+: \((?:create|update|replace|delete|same)\)$/;
const TYPE = String.raw`([\w-]+:[\w/.-]*:\w+)`;
const ROW = new RegExp(String.raw`^\s?([-+~=<> ]{1,3})[\s│├└─]{0,40}${TYPE} +(\S+) +(\*{0,2}[a-z]*)`);
const SECTION = new RegExp(String.raw`^ {0,4}${TYPE} \((.+)\):\s*$`);
const DIFF_HEADING = new RegExp(String.raw`^\s{0,80}[-+~=<> ]{0,3}${TYPE}: \(([\w -]+)\)`);
const DIFF_PROPERTY_LINE = /^(\s{1,80})([-+~]) (\w+) *: (.*)$/;
const DISPLAY_ERROR_LINE = /^\s{0,12}error: +(.*)/;
const ERROR_CONTINUATION_LINE = /^[\s|]\s*\S/;
const MAX_DISPLAY_ERROR_LINES = 200;
const PULUMI_COMMAND_HEADING = /^(\w+)(?: \w+)? \(\S+\):?\s*$/;
const PULUMI_COMMAND_BY_HEADING = new Map([
  ["Previewing", "preview"],
  ["Updating", "up"],
  ["Destroying", "destroy"],
  ["Refreshing", "refresh"],
  ["Importing", "import"],
]);
const ROW_START_STATUSES = new Map<string, Action>([
  ["creating", "Create"],
  ["updating", "Update"],
  ["deleting", "Delete"],
]);
const ROW_END_STATUSES = new Map<string, Action>([
  ["created", "Create"],
  ["updated", "Update"],
  ["deleted", "Delete"],
]);

function shownValue(text: string | undefined): Value {
  const json = text === undefined ? undefined : parseWholeJson(text);
  return fromProperty(json);
}

function partialObject(): ObjectValue {
  return { kind: "object", entries: new Map(), partial: true };
}

/** A resource that the `--diff` display shows as an update. */
interface Update extends Pick<PlannedChange, "at"> {
  urn?: string;
  indent?: string;
  prior: ObjectValue;
  planned: ObjectValue;
  lines: Map<string, number>;
  sameValues: SameValues;
}

/** Reads Pulumi's console output: progress rows, the `--diff` display and errors. */
export class PulumiDisplayReader {
  private active = false;
  /** The resource that the lines under `Diagnostics:` are about. */
  private section: string | undefined;
  /** The resources whose last progress row shows a completed step and no errors. */
  private readonly succeeded = new Set<string>();
  /** The command whose heading was read last. Cleared when the command fails. */
  private running: string | undefined;
  private update: Update | undefined;
  private error: PulumiError | undefined;
  /** Errors just before the current line that are not yet known to be Pulumi's. Git prints `error: ` too. */
  private unconfirmedErrors: PulumiError[] = [];

  constructor(
    private readonly sink: Sink,
    private readonly resources: PulumiResources,
    private readonly now: () => Moment,
  ) {}

  add(line: string): boolean {
    if (!this.active && !this.activate(line)) return false;
    const text = detach(line.slice(0, 20_000));
    // Output of a resource's own program appears under its name too, and may say "error:" despite succeeding.
    const message = this.succeeded.has(this.section ?? "") ? undefined : DISPLAY_ERROR_LINE.exec(text)?.[1];
    const isStructure = message !== undefined || SECTION.test(text) || DIFF_HEADING.test(text) || ROW.test(text);
    if (
      this.error &&
      !isStructure &&
      ERROR_CONTINUATION_LINE.test(text) &&
      this.error.lines.length < MAX_DISPLAY_ERROR_LINES
    ) {
      this.error.lines.push(text.trim());
      return true;
    }
    this.endError();
    if (isStructure || /^\S/.test(text)) this.endUpdate();
    this.followCommand(text);
    if (message !== undefined) this.error = { lines: [message], address: this.section, at: this.now() };
    else if (/^(?:Resources|Outputs):/.test(text)) this.section = undefined;
    else return this.heading(text) || this.row(text) || this.property(text);
    return true;
  }

  end(): void {
    this.endError();
    this.endUpdate();
  }

  /**
   * Detects Pulumi output. Pasted text may start with several errors, of which only a later one is clearly Pulumi's.
   */
  private activate(line: string): boolean {
    this.active = SIGN_OF_PULUMI.test(line);
    const message = line.includes("error: ") ? DISPLAY_ERROR_LINE.exec(line)?.[1] : undefined;
    const last = this.unconfirmedErrors.at(-1);
    if (this.active) {
      if (message !== undefined) for (const error of this.unconfirmedErrors) this.report(error);
    } else if (message !== undefined) {
      if (this.unconfirmedErrors.length < MAX_DISPLAY_ERROR_LINES)
        this.unconfirmedErrors.push({ lines: [detach(message)], at: this.now() });
    } else if (last && ERROR_CONTINUATION_LINE.test(line) && last.lines.length < MAX_DISPLAY_ERROR_LINES)
      last.lines.push(detach(line.trim()));
    else if (last && line !== "") this.unconfirmedErrors = [];
    return this.active;
  }

  /** Pulumi prints its summary after a failure too, so the summary means success only if no error came before it. */
  private followCommand(text: string): void {
    const name = PULUMI_COMMAND_BY_HEADING.get(PULUMI_COMMAND_HEADING.exec(text)?.[1] ?? "");
    if (name) {
      this.running = name;
      this.sink.emit({ type: "command", command: { name, flags: [] } });
    } else if (this.running && text.startsWith(this.running === "preview" ? "Resources:" : "Duration: "))
      this.sink.emit({ type: "succeeded", command: this.running });
  }

  private heading(text: string): boolean {
    const [, type, name = ""] = SECTION.exec(text) ?? [];
    if (type) {
      this.section = type === "pulumi:pulumi:Stack" ? undefined : this.resources.addressOf(type, name);
      return true;
    }
    const step = DIFF_HEADING.exec(text)?.[2];
    if (step === "update")
      this.update = {
        prior: partialObject(),
        planned: partialObject(),
        lines: new Map(),
        sameValues: new SameValues(),
        at: this.now(),
      };
    const urn = /^\s*\[urn=(.+)\]$/.exec(text)?.[1];
    if (urn) this.resources.add(urn);
    if (urn && this.update) this.update.urn ??= urn;
    return step !== undefined || urn !== undefined;
  }

  private row(text: string): boolean {
    const [, mark = "", type, name = "", status = ""] = ROW.exec(text) ?? [];
    if (!type) return false;
    const at = this.now();
    if (type.startsWith("pulumi:")) {
      this.sink.emit({ type: "tool", tool: "Pulumi" });
      return true;
    }
    const address = this.resources.addressOf(type, name);
    const started = ROW_START_STATUSES.get(status);
    const ended = ROW_END_STATUSES.get(status);
    if (!ended || /\b\d+ errors?\b/.test(text)) this.succeeded.delete(address);
    else if (this.succeeded.size < LIMITS.recordLines) this.succeeded.add(address);
    if (mark.includes("=")) this.resources.addImport(address);
    if (started) this.sink.emit({ type: "apply-start", address, action: started, logged: false, at });
    if (ended) this.sink.emit({ type: "apply-end", address, action: ended, at });
    return true;
  }

  private property(text: string): boolean {
    const update = this.update;
    update?.sameValues.add(text);
    const [, indent, mark, name = "", rest = ""] = DIFF_PROPERTY_LINE.exec(text) ?? [];
    if (!update || !mark) return false;
    update.indent ??= indent;
    if (indent !== update.indent) return true;
    const [first, second] = splitAtArrow(rest, " => ");
    update.prior.entries.set(name, mark === "+" ? ABSENT : shownValue(first));
    update.planned.entries.set(name, mark === "-" ? UNLOGGED : shownValue(mark === "+" ? first : second));
    update.lines.set(name, this.now().line);
    return true;
  }

  private endUpdate(): void {
    const update = this.update;
    this.update = undefined;
    if (!update?.urn) return;
    const { urn: address, prior, planned, lines, at } = update;
    const note = update.sameValues.noteOn(address, at);
    if (note) this.sink.emit({ type: "note", note });
    this.sink.emit({
      type: "planned",
      change: { address, action: "Update", prior, planned, replacePaths: [], source: "console", at, lines },
    });
  }

  private endError(): void {
    if (this.error) this.report(this.error);
    this.error = undefined;
  }

  private report(error: PulumiError): void {
    this.running = undefined;
    this.sink.emit({ type: "error", diagnostic: diagnosticOfError(error, this.resources) });
  }
}
