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

/** Receives each event with its Terragrunt unit or container; "" in a log that has only one. */
export type EventListener = (event: LogEvent, unit: string) => void;

/**
 * Reading and judging each have more code than a processor's caches hold, so they take turns in long stretches: events
 * are held back until there are so many, or so many characters have been read. That saves a sixth of the time.
 */
const MOST_HELD_EVENTS = 400;
const MOST_HELD_CHARACTERS = 1_000_000;

/** Turns the lines of a log into events. It knows nothing of what is done with them. */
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

  /** Whether anything so far was of a known format. */
  get recognised(): boolean {
    return this.sawEvent || [...this.units.values()].some((unit) => unit.sawEntry);
  }

  /** Starts a file, or with `firstLine` a part of one. */
  begin(file: string, firstLine = 1): void {
    this.file = file;
    this.line = firstLine - 1;
    this.unwrapper = new Unwrapper();
    for (const unit of this.units.values()) unit.cursor.file = file;
  }

  /** Reads the next line, and returns whether it is console output as opposed to the log's. */
  read(raw: string): boolean {
    this.line++;
    this.heldCharacters += raw.length;
    if (this.heldCharacters > MOST_HELD_CHARACTERS || this.held.length >= MOST_HELD_EVENTS) this.deliver();
    if (this.unwrapper.isBare && this.unit.passesOver(raw)) return false;
    const text = this.unwrapper.peel(raw, this.line);
    const { ownError, unit } = this.unwrapper;
    if (ownError) this.terragrunt.add(ownError, unit, { file: this.file, line: this.line, time: undefined });
    else if (this.terragrunt.isOpen) this.terragrunt.end();
    if (text === undefined)
      return this.unwrapper.carried ? this.readCarried(this.unwrapper.carried) : this.unwrapper.droppedConsole;
    return this.readPeeled(text);
  }

  /** The same for a line that is passed on: returns what the console may be shown of it, if anything. */
  readForConsole(raw: string): string | undefined {
    this.unwrapper.shown = undefined;
    return this.read(raw) ? (this.unwrapper.shown ?? raw) : undefined;
  }

  /** The next line was too long to read. */
  skip(): void {
    this.line++;
    this.note(limitNote("a line", LIMITS.line, { file: this.file, line: this.line }));
  }

  /** Hands the listener the events that are held back. Their secrets were reported as they were read. */
  deliver(): void {
    const { held } = this;
    this.held = [];
    this.heldCharacters = 0;
    for (const { event, unit } of held) this.listener(event, unit);
  }

  /** Live input has gone quiet, so whatever has no end marker is as whole as it will get. */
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
      "Terragrunt dropped the first line of each DEBUG entry, and with it the requests. Run it with --log-level debug.";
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
    const said = lines.filter((line) => this.readPeeled(this.unwrapper.peelCarried(line)));
    if (this.unwrapper.stdout) return true;
    if (!said.some((line) => line.trim())) return false;
    this.unwrapper.shown = rewrap(`${said.join("\n")}\n`);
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
