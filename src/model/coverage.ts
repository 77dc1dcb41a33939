import type { Position } from "./position.js";
import type { Outcome } from "./run.js";
import { withCommas } from "./text.js";

export type NoteCode =
  | "no-plan"
  | "no-traffic"
  | "no-bodies"
  | "no-field"
  | "unconfirmable"
  | "no-windows"
  | "no-apply"
  | "unexplained"
  | "unattributed"
  | "cut-off"
  | "foreign-plan"
  | "in-flight"
  | "unread-traffic"
  | "dropped-lines"
  | "deferred"
  | "check-failed"
  | "action-failed"
  | "follows"
  | "same-value"
  | "retries"
  | "refused"
  | "limit";

/** Something that could not be checked, and how to capture it; or a failure that the CLI tolerated. */
export interface Note extends Partial<Position> {
  code: NoteCode;
  message: string;
  /** The end of `message` that says what to do to see more, if there is such a step. */
  step?: string;
}

export function limitNote(what: string, limit: number, at: Position): Note {
  const message = `Skipped ${what}, because it exceeds the limit of ${withCommas(limit)}.`;
  return { code: "limit", message, file: at.file, line: at.line };
}

export interface ProviderInfo {
  /** Such as `hashicorp/google`, or the short name where the log shows no more. */
  name: string;
  version?: string;
}

/** `clean`: every change was compared, and nothing was left waiting, unread or cut off. */
type Verdict = "findings" | "clean" | "inconclusive";

/** A planned value that no response confirmed, and that no finding is about. */
export interface UncheckedValue {
  address: string;
  unit?: string;
  attribute: string;
  reason: string;
}

/** Where a planned change comes from, the worst first. */
export const CHANGE_KINDS = ["phantom", "unknown", "drift", "edit", "follows"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface ExplainedChange {
  address: string;
  unit?: string;
  attribute?: string;
  kind: ChangeKind;
  /** It only looks like an edit: no earlier apply is in the inputs to show that it is one. */
  presumed?: boolean;
  reason: string;
}

/** The changes of a plan that the inputs do not go on to apply, counted by kind. */
export interface PlanSummary extends Record<ChangeKind | "changes", number> {
  /** How many of the edits only look like one. */
  presumed?: number;
  /** The invocations of `action` blocks that the plan holds, if there are any. */
  actions?: number;
  /** Listed only when all is asked for. */
  explained?: ExplainedChange[];
}

/**
 * What the inputs held, and what they did not. The optional counts are missing from the reports of earlier releases.
 */
export interface Coverage {
  verdict?: Verdict;
  files: { file: string; lines: number }[];
  tool?: { name: string; version?: string };
  providers: ProviderInfo[];
  runs: number;
  /** One for each command in the input, in the order in which they ended. */
  outcomes?: Outcome[];
  /** Resources that were created, updated or deleted. */
  changed_resources: number;
  /** The created and updated ones whose every planned value was compared with what came back, and the others. */
  compared_resources: number;
  unchecked_resources?: number;
  /** Those of the compared ones that only a later plan confirmed, by not having them again. */
  verified_resources?: number;
  /** The values that the changes set or remove, and those of them that a response showed. */
  planned_values?: number;
  confirmed_values?: number;
  /** For changes without a plan: the values that their writes sent, and those that a response showed unchanged. */
  written_values?: number;
  returned_as_sent?: number;
  /** Listed only when all is asked for. */
  unchecked_values?: UncheckedValue[];
  plan?: PlanSummary;
  requests: number;
  /** Findings of severity `info` that are not listed. */
  hidden: number;
  hidden_kinds?: number;
  /** Findings that the configuration ignores. */
  ignored: number;
  notes: Note[];
}
