// Reads the lines that say which command is running, and how far it got.

import type { LogEvent } from "../../model/event.js";
import type { Moment } from "../../model/position.js";
import type { Command, PlanResult } from "../../model/run.js";
import { detach } from "../../model/text.js";

export const COMMAND_ENTRY = "CLI command args: ";
/** `run --verify` logs this before its plan, so that a saved log gives the same findings. */
export const VERIFICATION_ENTRY = "tflog-scan: the next plan verifies the apply";
const ARGUMENT = /"((?:[^"\\]|\\.){0,2000})"/g;
/** A flag's value is kept only if it is a number or a boolean, since that of `-var` may be a secret. */
const FLAG = /^-[a-z][a-z-]{0,40}(?:=(?:\d{1,6}|true|false)$)?/;

/**
 * The entries that end a plan. Core checks the apply graph only after a plan without errors, but it logs "plan
 * operation completed" after a failed plan too.
 */
const PLAN_ENDS = new Map<string, PlanResult>([
  ["no planned changes, skipping apply graph check", "empty"],
  ["building apply graph to check for errors", "changes"],
  ["backend/local: plan operation completed", "unknown"],
]);
const ENDED = /^(?:(Apply|Destroy) (?:complete!|(cancelled))|Success! \d+ passed)/;
/** The last line of a printed plan. A plan that invokes actions continues after its `Plan:` line. */
const PLAN_LISTED = /^(?:Plan: \d+ to (?!.* Actions: )|You can apply this plan to save these new output values)/;
const PREPARED = /^(?:(?:Terraform|OpenTofu) has been successfully (initialized)!|Success! The configuration is valid)/;

/** Reads core's entry `CLI command args: []string{"plan", "-out=p"}`. */
export function readCommand(message: string): Command {
  const words = [...detach(message.slice(0, 20_000)).matchAll(ARGUMENT)].map(([, word = ""]) => word);
  const flags = words.flatMap((word) => FLAG.exec(word.replace(/^--/, "-"))?.[0] ?? []);
  return { name: words.find((word) => /^[a-z][a-z-]{1,20}$/.test(word)), flags };
}

/** Reads a core entry that ends a plan, or announces a verification plan. */
export function readPlanEnd(message: string, now: () => Moment): LogEvent | undefined {
  if (message === VERIFICATION_ENTRY) return { type: "verification" };
  const result = message.length < 60 ? PLAN_ENDS.get(message) : undefined;
  return result && { type: "plan-end", result, at: now() };
}

/** Reads a core entry that reports a failed plan. A plan can fail without any vertex logging an error. */
export function readPlanFailure(message: string, now: () => Moment): LogEvent | undefined {
  const summary = message.startsWith("Graph validation failed")
    ? "The dependency graph is not valid, most often because of a cycle"
    : message.startsWith("Planning encountered errors") && "Planning failed";
  return summary ? { type: "error", diagnostic: { summary, detail: "", source: "walk", at: now() } } : undefined;
}

/** Reads the last console line of a command or a plan that succeeded or that the user declined. */
export function readLastLine(line: string, now: () => Moment): LogEvent | undefined {
  const ended = ENDED.exec(line);
  if (ended) return { type: "run-end", command: ended[1]?.toLowerCase() ?? "test", isDeclined: !!ended[2], at: now() };
  if (PLAN_LISTED.test(line)) return { type: "plan-end", result: "listed", at: now() };
  const prepared = PREPARED.exec(line);
  return prepared ? { type: "succeeded", command: prepared[1] ? "init" : "validate" } : undefined;
}
