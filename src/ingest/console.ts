import type { Moment } from "../model/position.js";
import { AcceptanceTestReader } from "./go-test/acceptance-test.js";
import { PlanTextReader } from "./plan/text.js";
import { bridgeAssertion } from "./pulumi/assertion.js";
import { PulumiDisplayReader } from "./pulumi/display.js";
import type { PulumiResources } from "./pulumi/resources.js";
import type { Sink } from "./sink.js";
import { DiagnosticReader } from "./terraform/diagnostics.js";
import { PanicReader } from "./terraform/panic.js";
import { readProgress } from "./terraform/progress.js";

const TRACE_HEADING = /^Stack trace from the (\S+) plugin:/;

/** Reads a CLI's console output: progress lines, the plan, errors and stack traces. */
export class ConsoleReader {
  private readonly plan: PlanTextReader;
  private readonly diagnostics: DiagnosticReader;
  private readonly panics: PanicReader;
  private readonly pulumi: PulumiDisplayReader;
  private readonly tests: AcceptanceTestReader;
  private inOutput = false;
  private crashedPlugin: string | undefined;

  constructor(
    private readonly sink: Sink,
    resources: PulumiResources,
    private readonly now: () => Moment,
  ) {
    this.plan = new PlanTextReader(sink, now);
    this.diagnostics = new DiagnosticReader(sink, now);
    this.pulumi = new PulumiDisplayReader(sink, resources, now);
    this.tests = new AcceptanceTestReader(sink, now);
    const emit: Sink["emit"] = (event) => {
      const diagnostic = event.type === "panic" ? bridgeAssertion(event.panic.message, event.panic.at) : undefined;
      sink.emit(diagnostic ? { type: "error", diagnostic: { ...diagnostic, panicked: true } } : event);
    };
    this.panics = new PanicReader({ ...sink, emit }, now);
  }

  /** Reads a progress line. No other console line is distinctive enough to be recognised inside a log entry. */
  readProgressLine(text: string): boolean {
    const events = readProgress(text, this.now);
    if (!events) return false;
    if (events.length) {
      this.diagnostics.interrupt();
      this.plan.abandon();
    }
    for (const event of events) this.sink.emit(event);
    return true;
  }

  /** Reads a line that has a known format or is part of the plan being printed. Returns false for any other line. */
  readKnown(text: string, line: number): boolean {
    if (this.skipsOutputValue(text)) return true;
    this.tests.see(text);
    if (this.panics.add(text) || this.plan.begin(text) || this.plan.add(text, line)) return true;
    if (this.readProgressLine(text) || this.diagnostics.begin(text)) return true;
    const plugin = text.startsWith("Stack ") ? TRACE_HEADING.exec(text)?.[1] : undefined;
    if (plugin) this.crashedPlugin = plugin;
    else if (!this.panics.begin(text.trimStart(), this.crashedPlugin)) return this.pulumi.add(text);
    this.diagnostics.end();
    this.pulumi.end();
    return true;
  }

  /** Skips the heredoc of a multi-line Terraform output, since its value may contain any text. */
  private skipsOutputValue(text: string): boolean {
    const wasInside = this.inOutput;
    this.inOutput = wasInside
      ? text !== "EOT" && !text.startsWith("╷")
      : text.endsWith(" = <<EOT") && /^[\w-]+ = <<EOT$/.test(text);
    return wasInside || this.inOutput;
  }

  /** Reads a console line that has no known format. */
  readOther(text: string): void {
    this.diagnostics.add(text);
  }

  /** Called when the console has gone quiet. Ends whatever is being collected. */
  idle(): void {
    this.plan.idle();
    this.tests.end();
    this.endErrors();
    this.pulumi.end();
  }

  /** Ends the error and the stack trace that are being collected, if any. */
  endErrors(): void {
    this.diagnostics.end();
    this.panics.end();
  }
}
