import { InputError, messageOf } from "../model/errors.js";

/** Describes, in one line, an error that ends a command. */
export function describeFailure(error: unknown): string {
  if (error instanceof InputError) return error.message;
  return `internal error: ${messageOf(error)}. Please report this bug. Set TFLOG_SCAN_DEBUG=1 for a stack trace.`;
}
