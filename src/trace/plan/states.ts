// What the state went through before a plan: in its refresh, and in the apply before it.
import { mayBeSame } from "../../compare/equivalence.js";
import type { PlannedChange } from "../../model/change.js";
import type { Problem } from "../../model/diagnostic.js";
import { startsWith, valueAt } from "../../model/path.js";
import type { Edit, Precedent, Refreshed } from "../../model/review.js";
import { identical, is, isEmpty, isShown, isTold, itemsOf, UNLOGGED, unmarked, type Value } from "../../model/value.js";

/** To the letter, but for null against empty, and for what either side hides. */
function isAsIs(one: Value, other: Value): boolean {
  if (!isTold(one) || !isTold(other)) return false;
  if (identical(one, other) || (isEmpty(one) && isEmpty(other))) return true;
  const [first, second] = [unmarked(one), unmarked(other)];
  const isHidden = [first, second].some((value) => (is(value, "list") || is(value, "object")) && value.partial);
  return (isHidden || itemsOf(first).some((item) => is(item, "object"))) && mayBeSame(first, second);
}

function isAbout({ path }: Edit, problem: Problem): boolean {
  return startsWith(problem.path, path) || (problem.kind !== "value" && startsWith(path, problem.path));
}

/** Whether a problem says that the planned value gave way to the stored one. */
function ledToStored({ path, planned, stored, added, removed }: Edit, problem: Problem): boolean {
  const { kind, was, now } = problem;
  if (kind === "more" || kind === "appeared") return removed.length > 0 || isEmpty(planned);
  if (kind === "fewer" || kind === "vanished") return added.length > 0 || isEmpty(stored);
  if (kind === "set-element")
    return itemsOf(planned).some((item) => isAsIs(item, was) && !itemsOf(stored).includes(item));
  const rest = problem.path.slice(path.length);
  const fits = (own: Value, told: Value): boolean => !isTold(told) || !isTold(own) || isAsIs(own, told);
  return kind === "value" && fits(valueAt(planned, rest), was) && fits(valueAt(stored, rest), now);
}

/** `problems` are those of the refresh's warning; nothing where this version of Terraform logs none. */
export function refreshedIn(
  edit: Edit,
  change: PlannedChange,
  problems: readonly Problem[] | undefined,
): Refreshed | undefined {
  const own = problems?.filter((problem) => isAbout(edit, problem));
  const problem = own?.find((one) => ledToStored(edit, one)) ?? own?.[0];
  const saved = valueAt(change.saved === undefined ? UNLOGGED : change.saved, edit.path);
  if (is(saved, "unlogged"))
    return (
      own && { changed: own.length > 0, fromPlanned: !!problem && ledToStored(edit, problem), at: problem?.at, problem }
    );
  const changed = !isAsIs(saved, valueAt(change.prior, edit.path));
  return { changed, fromPlanned: changed && isAsIs(saved, edit.planned), at: problem?.at, problem };
}

/** How an apply's plan and warnings stand to an edit. */
export function precedentIn(
  edit: Edit,
  change: PlannedChange | undefined,
  problems: readonly Problem[],
): Pick<Precedent, "madeEdit" | "plannedStored" | "complaint"> {
  const complaint = problems.find((problem) => isAbout(edit, problem) && ledToStored(edit, problem));
  if (!change) return { madeEdit: false, plannedStored: false, complaint };
  const [prior, planned] = [valueAt(change.prior, edit.path), valueAt(change.planned, edit.path)];
  const isUnset =
    change.action === "Create" && change.source === "console" && !isShown(planned) && !is(planned, "unknown");
  const isRepeated = edit.respaced
    ? !!change.respaced?.some((path) => startsWith(path, edit.path))
    : !identical(prior, planned);
  return {
    madeEdit: change.action !== "Create" && isRepeated && isAsIs(prior, edit.stored) && isAsIs(planned, edit.planned),
    plannedStored: !isUnset && isAsIs(planned, edit.stored) && !isAsIs(planned, edit.planned),
    complaint,
  };
}
