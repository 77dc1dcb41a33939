// Notes about problems in a run that has no error. The console, `-json` and JSON plan readers share this wording.
import type { Note, NoteCode } from "../../model/coverage.js";
import type { Position } from "../../model/position.js";
import { oneLine } from "../../model/text.js";

/** The summary of the warning about a `check` block whose condition is false. */
export const CHECK_FAILED = "Check block assertion failed";

/** The address of the `check` block that a warning's source line names, without any module prefix. */
export function checkIn(text: string): string | undefined {
  const name = /(?:^|, in\s+)check\s+"([^"]+)"/.exec(text)?.[1];
  return name && `check.${name}`;
}

function noteOf(code: NoteCode, message: string, { file, line }: Position): Note {
  return { code, message, file, line };
}

function failed(subject: string, reason: string): string {
  return reason.trim() ? `${subject} failed: ${oneLine(reason)}` : `${subject} failed.`;
}

export function deferredNote(address: string, at: Position): Note {
  return noteOf("deferred", `${address} is deferred to a later plan, so it was not checked.`, at);
}

/** `address` is that of a `check` block, or of the resource or output that has the condition. */
export function failedCheckNote(address: string | undefined, reason: string, at: Position): Note {
  return noteOf("check-failed", failed(address ? `A condition of ${address}` : "A check block", reason), at);
}

export function failedActionNote(address: string, reason: string, at: Position): Note {
  return noteOf("action-failed", failed(address, reason), at);
}
