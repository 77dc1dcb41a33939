import type { Command } from "commander";
import { fileSource } from "../ingest/input/source.js";
import { isPlanJson } from "../ingest/plan/sniff.js";
import { isStdin, stdinIsPipe } from "../live/stdin.js";
import { onStopSignal } from "../live/stop-signals.js";
import type { InputFlags } from "./inputs.js";
import type { LiveFlags } from "./live-input.js";
import { notice } from "./output.js";

/** As a shell names the pipe of `<(terraform apply)`. */
const SUBSTITUTED = /^\/(?:dev|proc\/self)\/fd\/\d+$/;

function replaceFiles(command: Command, files: string[]): void {
  command.args = files;
  command.processedArgs[0] = files;
}

/**
 * Terraform dies, and can lose its state, when the reader of its pipe goes away. So whatever the arguments are, this
 * sees that a pipe with a run behind it is read to its end, and that one which was merely inherited is left alone.
 */
export class PipeGuard {
  /** `unknown` is a pipe that the arguments do not ask for. */
  private use: "input" | "unknown" | "not-ours";
  private flags: LiveFlags;
  private release: (() => void) | undefined;
  private finishBeside: ((patient: boolean) => Promise<void>) | undefined;

  constructor(args: readonly string[]) {
    // Under `run`, standard input is the command's.
    this.use = stdinIsPipe() && !(args[0] === "run" && args.includes("--")) ? "unknown" : "not-ours";
    this.flags = { quiet: args.includes("--quiet") || args.includes("-q") };
  }

  /** Once the arguments are parsed. It may put them into the form that the commands understand. */
  async before(command: Command): Promise<void> {
    const flags = command.opts<InputFlags & LiveFlags & { interactive?: boolean }>();
    const argument = command.registeredArguments[0]?.name();
    this.flags = flags;
    if (argument === "command") this.use = "not-ours";
    if (this.use === "unknown" && command.args.includes("-")) this.claim();
    if (argument !== "file") return;
    if (command.args.some((file) => SUBSTITUTED.test(file))) this.hold();
    if (this.use === "not-ours") return;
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
      const { drainBeside } = await import("./stray-pipe.js");
      const ownsScreen = flags.interactive || command.name() === "tui";
      this.finishBeside = drainBeside({ quiet: flags.quiet || ownsScreen }, () => this.hold());
    } else if (!flags.plan && command.name() !== "redact" && (await this.isPlanOfPipe(only))) {
      command.setOptionValue("plan", only);
      replaceFiles(command, []);
    }
  }

  /** Once the command has ended. */
  async after(failed: boolean): Promise<void> {
    if (this.finishBeside) await this.finishBeside(failed);
    else if (failed && (this.use === "input" || (this.use === "unknown" && (await this.findsRun()))))
      await (await import("./stray-pipe.js")).drainPipe(this.flags);
  }

  private async isPlanOfPipe(file: string): Promise<boolean> {
    const source = await fileSource(file).catch(() => undefined);
    // Looking at anything but a file would use it up.
    const [isPlan] = source?.size ? await isPlanJson(source) : [false];
    return isPlan && (this.use === "input" || (await this.findsRun()));
  }

  private async findsRun(): Promise<boolean> {
    this.claim();
    if (await (await import("./stray-pipe.js")).bringsRun()) return true;
    this.use = "not-ours";
    this.release?.();
    return false;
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
