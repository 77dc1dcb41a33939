import { callText } from "../detectors/repeat-text.js";
import { hasReason, senderText, waitText } from "../detectors/wait-text.js";
import type { InFlight, Wait } from "../model/operation.js";
import type { Redacted, Redactor } from "../redact/redactor.js";

/** A repeated failure is reported only after this many attempts in a row, since fewer may be transient. */
const MIN_FAILED_TRIES = 3;
/** How long each kind of wait can last in a healthy run. Longer waits are reported. */
const NORMAL_WAIT_MS: Record<Wait["on"], number> = { retry: 3_000, response: 30_000, poll: 120_000, unknown: 120_000 };

function shouldReportWait(wait: Wait): boolean {
  const { on, exchange, tries, lasted = 0 } = wait;
  if (!exchange || (on === "retry" && tries < MIN_FAILED_TRIES)) return false;
  // A single failed poll normally ends the change, so report the failure only if the provider keeps polling.
  return lasted >= NORMAL_WAIT_MS[on] || (tries >= MIN_FAILED_TRIES && hasReason(wait));
}

/** A key for the reason of a wait. It stays the same while only the counts and durations change. */
function waitReasonKey(wait: Wait): string {
  const { on, exchange } = wait;
  return [on, exchange && callText(exchange.request), exchange?.response?.status, hasReason(wait)].join(" ");
}

/** Reports what a run is currently waiting for, with one line for each resource and reason. */
export class WaitLines {
  /** The reasons already reported, for each resource that is still in flight. */
  private reported = new Map<string, Set<string>>();

  /** `factsOn` returns sentences about what else the log shows about a wait. */
  constructor(
    private readonly redactor: Redactor,
    private readonly factsOn: (work: InFlight) => readonly string[],
  ) {}

  /** Returns the lines that are new since the last call. */
  take(inFlight: readonly InFlight[]): Redacted<string>[] {
    const reported = new Map<string, Set<string>>();
    const lines: Redacted<string>[] = [];
    for (const work of inFlight) {
      const sender = `${work.unit ? `[${work.unit}] ` : ""}${senderText(work)}`;
      const reasons = reported.get(sender) ?? this.reported.get(sender) ?? new Set();
      reported.set(sender, reasons);
      if (!shouldReportWait(work.wait) || reasons.has(waitReasonKey(work.wait))) continue;
      reasons.add(waitReasonKey(work.wait));
      // An exchange is normally searched for secrets only when it is final, and these exchanges are not final yet.
      for (const exchange of work.exchanges) this.redactor.finder.inExchange(exchange);
      const line = `${sender} is waiting: ${waitText(work.wait, work.address)}`;
      const facts = this.factsOn(work);
      lines.push(this.redactor.text(facts.length ? `${line}. ${facts.join(" ")}` : line));
    }
    this.reported = reported;
    return lines;
  }
}
