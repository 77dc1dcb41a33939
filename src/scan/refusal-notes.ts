import { isHousekeeping } from "../api/intent.js";
import { lengthOf, repeatsIn } from "../api/repeats.js";
import { isThrottled } from "../api/retries.js";
import { callText, refusalText, repeatWithReason } from "../detectors/repeat-text.js";
import { senderText } from "../detectors/wait-text.js";
import type { Note } from "../model/coverage.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { counted, detach, withCommas } from "../model/text.js";

/** A retry gets a note once it has this many attempts and has lasted a minute. */
const LEAST_TRIES = 5;
const LEAST_MS = 60_000;
const MOST_RETRIES = 3;
/** Throttling gets a note from this many requests on, if they are at least a tenth of all requests. */
const LEAST_THROTTLED = 10;

/** Notes on rejected requests that failed no resource: long retries, throttling, and a write with no known outcome. */
export class RefusalNotes {
  private requests = 0;
  private throttled = 0;
  /** The longest first. */
  private retries: { length: number; note: Note }[] = [];
  private refusedWrite: Note | undefined;

  exchange({ response }: Exchange): void {
    this.requests++;
    if (response && isThrottled(response)) this.throttled++;
  }

  operation(operation: Operation): void {
    const { exchanges, errors, wait, address, revision } = operation;
    if (errors.length || wait || revision || !exchanges.some(hasFailed)) return;
    for (const retry of repeatsIn(exchanges)) {
      const length = lengthOf(retry) ?? 0;
      if (retry.kind !== "retry" || retry.count < LEAST_TRIES || length < LEAST_MS) continue;
      const { file, line } = (retry.last.response ?? retry.last.request).at;
      const message = detach(`${senderText(operation)} was delayed: ${repeatWithReason(retry)}`);
      this.retries.push({ length, note: { code: "retries", message, file, line } });
      this.retries = this.retries.sort((one, other) => other.length - one.length).slice(0, MOST_RETRIES);
    }
    const last = exchanges.at(-1);
    if (
      address ||
      !last?.response ||
      last.intent !== "write" ||
      !hasFailed(last) ||
      !last.isReliable ||
      isHousekeeping(last.request)
    )
      return;
    const { file, line } = last.response.at;
    const message = `${callText(last.request)} failed (${refusalText(last)}), and the log does not show how the provider handled the failure.`;
    this.refusedWrite = { code: "refused", message: detach(message), file, line };
  }

  /** `hasOutcome`: the log shows an error or a command's end, so a refused write is explained or was tolerated. */
  notes(hasOutcome: boolean): Note[] {
    const { requests, throttled, refusedWrite } = this;
    const notes = this.retries.map(({ note }) => note);
    if (throttled >= LEAST_THROTTLED && throttled * 10 >= requests)
      notes.push({
        code: "retries",
        message: `The API throttled ${withCommas(throttled)} of ${counted(requests, "request")}.`,
      });
    return refusedWrite && !hasOutcome ? [...notes, refusedWrite] : notes;
  }
}
