import type { Command } from "commander";
import { fileSource } from "../ingest/input/source.js";
import { isPlanJson } from "../ingest/plan/sniff.js";
import { endsOf } from "../live/pipe/ends.js";
import { handOver } from "../live/pipe/hand-over.js";
import { attempt, HAS_PROC, runsBeside } from "../live/pipe/processes.js";
import { isStdin, stdinIsPipe } from "../live/stdin.js";
import { onStopSignal } from "../live/stop-signals.js";
import type { InputFlags } from "./inputs.js";
import type { LiveFlags } from "./live-input.js";
import { notice } from "./output.js";

/** As a shell names the pipe of `<(terraform apply)`. */
const SUBSTITUTED = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;
/** Long enough to see what a pipe already holds. */
const GLANCE_MS = 5;

function replaceFiles(command: Command, files: string[]): void {
  command.args = files;
  command.processedArgs[0] = files;
}

function isWrittenByRun(writers: readonly number[]): boolean {
  return writers.length > 0 && runsBeside(writers).length > 0;
}

/** It is loaded only when a pipe has to be read. */
function strayPipe(): Promise<typeof import("./stray-pipe.js")> {
  return import("./stray-pipe.js");
}

/**
 * Terraform dies, and can lose its state, when the reader of its pipe goes away. So whatever the arguments are, this
 * sees that a pipe with a run behind it is read to its end, and that nothing is taken from one that a loop reads too.
 */
export class PipeGuard {
  /** `unasked` is a pipe that the arguments do not ask for. */
  private use: "input" | "unasked" | "none" = stdinIsPipe() ? "unasked" : "none";
  private flags: LiveFlags;
  private hasSucceeded = false;
  private hasStarted = false;
  private release: (() => void) | undefined;
  private finishBeside: ((patient: boolean) => Promise<void>) | undefined;

  constructor(private readonly args: readonly string[]) {
    this.flags = { quiet: args.includes("--quiet") || args.includes("-q") };
    // However this process ends, a pipe that it has not read to its end goes to a keeper.
    process.once("exit", () => this.leave());
    if (this.use === "none" || process.platform === "win32") return;
    const stopListening = onStopSignal((signal) => {
      if (process.listenerCount(signal) > 1) return;
      this.leave();
      stopListening();
      process.kill(process.pid, signal);
    });
  }

  /** Once the arguments are parsed. It may put them into the form that the commands understand. */
  async before(command: Command): Promise<void> {
    const flags = command.opts<InputFlags & LiveFlags & { interactive?: boolean }>();
    const argument = command.registeredArguments[0]?.name();
    this.flags = flags;
    this.hasStarted = true;
    // Under `run`, standard input is the command's until that has ended.
    if (argument === "command") return;
    if (this.use === "unasked" && command.args.includes("-")) this.claim();
    if (argument !== "file") return;
    if (command.args.some((file) => SUBSTITUTED.test(file))) this.hold();
    if (this.use === "none") return;
    replaceFiles(
      command,
      command.args.map((file) => (file !== "-" && isStdin(file) ? "-" : file)),
    );
    const named = command.args.filter((file) => file !== "-");
    const isAsked = !named.length || named.length < command.args.length;
    if (isAsked) this.claim();
    const [only] = named;
    if (!only || named.length > 1) return;
    if (flags.follow && !isAsked) {
      const { readers, writers } = endsOf();
      if (readers?.length && !runsBeside(writers).length) return;
      const { drainBeside } = await strayPipe();
      const ownsScreen = flags.interactive || command.name() === "tui";
      this.finishBeside = drainBeside({ quiet: flags.quiet || ownsScreen }, () => this.hold());
    } else if (!flags.plan && command.name() !== "redact" && (await this.isPlanOfPipe(only))) {
      command.setOptionValue("plan", only);
      replaceFiles(command, []);
    }
  }

  /** Once the command has ended. */
  async after(failed: boolean): Promise<void> {
    this.hasSucceeded = this.hasStarted && !failed;
    if (this.finishBeside) return this.finishBeside(failed);
    if (this.use === "unasked") await this.claimIfRun(failed);
    if (this.use === "input" && !process.stdin.readableEnded) await (await strayPipe()).drainPipe(this.flags);
  }

  private async claimIfRun(failed: boolean): Promise<void> {
    const { readers, writers } = endsOf();
    // Another process may want what is in the pipe.
    if (readers?.length !== 0) return;
    let isTold = false;
    const tell = (): true => {
      if (!isTold) notice("standard input is not scanned. Reading it to its end, so that its writer can finish.");
      isTold = true;
      return true;
    };
    // A writer that cannot be seen may be a parent that never closes the pipe, so that one is not waited for.
    const patience = writers.length ? { waitsOn: tell } : failed ? {} : { patienceMs: GLANCE_MS };
    if (isWrittenByRun(writers) || (await (await strayPipe()).bringsRun(patience)) || isWrittenByRun(writers)) {
      this.claim();
      tell();
    } else if (process.stdin.readableEnded || writers.length) this.use = "none";
    if (this.use !== "input") process.stdin.destroy();
  }

  private leave(): void {
    const { quiet } = this.flags;
    const isUnread = this.use === "unasked" || (this.use === "input" && !process.stdin.readableEnded);
    if (isUnread) attempt(() => handOver(quiet));
    if (this.hasSucceeded) return;
    for (const fd of this.args.flatMap((word) => SUBSTITUTED.exec(word)?.[1] ?? []))
      attempt(() => handOver(quiet, Number(fd)));
  }

  private async isPlanOfPipe(file: string): Promise<boolean> {
    const source = await fileSource(file).catch(() => undefined);
    // Looking at anything but a file would use it up.
    const [isPlan] = source?.size ? await isPlanJson(source) : [false];
    return isPlan && (this.use === "input" || (await this.findsRun()));
  }

  private async findsRun(): Promise<boolean> {
    const { readers, writers } = endsOf();
    const { bringsRun, holdsRun } = await strayPipe();
    let isRun = isWrittenByRun(writers);
    if (!HAS_PROC || readers?.length === 0) isRun ||= await bringsRun({ waitsOn: () => writers.length > 0 });
    else if (!writers.length) isRun = holdsRun();
    else if (!isRun)
      notice("standard input is shared with another program, and is not scanned. To scan it, use --plan.");
    if (isRun) this.claim();
    return isRun;
  }

  private claim(): void {
    this.use = "input";
    this.hold();
  }

  /** Outlives Ctrl-C and the like: Terraform gets them too, and needs its reader to stop cleanly. */
  private hold(): void {
    if (this.release) return;
    let told = false;
    this.release = onStopSignal(() => {
      if (!told) notice("reading on until the input ends, so that its writer can stop cleanly.");
      told = true;
    });
    if (this.use === "input" || this.finishBeside) process.stdin.once("end", this.release);
  }
}
