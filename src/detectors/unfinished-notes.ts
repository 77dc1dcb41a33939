import { keepsFailing } from "../api/waits.js";
import type { Note } from "../model/coverage.js";
import type { InFlight } from "../model/operation.js";
import type { RunEnding } from "../model/run.js";
import { counted } from "../model/text.js";
import { doingText, senderText, waitText } from "./wait-text.js";

/** At most this many pieces of work get a note each. The rest are counted. */
const MAX_NAMED = 5;

/** Notes on the work in flight, the longest wait first. A call that keeps failing is left to the rule `stuck`. */
function inFlightNotes(all: readonly InFlight[]): Note[] {
  const inFlight = all.filter(({ wait }) => !keepsFailing(wait));
  const named = inFlight.toSorted(
    (one, other) => (other.wait.elapsed ?? other.wait.lasted ?? 0) - (one.wait.elapsed ?? one.wait.lasted ?? 0),
  );
  const notes = named.slice(0, MAX_NAMED).map((work, at): Note => {
    const { wait } = work;
    const hint =
      wait.exchange || wait.isLogged || at
        ? ""
        : " A debug log with the provider's requests would show what is being retried or polled.";
    const message = `${senderText(work)} was still ${doingText(work, wait)}: ${waitText(wait, work.address).replace(/\.$/, "")}.${hint}`;
    return { code: "in-flight", message, file: wait.at.file, line: wait.at.line };
  });
  const more = inFlight.length - MAX_NAMED;
  return more > 0
    ? [...notes, { code: "in-flight", message: `${counted(more, "more was", "more were")} still in progress too.` }]
    : notes;
}

/** The coverage notes on what a run left unfinished. */
export function unfinishedNotes({ inFlight, cutOff }: RunEnding): Note[] {
  const notes = inFlightNotes(inFlight);
  if (!cutOff) return notes;
  const { at, isDamaged, changes } = cutOff;
  const left = changes ? `, with ${counted(changes, "change")} unfinished and unchecked` : "";
  const cause = isDamaged ? "The compressed log is cut off or damaged" : "The log is cut off";
  const message = `${cause}: it ends before the run does${left}.`;
  return [...notes, { code: "cut-off", message, file: at.file, line: at.line }];
}
