import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";

const STEP =
  /\b(Step \d+(?:\/\d+)?) error(?: running import)?: (ImportStateVerify attributes not equivalent|Check failed: .*)/;
const RUNNING = /^=== (?:RUN|NAME|CONT) +(\S+)/;
const FAILED = /^\s*--- FAIL: (\S+)/;
/** A line of go-cmp's difference: `-` is the state after the apply, and `+` that after the import. */
const DIFFERENCE = /^\s*([-+])\s+"([^"]+)":\s+(.*),$/;

interface FailedStep {
  step: string;
  message: string;
  values: Map<string, { "-"?: string; "+"?: string }>;
  at: Moment;
}

/** Reads a step of a provider's acceptance test that failed with no error of Terraform's: a check, or an import. */
export class AcceptanceTestReader {
  private test: string | undefined;
  private open: FailedStep | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Looks at a line, which other readers may want as well. */
  see(text: string): void {
    const running = text.startsWith("=== ") ? RUNNING.exec(text)?.[1] : undefined;
    const [, step, message = ""] = (text.includes("Step ") && STEP.exec(detach(text))) || [];
    if (running || step) this.end();
    if (running) this.test = detach(running);
    else if (step) this.open = { step, message, values: new Map(), at: this.now() };
    else if (this.open) this.add(this.open, text);
  }

  end(): void {
    const open = this.open;
    if (!open) return;
    this.open = undefined;
    const summary = `${[this.test, open.step].filter(Boolean).join(", ")}: ${open.message}`;
    const detail = [...open.values]
      .map(
        ([name, { "-": applied = "nothing", "+": imported = "nothing" }]) =>
          `* ${name}: ${applied} after the apply, ${imported} after the import`,
      )
      .join("\n");
    this.sink.emit({ type: "error", diagnostic: { summary, detail, source: "console", at: open.at } });
  }

  private add({ values }: FailedStep, text: string): void {
    const [, sign, name = "", value] = DIFFERENCE.exec(detach(text)) ?? [];
    if (sign && values.size < LIMITS.diagnosticLines) values.set(name, { ...values.get(name), [sign]: value });
    const failed = FAILED.exec(text)?.[1];
    if (!failed) return;
    this.test ??= detach(failed);
    this.end();
    this.test = undefined;
  }
}
