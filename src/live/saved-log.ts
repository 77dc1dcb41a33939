import { closeSync, fchmodSync, fstatSync, openSync, writeFileSync, writeSync } from "node:fs";
import { InputError, messageOf } from "../model/errors.js";

/** The raw input, secrets and all, in a file that only its owner can read. */
export class SavedLog {
  private fd: number | undefined;
  private failure: InputError | undefined;

  constructor(private readonly path: string) {
    try {
      this.fd = openSync(path, "w", 0o600);
      // A file that was there before keeps its mode.
      if (fstatSync(this.fd).isFile()) fchmodSync(this.fd, 0o600);
    } catch (error) {
      throw new InputError(`${path} cannot be written (${messageOf(error)}). Give --save another path.`);
    }
  }

  /** A full disk does not stop the scan; `close` tells of it. */
  readonly write = (chunk: Buffer): void => this.attempt((fd) => writeFileSync(fd, chunk));

  /** Writes over the first bytes. A pipe keeps those that it was given. */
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
      this.failure = new InputError(`${this.path} is incomplete (${messageOf(error)}). Free some space for next time.`);
    }
  }
}
