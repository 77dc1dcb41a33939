import { createWriteStream, openSync, type WriteStream } from "node:fs";
import { finished } from "node:stream/promises";
import { InputError, messageOf } from "../../model/errors.js";
import { RequestedEntries } from "./requested-entries.js";

/**
 * Writes the user's `TF_LOG_PATH` file instead of Terraform, with only the entries that the user's log levels request.
 */
export class LogCopy {
  private readonly entries: RequestedEntries;
  private readonly file: WriteStream | undefined;
  private failure: unknown;

  constructor(
    private readonly path: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.entries = new RequestedEntries(env);
    try {
      // Like Terraform, open for reading too, so that opening a named pipe does not block until it has a reader.
      this.file = createWriteStream(path, { fd: openSync(path, "a+") }).on("error", () => {});
    } catch (error) {
      this.failure = error;
    }
  }

  /** Takes whole lines of the run's log. */
  readonly write = (lines: Buffer): void => {
    if (!this.file?.writable) return;
    // Latin-1 keeps every byte as it is.
    const requested = (lines.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []).filter((line) =>
      this.entries.includes(line.trimEnd()),
    );
    if (requested.length) this.file.write(requested.join(""), "latin1");
  };

  /** As in Terraform, a log that cannot be written does not stop the run. The error is thrown only here. */
  async close(): Promise<void> {
    const failure = this.file ? await finished(this.file.end()).catch((error: unknown) => error) : this.failure;
    if (failure) throw new InputError(`${this.path} cannot be written (${messageOf(failure)}). Check TF_LOG_PATH.`);
  }
}
