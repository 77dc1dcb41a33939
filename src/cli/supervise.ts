import { mkdtempSync, rmSync, statSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { streamSource } from "../ingest/input/source.js";
import { RESERVE, roomIn, takesWrites } from "../live/run/disk.js";
import { launch } from "../live/run/launch.js";
import { LogCopy } from "../live/run/log-copy.js";
import { appliedPlanOf, asIfUnsaved, type SavedPlan, writtenPlanOf } from "../live/run/saved-plan.js";
import { type Setup, setUp } from "../live/run/setup.js";
import { showPlan } from "../live/run/show-plan.js";
import { SavedLog } from "../live/saved-log.js";
import { onStopSignal } from "../live/stop-signals.js";
import { InputError, messageOf } from "../model/errors.js";
import type { Scan } from "../scan/scan.js";
import { tuneEngine } from "./engine.js";
import { describeFailure } from "./failure.js";
import type { InputFlags } from "./inputs.js";
import type { LiveFlags } from "./live-input.js";
import { LiveReport } from "./live-report.js";
import { notice } from "./output.js";
import { type ResultFlags, reportOptionsOf } from "./results.js";
import { stderrRelay } from "./stderr-relay.js";

export type RunFlags = InputFlags & ResultFlags & LiveFlags;

/** A signal so soon after the command's end was meant for the command. */
const LATE_SIGNAL_MS = 1_000;
/** The exit codes of a plan that was made; 2 is that of `-detailed-exitcode` for one with changes. */
const PLANNED = [0, 2];

function privateFolder(): string {
  try {
    const folder = mkdtempSync(join(resolve(tmpdir()), "tflog-scan-"));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    if (!takesWrites(folder)) throw new Error("its disk is full");
    return folder;
  } catch (error) {
    throw new InputError(`${tmpdir()} cannot hold the run's log (${messageOf(error)}). Set TMPDIR to another folder.`);
  }
}

async function loadPlan(scan: Scan, plan: SavedPlan, folder: string, stop: AbortSignal): Promise<void> {
  const isOurs = plan.path.startsWith(folder);
  try {
    await showPlan(plan, (json) => scan.loadPlan(streamSource(json, isOurs ? "<plan>" : plan.path)), stop);
  } catch {
    const show = isOurs ? `${plan.show[0]} show -json` : plan.show.join(" ");
    if (!stop.aborted) notice(`\`${show}\` gave no plan, so less can be checked. Give its JSON as --plan.`);
  }
}

function writtenAt({ file }: SavedPlan): number | undefined {
  return file ? statSync(file, { throwIfNoEntry: false })?.mtimeMs : undefined;
}

function mixedUnitsNotice({ log, copyPath }: Setup): string {
  const remedy =
    log?.isUsers || copyPath ? "Unset TF_LOG_PATH" : "Use Terragrunt 0.67 or later with its default log format";
  return `Terragrunt's units cannot be told apart in this log, so findings may mix them. ${remedy}.`;
}

function fullDiskMessage(folder: string): string {
  return `The disk of ${folder} ran full, so parts of the run's log and console may be lost. Free some space, or set TMPDIR to another disk.`;
}

/** Runs a command with logging set up, scans it, and returns the exit code. */
export async function supervise(command: string[], flags: RunFlags): Promise<number> {
  const options = await reportOptionsOf(flags);
  // While the command runs, signals are its own. Our folder is removed on exit, which a signal's default action skips.
  let oursFrom = 0;
  const stop = new AbortController();
  onStopSignal((signal) => {
    if (signal === "SIGHUP" || performance.now() < oursFrom) return;
    stop.abort();
    process.exit(128 + constants.signals[signal]);
  });
  tuneEngine();
  const folder = privateFolder();
  const setup = setUp(command, process.env, folder);
  const relay = stderrRelay(flags);
  if (relay) relay.hiddenLevels = setup.addedLevels;
  const saved = flags.save ? new SavedLog(flags.save) : undefined;
  const report = new LiveReport({ ...options, all: flags.all }, flags, { relay, saved });
  const { scan } = report;
  // Whatever can be wrong with the flags is found while nothing has been started.
  await scan.loadPlans();
  const wantsPlan = !flags.plan && !setup.manyUnits && setup.tool !== "pulumi";
  const applied = wantsPlan ? appliedPlanOf(command, setup.env) : undefined;
  if (applied) await loadPlan(scan, applied, folder, stop.signal);
  // A plan that cannot be saved fails.
  const ours = roomIn(folder) > 4 * RESERVE ? join(folder, "tfplan") : undefined;
  const written = wantsPlan && !applied ? writtenPlanOf(setup.command, setup.env, ours) : undefined;
  const earlier = written && writtenAt(written);
  if (setup.manyUnits && setup.log) notice(mixedUnitsNotice(setup));
  const copy = setup.copyPath ? new LogCopy(setup.copyPath, process.env) : undefined;

  oursFrom = Number.POSITIVE_INFINITY;
  const { chunks, exitCode, disk } = await launch(setup, folder, {
    console: (text) => {
      const said = written && written.path === ours ? asIfUnsaved(text) : text;
      relay?.raw(said);
      return said;
    },
    log: copy?.write,
  });
  void exitCode.then(() => {
    oursFrom = performance.now() + LATE_SIGNAL_MS;
  });
  const conclude = async (): Promise<void> => {
    relay?.end();
    if (disk.fullFolder) scan.note({ code: "dropped-lines", message: fullDiskMessage(disk.fullFolder) });
    if (!written || !PLANNED.includes(await exitCode)) return;
    if (!written.file || writtenAt(written) !== earlier) await loadPlan(scan, written, folder, stop.signal);
  };
  const feed = { name: flags.save ?? "<run>", chunks };
  const own = await report.watch(feed, { relay: setup.log ? undefined : relay, conclude }).catch((error: unknown) => {
    relay?.end();
    const isSilent =
      error instanceof InputError && error.message.startsWith(`${feed.name} `) && !scan.reader.recognised;
    if (!isSilent) notice(describeFailure(error));
    else if (!disk.fullFolder) notice(`${command[0]} wrote no log. Run terraform, tofu, terragrunt or pulumi.`);
    return 2;
  });
  await copy?.close().catch((error: unknown) => notice(describeFailure(error)));
  if (disk.fullFolder) notice(fullDiskMessage(disk.fullFolder));
  if (setup.manyUnits && !setup.log && !report.sawUnits && scan.report().coverage.changed_resources > 1)
    notice(mixedUnitsNotice(setup));
  return (await exitCode) || own || (disk.fullFolder ? 2 : 0);
}
