import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { describeTestFailure } from "./failure.js";
import { type TestMessage, testMessageIn } from "./messages.js";

const RUNNING = /^=== (?:RUN|NAME|CONT) +(\S+)/;
const RESULT = /^\s*--- (FAIL|PASS|SKIP): (\S+)/;
const PACKAGE_RESULT = /^(?:FAIL|PASS|ok)(?:\s|$)/;
const MAX_TEST_LINE_LENGTH = 20_000;

interface PrintedTestMessage extends TestMessage {
  test: string | undefined;
  lines: string[];
  at: Moment;
}

/**
 * Reads why a provider's acceptance test failed. With `-v`, `go test` names a test before its messages and gives its
 * result after them. Without it, the messages of a failed test follow its result.
 */
export class AcceptanceTestReader {
  private test: string | undefined;
  private isVerbose = false;
  private open: PrintedTestMessage | undefined;
  /** Each running test's last message, unless the library reported a failure. `t.Fatal` output looks like `t.Log`. */
  private readonly lastMessages = new Map<string, PrintedTestMessage>();
  /** The test whose messages are being printed after its result. */
  private failed: string | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Inspects a line without consuming it, since other readers may need it too. */
  see(text: string): void {
    const running = text.startsWith("=== ") ? RUNNING.exec(text)?.[1] : undefined;
    const [, result, name = ""] = (text.includes("--- ") && RESULT.exec(text)) || [];
    if (running) {
      this.end();
      this.test = detach(running);
      this.isVerbose = true;
    } else if (result) this.testEnded(detach(name), result === "FAIL");
    else if ((this.open || this.failed) && PACKAGE_RESULT.test(text)) this.end();
    else this.message(text.slice(0, MAX_TEST_LINE_LENGTH));
  }

  end(): void {
    this.endMessage();
    if (this.failed) this.reportLastMessage(this.failed);
    this.failed = undefined;
  }

  private message(line: string): void {
    const message = testMessageIn(line);
    if (message) {
      this.endMessage();
      const { step, text, isFailure } = message;
      this.open = { step, text: detach(text), isFailure, test: this.test, lines: [], at: this.now() };
    } else if (this.open && this.open.lines.length < LIMITS.diagnosticLines) this.open.lines.push(detach(line));
  }

  private testEnded(name: string, hasFailed: boolean): void {
    // An excerpt may start with a message, so that only the result line names its test.
    if (hasFailed && this.open?.isFailure && !this.open.test) {
      this.open.test = name;
      this.isVerbose = true;
    }
    this.end();
    if (hasFailed) this.reportLastMessage(name);
    this.lastMessages.delete(name);
    this.test = this.failed = hasFailed && !this.isVerbose ? name : undefined;
  }

  private endMessage(): void {
    const open = this.open;
    this.open = undefined;
    if (!open) return;
    const { test = "", isFailure } = open;
    if (isFailure) this.report(open);
    // Tests that are not named `TestAcc…` are unrelated to Terraform.
    if (!test.startsWith("TestAcc") || this.lastMessages.get(test)?.isFailure) return;
    if (this.lastMessages.has(test) || this.lastMessages.size < LIMITS.openOperations)
      this.lastMessages.set(test, { ...open, lines: isFailure ? [] : open.lines.slice(0, 50) });
  }

  private reportLastMessage(test: string): void {
    const last = this.lastMessages.get(test);
    this.lastMessages.delete(test);
    if (last && !last.isFailure)
      this.report({ ...last, text: `the test failed, and its last message was: ${last.text}` });
  }

  private report({ test, step, text, lines, at }: PrintedTestMessage): void {
    const description = describeTestFailure(text, lines, this.sink.secrets);
    if (!description) return;
    const place = [test, step].filter(Boolean).join(", ");
    const summary = place ? `${place}: ${description.summary}` : description.summary;
    this.sink.emit({ type: "error", diagnostic: { ...description, summary, at } });
  }
}
