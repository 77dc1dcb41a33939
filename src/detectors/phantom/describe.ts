// The messages, advice and remedies for phantom diffs.

import { describeNotations, NOTATIONS } from "../../compare/likeness.js";
import { withoutKeys } from "../../model/address.js";
import type { FailedTest } from "../../model/change.js";
import type { PhantomCause } from "../../model/finding.js";
import type { ResourcePlan } from "../../model/operation.js";
import type { EditTrace } from "../../model/review.js";
import { is, isEmpty, type Value } from "../../model/value.js";
import { reportAdvice } from "../evidence.js";
import { idQuoting } from "../message-id.js";
import { alterationOf, ignoringOf, type Remedy, type ResourceBlock, writing } from "../remedy/remedy.js";
import type { RuleFinding } from "../rule.js";
import { respellingOf } from "./origin.js";

export type FindingWords = Pick<RuleFinding, "messageId" | "message" | "advice" | "remedy">;

/** An edit, with what its remedy depends on. */
export interface RemedySubject extends ResourceBlock {
  readonly edit: EditTrace;
  /** The edit and those of the same map that have the same cause. One remedy covers them all. */
  readonly together: readonly EditTrace[];
  readonly isSecret: boolean;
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

function ignore(subject: RemedySubject, lead: string): Remedy {
  const { edit, together } = subject;
  const warned = (edit.previousApply?.warning ?? edit.refresh?.problem)?.path;
  return ignoringOf(
    subject,
    together.map(({ path }) => path),
    lead,
    warned,
  );
}

function writeDown(subject: RemedySubject, lead: string): Remedy {
  const { edit, together, isSecret } = subject;
  const settings = together.map((one) => {
    const [value] = shownPart(one);
    return { path: one.path, value: is(value, "absent") ? null : value };
  });
  const beside = shownPart(edit)[1] ? "" : ", next to your existing blocks";
  const written = isSecret || edit.onlyWhitespace ? undefined : writing(subject, settings, lead + beside);
  return written ?? ignore(subject, `${lead}, or add the attribute to ignore_changes.`);
}

export function describeTest({ name = "An acceptance test", step, afterRefresh, isPlanOnly }: FailedTest): string {
  const why = isPlanOnly
    ? "The step only plans, and expects its configuration to match the state from the earlier steps."
    : afterRefresh
      ? "The change appears only after a refresh, so Read returns a different value from the one that the apply stored."
      : "The change appears before any refresh, so the apply stored a different value from the configured one.";
  return `${name} failed on this change${step ? ` in step ${step}` : ""}. ${why}`;
}

/** A change that came back for no reason that the traffic shows. */
function wordsForUnknown(subject: RemedySubject): FindingWords {
  const { planned, stored, previousApply } = subject.edit;
  // A test step that only plans has sent nothing that the API could have altered.
  const alteration = subject.change.test?.isPlanOnly ? undefined : alterationOf(planned, stored);
  // A number that is still the one from before the apply was not rounded: the change had no effect.
  if (
    alteration &&
    (alteration.startsWith("cut") || !previousApply?.madeEdit || previousApply.returned.comparison === "old")
  )
    return {
      messageId: "altered",
      message: `the change did not take effect as planned: the value appears to have been ${alteration}`,
      ...writeDown(
        subject,
        "Applying again will not help. If the stored value is acceptable, put it in the configuration to end the diff",
      ),
    };
  const step = previousApply?.sent.exchange
    ? "The apply's requests do not show why."
    : "The log shows no request with this value, so the provider may not have sent it, or the API may have changed it.";
  // After a create the stored value is the API's own version of the planned one, such as the members of "all".
  const isRewritten = previousApply?.change?.action === "Create" && !isEmpty(planned) && !isEmpty(stored);
  return {
    messageId: "came-back",
    message: subject.change.test?.isPlanOnly
      ? "a plan that should be empty has this change"
      : previousApply || subject.change.test
        ? "this change was applied, but the next plan shows it again"
        : "the plan right after the apply has this change",
    ...(isRewritten
      ? writeDown(subject, `${step} If the stored value is acceptable, put it in the configuration to end the diff`)
      : ignore(subject, `${step} As a workaround, add the attribute to ignore_changes.`)),
  };
}

export function wordsForPhantom(cause: PhantomCause, subject: RemedySubject, plan: ResourcePlan): FindingWords {
  const { edit, change } = subject;
  switch (cause) {
    case "normalised": {
      const likeness = respellingOf(edit);
      const cost = edit.forcesReplacement ? "Do not apply this plan." : "Applying this change has no effect.";
      const notations = likeness ? describeNotations(likeness) : "spelling";
      return {
        messageId: `normalised ${notations}`,
        message: `${edit.returned.exchange ? "the API returns" : "the state has"} the same value in another format. The values differ only in ${notations}`,
        ...writeDown(subject, `${cost} To end the diff, write the value in the stored format`),
      };
    }
    case "api-default":
      return {
        messageId: "api-default",
        message: "the API adds a value that the configuration does not set, and the plan removes it",
        ...writeDown(
          subject,
          "The API will add the value again after every apply. To end the diff, add the value to the configuration",
        ),
      };
    case "not-returned":
      return edit.returned.comparison === "left-out" || edit.previousApply?.returned.comparison === "left-out"
        ? {
            messageId: "left-out",
            message: "the API does not return this value, so every plan sets it again",
            ...ignore(
              subject,
              "The setting may not be in effect: check that this object supports the setting, and remove it if not. Otherwise add it to ignore_changes.",
            ),
          }
        : {
            messageId: "masked",
            message: "the API returns the value masked, so every plan sets it again",
            ...ignore(
              subject,
              "Use the provider's write-only form of the argument if there is one. Otherwise add the argument to ignore_changes.",
            ),
          };
    case "misread":
      return {
        messageId: "misread",
        message: "the API returns the configured value, but the provider stores a different one",
        ...ignore(
          subject,
          `The real object is correct. ${reportAdvice(plan)} As a workaround, add the attribute to ignore_changes.`,
        ),
      };
    case "contested":
      return {
        messageId: idQuoting("contested", withoutKeys(edit.otherOwner?.address ?? "")),
        message: `${change.address} and ${edit.otherOwner?.address} both manage this setting, and overwrite each other`,
        ...ignore(
          subject,
          `Applying this plan really changes the object, and undoes what the other resource set. Manage the setting in one place: either remove ${edit.otherOwner?.address} and put its values in this resource, or add the attribute to ignore_changes here.`,
        ),
      };
    case "unknown":
      return wordsForUnknown(subject);
  }
}

/** The wording for a change of spelling that the user may have made on purpose. */
export function wordsForSpelling(why: string, subject: RemedySubject): FindingWords {
  const { edit } = subject;
  const notations = respellingOf(edit)?.notations ?? [];
  const isDocument = notations.includes(NOTATIONS.json) || (edit.onlyWhitespace && /^[{[]/.test(String(edit.stored)));
  const settle = edit.previousApply?.isOwn
    ? "The apply stored the old format again, so the next plan will probably have this change too."
    : "One plan cannot tell whether you edited this value or the API changed it.";
  const lead = isDocument
    ? "If the change comes back after an apply, the provider is comparing JSON as text. Wrap the value in jsonencode(jsondecode(...)), or write it exactly as it is in the state"
    : edit.onlyWhitespace
      ? "If the change comes back after an apply, the cause is probably a final newline: wrap the value in chomp() or trimspace()"
      : "If you did not edit it, the change will come back in every plan until you write the value as it is in the state";
  const kind = edit.previousApply?.isOwn ? "stored-again" : notations.map(({ name }) => name).join();
  return { messageId: `spelling ${kind}`, message: why, ...writeDown(subject, `${settle} ${lead}`) };
}
