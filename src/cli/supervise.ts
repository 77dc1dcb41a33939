import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Chunks } from "../live/read-live.js";
import { canWriteTo } from "../live/run/disk.js";
import { launch } from "../live/run/launch.js";
import { LogCopy } from "../live/run/log-copy.js";
import { SavedInputs } from "../live/run/saved-inputs.js";
import { appliedPlanOf, folderOf } from "../live/run/saved-plan.js";
import { SeenWords } from "../live/run/seen-words.js";
import { type Setup, setUp } from "../live/run/setup.js";
import { SavedLog } from "../live/saved-log.js";
import { onStopSignal } from "../live/stop-signals.js";
import { InputError, messageOf } from "../model/errors.js";
import { tuneEngine } from "./engine.js";
import { describeFailure } from "./failure.js";
import type { InputFlags } from "./inputs.js";
import type { LiveFlags } from "./live-input.js";
import { LiveReport, type RunWatchers } from "./live-report.js";
import { notice } from "./output.js";
import { type ResultFlags, reportOptionsOf } from "./results.js";
import { RunPlans } from "./run-plans.js";
import { stderrRelay } from "./stderr-relay.js";
import { suggestVerifying, Verification } from "./verification.js";

export type RunFlags = InputFlags & ResultFlags & LiveFlags & { verify?: boolean };

/** A signal that arrives this soon after the command exits is assumed to be meant for the command. */
const LATE_SIGNAL_MS = 1_000;
/** The exit codes of a successful plan. With `-detailed-exitcode`, 2 means that the plan has changes. */
const PLAN_SUCCESS_CODES = [0, 2];

function privateFolder(): string {
  try {
    const folder = mkdtempSync(join(resolve(tmpdir()), "tflog-scan-"));
    process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
    if (!canWriteTo(folder)) throw new Error("the disk is full");
    return folder;
  } catch (error) {
    throw new InputError(
      `the run's log cannot be written to ${tmpdir()} (${messageOf(error)}). Set TMPDIR to another folder.`,
    );
  }
}

function mixedUnitsNotice({ log, copyPath }: Setup): string {
  const remedy =
    log?.isUserFile || copyPath ? "Unset TF_LOG_PATH" : "Use Terragrunt 0.67 or later with its default log format";
  return `this log does not show which Terragrunt unit wrote each line, so findings may mix up units. ${remedy}.`;
}

function fullDiskMessage(folder: string): string {
  return `The disk that holds ${folder} filled up, so some of the run's log and console output may be lost. Free some space, or set TMPDIR to another disk.`;
}

/** Runs a command with logging set up, scans it, and returns the exit code. */
export async function supervise(command: string[], flags: RunFlags): Promise<number> {
  const options = await reportOptionsOf(flags, folderOf(command));
  // While the command runs, it handles signals itself. At other times, exit explicitly: the temporary folder is removed
  // on exit, and a signal's default action would skip that.
  let handleSignalsFrom = 0;
  const stop = new AbortController();
  onStopSignal((signal) => {
    if (signal === "SIGHUP" || performance.now() < handleSignalsFrom) return;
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
  // Load the plans first, so that a bad flag is reported before the command starts.
  await scan.loadPlans();
  const words = saved && new SeenWords();
  const plans = new RunPlans(scan, folder, stop.signal, flags.plan !== undefined, words);
  const apply = { command, env: process.env };
  const applied = setup.tool === "pulumi" ? undefined : appliedPlanOf(command, setup.env);
  const inputs = flags.verify ? new SavedInputs() : undefined;
  const record = applied && !setup.manyUnits ? await plans.load(applied, inputs) : undefined;
  const reserved = record?.reserved();
  const expected = applied ? undefined : plans.expect(setup);
  if (setup.manyUnits && setup.log) notice(mixedUnitsNotice(setup));
  const copy = setup.copyPath ? new LogCopy(setup.copyPath, process.env) : undefined;
  const launchYieldingSignals: typeof launch = async (...args) => {
    handleSignalsFrom = Number.POSITIVE_INFINITY;
    const launched = await launch(...args);
    void launched.exitCode.then(() => {
      handleSignalsFrom = performance.now() + LATE_SIGNAL_MS;
    });
    return launched;
  };
  const verification =
    inputs &&
    new Verification({
      apply,
      saved: applied && { plan: applied, inputs },
      folder,
      plans,
      redactor: scan.redactor,
      copy,
      launch: launchYieldingSignals,
      onStart: (title) => relay?.interject(() => notice(`verifying the apply with \`${title}\`...`)),
    });

  const { chunks, exitCode, disk } = await launchYieldingSignals(setup, folder, {
    console: (text) => {
      const rewritten = expected?.console(text) ?? text;
      relay?.raw(rewritten);
      return rewritten;
    },
    log: copy?.write,
  });
  async function* log(): AsyncGenerator<Buffer> {
    if (reserved?.length) yield reserved;
    yield* chunks;
  }
  async function* followUp(): AsyncGenerator<Chunks> {
    relay?.end();
    if (disk.fullFolder) scan.note({ code: "dropped-lines", message: fullDiskMessage(disk.fullFolder) });
    if (expected && PLAN_SUCCESS_CODES.includes(await exitCode)) yield await expected.load();
    if (verification) yield* verification.after(await exitCode);
  }
  const feed = { name: flags.save ?? "<run>", chunks: log() };
  const watchers: RunWatchers = {
    relay: setup.log ? undefined : relay,
    followUp,
    line: verification?.ending.line,
    bytes: (chunk) => words?.add(chunk),
    scanned: ({ findings, coverage }) => {
      if (record) saved?.rewriteStart(record.completed(findings));
      if (verification) notice(verification.result(coverage));
    },
  };
  const scanExitCode = await report.watch(feed, watchers).catch((error: unknown) => {
    relay?.end();
    const wroteNoLog =
      error instanceof InputError && error.message.startsWith(`${feed.name} `) && !scan.reader.recognised;
    if (!wroteNoLog) notice(describeFailure(error));
    else if (!disk.fullFolder)
      notice(`${command[0]} wrote no log. Check that the command runs terraform, tofu, terragrunt or pulumi.`);
    return 2;
  });
  await copy?.close().catch((error: unknown) => notice(describeFailure(error)));
  if (disk.fullFolder) notice(fullDiskMessage(disk.fullFolder));
  const result = scan.report();
  if (setup.manyUnits && !setup.log && !report.sawUnits && result.coverage.changed_resources > 1)
    notice(mixedUnitsNotice(setup));
  if (!verification && !(await exitCode) && scanExitCode !== 2) suggestVerifying(apply, result);
  return (await exitCode) || scanExitCode || (disk.fullFolder ? 2 : 0);
}
