import { closeSync, fchmodSync, fstatSync, openSync, writeFileSync, writeSync } from "node:fs";
import { InputError, messageOf } from "../model/errors.js";

/** Saves the raw input, including secrets, to a file that only its owner can read. */
export class SavedLog {
  private fd: number | undefined;
  private failure: InputError | undefined;

  constructor(private readonly path: string) {
    try {
      this.fd = openSync(path, "w", 0o600);
      // Opening an existing file does not change its mode.
      if (fstatSync(this.fd).isFile()) fchmodSync(this.fd, 0o600);
    } catch (error) {
      throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another file for --save.`);
    }
  }

  /** A write error, such as a full disk, does not stop the scan. `close` throws it. */
  readonly write = (chunk: Buffer): void => this.attempt((fd) => writeFileSync(fd, chunk));

  /** Overwrites the start of the file. Does nothing if the destination is a pipe. */
  rewriteStart(bytes: Buffer): void {
    this.attempt((fd) => fstatSync(fd).isFile() && writeSync(fd, bytes, 0, bytes.length, 0));
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
    if (this.failure) throw this.failure;
  }

  private attempt(write: (fd: number) => unknown): void {
    if (this.fd === undefined || this.failure) return;
    try {
      write(this.fd);
    } catch (error) {
      this.failure = new InputError(
        `${this.path} is incomplete (${messageOf(error)}). Free some disk space before the next run.`,
      );
    }
  }
}
