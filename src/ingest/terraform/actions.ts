// The lines about `action` blocks, which Terraform has had since 1.14.
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { failedActionNote } from "../plan/notes.js";

const PLANNED = /^Plan: \d.{0,200} Actions: (\d+) to invoke\./;
const FAILED = /^Action failed: ((?:module\.|action\.).{1,2000}?) \(triggered by .{1,2000}?\) - (.*)/;

/**
 * With `on_failure = continue` the run goes on, and the note is all that remains. Otherwise the run fails, and the error
 * counts unless Terraform's own is in the input too: that one goes to standard error.
 */
export function failedAction(address: string, reason: string, at: Moment): LogEvent[] {
  const note = failedActionNote(address, reason, at);
  return [
    { type: "error", diagnostic: { summary: note.message, detail: "", source: "provider", at } },
    { type: "note", note },
  ];
}

/** The events of a console line that counts a plan's actions, or says that one failed. */
export function readActionLine(line: string, now: () => Moment): LogEvent[] | undefined {
  const count = PLANNED.exec(line)?.[1];
  if (count) return [{ type: "planned-actions", count: Number(count) }];
  if (!line.startsWith("Action failed: ")) return undefined;
  const [, address, reason = ""] = FAILED.exec(detach(line)) ?? [];
  return address ? failedAction(address, reason, now()) : undefined;
}
