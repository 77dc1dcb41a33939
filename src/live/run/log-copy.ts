import { createWriteStream, openSync, type WriteStream } from "node:fs";
import { finished } from "node:stream/promises";
import { InputError, messageOf } from "../../model/errors.js";
import { AskedEntries } from "./asked-entries.js";

/** Writes the user's `TF_LOG_PATH` in Terraform's place, with only the entries that the user's variables ask for. */
export class LogCopy {
  private readonly entries: AskedEntries;
  private readonly file: WriteStream | undefined;
  private failure: unknown;

  constructor(
    private readonly path: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.entries = new AskedEntries(env);
    try {
      // Terraform opens it for reading too, which keeps a named pipe from waiting for its reader.
      this.file = createWriteStream(path, { fd: openSync(path, "a+") }).on("error", () => {});
    } catch (error) {
      this.failure = error;
    }
  }

  /** Takes whole lines of the run's log. */
  readonly write = (lines: Buffer): void => {
    if (!this.file?.writable) return;
    // Latin-1 keeps every byte as it is.
    const asked = (lines.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []).filter((line) =>
      this.entries.includes(line.trimEnd()),
    );
    if (asked.length) this.file.write(asked.join(""), "latin1");
  };

  /** Like Terraform, a run goes on if its log cannot be written. That is told only here. */
  async close(): Promise<void> {
    const failure = this.file ? await finished(this.file.end()).catch((error: unknown) => error) : this.failure;
    if (failure) throw new InputError(`${this.path} cannot be written (${messageOf(failure)}). Check TF_LOG_PATH.`);
  }
}
