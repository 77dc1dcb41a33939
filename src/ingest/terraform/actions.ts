// Reads the lines about `action` blocks, which Terraform added in 1.14.
import { ADDRESS, isResourceAddress } from "../../model/address.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { failedActionNote } from "../plan/notes.js";

const PLANNED_ACTIONS_LINE = /^Plan: \d.{0,200} Actions: (\d+) to invoke\./;
const ACTION_FAILED_LINE = /^Action failed: ((?:module\.|action\.).{1,2000}?) \(triggered by .{1,2000}?\) - (.*)/;
const ACTION_VERTEX = new RegExp(
  String.raw`^((?:module\.\S{1,2000}\.)?action\.[\w-]+\.\S+)(?: triggered by (${ADDRESS})(?= |$))?`,
  "u",
);

/** The action that a graph vertex represents, and the triggering resource if the vertex name includes it. */
export function actionOfVertex(name: string): { address: string; trigger?: string } | undefined {
  const [, address, trigger] = (name.includes("action.") && ACTION_VERTEX.exec(name)) || [];
  // In `module.action.acme_widget.main`, "action" is a module's name.
  return address && !isResourceAddress(address) ? { address, trigger } : undefined;
}

/**
 * The events for a failed action. With `on_failure = continue` the run goes on, and only the note is reported.
 * Otherwise the run fails, and this error is used unless the input also has Terraform's own error, from stderr.
 */
export function failedAction(address: string, reason: string, at: Moment): LogEvent[] {
  const note = failedActionNote(address, reason, at);
  return [
    { type: "error", diagnostic: { summary: note.message, detail: "", source: "provider", at } },
    { type: "note", note },
  ];
}

/** Reads a console line that counts a plan's actions, or reports that an action failed. */
export function readActionLine(line: string, now: () => Moment): LogEvent[] | undefined {
  const count = PLANNED_ACTIONS_LINE.exec(line)?.[1];
  if (count) return [{ type: "planned-actions", count: Number(count) }];
  if (!line.startsWith("Action failed: ")) return undefined;
  const [, address, reason = ""] = ACTION_FAILED_LINE.exec(detach(line)) ?? [];
  return address ? failedAction(address, reason, now()) : undefined;
}
