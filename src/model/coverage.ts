import type { Position } from "./position.js";
import { withCommas } from "./text.js";

export type NoteCode =
  | "no-plan"
  | "no-traffic"
  | "no-bodies"
  | "no-field"
  | "no-windows"
  | "no-apply"
  | "unattributed"
  | "cut-off"
  | "foreign-plan"
  | "in-flight"
  | "unread-traffic"
  | "dropped-lines"
  | "limit";

/** Something that could not be checked, and how to capture it. */
export interface Note extends Partial<Position> {
  code: NoteCode;
  message: string;
}

export function limitNote(what: string, limit: number, at: Position): Note {
  const message = `Skipped ${what}: it is past the limit of ${withCommas(limit)}.`;
  return { code: "limit", message, file: at.file, line: at.line };
}

export interface ProviderInfo {
  /** Such as `hashicorp/google`, or the short name where the log shows no more. */
  name: string;
  version?: string;
}

/** What the inputs held, and what they did not. */
export interface Coverage {
  files: { file: string; lines: number }[];
  tool?: { name: string; version?: string };
  providers: ProviderInfo[];
  runs: number;
  /** Resources that were created, updated or deleted. */
  changed_resources: number;
  /** Those whose planned values were compared with what came back. */
  compared_resources: number;
  requests: number;
  /** Findings of severity `info` that are not listed. */
  hidden: number;
  /** Findings that the configuration ignores. */
  ignored: number;
  notes: Note[];
}
