import { errorTextOf, withoutRequestIds } from "../../api/error-text.js";
import { withoutKeys } from "../../model/address.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { oneLine } from "../../model/text.js";

const PLUGIN_LOST =
  /^(?:Plugin did not respond|Request cancelled|Plugin error|rpc error: code = (?:Unavailable|Canceled)|unexpected EOF$|The \S+ plugin crashed!)|error reading from server: |transport is closing|connection (?:is shut down|refused)/;
const HALTED =
  /^(?:execution halted|Plugin did not respond|Request cancelled|operation canceled)|context canceled|^[\w-]+ provisioner error$/i;

/** Whether an error, such as "Plugin did not respond", may mean only that the provider's process had ended. */
export function isPluginLost({ summary }: Diagnostic): boolean {
  return PLUGIN_LOST.test(summary);
}

/** Whether an error, such as "context canceled", may mean only that the run was interrupted. */
export function isHalted(error: Diagnostic): boolean {
  return error.source === "walk" || HALTED.test(errorTextOf(error));
}

type ErrorWords = Pick<Diagnostic, "summary" | "detail">;

/** Cached, because an error is compared with many others. */
const COMPARABLE = new WeakMap<Diagnostic, ErrorWords>();

function comparable(error: Diagnostic): ErrorWords {
  // Spaces are removed, because the console wraps lines even inside a word.
  const plain = (text: string): string => withoutRequestIds(oneLine(text)).replaceAll(" ", "");
  const words = COMPARABLE.get(error) ?? { summary: plain(error.summary), detail: plain(error.detail) };
  COMPARABLE.set(error, words);
  return words;
}

/** Whether two errors are known to be about different places in the configuration. */
function differInPlace(one: Diagnostic, other: Diagnostic): boolean {
  const vertex = ({ vertex = "" }: Diagnostic): string => withoutKeys(vertex).replace(/ \([^()]*\)$/, "");
  if (one.vertex && other.vertex) return vertex(one) !== vertex(other);
  const [first, second] = [one.configuredAt, other.configuredAt];
  return first !== undefined && second !== undefined && (first.file !== second.file || first.line !== second.line);
}

/** Whether two errors are duplicates, as when the log and the console both report one, or CI prints it again. */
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
  // Older versions log the summary and the detail on one line.
  const isPart = longer.startsWith(`${shorter}:`) || (shorter.length >= 18 && longer.includes(shorter));
  if ((shorter !== longer && !isPart) || differInPlace(one, other)) return false;
  if ((one.source === "console") !== (other.source === "console")) return true;
  const [detail, otherDetail] = [comparable(one).detail, comparable(other).detail];
  // An error printed without a box may include some of the lines after it, so only the start of each detail is
  // compared.
  return detail.includes(otherDetail.slice(0, 300)) || otherDetail.includes(detail.slice(0, 300));
}

/** Ranks the reports of one error by how much detail their source usually gives. */
function detailRank({ source, detail }: Diagnostic): number {
  return source === "console" ? 3 : source === "walk" ? 0 : detail ? 2 : 1;
}

/** An error is compared with at most this many others. Duplicates beyond that are merged later, as findings. */
export const MAX_COMPARED = 500;

/** Adds the error, replacing a less detailed duplicate. Returns false if it adds nothing. */
export function addDistinctError(errors: Diagnostic[], error: Diagnostic): boolean {
  const duplicates = errors.slice(0, MAX_COMPARED).filter((other) => sameError(other, error));
  const duplicate = duplicates.find((other) => other.source === error.source) ?? duplicates[0];
  if (!duplicate) errors.push(error);
  else if (detailRank(error) <= detailRank(duplicate)) return false;
  else {
    const { actions, pluginExit, exchange = error.exchange, refusal = error.refusal, rpc = error.rpc } = duplicate;
    errors[errors.indexOf(duplicate)] = Object.assign(error, { actions, pluginExit, exchange, refusal, rpc });
  }
  return true;
}
