import { limitNote } from "../../model/coverage.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { type JsonObject, stringOf } from "../../model/value.js";
import { findSecretsInEvent } from "../secrets/in-event.js";
import type { Sink } from "../sink.js";
import { fallbackError } from "../terraform/progress.js";

/** The provider calls that can fail while the command succeeds. */
export type OptionalCall = "Invoke" | "Configure";

interface HeldError {
  call: OptionalCall;
  diagnostic: Diagnostic;
  /** How many resources had been registered when the call failed. */
  registered: number;
}

/**
 * Tracks one preview or update in a gRPC log, to decide whether a failed `Invoke` or `Configure` made it fail. A
 * program may catch the error of an `Invoke`, and the engine waits for `Configure` only when it first uses that
 * provider.
 */
export class PulumiCommand {
  /** Keyed by error text, because a program may repeat the same lookup many times. */
  private readonly held = new Map<string, HeldError>();
  private sawStart = false;
  private registered = 0;
  private registrationFailed = false;
  /** Whether some other call has failed, which would explain a failed command. */
  private callFailed = false;

  constructor(private readonly sink: Sink) {}

  /** Keeps an error until the command's outcome is known. */
  hold(call: OptionalCall, diagnostic: Diagnostic): void {
    findSecretsInEvent({ type: "error", diagnostic }, this.sink.secrets);
    const key = `${diagnostic.summary}\n${diagnostic.detail}`;
    if (this.held.has(key) || this.held.size < LIMITS.openOperations)
      this.held.set(key, { call, diagnostic, registered: this.registered });
    else this.sink.emit({ type: "note", note: limitNote("a failed call", LIMITS.openOperations, diagnostic.at) });
  }

  /** Reports the error of a call that is not an `OptionalCall`. Such an error always fails the command. */
  fail(diagnostic: Diagnostic): void {
    this.callFailed = true;
    this.sink.emit({ type: "error", diagnostic });
  }

  /** Reads the response to `RegisterResource`. The log omits engine errors, so a failure shows as a missing URN. */
  registrationEnded(response: JsonObject): void {
    if (response.urn) this.registered++;
    else this.registrationFailed = true;
  }

  /** Reads the response to the language host's `Run`. `bail` means that the program has printed its own error. */
  programEnded(response: JsonObject, at: Moment): void {
    const error = stringOf(response.error) ?? "";
    if (!error && response.bail !== true) {
      // A program may exit cleanly when the engine stops it because a provider could not be configured.
      this.report(({ call }) => call === "Configure" && this.registrationFailed);
      return;
    }
    const causes = this.uncaughtInvokes(error);
    this.report((held) => held.call === "Configure" || causes.includes(held));
    this.sink.emit(fallbackError(error || "The Pulumi program failed. See the console output for its error.", at));
  }

  /** Called when a new preview or update starts. */
  start(): void {
    this.end();
    this.sawStart = true;
  }

  /**
   * Called at the end of the command or the log. Errors that are still held have no known outcome, for example in a
   * `destroy`, which runs no program.
   */
  end(): void {
    const isExcerpt = !this.sawStart && this.registered === 0;
    const undecided = [...this.held.values()].findLast((held) => held.call === "Invoke" && this.wasLast(held));
    if (undecided && !isExcerpt && !this.callFailed) {
      const { file, line } = undecided.diagnostic.at;
      const message = "An invoke failed, and the log does not show whether the program caught its error.";
      this.sink.emit({ type: "note", note: { code: "cut-off", message, file, line } });
    }
    this.report(({ call }) => call === "Configure" || isExcerpt);
    this.callFailed = false;
    this.registrationFailed = false;
  }

  /** The failed invokes that best explain why the program failed with `error`. */
  private uncaughtInvokes(error: string): HeldError[] {
    const invokes = [...this.held.values()].filter(({ call }) => call === "Invoke");
    const quoted = invokes.filter(({ diagnostic }) => error.includes(diagnostic.summary));
    if (quoted.length || this.callFailed) return quoted;
    const last = invokes.filter((held) => this.wasLast(held));
    // Registrations already in progress may finish after the invoke that ends the program.
    return last.length ? last : invokes;
  }

  /** Whether the program registered nothing after the call failed. */
  private wasLast({ registered }: HeldError): boolean {
    return registered === this.registered;
  }

  /** Reports the held errors that failed the command, and forgets the others. */
  private report(isCause: (held: HeldError) => boolean): void {
    const causes = [...this.held.values()].filter(isCause);
    this.held.clear();
    for (const { diagnostic } of causes) this.sink.emit({ type: "error", diagnostic });
  }
}
