// Where each edit of a plan comes from. The first test that answers decides.

import { isFreeForm } from "../../api/conventions/envelopes.js";
import { compare, isMasked } from "../../compare/equivalence.js";
import { describeNotations, type Likeness, likeIn, NOTATIONS } from "../../compare/likeness.js";
import type { PlannedChange } from "../../model/change.js";
import type { PhantomCause } from "../../model/finding.js";
import { nameOf, valueAt } from "../../model/path.js";
import type { Edit, Review, ReviewedEdit, Sighted } from "../../model/review.js";
import { SAME_NAME } from "../../model/trace.js";
import {
  forEachLeaf,
  identical,
  is,
  isDistinctive,
  isEmpty,
  isShown,
  itemsOf,
  unmarked,
  type Value,
} from "../../model/value.js";

/** `spelling`: the values mean the same, and one plan cannot tell whether the user or the API chose the other form. */
export type Origin =
  | { kind: "phantom"; cause: PhantomCause }
  | { kind: "edit" | "drift" | "follows" | "spelling" | "unknown"; why: string };

function lengthOf(value: Value): number {
  let length = 0;
  forEachLeaf(value, (leaf) => (length += String(leaf).length));
  return length;
}

function digitsOf(value: Value): string {
  let digits = "";
  forEachLeaf(value, (leaf) => (digits += String(leaf).replace(/^0+(?=\d)|[^\d.]/g, "")));
  return digits;
}

function isNumberOnWire({ exchange, field = "", value }: Sighted): boolean {
  const member = `${field.slice(field.lastIndexOf(".") + 1)}":`;
  return ["", " "].some((space) => exchange?.response?.body.text.includes(member + space + String(value)));
}

/** In which notations the edit's two sides differ, if that is all. */
export function respellingOf({ planned, stored, respaced, added, removed }: Edit): Likeness | undefined {
  if (respaced) return likeIn(NOTATIONS.space);
  const { notations, answer } = compare(planned, stored);
  const isHidden = notations.includes(NOTATIONS.hidden);
  const [own, others] = [itemsOf(planned), itemsOf(stored)];
  // The console hides a list's unchanged elements, and shows all that come or go.
  if (isHidden && own.length && own.length === others.length && !added.length && !removed.length) {
    const shown = compare({ kind: "list", items: own }, { kind: "list", items: others });
    return shown.answer === "different" || shown.notations.includes(NOTATIONS.hidden) ? undefined : shown;
  }
  // Users rename with separators, and APIs complete a value rather than shorten it.
  const isEdit =
    notations.includes(NOTATIONS.separators) ||
    (notations.includes(NOTATIONS.completion) && lengthOf(stored) < lengthOf(planned));
  return answer === "different" || isHidden || isEdit || !notations.length ? undefined : { answer, notations };
}

type Test = (edit: ReviewedEdit, change: PlannedChange) => Origin | false | undefined;

const phantom = (cause: PhantomCause): Origin => ({ kind: "phantom", cause });

function isRemoval({ planned, added, removed }: Edit): boolean {
  return isEmpty(planned) || (removed.length > 0 && !added.length);
}

function isAddition({ stored, added, removed }: Edit): boolean {
  return isEmpty(stored) || (added.length > 0 && !removed.length);
}

const follows: Test = ({ planned }) =>
  is(planned, "unknown") && { kind: "follows", why: "its value is known only after the apply" };

/** A value that the refresh did not bring was in the state after this resource's own apply, so it is no rival's. */
const contested: Test = ({ rival, refreshed, precedent, path }) => {
  if (!rival || precedent?.plannedStored || (refreshed?.changed === false && !precedent?.madeEdit)) return undefined;
  const namesKey = typeof path.at(-1) === "object" && rival.id?.includes(nameOf(path.at(-1) ?? ""));
  return (
    (refreshed?.changed || rival.sharesId || namesKey || (precedent?.madeEdit && !precedent.isOwn)) &&
    phantom("contested")
  );
};

const masked: Test = ({ planned, stored, returned }) => {
  const isStarred =
    /\*{3}/.test(String(unmarked(stored))) ||
    (isMasked(returned.value) && returned.sure && (isEmpty(stored) || isMasked(stored)));
  return isStarred && !isMasked(planned) && !isEmpty(planned) && phantom("not-returned");
};

/** A flag that is found by a like name only may be another setting, beside an attribute that lives in the state alone. */
const misread: Test = (edit) => {
  const { returned, planned, stored, path } = edit;
  if (
    returned.holds !== "planned" ||
    !returned.sure ||
    isEmpty(planned) ||
    respellingOf(edit) ||
    !(isShown(stored) || isEmpty(stored))
  )
    return undefined;
  if (compare(planned, returned.value).notations.includes(NOTATIONS.case) || edit.removed.length) return undefined;
  return (
    (isDistinctive(planned) ||
      path.length > 1 ||
      !isShown(planned) ||
      returned.signals.includes(SAME_NAME) ||
      is(planned, "list")) &&
    phantom("misread")
  );
};

/** The apply before shows where the stored value came from. */
const byPrecedent: Test = (edit) => {
  const { precedent } = edit;
  if (!precedent) return undefined;
  const { sent, returned, complaint, madeEdit, plannedStored, isOwn } = precedent;
  const wasWanted = plannedStored || (sent.holds === "stored" && sent.sure && !madeEdit && !complaint);
  if (wasWanted) return { kind: "edit", why: "the configuration has changed since the apply before it" };
  const resulted = complaint !== undefined || (returned.holds === "stored" && returned.sure);
  if (respellingOf(edit) && (complaint || (resulted && sent.holds === "planned") || (madeEdit && !isOwn)))
    return phantom("normalised");
  if (isOwn) return undefined;
  const wasUnasked = !madeEdit && precedent.change !== undefined && (precedent.change.action === "Create" || complaint);
  if (isRemoval(edit) && resulted && sent.holds !== "stored" && (wasUnasked || complaint || madeEdit))
    return phantom("api-default");
  const isDropped =
    returned.holds === "nothing" || (returned.holds === "stored" && isAddition(edit) && !isEmpty(edit.stored));
  if (isAddition(edit) && sent.holds === "planned" && isDropped && edit.returned.holds !== "planned")
    return phantom("not-returned");
  return (
    (madeEdit || complaint !== undefined) &&
    phantom(returned.holds === "planned" && returned.sure && complaint ? "misread" : "unknown")
  );
};

/** Nobody rewrites a quantity in another unit, or a short name as itself, but a provider that stores what it reads does. */
const normalised: Test = (edit) => {
  const { refreshed, returned, stored, planned, path } = edit;
  const likeness = respellingOf(edit);
  if (!likeness || likeness.notations.every((notation) => notation === NOTATIONS.empty)) return undefined;
  const isUsersText = path.slice(0, -1).some((step) => isFreeForm(nameOf(step)));
  // People reorder lists and respell tags by hand too.
  const mayBeByHand = isUsersText || likeness.notations.every((notation) => notation === NOTATIONS.order);
  if (refreshed?.fromPlanned && !mayBeByHand) return phantom("normalised");
  const isExpanded =
    likeness.notations.includes(NOTATIONS.link) && lengthOf(stored) > lengthOf(planned) && returned.holds === "stored";
  const keepsOwnSpelling =
    returned.sure &&
    (returned.holds === "planned" ||
      (typeof stored === "string" &&
        typeof returned.value === "string" &&
        returned.value !== stored &&
        likeness.notations.length === 1));
  // A user does add a unit or a leading zero to a text that the API only keeps.
  const isAffixed = digitsOf(stored) === digitsOf(planned) && !isNumberOnWire(returned);
  const isConverted =
    likeness.answer === "same" && likeness.notations.includes(NOTATIONS.unit) && !keepsOwnSpelling && !isAffixed;
  return (isExpanded || isConverted) && !isUsersText && phantom("normalised");
};

const failedTest: Test = (edit, { test }) => test && phantom(respellingOf(edit) ? "normalised" : "unknown");

const spelling: Test = (edit) => {
  const likeness = respellingOf(edit);
  return likeness && { kind: "spelling", why: `the values differ only in ${describeNotations(likeness)}` };
};

const drift: Test = ({ refreshed }) =>
  refreshed?.changed && { kind: "drift", why: "the refresh found another value than the state had" };

function isAsked({ precedent, path, planned }: ReviewedEdit): boolean {
  return !!precedent?.change && !isEmpty(planned) && identical(valueAt(precedent.change.planned, path), planned);
}

/** The apply already saves the API's version of a plain value, so its default or its omission looks just like an edit. */
function lastResort(edit: ReviewedEdit): Origin {
  if (!isShown(edit.planned) && !isEmpty(edit.planned)) return { kind: "unknown", why: "the plan hides its values" };
  if (!edit.refreshed && isAsked(edit))
    return { kind: "unknown", why: "the apply before it set this value: it did not hold, or was changed since" };
  if (!edit.refreshed)
    return { kind: "unknown", why: "it is an edit or drift; this log does not show what the refresh changed" };
  if (!edit.precedent && isEmpty(edit.planned) && edit.planned !== false)
    return { kind: "unknown", why: "you removed it, or it is the API's default" };
  if (!edit.precedent && isEmpty(edit.stored))
    return { kind: "unknown", why: "you added it, or the API does not return it" };
  return { kind: "edit", why: "the configuration wants another value, and the refresh changed nothing" };
}

const TESTS: readonly Test[] = [
  follows,
  contested,
  masked,
  misread,
  byPrecedent,
  normalised,
  failedTest,
  spelling,
  drift,
];

function originOf(edit: ReviewedEdit, change: PlannedChange): Origin {
  for (const test of TESTS) {
    const origin = test(edit, change);
    if (origin) return origin;
  }
  return lastResort(edit);
}

/** Each edit with its origin. Beside any other edit, empty against null is only the plan's noise. */
export function originsOf({ edits }: Review, change: PlannedChange): [ReviewedEdit, Origin][] {
  const isBlank = ({ planned, stored, respaced }: Edit): boolean => isEmpty(planned) && isEmpty(stored) && !respaced;
  const hasOther = edits.some((edit) => !isBlank(edit) && !is(edit.planned, "unknown"));
  return edits.filter((edit) => !hasOther || !isBlank(edit)).map((edit) => [edit, originOf(edit, change)]);
}
