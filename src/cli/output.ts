import { type FileHandle, open } from "node:fs/promises";
import type { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { codeOf, InputError, messageOf } from "../model/errors.js";
import { type Style, styleOf } from "../report/layout.js";
import { printable } from "../report/printable.js";

const WRITE_BATCH_CHARACTERS = 64 * 1024;
const OWNER_ONLY = 0o600;

export function styleFor(stream: { isTTY?: boolean; columns?: number }, widest = 110): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb");
  return styleOf(Math.max(40, Math.min(stream.columns || 80, widest)), colour);
}

export function notice(message: string): void {
  process.stderr.write(`tflog-scan: ${printable(message)}\n`);
}

/** Opening an existing file does not change its mode, so this sets the mode too. Devices and pipes are left alone. */
async function openPrivately(path: string): Promise<FileHandle> {
  const file = await open(path, "w", OWNER_ONLY);
  if ((await file.stat()).isFile()) await file.chmod(OWNER_ONLY);
  return file;
}

/** Where results go: standard output, or the file that `--output` names. */
export class Output {
  private static holdsSecrets = false;
  private isReaderClosed = false;

  private constructor(
    private readonly stream: Writable & { isTTY?: boolean; columns?: number },
    private readonly path?: string,
  ) {}

  /** Makes output files readable only by their owner. The setting is process-wide, so that no command can forget it. */
  static keepFilesPrivate(): void {
    Output.holdsSecrets = true;
  }

  static async open(path: string | undefined): Promise<Output> {
    if (!path || path === "-") return new Output(process.stdout);
    const file = await (Output.holdsSecrets ? openPrivately(path) : open(path, "w")).catch((error: unknown) => {
      throw new InputError(
        `${path} cannot be written (${messageOf(error)}). Check that its folder exists and is writable.`,
      );
    });
    return new Output(
      file.createWriteStream().on("error", () => {}),
      path,
    );
  }

  get isTerminal(): boolean {
    return this.stream.isTTY === true;
  }

  style(widest?: number): Style {
    return styleFor(this.stream, widest);
  }

  /** If the reader has closed the pipe, as `head` does, the remaining output is dropped without an error. */
  async write(pieces: Iterable<string>): Promise<void> {
    let batch = "";
    for (const piece of pieces) {
      batch += piece;
      if (batch.length < WRITE_BATCH_CHARACTERS) continue;
      await this.send(batch);
      batch = "";
    }
    await this.send(batch);
  }

  async close(): Promise<void> {
    if (!this.path) return;
    await finished(this.stream.end()).catch((error: unknown) => {
      throw new InputError(`${this.path} could not be written (${messageOf(error)}).`);
    });
  }

  private async send(text: string): Promise<void> {
    if (!text || this.isReaderClosed) return;
    const error = await new Promise((done) => this.stream.write(text, done));
    if (!error) return;
    this.isReaderClosed = ["EPIPE", "EOF", "ECONNRESET", "ERR_STREAM_DESTROYED"].includes(codeOf(error) ?? "");
    if (!this.isReaderClosed)
      throw new InputError(`${this.path ?? "the output"} could not be written (${messageOf(error)}). Check the disk.`);
  }
}
