// The lines about `action` blocks, which Terraform has had since 1.14.
import { ADDRESS, isResourceAddress } from "../../model/address.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { failedActionNote } from "../plan/notes.js";

const PLANNED = /^Plan: \d.{0,200} Actions: (\d+) to invoke\./;
const FAILED = /^Action failed: ((?:module\.|action\.).{1,2000}?) \(triggered by .{1,2000}?\) - (.*)/;
const VERTEX = new RegExp(
  String.raw`^((?:module\.\S{1,2000}\.)?action\.[\w-]+\.\S+)(?: triggered by (${ADDRESS})(?= |$))?`,
  "u",
);

/** The action that a vertex of the graph is about, and the resource that triggers it if the name says so. */
export function actionOfVertex(name: string): { address: string; trigger?: string } | undefined {
  const [, address, trigger] = (name.includes("action.") && VERTEX.exec(name)) || [];
  // In `module.action.acme_widget.main`, "action" is a module's name.
  return address && !isResourceAddress(address) ? { address, trigger } : undefined;
}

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
