import { partsOf, withoutKeys } from "../model/address.js";
import type { Diagnostic, Panic } from "../model/diagnostic.js";
import { oneLine } from "../model/text.js";
import { wordsOf } from "../model/words.js";
import { typeWordsOf } from "./identity.js";

const PLUGIN_LOST =
  /^(?:Plugin did not respond|Request cancelled|Plugin error|rpc error: code = (?:Unavailable|Canceled))|error reading from server: |transport is closing|connection (?:is shut down|refused)/;
const CRASH_NOTICE = /^The \S+ plugin crashed!/;

/** Whether an error says only that the provider's process was gone. */
export function isPluginLost({ summary }: Diagnostic): boolean {
  return PLUGIN_LOST.test(summary) || CRASH_NOTICE.test(summary);
}

/** Whether two errors are one, told twice: in the log and on the console, or by CI again. */
function sameError(one: Diagnostic, other: Diagnostic): boolean {
  if (one.inconsistency && other.inconsistency)
    return (
      one.inconsistency.text === other.inconsistency.text ||
      (!one.inconsistency.problems.length &&
        one.summary === other.summary &&
        !one.inconsistency.actions?.to &&
        !other.inconsistency.problems.length)
    );
  const [first, second] = [oneLine(one.summary), oneLine(other.summary)];
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  if (shorter !== longer && (shorter.length < 20 || !longer.includes(shorter))) return false;
  return (
    one.source === "log" ||
    other.source === "log" ||
    one.detail.slice(0, 60) === other.detail.slice(0, 60) ||
    !one.detail ||
    !other.detail
  );
}

/** Adds an error to a resource's, in place of a lesser telling of it. False if it adds nothing. */
export function addError(errors: Diagnostic[], error: Diagnostic): boolean {
  const index = errors.slice(0, 500).findIndex((other) => sameError(other, error));
  const twin = errors[index];
  if (!twin) errors.push(error);
  else if (twin.source === "log" && error.source === "console") errors[index] = { ...error, actions: twin.actions };
  else return false;
  return true;
}

/** The key under which core logs an error again for each of the resource's parents in the graph. */
export function echoKey({ summary, address }: Diagnostic): string {
  return `${withoutKeys(address ?? "")} ${summary}`;
}

const RUNTIME = /^(?:panic|runtime[./]|reflect\.|testing\.)|\/(?:terraform-plugin-|grpc|contract\.)/;

/** The frames of a panic that are not Go's or the plugin SDK's own, innermost first. */
export function ownFrames(panic: Panic): Panic["frames"] {
  return panic.frames.filter((frame) => !RUNTIME.test(frame.function));
}

/** Of the resources that a panic failed, the one whose type its stack trace names. */
export function culpritOf(panic: Panic, failed: string[]): string | undefined {
  if (failed.length < 2) return failed[0];
  const frames = ownFrames(panic).map(
    ({ function: name, location }) =>
      new Set([name, location].flatMap((text) => wordsOf(text.slice(text.lastIndexOf("/") + 1)))),
  );
  const fits = failed.map((address) => {
    const words = typeWordsOf(partsOf(address).type);
    const last = words.at(-1) ?? "";
    return Math.max(
      0,
      ...frames.map((frame) => (frame.has(last) ? words.filter((word) => frame.has(word)).length : 0)),
    );
  });
  const best = fits.reduce((most, fit) => Math.max(most, fit), 0);
  return best > 0 && fits.indexOf(best) === fits.lastIndexOf(best) ? failed[fits.indexOf(best)] : undefined;
}
