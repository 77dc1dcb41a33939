import type { Command } from "commander";
import { fileSource } from "../ingest/input/source.js";
import { isPlanJson } from "../ingest/plan/sniff.js";
import { endsOf } from "../live/pipe/ends.js";
import { handOver } from "../live/pipe/hand-over.js";
import { attempt, HAS_PROC, runsInPipeline } from "../live/pipe/processes.js";
import { isStdin, stdinIsPipe } from "../live/stdin.js";
import { onStopSignal } from "../live/stop-signals.js";
import type { InputFlags } from "./inputs.js";
import type { LiveFlags } from "./live-input.js";
import { notice } from "./output.js";

/** The path that a shell passes for a process substitution such as `<(terraform apply)`. */
const PROCESS_SUBSTITUTION = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/;
/** Just long enough to read what is already in a pipe. */
const PEEK_MS = 5;

function replaceFiles(command: Command, files: string[]): void {
  command.args = files;
  command.processedArgs[0] = files;
}

function isWrittenByRun(writers: readonly number[]): boolean {
  return writers.length > 0 && runsInPipeline(writers).length > 0;
}

/** Loads the module lazily, because it is needed only when a pipe has to be read. */
function loadUnscannedPipe(): Promise<typeof import("./unscanned-pipe.js")> {
  return import("./unscanned-pipe.js");
}

/**
 * Terraform is killed, and can lose its state, when the reader of its output pipe exits. So whatever the arguments are,
 * this class ensures that a pipe that a run writes to is read to the end. It also ensures that no data is taken from a
 * pipe that is shared with another reader, such as a `while read` loop.
 */
export class PipeGuard {
  /** How standard input is used. `unclaimed` means that it is a pipe, but the arguments do not select it as input. */
  private use: "input" | "unclaimed" | "none" = stdinIsPipe() ? "unclaimed" : "none";
  private flags: LiveFlags;
  private hasSucceeded = false;
  private hasStarted = false;
  private releaseSignals: (() => void) | undefined;
  private finishDraining: ((waitForOutput: boolean) => Promise<void>) | undefined;

  constructor(private readonly args: readonly string[]) {
    this.flags = { quiet: args.includes("--quiet") || args.includes("-q") };
    // However this process exits, a pipe that it has not read to the end is handed over to a keeper process.
    process.once("exit", () => this.handOverUnreadPipes());
    if (this.use === "none" || process.platform === "win32") return;
    const stopListening = onStopSignal((signal) => {
      if (process.listenerCount(signal) > 1) return;
      this.handOverUnreadPipes();
      stopListening();
      process.kill(process.pid, signal);
    });
  }

  /**
   * Call after the arguments are parsed. May rewrite them into the form that the commands expect: `/dev/stdin` to `-`.
   */
  async before(command: Command): Promise<void> {
    const flags = command.opts<InputFlags & LiveFlags & { interactive?: boolean }>();
    const argument = command.registeredArguments[0]?.name();
    this.flags = flags;
    this.hasStarted = true;
    // With `run`, standard input belongs to the child command until that command exits.
    if (argument === "command") return;
    if (this.use === "unclaimed" && command.args.includes("-")) this.claim();
    if (argument !== "file") return;
    if (command.args.some((file) => PROCESS_SUBSTITUTION.test(file))) this.surviveStopSignals();
    if (this.use === "none") return;
    replaceFiles(
      command,
      command.args.map((file) => (file !== "-" && isStdin(file) ? "-" : file)),
    );
    const named = command.args.filter((file) => file !== "-");
    const wantsStdin = !named.length || named.length < command.args.length;
    if (wantsStdin) this.claim();
    const [only] = named;
    if (!only || named.length > 1) return;
    if (flags.follow && !wantsStdin) {
      const { readers, writers } = endsOf();
      if (readers?.length && !runsInPipeline(writers).length) return;
      const { drainInBackground } = await loadUnscannedPipe();
      const ownsScreen = flags.interactive || command.name() === "tui";
      this.finishDraining = drainInBackground({ quiet: flags.quiet || ownsScreen }, () => this.surviveStopSignals());
    } else if (!flags.plan && command.name() !== "redact" && (await this.isPlanOfPipe(only))) {
      command.setOptionValue("plan", only);
      replaceFiles(command, []);
    }
  }

  /** Call after the command has finished. */
  async after(failed: boolean): Promise<void> {
    this.hasSucceeded = this.hasStarted && !failed;
    if (this.finishDraining) return this.finishDraining(failed);
    if (this.use === "unclaimed") await this.claimIfRun(failed);
    if (this.use === "input" && !process.stdin.readableEnded) await (await loadUnscannedPipe()).drainPipe(this.flags);
  }

  private async claimIfRun(failed: boolean): Promise<void> {
    const { readers, writers } = endsOf();
    // Another process may still need the data in the pipe.
    if (readers?.length !== 0) return;
    let hasNotified = false;
    const notifyOnce = (): true => {
      if (!hasNotified)
        notice("standard input is not scanned, but is read to the end so that the piped command can finish.");
      hasNotified = true;
      return true;
    };
    // Wait only for a writer that we can see. An unknown writer may be a parent that never closes the pipe.
    const waitOptions = writers.length ? { keepWaiting: notifyOnce } : failed ? {} : { timeoutMs: PEEK_MS };
    if (
      isWrittenByRun(writers) ||
      (await (await loadUnscannedPipe()).sniffStdinForRun(waitOptions)) ||
      isWrittenByRun(writers)
    ) {
      this.claim();
      notifyOnce();
    } else if (process.stdin.readableEnded || writers.length) this.use = "none";
    if (this.use !== "input") process.stdin.destroy();
  }

  private handOverUnreadPipes(): void {
    const { quiet } = this.flags;
    const isUnread = this.use === "unclaimed" || (this.use === "input" && !process.stdin.readableEnded);
    if (isUnread) attempt(() => handOver(quiet));
    if (this.hasSucceeded) return;
    for (const fd of this.args.flatMap((word) => PROCESS_SUBSTITUTION.exec(word)?.[1] ?? []))
      attempt(() => handOver(quiet, Number(fd)));
  }

  private async isPlanOfPipe(file: string): Promise<boolean> {
    const source = await fileSource(file).catch(() => undefined);
    // Inspect only regular files, because reading from a pipe would consume its data.
    const [isPlan] = source?.size ? await isPlanJson(source) : [false];
    return isPlan && (this.use === "input" || (await this.claimIfRunDetected()));
  }

  private async claimIfRunDetected(): Promise<boolean> {
    const { readers, writers } = endsOf();
    const { sniffStdinForRun, peekStdinForRun } = await loadUnscannedPipe();
    let isRun = isWrittenByRun(writers);
    if (!HAS_PROC || readers?.length === 0) isRun ||= await sniffStdinForRun({ keepWaiting: () => writers.length > 0 });
    else if (!writers.length) isRun = peekStdinForRun();
    else if (!isRun)
      notice(
        "standard input is not scanned, because another program shares it. To scan it, pass the plan with --plan.",
      );
    if (isRun) this.claim();
    return isRun;
  }

  private claim(): void {
    this.use = "input";
    this.surviveStopSignals();
  }

  /**
   * Keeps running after Ctrl-C and similar signals. Terraform gets them too, and needs a reader to shut down cleanly.
   */
  private surviveStopSignals(): void {
    if (this.releaseSignals) return;
    let hasNotified = false;
    this.releaseSignals = onStopSignal(() => {
      if (!hasNotified) notice("still reading the input, so that the command writing to the pipe can stop cleanly.");
      hasNotified = true;
    });
    if (this.use === "input" || this.finishDraining) process.stdin.once("end", this.releaseSignals);
  }
}
