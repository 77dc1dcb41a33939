import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { fileSource } from "../ingest/input/source.js";
import { onStopSignal } from "../live/guard.js";
import { launch } from "../live/run/launch.js";
import { savedPlanOf, showPlan } from "../live/run/saved-plan.js";
import { type Setup, setUp } from "../live/run/setup.js";
import { SavedLog } from "../live/saved-log.js";
import { InputError, messageOf } from "../model/errors.js";
import type { Scan } from "../scan/scan.js";
import { describeFailure } from "./failure.js";
import { type InputFlags, scanOptionsOf } from "./inputs.js";
import { type LiveFlags, stderrRelay } from "./live-input.js";
import { LiveReport } from "./live-report.js";
import { notice } from "./output.js";
import type { ResultFlags } from "./results.js";

export type RunFlags = InputFlags & ResultFlags & LiveFlags;

function privateFolder(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    return folder;
  } catch (error) {
    throw new InputError(`no temporary folder can be made (${messageOf(error)}). Set TMPDIR to a writable one.`);
  }
}

/** Reads the saved plan that the command applies. Returns the signal that called the run off meanwhile, if one did. */
async function loadSavedPlan(scan: Scan, command: string[], folder: string): Promise<NodeJS.Signals | undefined> {
  const [program = "", ...args] = command;
  const plan = savedPlanOf(args);
  if (!plan) return undefined;
  const stop = new AbortController();
  const release = onStopSignal((signal) => stop.abort(signal));
  const path = join(folder, "plan.json");
  try {
    await showPlan(program, plan, path, stop.signal);
    await scan.loadPlan({ ...(await fileSource(path)), name: plan.path });
  } catch {
    if (!stop.signal.aborted)
      notice(`\`${program} ${plan.show.join(" ")}\` gave no plan, so less can be checked. Give its JSON as --plan.`);
  }
  release();
  return stop.signal.reason;
}

function mixedUnitsNotice({ log }: Setup): string {
  const remedy = log ? "Unset TF_LOG_PATH" : "Use Terragrunt 0.67 or later with its default log format";
  return `Terragrunt's units cannot be told apart in this log, so findings may mix them. ${remedy}.`;
}

/** Runs a command with logging set up, scans it, and returns the exit code. */
export async function supervise(command: string[], flags: RunFlags): Promise<number> {
  const options = await scanOptionsOf(flags);
  const folder = privateFolder();
  const setup = setUp(command, process.env, folder);
  const relay = stderrRelay(flags);
  const saved = flags.save ? new SavedLog(flags.save) : undefined;
  const report = new LiveReport({ ...options, all: flags.all }, flags, { relay, saved });
  // Whatever can be wrong with the flags is found while nothing has been started.
  await report.scan.loadPlans();
  const signal = flags.plan || setup.manyUnits ? undefined : await loadSavedPlan(report.scan, command, folder);
  if (signal) return 128 + constants.signals[signal];
  if (setup.manyUnits && setup.log) notice(mixedUnitsNotice(setup));
  if (relay) relay.hidesDebug = setup.raisedLevel;

  const { chunks, exitCode } = await launch(command, setup, folder, (text) => relay?.raw(text));
  // The temporary files are removed on exit, which a signal's default action would skip.
  onStopSignal(() => {});
  const feed = { name: flags.save ?? "<run>", chunks };
  const own = await report.watch(feed, { relay: setup.log ? undefined : relay }).catch((error: unknown) => {
    const isSilent =
      error instanceof InputError && error.message.startsWith(`${feed.name} `) && !report.scan.reader.recognised;
    notice(
      isSilent ? `${command[0]} wrote no log. Run terraform, tofu, terragrunt or pulumi.` : describeFailure(error),
    );
    return 2;
  });
  if (setup.manyUnits && !setup.log && !report.sawUnits && report.scan.report().coverage.changed_resources > 1)
    notice(mixedUnitsNotice(setup));
  return (await exitCode) || own;
}
