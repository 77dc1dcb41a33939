import type { Action } from "../model/change.js";
import type { Diagnostic, Inconsistency, Panic } from "../model/diagnostic.js";
import type { Apply } from "../model/operation.js";

const PROGRESS_TEXT_BY_ACTION: Partial<Record<Action, [start: string, end: string]>> = {
  Create: ["Creating...", "Creation complete"],
  Update: ["Modifying...", "Modifications complete"],
  Delete: ["Destroying...", "Destruction complete"],
  Read: ["Refreshing state...", "Read complete"],
};

export function progressText(
  { address, action, objectId: id }: Pick<Apply, "address" | "action" | "objectId">,
  moment: "start" | "end",
): string {
  const verb = action && PROGRESS_TEXT_BY_ACTION[action]?.[moment === "start" ? 0 : 1];
  return verb && address ? `${address}: ${verb}${id ? ` [id=${id}]` : ""}` : "";
}

export function warningText({ text, address, provider = "", problems }: Inconsistency): string {
  // The log may lack the heading, and the list cannot be parsed again without it.
  const heading =
    text ||
    `Provider "${provider}" produced an unexpected new value for ${address}, but we are tolerating it because it is using the legacy plugin SDK.`;
  return [`[WARN]  ${heading}`, ...problems.map((problem) => `      - ${problem.text}`)].join("\n");
}

export function loggedErrorText(address: string | undefined, summary: string): string {
  return `[ERROR] vertex ${JSON.stringify(address ?? "root")} error: ${summary}`;
}

function consoleErrorText({ summary, detail, inconsistency }: Diagnostic, address: string | undefined): string {
  if (inconsistency?.text === summary) return `* ${summary}`;
  const paragraphs = [summary && `Error: ${summary}`, address && !inconsistency && `  with ${address},`, detail];
  const lines = paragraphs.filter(Boolean).join("\n\n").split("\n");
  return ["╷", ...lines.map((line) => `│ ${line}`), "╵"].join("\n");
}

export function errorText(error: Diagnostic, address: string | undefined): string {
  const { summary, source, actions } = error;
  if (source === "wrapper") return `Error: ${summary}`;
  if (source === "walk")
    return address
      ? `[TRACE] maybeTainted: ${address} encountered an error during creation, so it is now marked as tainted`
      : '[TRACE] dag/walk: upstream of "root" errored, so skipping';
  const check = actions && [
    actions.from
      ? `[TRACE] checkPlannedChange: Verifying that actual change (action ${actions.to}) matches planned change (action ${actions.from})`
      : `[DEBUG] After incorporating new values learned so far during apply, ${address} change has become ${actions.to}`,
  ];
  const logged = check || source === "log" ? [...(check ?? []), loggedErrorText(address, summary)] : [];
  return [...logged, ...(source === "log" && !error.detail ? [] : [consoleErrorText(error, address)])].join("\n");
}

export function panicText({ message, plugin, frames }: Panic): string {
  const start = /^(?:panic|fatal error): /.test(message) ? message : "!!!!!!!! TERRAFORM CRASH !!!!!!!!";
  return [
    ...(plugin ? [`Stack trace from the ${plugin} plugin:`, ""] : []),
    start,
    "",
    ...frames.slice(0, 40).flatMap((frame) => [`${frame.function}(...)`, `\t${frame.location}`]),
  ].join("\n");
}
