import type { Action } from "../../model/change.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { type JsonObject, objectOf, stringOf } from "../../model/value.js";
import { parseInconsistency } from "./inconsistency.js";
import { failure } from "./progress.js";

const ACTIONS = new Map<string, Action>([
  ["create", "Create"],
  ["update", "Update"],
  ["delete", "Delete"],
]);

/** Reads one event of the CLI's `-json` output. */
export function readUiEvent(record: JsonObject, at: Moment): LogEvent | undefined {
  const hook = objectOf(record.hook);
  const address = stringOf(objectOf(hook.resource).addr);
  const action = record.type === "refresh_start" ? "Read" : ACTIONS.get(stringOf(hook.action) ?? "");
  const id = stringOf(hook.id_value);
  switch (record.type) {
    case "apply_start":
    case "refresh_start":
      return address && action ? { type: "apply-start", address, action, id, logged: false, at } : undefined;
    case "apply_complete":
      return address && action ? { type: "apply-end", address, action, id, at } : undefined;
    case "apply_errored":
      return failure(stringOf(record["@message"]) ?? "The apply failed", at);
    case "change_summary":
      return objectOf(record.changes).operation === "plan" ? undefined : { type: "run-end", at };
    case "diagnostic": {
      const diagnostic = objectOf(record.diagnostic);
      if (diagnostic.severity !== "error") return undefined;
      const summary = stringOf(diagnostic.summary) ?? "";
      const detail = stringOf(diagnostic.detail) ?? "";
      const inconsistency = parseInconsistency(summary, detail.split("\n\n", 1)[0] ?? "", at);
      const subject = inconsistency?.address ?? stringOf(diagnostic.address);
      return { type: "error", diagnostic: { summary, detail, address: subject, inconsistency, source: "console", at } };
    }
    default:
      return undefined;
  }
}
