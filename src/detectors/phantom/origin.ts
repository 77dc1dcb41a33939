// Decides where each edit in a plan comes from. The first test that gives an answer decides.

import { isFreeForm } from "../../api/conventions/envelopes.js";
import { compare, isMasked } from "../../compare/equivalence.js";
import { describeNotations, type Likeness, likeIn, NOTATIONS } from "../../compare/likeness.js";
import type { PlannedChange } from "../../model/change.js";
import type { PhantomCause } from "../../model/finding.js";
import { nameOf, valueAt } from "../../model/path.js";
import type { ComparedValue, Edit, EditTrace, PlanReview, PreviousApply } from "../../model/review.js";
import {
  forEachLeaf,
  hasValue,
  identical,
  is,
  isDistinctive,
  isEmpty,
  itemsOf,
  unmarked,
  type Value,
} from "../../model/value.js";
import { alterationOf } from "../remedy/remedy.js";

/** `spelling`: the values mean the same, and one plan cannot tell whether the user or the API chose the other form. */
export type Origin =
  | { kind: "phantom"; cause: PhantomCause }
  /** It looks like the user's edit, and only the plan after its apply would show that it is one. */
  | { kind: "presumed-edit"; why: string }
  | { kind: "edit" | "drift" | "follows" | "spelling" | "unknown"; why: string };

function textLengthOf(value: Value): number {
  let length = 0;
  forEachLeaf(value, (leaf) => (length += String(leaf).length));
  return length;
}

function digitsOf(value: Value): string {
  let digits = "";
  forEachLeaf(value, (leaf) => (digits += String(leaf).replace(/^0+(?=\d)|[^\d.]/g, "")));
  return digits;
}

function isNumberOnWire({ exchange, field = "", value }: ComparedValue): boolean {
  const member = `${field.slice(field.lastIndexOf(".") + 1)}":`;
  return ["", " "].some((space) => exchange?.response?.body.text.includes(member + space + String(value)));
}

/** The notations in which an edit's two values differ, if they differ in nothing else. */
export function respellingOf({ planned, stored, onlyWhitespace, added, removed }: Edit): Likeness | undefined {
  if (onlyWhitespace) return likeIn(NOTATIONS.space);
  const { notations, answer } = compare(planned, stored);
  const isHidden = notations.includes(NOTATIONS.hidden);
  const [own, others] = [itemsOf(planned), itemsOf(stored)];
  // The console hides a list's unchanged elements, but shows all that are added or removed, so the visible ones are
  // enough.
  if (isHidden && own.length && own.length === others.length && !added.length && !removed.length) {
    const shown = compare({ kind: "list", items: own }, { kind: "list", items: others });
    return shown.answer === "different" || shown.notations.includes(NOTATIONS.hidden) ? undefined : shown;
  }
  // `a_b` to `a-b` is the user's rename. "15" stored and "15.7" planned is an edit too, since APIs complete values and
  // do not shorten them.
  const isEdit =
    notations.includes(NOTATIONS.separators) ||
    (notations.includes(NOTATIONS.completion) && textLengthOf(stored) < textLengthOf(planned));
  return answer === "different" || isHidden || isEdit || !notations.length ? undefined : { answer, notations };
}

const USUAL_LIMITS = new Set([32, 63, 64, 100, 127, 128, 255, 256, 512, 1024]);

type OriginTest = (edit: EditTrace, change: PlannedChange) => Origin | false | undefined;

const phantom = (cause: PhantomCause): Origin => ({ kind: "phantom", cause });

function isUsersText({ path }: Edit): boolean {
  return path.slice(0, -1).some((step) => isFreeForm(nameOf(step)));
}

/** The value is a text that starts the planned one, as where an API cuts a name to its longest length. */
function cutOf({ planned, stored }: Edit): string | undefined {
  const alteration = alterationOf(planned, stored);
  return alteration?.startsWith("cut") ? alteration : undefined;
}

function removesValue({ planned, added, removed }: Edit): boolean {
  return isEmpty(planned) || (removed.length > 0 && !added.length);
}

function isAddition({ stored, added, removed }: Edit): boolean {
  return isEmpty(stored) || (added.length > 0 && !removed.length);
}

const follows: OriginTest = ({ planned }) =>
  is(planned, "unknown") && { kind: "follows", why: "its value is known only after the apply" };

/**
 * Another resource manages the same value. It does not count if the refresh changed nothing, as when a tag was already
 * in the state after this resource's own apply.
 */
const contested: OriginTest = ({ otherOwner, refresh, previousApply, path }) => {
  if (!otherOwner || previousApply?.plannedStored || (refresh?.changed === false && !previousApply?.madeEdit))
    return undefined;
  const namesKey = typeof path.at(-1) === "object" && otherOwner.id?.includes(nameOf(path.at(-1) ?? ""));
  return (
    (refresh?.changed || otherOwner.sharesId || namesKey || (previousApply?.madeEdit && !previousApply.isOwn)) &&
    phantom("contested")
  );
};

/** The API returns stars in place of the value, so the state has "******" and the plan sets the value again. */
const masked: OriginTest = ({ planned, stored, returned }) => {
  const isStarred =
    /\*{3}/.test(String(unmarked(stored))) ||
    (isMasked(returned.value) && returned.isCertain && (isEmpty(stored) || isMasked(stored)));
  return isStarred && !isMasked(planned) && !isEmpty(planned) && phantom("not-returned");
};

/**
 * The API has the planned value and the state does not. A flag found only by a similar name, as `keepEnabled` for
 * `keep`, may be another setting, and does not count.
 */
const misread: OriginTest = (edit) => {
  const { returned, planned, stored, path } = edit;
  if (
    returned.comparison !== "planned" ||
    !returned.isCertain ||
    isEmpty(planned) ||
    respellingOf(edit) ||
    !(hasValue(stored) || isEmpty(stored))
  )
    return undefined;
  if (compare(planned, returned.value).notations.includes(NOTATIONS.case) || edit.removed.length) return undefined;
  return (
    (isDistinctive(planned) ||
      path.length > 1 ||
      !hasValue(planned) ||
      returned.reasons.includes("same-name") ||
      is(planned, "list")) &&
    phantom("misread")
  );
};

/**
 * The previous apply set the stored value on purpose: it sent `floor = 64`, so removing that now is the user's edit.
 */
function wasMeantToBeStored({ plannedStored, sent, madeEdit, warning }: PreviousApply): boolean {
  return plannedStored || (sent.comparison === "old" && sent.isCertain && !madeEdit && !warning);
}

/** Whether the previous apply is shown to have ended with the value that is stored now. */
function resultedInStored({ warning, returned }: PreviousApply): boolean {
  return warning !== undefined || (returned.comparison === "old" && returned.isCertain);
}

/** The previous apply sent "Web" and got "web", or it made this same change of spelling and the change is back. */
function wasNormalised(edit: EditTrace, apply: PreviousApply): boolean {
  const { warning, sent, madeEdit, isOwn } = apply;
  const hasEvidence =
    warning !== undefined ||
    (resultedInStored(apply) && sent.comparison === "planned") ||
    (!isOwn &&
      (madeEdit || (wasSetByPreviousApply(edit) && !isUsersText(edit) && apply.returned.comparison !== "planned")));
  return hasEvidence && respellingOf(edit) !== undefined;
}

/** The previous apply did not send `floor`, got 64 back, and now the plan removes it. */
function wasDefaulted(edit: EditTrace, apply: PreviousApply): boolean {
  const { change, warning, sent, madeEdit } = apply;
  const wasUnwanted = madeEdit || warning !== undefined || change?.action === "Create";
  return removesValue(edit) && resultedInStored(apply) && (sent.comparison !== "old" || !sent.isCertain) && wasUnwanted;
}

/** The previous apply sent `sink = "cold"`, the response lacked it, and now the plan adds it again. */
function wasDropped(edit: EditTrace, { sent, returned }: PreviousApply): boolean {
  const isMissing = returned.comparison === "left-out" || (returned.comparison === "old" && !isEmpty(edit.stored));
  return isAddition(edit) && sent.comparison === "planned" && isMissing && edit.returned.comparison !== "planned";
}

/** The previous apply got the planned value back, and Terraform warned that the provider stored another. */
function wasMisread({ returned, warning }: PreviousApply): boolean {
  return returned.comparison === "planned" && returned.isCertain && warning !== undefined;
}

/** Uses the previous apply to show where the stored value came from. */
const byPreviousApply: OriginTest = (edit) => {
  const { previousApply: apply } = edit;
  if (!apply) return undefined;
  if (wasMeantToBeStored(apply)) return { kind: "edit", why: "the configuration has changed since the previous apply" };
  if (wasNormalised(edit, apply)) return phantom("normalised");
  // This plan's own apply made the edit, as from 1 to 2, so nothing has come back yet.
  if (apply.isOwn) return undefined;
  if (wasDefaulted(edit, apply)) return phantom("api-default");
  if (wasDropped(edit, apply)) return phantom("not-returned");
  if (wasMisread(apply)) return phantom("misread");
  const wasCut = wasSetByPreviousApply(edit) && cutOf(edit) !== undefined;
  return (apply.madeEdit || apply.warning !== undefined || wasCut) && phantom("unknown");
};

/**
 * The state has the API's form of the value: "86400" for "24h", or a full link for a name. Users seldom make such an
 * edit.
 */
const normalised: OriginTest = (edit) => {
  const { refresh, returned, stored, planned } = edit;
  const likeness = respellingOf(edit);
  if (!likeness || likeness.notations.every((notation) => notation === NOTATIONS.empty)) return undefined;
  // People also reorder lists and respell tags by hand, as from "prod" to "PROD", so a refresh that does so proves
  // nothing.
  const mayBeByHand = isUsersText(edit) || likeness.notations.every((notation) => notation === NOTATIONS.order);
  if (refresh?.fromPlanned && !mayBeByHand) return phantom("normalised");
  const isExpanded =
    likeness.notations.includes(NOTATIONS.link) &&
    textLengthOf(stored) > textLengthOf(planned) &&
    returned.comparison === "old";
  const keepsOwnSpelling =
    returned.isCertain &&
    (returned.comparison === "planned" ||
      (typeof stored === "string" &&
        typeof returned.value === "string" &&
        returned.value !== stored &&
        likeness.notations.length === 1));
  // Users do add a unit or a leading zero, as from "60" to "60s", to a text that the API stores as it is.
  const isAffixed = digitsOf(stored) === digitsOf(planned) && !isNumberOnWire(returned);
  const isConverted =
    likeness.answer === "same" && likeness.notations.includes(NOTATIONS.unit) && !keepsOwnSpelling && !isAffixed;
  return (isExpanded || isConverted) && !isUsersText(edit) && phantom("normalised");
};

const failedTest: OriginTest = (edit, { test }) => test && phantom(respellingOf(edit) ? "normalised" : "unknown");

const spelling: OriginTest = (edit) => {
  const likeness = respellingOf(edit);
  return likeness && { kind: "spelling", why: `the values differ only in ${describeNotations(likeness)}` };
};

/** Users also make a text longer, so a cut counts only if the state had the whole text, or at a usual limit. */
const cut: OriginTest = (edit) => {
  const isSuspect =
    edit.refresh?.fromPlanned || (typeof edit.stored === "string" && USUAL_LIMITS.has(edit.stored.length));
  const alteration = isSuspect ? cutOf(edit) : undefined;
  return (
    alteration !== undefined && { kind: "spelling", why: `the stored value is the configured value, ${alteration}` }
  );
};

const changedByRefresh: OriginTest = ({ refresh }) =>
  refresh?.changed && { kind: "drift", why: "the refresh found that the real value differs from the state" };

/** The console hides most of a list's unchanged elements, so only those that it shows are compared. */
function wasSetByPreviousApply({ previousApply, path, planned, stored }: EditTrace): boolean {
  if (!previousApply?.change || isEmpty(planned)) return false;
  const earlier = valueAt(previousApply.change.planned, path);
  if (!is(planned, "list") || !planned.partial) return identical(earlier, planned);
  const had = (item: Value): boolean => itemsOf(earlier).some((own) => identical(own, item));
  return planned.items.every(had) && !itemsOf(stored).every(had);
}

/**
 * Used when no test decides. An apply stores the API's version of a plain value, so a default that the API added looks
 * just like a value that the user removed.
 */
function fallbackOrigin(edit: EditTrace): Origin {
  if (!hasValue(edit.planned) && !isEmpty(edit.planned)) return { kind: "unknown", why: "the plan hides its values" };
  if (!edit.refresh && wasSetByPreviousApply(edit))
    return {
      kind: "unknown",
      why: "the previous apply set this value, so it either did not take effect or was changed afterwards",
    };
  if (!edit.refresh)
    return { kind: "unknown", why: "either an edit or drift, because this log does not show what the refresh changed" };
  if (!edit.previousApply && isEmpty(edit.planned) && edit.planned !== false)
    return { kind: "unknown", why: "either you removed the value, or it is a default of the API" };
  if (!edit.previousApply && isEmpty(edit.stored))
    return { kind: "unknown", why: "either you added the value, or the API does not return it" };
  const why = "the configured value differs from the state, and the refresh changed nothing";
  return { kind: edit.previousApply ? "edit" : "presumed-edit", why };
}

const TESTS: readonly OriginTest[] = [
  follows,
  contested,
  masked,
  misread,
  byPreviousApply,
  normalised,
  failedTest,
  spelling,
  cut,
  changedByRefresh,
];

function likeliestOrigin(edit: EditTrace, change: PlannedChange): Origin {
  for (const test of TESTS) {
    const origin = test(edit, change);
    if (origin) return origin;
  }
  return fallbackOrigin(edit);
}

/** Nobody has edited anything between an apply and its verification, so what looks like an edit has come back. */
function originOf(edit: EditTrace, change: PlannedChange, isVerification: boolean | undefined): Origin {
  const origin = likeliestOrigin(edit, change);
  if (!isVerification || origin.kind === "phantom" || origin.kind === "follows") return origin;
  if (respellingOf(edit)) return phantom("normalised");
  if (removesValue(edit) && !edit.previousApply?.madeEdit) return phantom("api-default");
  return phantom(isAddition(edit) && edit.returned.comparison === "left-out" ? "not-returned" : "unknown");
}

/** Each edit with its origin. An edit from null to "" is left out if the change has any real edit. */
export function originsOf({ edits, isVerification }: PlanReview, change: PlannedChange): [EditTrace, Origin][] {
  const isBlank = ({ planned, stored, onlyWhitespace }: Edit): boolean =>
    isEmpty(planned) && isEmpty(stored) && !onlyWhitespace;
  const hasOther = edits.some((edit) => !isBlank(edit) && !is(edit.planned, "unknown"));
  return edits
    .filter((edit) => !hasOther || !isBlank(edit))
    .map((edit) => [edit, originOf(edit, change, isVerification)]);
}
