import { limitNote, type Note } from "../model/coverage.js";
import type { LogEvent } from "../model/event.js";
import { LIMITS } from "../model/limits.js";
import { PulumiResources } from "./pulumi/resources.js";
import type { SecretFinder } from "./secrets/finder.js";
import { findSecretsInEvent } from "./secrets/in-event.js";
import type { Sink } from "./sink.js";
import { UnitReader } from "./unit.js";
import { TerragruntErrors } from "./wrappers/terragrunt-errors.js";
import { Unwrapper } from "./wrappers/unwrapper.js";
import type { Carried } from "./wrappers/wrapper.js";

/** Receives each event with the name of its Terragrunt unit or container. The name is "" in a single-unit log. */
export type EventListener = (event: LogEvent, unit: string) => void;

/**
 * The reading code and the analysis code are each larger than a processor's caches, so they alternate in long batches.
 * Events are buffered until either of these limits is reached, which saves a sixth of the run time.
 */
const MAX_BUFFERED_EVENTS = 400;
const MAX_BUFFERED_CHARACTERS = 1_000_000;

/** Turns the lines of a log into events, independently of how the events are used. */
export class LogReader {
  /** The number of the line last read. */
  line = 0;
  private file = "";
  private unwrapper = new Unwrapper();
  private readonly units = new Map<string, UnitReader>();
  private readonly terragrunt = new TerragruntErrors((diagnostic, unit) =>
    this.emit({ type: "error", diagnostic }, unit),
  );
  private unitName = "";
  private unit: UnitReader;
  private sawEvent = false;
  private held: { event: LogEvent; unit: string }[] = [];
  private heldCharacters = 0;

  constructor(
    private readonly listener: EventListener,
    private readonly secrets: SecretFinder,
    private readonly resources = new PulumiResources(),
  ) {
    this.unit = this.unitNamed("");
  }

  /** Whether any input so far had a known format. */
  get recognised(): boolean {
    return this.sawEvent || [...this.units.values()].some((unit) => unit.sawEntry);
  }

  /** Starts reading a file, or a part of a file that begins at `firstLine`. */
  begin(file: string, firstLine = 1): void {
    this.file = file;
    this.line = firstLine - 1;
    this.unwrapper = new Unwrapper();
    for (const unit of this.units.values()) unit.cursor.file = file;
  }

  /** Reads the next line, and returns whether it is console output rather than log output. */
  read(raw: string): boolean {
    this.line++;
    this.heldCharacters += raw.length;
    if (this.heldCharacters > MAX_BUFFERED_CHARACTERS || this.held.length >= MAX_BUFFERED_EVENTS) this.deliver();
    if (this.unwrapper.isBare && this.unit.canSkip(raw)) return false;
    const text = this.unwrapper.peel(raw, this.line);
    const { ownError, unit } = this.unwrapper;
    if (ownError) this.terragrunt.add(ownError, unit, { file: this.file, line: this.line, time: undefined });
    else if (this.terragrunt.isOpen) this.terragrunt.end();
    if (text === undefined)
      return this.unwrapper.carried ? this.readCarried(this.unwrapper.carried) : this.unwrapper.droppedConsole;
    return this.readPeeled(text);
  }

  /** Like `read`, for a line that is being relayed. Returns the text to show on the console, if any. */
  readForConsole(raw: string): string | undefined {
    this.unwrapper.shown = undefined;
    return this.read(raw) ? (this.unwrapper.shown ?? raw) : undefined;
  }

  /** Skips the next line, which was too long to read, and adds a note about it. */
  skip(): void {
    this.line++;
    this.note(limitNote("a line", LIMITS.line, { file: this.file, line: this.line }));
  }

  /** Passes the buffered events to the listener. Their secrets were already reported when they were read. */
  deliver(): void {
    const { held } = this;
    this.held = [];
    this.heldCharacters = 0;
    for (const { event, unit } of held) this.listener(event, unit);
  }

  /** Called when live input has gone quiet. Anything that has no end marker is treated as complete. */
  idle(): void {
    this.terragrunt.end();
    for (const unit of this.units.values()) unit.idle();
    this.deliver();
  }

  /** Ends the file. */
  end(): void {
    this.terragrunt.end();
    for (const unit of this.units.values()) unit.flush();
    const line = this.unwrapper.firstOrphanLine;
    const message =
      "Terragrunt dropped the first line of each DEBUG entry, so HTTP requests are missing. Run Terragrunt with --log-level debug.";
    if (line) this.note({ code: "dropped-lines", message, file: this.file, line });
    this.deliver();
  }

  private emit(event: LogEvent, unit: string): void {
    this.sawEvent ||= event.type !== "error" || event.diagnostic.source !== "wrapper";
    findSecretsInEvent(event, this.secrets);
    this.held.push({ event, unit });
  }

  private note(note: Note): void {
    this.held.push({ event: { type: "note", note }, unit: "" });
  }

  private readPeeled(text: string): boolean {
    if (this.unwrapper.unit !== this.unitName) {
      this.unitName = this.unwrapper.unit;
      this.unit = this.unitNamed(this.unitName);
    }
    return (this.unit.read(text, this.line) && !this.unwrapper.withheld) || this.unwrapper.stdout;
  }

  private readCarried({ lines, rewrap }: Carried): boolean {
    const consoleLines = lines.filter((line) => this.readPeeled(this.unwrapper.peelCarried(line)));
    if (this.unwrapper.stdout) return true;
    if (!consoleLines.some((line) => line.trim())) return false;
    this.unwrapper.shown = rewrap(`${consoleLines.join("\n")}\n`);
    return true;
  }

  private unitNamed(name: string): UnitReader {
    const known = this.units.get(name);
    if (known) return known;
    if (this.units.size >= LIMITS.sources) {
      this.note(limitNote("a unit", LIMITS.sources, { file: this.file, line: this.line }));
      return this.unit;
    }
    const emit: Sink["emit"] = (event) => this.emit(event, name);
    const unit = new UnitReader({ emit, secrets: this.secrets }, this.resources);
    unit.cursor.file = this.file;
    this.units.set(name, unit);
    return unit;
  }
}
