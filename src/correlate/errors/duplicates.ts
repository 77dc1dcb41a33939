import { errorTextOf, withoutRequestIds } from "../../api/error-text.js";
import { withoutKeys } from "../../model/address.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { oneLine } from "../../model/text.js";

const PLUGIN_LOST =
  /^(?:Plugin did not respond|Request cancelled|Plugin error|rpc error: code = (?:Unavailable|Canceled)|unexpected EOF$|The \S+ plugin crashed!)|error reading from server: |transport is closing|connection (?:is shut down|refused)/;
const HALTED =
  /^(?:execution halted|Plugin did not respond|Request cancelled|operation canceled)|context canceled|^[\w-]+ provisioner error$/i;

/** Whether an error may say only that the provider's process was gone. */
export function isPluginLost({ summary }: Diagnostic): boolean {
  return PLUGIN_LOST.test(summary);
}

/** Whether an error may say only that the run was told to stop. */
export function isHalted(error: Diagnostic): boolean {
  return error.source === "walk" || HALTED.test(errorTextOf(error));
}

type Words = Pick<Diagnostic, "summary" | "detail">;

/** An error is compared with many others. */
const COMPARABLE = new WeakMap<Diagnostic, Words>();

function comparable(error: Diagnostic): Words {
  // The console wraps its lines, also inside what the log has as one word.
  const plain = (text: string): string => withoutRequestIds(oneLine(text)).replaceAll(" ", "");
  const words = COMPARABLE.get(error) ?? { summary: plain(error.summary), detail: plain(error.detail) };
  COMPARABLE.set(error, words);
  return words;
}

/** The place in the configuration that an error is about, where its telling gives one. */
function differInPlace(one: Diagnostic, other: Diagnostic): boolean {
  const vertex = ({ vertex = "" }: Diagnostic): string => withoutKeys(vertex).replace(/ \([^()]*\)$/, "");
  if (one.vertex && other.vertex) return vertex(one) !== vertex(other);
  const [first, second] = [one.configuredAt, other.configuredAt];
  return first !== undefined && second !== undefined && (first.file !== second.file || first.line !== second.line);
}

/** Whether two errors are one, told twice: in the log and on the console, or by CI again. */
export function sameError(one: Diagnostic, other: Diagnostic): boolean {
  if (one.source === "walk" || other.source === "walk") return true;
  if (one.inconsistency && other.inconsistency)
    return (
      one.inconsistency.text === other.inconsistency.text ||
      (!one.inconsistency.problems.length &&
        one.summary === other.summary &&
        !one.inconsistency.actions?.to &&
        !other.inconsistency.problems.length)
    );
  const [first, second] = [comparable(one).summary, comparable(other).summary];
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  // An old log has the summary and the detail on one line.
  const isPart = longer.startsWith(`${shorter}:`) || (shorter.length >= 18 && longer.includes(shorter));
  if ((shorter !== longer && !isPart) || differInPlace(one, other)) return false;
  if ((one.source === "console") !== (other.source === "console")) return true;
  const [detail, otherDetail] = [comparable(one).detail, comparable(other).detail];
  // An error without a box may have taken in some of what followed it.
  return detail.includes(otherDetail.slice(0, 300)) || otherDetail.includes(detail.slice(0, 300));
}

/** How much a telling of an error is apt to hold. */
function detailRank({ source, detail }: Diagnostic): number {
  return source === "console" ? 3 : source === "walk" ? 0 : detail ? 2 : 1;
}

/** Each error is compared with so many others. Past that, a repeat is merged when it has become a finding. */
export const MAX_COMPARED = 500;

/** Adds an error to a resource's, in place of a lesser telling of it. False if it adds nothing. */
export function addDistinctError(errors: Diagnostic[], error: Diagnostic): boolean {
  const duplicates = errors.slice(0, MAX_COMPARED).filter((other) => sameError(other, error));
  const duplicate = duplicates.find((other) => other.source === error.source) ?? duplicates[0];
  if (!duplicate) errors.push(error);
  else if (detailRank(error) <= detailRank(duplicate)) return false;
  else {
    const { actions, pluginExit, exchange = error.exchange, rpc = error.rpc } = duplicate;
    errors[errors.indexOf(duplicate)] = Object.assign(error, { actions, pluginExit, exchange, rpc });
  }
  return true;
}
