import { writeFileSync } from "node:fs";
import { constants } from "node:os";
import { ConsoleRelay } from "../live/relay.js";
import { onStopSignal } from "../live/stop-signals.js";
import { codeOf } from "../model/errors.js";
import { detach } from "../model/text.js";
import { App } from "../tui/app.js";
import { Exploration } from "../tui/data/exploration.js";
import { View } from "../tui/view.js";
import { tuneEngine } from "./engine.js";
import { describeFailure } from "./failure.js";
import { type InputFlags, scanOptionsOf, sourcesOf } from "./inputs.js";
import { type LiveFlags, liveInputOf } from "./live-input.js";
import { notice } from "./output.js";
import { exitCodeOf, type ResultFlags, writeReport } from "./results.js";

export type TuiFlags = InputFlags & LiveFlags & Partial<ResultFlags>;

/** Characters of console output that are kept while the screen is ours. */
const BACKLOG = 2 * 1024 * 1024;

/** Holds the console's text back, and gives Terraform the terminal, with that text, for as long as it asks something. */
function yieldingRelay(app: App, data: Exploration, quiet: boolean): [ConsoleRelay, flush: () => void] {
  let backlog = "";
  const flush = (): void => {
    process.stderr.write(quiet ? (relay.prompt ?? "") : backlog);
    backlog = "";
  };
  const relay: ConsoleRelay = new ConsoleRelay((text) => {
    backlog += detach(text);
    if (backlog.length > 2 * BACKLOG) backlog = backlog.slice(backlog.indexOf("\n", backlog.length - BACKLOG) + 1);
    if (relay.prompt) app.suspend();
    else app.resume();
    if (relay.prompt || (app.isClosed && data.isLive)) flush();
  });
  return [relay, flush];
}

export function saveFile(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Opens the interactive view, and returns the exit code once the user has left it and any pipe has closed. */
export async function explore(files: string[], flags: TuiFlags): Promise<number> {
  tuneEngine();
  const data = new Exploration({ ...(await scanOptionsOf(flags)), all: flags.all });
  const live = await liveInputOf(files, flags);
  const sources = live ? [] : await sourcesOf(files);
  const view = new View(data, saveFile, flags.all);
  const app = new App(view, () => !data.report);
  const [relay, flush] = yieldingRelay(app, data, flags.quiet === true);
  let signal: NodeJS.Signals | undefined;
  onStopSignal((received) => {
    signal = received;
    // Blessed's own listener is yet to run, and exits the process if closing has left ours as the only one.
    setImmediate(() => app.close());
  });
  app.resume();

  const beat = (failure: unknown): void => {
    if (failure) view.message = describeFailure(failure);
  };
  const watchers = { relay: live?.isPipe ? relay : undefined, bytes: live?.saved?.write, beat };
  const reading = (live ? data.watch(live.feed, watchers) : data.read(sources))
    .then(() => {
      app.resume();
      app.update();
    })
    .catch((error: unknown) => {
      app.close(error);
      return error;
    });
  const failure = await app.closed;
  const leftEarly = !data.report && !failure;
  data.stop();
  live?.stop();
  if (live?.isPipe && data.isLive) flush();
  if (live?.isPipe && leftEarly && !relay.prompt)
    notice("reading on until the input ends, so that its writer can finish.");
  const lateFailure = await reading;
  // A file that was left half read may well hold nothing of use so far.
  if (failure || (lateFailure && live?.isPipe)) throw failure ?? lateFailure;
  const results: ResultFlags = { ...flags, format: "text" };
  const { report } = data;
  if (report && live?.isPipe && (leftEarly || data.isLive)) await writeReport(report, results);
  live?.saved?.close();
  if (signal && !live?.isPipe) return 128 + constants.signals[signal];
  return report ? exitCodeOf(report, results) : 0;
}
