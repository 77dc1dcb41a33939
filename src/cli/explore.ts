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

/** How many characters of console output are buffered while the terminal UI is on the screen. */
const MAX_CONSOLE_BACKLOG = 2 * 1024 * 1024;

/** Buffers console output. While Terraform is prompting, suspends the terminal UI and prints the buffered output. */
function bufferingRelay(app: App, data: Exploration, quiet: boolean): [ConsoleRelay, flush: () => void] {
  let backlog = "";
  const flush = (): void => {
    process.stderr.write(quiet ? (relay.prompt ?? "") : backlog);
    backlog = "";
  };
  const relay: ConsoleRelay = new ConsoleRelay((text) => {
    backlog += detach(text);
    if (backlog.length > 2 * MAX_CONSOLE_BACKLOG)
      backlog = backlog.slice(backlog.indexOf("\n", backlog.length - MAX_CONSOLE_BACKLOG) + 1);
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

/** Opens the terminal UI. Returns the exit code once the user has quit and any input pipe has closed. */
export async function explore(files: string[], flags: TuiFlags): Promise<number> {
  tuneEngine();
  const data = new Exploration({ ...(await scanOptionsOf(flags)), all: flags.all });
  const live = await liveInputOf(files, flags);
  const sources = live ? [] : await sourcesOf(files);
  const view = new View(data, saveFile, flags.all);
  const app = new App(view, () => !data.report);
  const [relay, flush] = bufferingRelay(app, data, flags.quiet === true);
  let signal: NodeJS.Signals | undefined;
  onStopSignal((received) => {
    signal = received;
    // Close later: blessed's signal listener has not run yet, and it exits the process if closing has left our listener
    // as the only one.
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
  const quitEarly = !data.report && !failure;
  data.stop();
  live?.stop();
  if (live?.isPipe && data.isLive) flush();
  if (live?.isPipe && quitEarly && !relay.prompt)
    notice("still reading the input, so that the command writing to the pipe can finish.");
  const lateFailure = await reading;
  // Ignore a late failure for a file: if the user quit early, the part read so far may contain nothing usable.
  if (failure || (lateFailure && live?.isPipe)) throw failure ?? lateFailure;
  const results: ResultFlags = { ...flags, format: "text" };
  const { report } = data;
  if (report && live?.isPipe && (quitEarly || data.isLive)) await writeReport(report, results);
  live?.saved?.close();
  if (signal && !live?.isPipe) return 128 + constants.signals[signal];
  return report ? exitCodeOf(report, results) : 0;
}
