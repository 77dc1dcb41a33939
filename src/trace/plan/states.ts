// How the state changed before a plan: in its refresh, and in the previous apply.
import { mayBeSame } from "../../compare/equivalence.js";
import type { PlannedChange } from "../../model/change.js";
import type { Problem } from "../../model/diagnostic.js";
import { startsWith, valueAt } from "../../model/path.js";
import type { Edit, PreviousApply, RefreshEffect } from "../../model/review.js";
import {
  hasValue,
  hasValueOrIsAbsent,
  identical,
  is,
  isEmpty,
  itemsOf,
  UNLOGGED,
  unmarked,
  type Value,
} from "../../model/value.js";

/** Whether two values are identical, apart from null against empty and from parts that either side hides. */
function isExactlySame(one: Value, other: Value): boolean {
  if (!hasValueOrIsAbsent(one) || !hasValueOrIsAbsent(other)) return false;
  if (identical(one, other) || (isEmpty(one) && isEmpty(other))) return true;
  const [first, second] = [unmarked(one), unmarked(other)];
  const isHidden = [first, second].some((value) => (is(value, "list") || is(value, "object")) && value.partial);
  return (isHidden || itemsOf(first).some((item) => is(item, "object"))) && mayBeSame(first, second);
}

function isAbout({ path }: Edit, problem: Problem): boolean {
  return startsWith(problem.path, path) || (problem.kind !== "value" && startsWith(path, problem.path));
}

/** Whether a warning says that the edit's planned value turned into its stored one. */
function ledToStored({ path, planned, stored, added, removed }: Edit, problem: Problem): boolean {
  const { kind, was, now } = problem;
  if (kind === "more" || kind === "appeared") return removed.length > 0 || isEmpty(planned);
  if (kind === "fewer" || kind === "vanished") return added.length > 0 || isEmpty(stored);
  if (kind === "set-element")
    return itemsOf(planned).some((item) => isExactlySame(item, was) && !itemsOf(stored).includes(item));
  const rest = problem.path.slice(path.length);
  const fits = (own: Value, reported: Value): boolean =>
    !hasValueOrIsAbsent(reported) || !hasValueOrIsAbsent(own) || isExactlySame(own, reported);
  return kind === "value" && fits(valueAt(planned, rest), was) && fits(valueAt(stored, rest), now);
}

/**
 * What the refresh did to an edit's attribute. `problems` are the refresh's warnings, and `undefined` if this version
 * logs none.
 */
export function refreshEffectOn(
  edit: Edit,
  change: PlannedChange,
  problems: readonly Problem[] | undefined,
): RefreshEffect | undefined {
  const own = problems?.filter((problem) => isAbout(edit, problem));
  const problem = own?.find((one) => ledToStored(edit, one)) ?? own?.[0];
  const saved = valueAt(change.saved === undefined ? UNLOGGED : change.saved, edit.path);
  if (is(saved, "unlogged"))
    return (
      own && { changed: own.length > 0, fromPlanned: !!problem && ledToStored(edit, problem), at: problem?.at, problem }
    );
  const changed = !isExactlySame(saved, valueAt(change.prior, edit.path));
  return { changed, fromPlanned: changed && isExactlySame(saved, edit.planned), at: problem?.at, problem };
}

/** Compares an edit with a previous apply's plan and warnings. */
export function compareWithApply(
  edit: Edit,
  change: PlannedChange | undefined,
  problems: readonly Problem[],
): Pick<PreviousApply, "madeEdit" | "plannedStored" | "warning"> {
  const warning = problems.find((problem) => isAbout(edit, problem) && ledToStored(edit, problem));
  if (!change) return { madeEdit: false, plannedStored: false, warning };
  const [prior, planned] = [valueAt(change.prior, edit.path), valueAt(change.planned, edit.path)];
  const isUnset =
    change.action === "Create" && change.source === "console" && !hasValue(planned) && !is(planned, "unknown");
  const isRepeated = edit.onlyWhitespace
    ? !!change.respaced?.some((path) => startsWith(path, edit.path))
    : !identical(prior, planned);
  return {
    madeEdit:
      change.action !== "Create" &&
      isRepeated &&
      isExactlySame(prior, edit.stored) &&
      isExactlySame(planned, edit.planned),
    plannedStored: !isUnset && isExactlySame(planned, edit.stored) && !isExactlySame(planned, edit.planned),
    warning,
  };
}
