// The one table that says at which step a value changed.
import { mayBeSame } from "../../compare/equivalence.js";
import type { MismatchCause } from "../../model/finding.js";
import type { AttributeTrace, ComparisonResult } from "../../model/trace.js";
import { hasValue, hasValueOrIsAbsent, isEmpty, itemsOf } from "../../model/value.js";
import { compareWithPlan, inSameNotation, isChanged, kindOf, onlyLost } from "./comparison.js";

type Test = (trace: AttributeTrace) => boolean;

interface Row {
  sent: readonly ComparisonResult[];
  returned: readonly ComparisonResult[];
  cause: MismatchCause;
  /** What else it takes where Terraform says that the value is wrong. Without this, the row does not apply there. */
  warned?: Test;
  /** The same where the traffic alone has to prove it: providers translate values, and APIs normalise them. */
  silent?: Test;
}

const always: Test = () => true;

/** The legacy SDK copies a planned set into the state, so Terraform cannot notice a difference inside one. */
export const isInList: Test = ({ path, shape }) => shape !== "value" || path.some((step) => typeof step === "number");

const returnedIsCertain: Test = ({ returned }) => returned.isCertain;
const isOneField: Test = ({ sent, returned }) =>
  returned.isCertain && (sent.isCertain || sent.place === returned.place);
const cameBackAsSent: Test = ({ sent, returned }) =>
  sent.isCertain && returned.isCertain && mayBeSame(sent.value, returned.value);
const wasReadBefore: Test = ({ before, sent }) => hasValue(before.value) && mayBeSame(before.value, sent.value);

/** A provider may convert a value on its way, so a different one is wrong only if it is also the one that resulted. */
const sentResulted: Test = ({ problem, stored, sent }) =>
  problem?.kind !== "value" || (hasValue(stored) && mayBeSame(stored, sent.value));

const sentCannotBeTranslation: Test = (trace) =>
  cameBackAsSent(trace) &&
  isInList(trace) &&
  (onlyLost(trace, trace.sent) ||
    ((wasReadBefore(trace) || (isChanged(trace) && trace.shape === "value")) &&
      inSameNotation(trace.planned, trace.sent.value)));

/** A zero value asks for the API's default, and an API may add elements of its own, unless the list was emptied. */
const wasMeant: Test = ({ planned, shape, returned, isSetByPlan }) =>
  shape === "list"
    ? !!returned.missing?.length || (isSetByPlan && isEmpty(planned))
    : planned === false || !isEmpty(planned);

/** Whatever the provider made of the planned value, the API then changed that. */
const changedInOneField: Test = (trace) => {
  const { sent, returned } = trace;
  const kind = kindOf(sent.value);
  return (
    sent.isCertain &&
    isOneField(trace) &&
    !cameBackAsSent(trace) &&
    !wasReadBefore(trace) &&
    !isEmpty(sent.value) &&
    kind !== undefined &&
    kind === kindOf(returned.value)
  );
};

/** An entry that a write's own response lacks. Had the provider read the map back, Terraform would have warned. */
const entryWasDropped: Test = ({ returned, path, planned, wasReadBack }) =>
  returned.isCertain && typeof path.at(-1) === "object" && !wasReadBack && !isEmpty(planned);

/** In a new block a zero value may only be the SDK's way to say "unset". */
const shouldHaveBeenSent: Test = (trace) => {
  const { planned, prior, returned, shape } = trace;
  if (!returned.isCertain) return false;

  if (shape !== "value") return shape === "blocks" || onlyLost(trace, returned);
  const wasSet = isChanged(trace) && planned !== null && planned !== "" && (hasValue(prior) || !isEmpty(planned));
  const isComparable =
    typeof planned === "string" ? inSameNotation(planned, returned.value) : typeof planned === typeof returned.value;
  return isInList(trace) && wasSet && isComparable;
};

/** If a readable response does not show the field either, it may simply have another name. */
const isKnownOnWire: Test = ({ sent, peerWrite, planned, stored }) =>
  sent.whyAbsent !== undefined ||
  peerWrite !== undefined ||
  (!isEmpty(planned) && typeof planned !== "boolean" && isEmpty(stored));

/** Some attributes live in the state alone, beside a nested setting of a similar name. */
const neededAWrite: Test = (trace) => {
  const { sent, before, returned, peerWrite, path } = trace;
  if (sent.whyAbsent !== "no-write" || !isChanged(trace)) return false;
  const holdsOld = (read: typeof before): boolean =>
    read.isCertain &&
    compareWithPlan(read, trace) === "old" &&
    (path.length > 1 || !read.field?.includes(".") || read.reasons.includes("same-name"));
  return peerWrite !== undefined || holdsOld(returned) || holdsOld(before);
};

/** With no plan, a text that no write and no response has may be a computed one that moved. */
const wasToBeSent: Test = ({ prior, planned, sent, returned, peerWrite }) =>
  hasValueOrIsAbsent(prior) ||
  typeof planned !== "string" ||
  !planned ||
  sent.whyAbsent !== undefined ||
  peerWrite !== undefined ||
  (returned.isCertain && hasValue(returned.value));

const wasWritten: Test = ({ sent }) => sent.whyAbsent !== "no-write";
const wasNamed: Test = ({ isNamedInWrite, returned }) => isNamedInWrite && returned.isCertain;
const hasMore: Test = ({ shape, sent, planned }) =>
  shape !== "blocks" || itemsOf(sent.value).length > itemsOf(planned).length;

const WRONG: ComparisonResult[] = ["old", "other"];
const NOT_PLANNED: ComparisonResult[] = [...WRONG, "left-out", "unseen"];

/** The first row that fits decides. */
// biome-ignore format: a table reads best with a row on each line
const CAUSES: readonly Row[] = [
  { sent: ["old"], returned: ["old"], cause: "sent-wrong", silent: (trace) => trace.sent.isCertain && trace.returned.isCertain && hasMore(trace) },
  { sent: ["old"], returned: NOT_PLANNED, cause: "sent-wrong", warned: always },
  { sent: ["other", "left-out", "unseen"], returned: WRONG, cause: "api-changed", warned: wasNamed, silent: (trace) => wasNamed(trace) && !cameBackAsSent(trace) },
  { sent: ["other"], returned: NOT_PLANNED, cause: "sent-wrong", warned: sentResulted, silent: sentCannotBeTranslation },
  { sent: ["other"], returned: WRONG, cause: "api-changed", warned: (trace) => changedInOneField(trace) && !sentResulted(trace), silent: changedInOneField },
  { sent: ["planned"], returned: ["planned"], cause: "misread", warned: always },
  { sent: ["left-out", "unseen"], returned: ["planned"], cause: "misread", warned: returnedIsCertain },
  { sent: ["planned"], returned: ["old"], cause: "api-changed", warned: always, silent: isOneField },
  { sent: ["planned"], returned: ["other"], cause: "api-changed", warned: always, silent: (trace) => isOneField(trace) && wasMeant(trace) },
  { sent: ["planned"], returned: ["left-out"], cause: "api-changed", warned: ({ planned }) => !isEmpty(planned), silent: entryWasDropped },
  { sent: ["left-out"], returned: NOT_PLANNED, cause: "not-sent", silent: neededAWrite },
  { sent: ["left-out"], returned: ["old"], cause: "not-sent", warned: always, silent: (trace) => returnedIsCertain(trace) && wasWritten(trace) },
  { sent: ["left-out"], returned: ["other"], cause: "not-sent", warned: wasToBeSent, silent: shouldHaveBeenSent },
  { sent: ["left-out"], returned: ["unseen"], cause: "not-sent", warned: wasToBeSent },
  { sent: ["left-out"], returned: ["left-out"], cause: "not-sent", warned: (trace) => isKnownOnWire(trace) && wasToBeSent(trace) },
  { sent: ["unseen"], returned: ["old"], cause: "unknown", silent: returnedIsCertain },
  { sent: ["unseen"], returned: ["other"], cause: "unknown", silent: (trace) => trace.shape !== "value" && shouldHaveBeenSent(trace) },
];

/** The step at which the value changed. If Terraform did not complain, nothing means that no fault is proved. */
export function causeOf(trace: AttributeTrace, isWarned = trace.problem !== undefined): MismatchCause | undefined {
  const [sent, returned] = [compareWithPlan(trace.sent, trace), compareWithPlan(trace.returned, trace)];
  const fits = (row: Row): boolean =>
    row.sent.includes(sent) &&
    row.returned.includes(returned) &&
    (isWarned ? row.warned : row.silent)?.(trace) === true;
  return CAUSES.find(fits)?.cause;
}
