import { ADDRESS } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import { readActionLine } from "./actions.js";
import { readLastLine } from "./outcome.js";
import { provisionerRemarks } from "./remarks.js";

const START_VERBS = new Map<string, Action>([
  ["Creating...", "Create"],
  ["Modifying...", "Update"],
  ["Destroying...", "Delete"],
  ["Refreshing state...", "Read"],
  ["Reading...", "Read"],
]);
const END_VERBS = new Map<string, Action>([
  ["Creation complete", "Create"],
  ["Modifications complete", "Update"],
  ["Destruction complete", "Delete"],
  ["Read complete", "Read"],
]);
const WAIT_VERBS = new Map<string, Action>([
  ["Still creating", "Create"],
  ["Still modifying", "Update"],
  ["Still destroying", "Delete"],
  ["Still reading", "Read"],
]);
const PROGRESS_DURATION =
  /(?:complete after |[[(]|, )(?=\d)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?(?: elapsed[\])]$| [[(]|$)/;
const OTHER_VERBS_SOURCE = String.raw`Still \w+|Import\w* |Preparing import|Provisioning with|Opening|Closing|\w+ errored`;
const PROGRESS_VERB_SOURCES = [...START_VERBS.keys(), ...END_VERBS.keys()].map((verb) => verb.replaceAll(".", "\\."));
const PROGRESS = new RegExp(
  `^(${ADDRESS})(?: \\([^()]{1,60}\\))?: (${PROGRESS_VERB_SOURCES.join("|")}|${OTHER_VERBS_SOURCE})`,
  "u",
);
const PROVISIONER_PREFIX = new RegExp(`^(${ADDRESS}) \\((?:local-exec|remote-exec|file)\\): ?`, "u");

const INTERRUPT_LINE = /^(?:\^C)*(?:Interrupt received|Two interrupts received|Stopping operation)/;
const PLAN_START_LINE = /^(?:Terraform|OpenTofu) (?:will perform|planned) the following actions/;
const NO_CHANGES = /^No (?:current )?changes\./;
const FAILED_PLAN_START = /^(?:Terraform|OpenTofu) planned the following actions, but then encountered a problem/;
/** Lines in which the CLI, a CI system or `go test` reports that the run failed, without saying why. */
const RUN_FAILED_LINE =
  /^(?:Planning failed|Failed to persist state|Error applying plan|Operation failed: |ERROR: (?:Job failed|script returned exit code)|Finished: (?:FAILURE|ABORTED)|The operation was canceled|--- FAIL: |Failure! \d+ passed|\*\*(?:Apply|Plan) (?:Error|Failed)\*\*)/;

const OTHER_CONSOLE =
  /^(?:(?:Terraform|OpenTofu) (?:used the selected|will |has |detected |v\d)|Plan: \d|Changes to Outputs:|Outputs:$|Do you (?:really )?want to|\s{0,4}Enter a value:|An execution plan|Note: |Initializing |(?:Acquiring|Releasing) state lock|Gracefully shutting|Saved the plan|Running (?:plan|apply) in|var\.[\w-]+$|─{20})/;

/** A fallback error, which is reported only if the log has no other error. */
export function fallbackError(text: string, at: Moment, source: "wrapper" | "provider" = "wrapper"): LogEvent {
  return { type: "error", diagnostic: { summary: detach(text.slice(0, 2000)), detail: "", source, at } };
}

/** The elapsed time that a progress line shows, in milliseconds. */
function durationIn(line: string): number | undefined {
  const [found, hours = 0, minutes = 0, seconds = 0] = PROGRESS_DURATION.exec(line) ?? [];
  return found ? ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 : undefined;
}

/**
 * Reads a line of the CLI's progress output. Returns its events, an empty list for a line that is only informative, or
 * undefined if the line is not progress output.
 */
export function readProgress(line: string, now: () => Moment): LogEvent[] | undefined {
  const last = readLastLine(line, now);
  if (last) return [last];
  if (FAILED_PLAN_START.test(line))
    return [{ type: "plan-start", at: now() }, fallbackError(line.replace(/:\s*$/, ""), now())];
  if (NO_CHANGES.test(line))
    return [
      { type: "plan-start", at: now() },
      { type: "plan-end", result: "empty", at: now() },
    ];
  if (PLAN_START_LINE.test(line)) return [{ type: "plan-start", at: now() }];
  if (INTERRUPT_LINE.test(line)) return [{ type: "interrupt", at: now() }];
  if (RUN_FAILED_LINE.test(line)) return [fallbackError(line, now())];
  const actionEvents = readActionLine(line, now);
  if (actionEvents) return actionEvents;
  if (OTHER_CONSOLE.test(line)) return [];
  if (line.charCodeAt(0) === 32 || !line.includes(":")) return undefined;
  if (!PROGRESS.test(line)) {
    const [prefix, provisioned = ""] = PROVISIONER_PREFIX.exec(line) ?? [];
    return prefix ? provisionerRemarks(provisioned, line.slice(prefix.length), now()) : undefined;
  }
  const own = detach(line.trimEnd());
  const [, address = "", verb = ""] = PROGRESS.exec(own) ?? [];
  const idAt = own.indexOf(" [id=", address.length);
  const idEnd = own.endsWith(" elapsed]") ? own.lastIndexOf(", ") : -1;
  const id = idAt > 0 && own.endsWith("]") ? own.slice(idAt + " [id=".length, idEnd) : undefined;
  const started = START_VERBS.get(verb);
  if (started) return [{ type: "apply-start", address, action: started, id, logged: false, at: now() }];
  const time = durationIn(own.slice(address.length));
  const ended = END_VERBS.get(verb);
  if (ended) return [{ type: "apply-end", address, action: ended, id, took: time, at: now() }];
  const action = WAIT_VERBS.get(verb);
  return action && time !== undefined ? [{ type: "progress", address, action, id, elapsed: time, at: now() }] : [];
}
