import { InputError, messageOf } from "../model/errors.js";

/** One line for any error that ends a command. */
export function describeFailure(error: unknown): string {
  if (error instanceof InputError) return error.message;
  return `internal error: ${messageOf(error)}. Please report it; TFLOG_SCAN_DEBUG=1 shows where.`;
}
