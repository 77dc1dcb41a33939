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
import { alterationOf, type Block, ignoringOf, type Remedy, writing } from "../remedy/remedy.js";
import type { RuleFinding } from "../rule.js";
import { respellingOf } from "./origin.js";

export type Words = Pick<RuleFinding, "messageId" | "message" | "advice" | "remedy">;

/** An edit, with what its remedy depends on. */
export interface Subject extends Block {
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

function ignore(subject: Subject, lead: string): Remedy {
  const { edit, together } = subject;
  const warned = (edit.previousApply?.warning ?? edit.refresh?.problem)?.path;
  return ignoringOf(
    subject,
    together.map(({ path }) => path),
    lead,
    warned,
  );
}

function writeDown(subject: Subject, lead: string): Remedy {
  const { edit, together, isSecret } = subject;
  const settings = together.map((one) => {
    const [value] = shownPart(one);
    return { path: one.path, value: is(value, "absent") ? null : value };
  });
  const beside = shownPart(edit)[1] ? "" : ", beside the blocks that you have";
  const written = isSecret || edit.onlyWhitespace ? undefined : writing(subject, settings, lead + beside);
  return written ?? ignore(subject, `${lead}, or else ignore the attribute.`);
}

export function describeTest({ name = "An acceptance test", step, afterRefresh, isPlanOnly }: FailedTest): string {
  const why = isPlanOnly
    ? "The step only plans, and expects its configuration to fit the state that the steps before it left."
    : afterRefresh
      ? "It is the plan after a refresh that differs, so Read gives another value than the apply stored."
      : "The plan differs before any refresh, so the apply stored another value than was configured.";
  return `${name} failed on this${step ? ` in step ${step}` : ""}. ${why}`;
}

/** A change that came back for no reason that the traffic shows. */
function wordsForUnknown(subject: Subject): Words {
  const { planned, stored, previousApply } = subject.edit;
  const alteration = alterationOf(planned, stored);
  // A number that is still the one from before the apply was not rounded: the change had no effect.
  if (
    alteration &&
    (alteration.startsWith("cut") || !previousApply?.madeEdit || previousApply.returned.comparison === "old")
  )
    return {
      messageId: "altered",
      message: `the change did not stick: the stored value looks like the planned one, ${alteration}`,
      ...writeDown(subject, "Applying again will not help. If the stored value will do, write that, and the diff ends"),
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
        ? "the change did not stick: it was applied, and the plan has it again"
        : "the plan right after the apply has this change",
    ...(isRewritten
      ? writeDown(subject, `${step} If the stored value will do, write that, and the diff ends`)
      : ignore(subject, `${step} Meanwhile you can ignore the attribute.`)),
  };
}

export function wordsForPhantom(cause: PhantomCause, subject: Subject, plan: ResourcePlan): Words {
  const { edit, change } = subject;
  switch (cause) {
    case "normalised": {
      const likeness = respellingOf(edit);
      const cost = edit.forcesReplacement ? "Do not apply this plan." : "Applying it changes nothing.";
      const notations = likeness ? describeNotations(likeness) : "spelling";
      return {
        messageId: `normalised ${notations}`,
        message: `the API returns the same value in another form: they differ in ${notations}`,
        ...writeDown(subject, `${cost} Write the value as the API returns it, and the diff ends`),
      };
    }
    case "api-default":
      return {
        messageId: "api-default",
        message: "the API adds a value that the configuration does not set, and the plan removes it",
        ...writeDown(
          subject,
          "The API will add it again. Writing it down ends the diff, and pins the value should the default change. Add it",
        ),
      };
    case "not-returned":
      return edit.returned.comparison === "left-out" || edit.previousApply?.returned.comparison === "left-out"
        ? {
            messageId: "left-out",
            message: "the API leaves the value out, and the plan sets it again",
            ...ignore(
              subject,
              "The setting may not be in effect: check that this object supports it, and remove it if not. Otherwise ignore it.",
            ),
          }
        : {
            messageId: "masked",
            message: "the API returns a mask in place of the value, and the plan sets it again",
            ...ignore(subject, "Use the provider's write-only form of the argument if it has one, or else ignore it."),
          };
    case "misread":
      return {
        messageId: "misread",
        message: "the API holds the planned value, and the provider stores another",
        ...ignore(subject, `The object is right. ${reportAdvice(plan)} Meanwhile you can ignore the attribute.`),
      };
    case "contested":
      return {
        messageId: idQuoting("contested", withoutKeys(edit.otherOwner?.address ?? "")),
        message: `${change.address} and ${edit.otherOwner?.address} both manage this, and undo each other`,
        ...ignore(
          subject,
          "Each apply really changes the object: what one resource sets is gone until the other is applied again. Keep one owner: remove one of the two, or let this one ignore the attribute.",
        ),
      };
    case "unknown":
      return wordsForUnknown(subject);
  }
}

/** The wording for a change of spelling that the user may have made on purpose. */
export function wordsForSpelling(why: string, subject: Subject): Words {
  const { edit } = subject;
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
  return { messageId: `spelling ${kind}`, message: why, ...writeDown(subject, `${settle} ${lead}`) };
}
