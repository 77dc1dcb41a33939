import { callText } from "../detectors/repeat-text.js";
import { hasReason, senderText, waitText } from "../detectors/wait-text.js";
import type { InFlight, Wait } from "../model/operation.js";
import type { Redacted, Redactor } from "../redact/redactor.js";

/** So many refusals in a row are more than a hiccup, once they have lasted. */
const REFUSALS = 3;
/** How long each kind of wait may last in a healthy run without a word. */
const USUAL_MS: Record<Wait["on"], number> = { retry: 3_000, response: 30_000, poll: 120_000, unknown: 120_000 };

function isWorthSaying(wait: Wait): boolean {
  const { on, exchange, tries, lasted = 0 } = wait;
  if (!exchange || (on === "retry" && tries < REFUSALS)) return false;
  // A poll that has just failed ends its change, unless the provider polls on.
  return lasted >= USUAL_MS[on] || (tries >= REFUSALS && hasReason(wait));
}

/** The same for as long as only the counts and the times change. */
function reasonOf(wait: Wait): string {
  const { on, exchange } = wait;
  return [on, exchange && callText(exchange.request), exchange?.response?.status, hasReason(wait)].join(" ");
}

/** Says what a run waits for while it does: one line for each resource and reason. */
export class WaitLines {
  /** The reasons that have been given, for those that are still in flight. */
  private told = new Map<string, Set<string>>();

  /** `factsOn` gives what else the log shows about a wait, as sentences. */
  constructor(
    private readonly redactor: Redactor,
    private readonly factsOn: (work: InFlight) => readonly string[],
  ) {}

  /** The lines that are new since the last call. */
  take(flying: readonly InFlight[]): Redacted<string>[] {
    const told = new Map<string, Set<string>>();
    const lines: Redacted<string>[] = [];
    for (const work of flying) {
      const sender = `${work.unit ? `[${work.unit}] ` : ""}${senderText(work)}`;
      const reasons = told.get(sender) ?? this.told.get(sender) ?? new Set();
      told.set(sender, reasons);
      if (!isWorthSaying(work.wait) || reasons.has(reasonOf(work.wait))) continue;
      reasons.add(reasonOf(work.wait));
      // An exchange is searched for secrets once it is final, and these are not.
      for (const exchange of work.exchanges) this.redactor.finder.inExchange(exchange);
      const line = `${sender} is waiting: ${waitText(work.wait, work.address)}`;
      const facts = this.factsOn(work);
      lines.push(this.redactor.text(facts.length ? `${line}. ${facts.join(" ")}` : line));
    }
    this.told = told;
    return lines;
  }
}
