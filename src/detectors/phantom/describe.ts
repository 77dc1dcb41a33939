// The messages, advice and remedies for phantom diffs.

import { describeNotations, NOTATIONS } from "../../compare/likeness.js";
import { withoutKeys } from "../../model/address.js";
import type { FailedTest, PlannedChange } from "../../model/change.js";
import type { PhantomCause } from "../../model/finding.js";
import type { ResourcePlan } from "../../model/operation.js";
import { type Path, valueAt } from "../../model/path.js";
import type { EditTrace } from "../../model/review.js";
import { is, itemsOf, type Value } from "../../model/value.js";
import { reportAdvice } from "../evidence.js";
import { idQuoting } from "../message-id.js";
import type { RuleFinding } from "../rule.js";
import { ignoring, settingOf } from "./hcl.js";
import { respellingOf } from "./origin.js";

export type Words = Pick<RuleFinding, "messageId" | "message" | "advice" | "remedy">;

const COST = "Later edits of it are then ignored too.";

/**
 * The path to put in `ignore_changes`. It stops at a list of several elements, which may be a set and so have no
 * indexes.
 */
function ignorable(path: Path, { planned }: PlannedChange): Path {
  const cut = path.findIndex(
    (step, at) => typeof step === "number" && itemsOf(valueAt(planned, path.slice(0, at))).length !== 1,
  );
  return cut < 0 ? path : path.slice(0, cut);
}

/**
 * The value to write into the configuration. For a list of blocks, that is only the blocks that the plan would remove.
 */
function shownPart({ stored, removed }: EditTrace): [Value, isWhole: boolean] {
  const areBlocks = removed.some((item) => is(item, "object"));
  if (areBlocks)
    return [
      { kind: "list", items: removed.map((item) => (is(item, "object") ? { ...item, partial: false } : item)) },
      false,
    ];
  return [stored, true];
}

function writeDown(
  edit: EditTrace,
  change: PlannedChange,
  isSecret: boolean,
  lead: string,
): Pick<Words, "advice" | "remedy"> {
  const [value, isWhole] = shownPart(edit);
  const remedy = isSecret || edit.onlyWhitespace ? undefined : settingOf(edit.path, is(value, "absent") ? null : value);
  if (remedy) return { advice: `${lead}${isWhole ? "" : ", beside the blocks that you have"}:`, remedy };
  return { advice: `${lead}, or else ignore the attribute. ${COST}`, remedy: ignoring(ignorable(edit.path, change)) };
}

export function describeTest({ name = "An acceptance test", step, afterRefresh }: FailedTest): string {
  const why = afterRefresh
    ? "It is the plan after a refresh that differs, so Read gives another value than the apply stored."
    : "The plan differs before any refresh, so the apply stored another value than was configured.";
  return `${name} failed on this${step ? ` in step ${step}` : ""}. ${why}`;
}

export function wordsForPhantom(cause: PhantomCause, edit: EditTrace, plan: ResourcePlan, isSecret: boolean): Words {
  const { change } = plan;
  const remedy = ignoring(ignorable(edit.path, change));
  switch (cause) {
    case "normalised": {
      const likeness = respellingOf(edit);
      const cost = edit.forcesReplacement ? "Do not apply this plan." : "Applying it changes nothing.";
      const notations = likeness ? describeNotations(likeness) : "spelling";
      return {
        messageId: `normalised ${notations}`,
        message: `the API returns the same value in another form: they differ in ${notations}`,
        ...writeDown(edit, change, isSecret, `${cost} Write the value as the API returns it, and the diff ends`),
      };
    }
    case "api-default":
      return {
        messageId: "api-default",
        message: "the API adds a value that the configuration does not set, and the plan removes it",
        ...writeDown(
          edit,
          change,
          isSecret,
          "The API will add it again. Writing it down ends the diff, and pins the value should the default change. Add this",
        ),
      };
    case "not-returned":
      return edit.returned.comparison === "left-out" || edit.previousApply?.returned.comparison === "left-out"
        ? {
            messageId: "left-out",
            message: "the API leaves the value out, and the plan sets it again",
            advice: `The setting may not be in effect: check that this object supports it, and remove it if not. Otherwise ignore it. ${COST}`,
            remedy,
          }
        : {
            messageId: "masked",
            message: "the API returns a mask in place of the value, and the plan sets it again",
            advice: `Use the provider's write-only form of the argument if it has one, or else ignore it. ${COST}`,
            remedy,
          };
    case "misread":
      return {
        messageId: "misread",
        message: "the API holds the planned value, and the provider stores another",
        advice: `The object is right. ${reportAdvice(plan)} Meanwhile you can ignore the attribute. ${COST}`,
        remedy,
      };
    case "contested":
      return {
        messageId: idQuoting("contested", withoutKeys(edit.otherOwner?.address ?? "")),
        message: `${change.address} and ${edit.otherOwner?.address} both manage this, and undo each other`,
        advice: `Each apply really changes the object: what one resource sets is gone until the other is applied again. Keep one owner: remove one of the two, or let this one ignore the attribute. ${COST}`,
        remedy,
      };
    case "unknown":
      return {
        messageId: "came-back",
        message: "the change did not stick: it was applied, and the plan has it again",
        advice: `${edit.previousApply?.sent.exchange ? "The apply's requests do not show why." : "A debug log of the apply will show whether the provider did not send it or the API changed it."} Until then you can ignore the attribute. ${COST}`,
        remedy,
      };
  }
}

/** The wording for a change of spelling that the user may have made on purpose. */
export function wordsForSpelling(why: string, edit: EditTrace, change: PlannedChange, isSecret: boolean): Words {
  const notations = respellingOf(edit)?.notations ?? [];
  const isDocument = notations.includes(NOTATIONS.json) || (edit.onlyWhitespace && /^[{[]/.test(String(edit.stored)));
  const settle = edit.previousApply?.isOwn
    ? "The apply stored the old form again, so the next plan will probably have this change too."
    : "One plan cannot tell this from an edit of yours; a plan after its apply can.";
  const lead = isDocument
    ? "If it comes back, the provider should compare it as JSON. Wrap the value in jsonencode(jsondecode(...)) or write it as the state has it"
    : edit.onlyWhitespace
      ? "If it comes back, it is probably a final newline: wrap the value in chomp() or trimspace()"
      : "If you did not make it, it will come back in every plan until you write the value as the state has it";
  const kind = edit.previousApply?.isOwn ? "stored-again" : notations.map(({ name }) => name).join();
  return { messageId: `spelling ${kind}`, message: why, ...writeDown(edit, change, isSecret, `${settle} ${lead}`) };
}
