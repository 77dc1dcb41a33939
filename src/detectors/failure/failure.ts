import type { Action } from "../../model/change.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import type { Exchange } from "../../model/exchange.js";
import type { Command } from "../../model/run.js";

/** The facts from which advice for a failure is chosen. */
export interface Failure {
  /** The error's text, the API's messages, and the reasons that were gathered from the log. */
  text: string;
  status?: number;
  code?: string;
  address?: string;
  action?: Action;
  error?: Diagnostic;
  /** The request that was refused. */
  exchange?: Exchange;
  command?: Command;
  /** Whether the API throttled any of the resource's requests; unknown if the log shows no response. */
  wasThrottled?: boolean;
  /** The log shows what a wait was held up by, so more time would not have helped. */
  isBlocked?: boolean;
}

export interface KnownFailure {
  /** Matched against the failure's text, followed by the API's code. */
  words: RegExp;
  /** A status that identifies this failure whatever the text says, unless an earlier entry matches the text. */
  status?: number;
  /** A function returns nothing if the failure turns out to be a different one, and "" if no advice holds. */
  advice: string | ((failure: Failure) => string | undefined);
}

/** Whether the run already did one thing at a time, so that a lower -parallelism is no advice. */
export function isSerial(command: Command | undefined): boolean {
  return command?.flags.includes("-parallelism=1") ?? false;
}

/** The end of a sentence that offers a lower -parallelism as another way out, unless the run had the lowest. */
export function orFewerAtOnce(command: Command | undefined): string {
  return isSerial(command) ? "" : ", or lower -parallelism";
}
