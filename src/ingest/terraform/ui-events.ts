import type { Action } from "../../model/change.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { type JsonObject, objectOf, stringOf } from "../../model/value.js";
import { CHECK_FAILED, checkIn, failedCheckNote } from "../plan/notes.js";
import { failedAction } from "./actions.js";
import { parseInconsistency } from "./inconsistency.js";
import { fallbackError } from "./progress.js";

const HOOK_ACTIONS = new Map<string, Action>([
  ["create", "Create"],
  ["update", "Update"],
  ["delete", "Delete"],
  ["read", "Read"],
]);

/** Reads one record of the CLI's `-json` output. */
export function readUiEvents(record: JsonObject, at: Moment): LogEvent[] {
  if (record.type === "action_errored") {
    const { action, error } = objectOf(record.hook);
    return failedAction(stringOf(objectOf(action).addr) ?? "An action", stringOf(error) ?? "", at);
  }
  const event = eventOf(record, at);
  return event ? [event] : [];
}

function eventOf(record: JsonObject, at: Moment): LogEvent | undefined {
  const hook = objectOf(record.hook);
  const address = stringOf(objectOf(hook.resource).addr);
  const action = stringOf(record.type)?.startsWith("refresh_") ? "Read" : HOOK_ACTIONS.get(stringOf(hook.action) ?? "");
  const id = stringOf(hook.id_value);
  const elapsed = typeof hook.elapsed_seconds === "number" ? hook.elapsed_seconds * 1000 : undefined;
  switch (record.type) {
    case "apply_start":
    case "refresh_start":
      return address && action ? { type: "apply-start", address, action, id, logged: false, at } : undefined;
    case "apply_progress":
      return address && action ? { type: "progress", address, action, id, elapsed: elapsed ?? 0, at } : undefined;
    case "apply_complete":
    case "refresh_complete":
      return address && action ? { type: "apply-end", address, action, id, took: elapsed, at } : undefined;
    case "log":
      return stringOf(record["@message"])?.includes("nterrupt received") ? { type: "interrupt", at } : undefined;
    case "apply_errored":
      return fallbackError(stringOf(record["@message"]) ?? "The apply failed", at);
    case "change_summary": {
      const { operation, add, change, remove } = objectOf(record.changes);
      if (operation !== "plan") return { type: "run-end", command: stringOf(operation), at };
      return { type: "plan-end", result: add === 0 && change === 0 && remove === 0 ? "empty" : "changes", at };
    }
    case "diagnostic": {
      const diagnostic = objectOf(record.diagnostic);
      const summary = stringOf(diagnostic.summary) ?? "";
      const detail = stringOf(diagnostic.detail) ?? "";
      if (diagnostic.severity !== "error") {
        if (summary !== CHECK_FAILED) return undefined;
        const address = checkIn(stringOf(objectOf(diagnostic.snippet).context) ?? "");
        return { type: "note", note: failedCheckNote(address, detail, at) };
      }
      const inconsistency = parseInconsistency(summary, detail.split("\n\n", 1)[0] ?? "", at);
      const resource = inconsistency?.address ?? stringOf(diagnostic.address);
      const range = objectOf(diagnostic.range);
      const [file, line] = [stringOf(range.filename), objectOf(range.start).line];
      const configuredAt = file && typeof line === "number" ? { file, line } : undefined;
      return {
        type: "error",
        diagnostic: { summary, detail, address: resource, inconsistency, configuredAt, source: "console", at },
      };
    }
    default:
      return undefined;
  }
}
