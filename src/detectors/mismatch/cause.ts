// Decides a mismatch's cause: the step at which the value changed.
import { mayBeSame } from "../../compare/equivalence.js";
import type { MismatchCause } from "../../model/finding.js";
import type { AttributeTrace, ComparisonResult } from "../../model/trace.js";
import { hasValue, hasValueOrIsAbsent, isEmpty, itemsOf } from "../../model/value.js";
import { compareWithPlan, inSameNotation, isChanged, kindOf, onlyLacksElements } from "./comparison.js";

type TraceTest = (trace: AttributeTrace) => boolean;

interface CauseRow {
  sent: readonly ComparisonResult[];
  returned: readonly ComparisonResult[];
  cause: MismatchCause;
  /** The further condition if Terraform warned of the attribute. A row without it does not apply in that case. */
  warned?: TraceTest;
  /**
   * The further condition if Terraform did not warn. These are stricter, because providers convert values and APIs
   * normalise them.
   */
  silent?: TraceTest;
}

const always: TraceTest = () => true;

/**
 * Whether the attribute is a list or inside one. The legacy SDK copies a planned set into the state, so Terraform
 * cannot warn of those.
 */
export const isInList: TraceTest = ({ path, shape }) =>
  shape !== "value" || path.some((step) => typeof step === "number");

/** A field that matches only by its value, such as `shards: 16` for `size`, cannot prove a fault by itself. */
const returnedIsCertain: TraceTest = ({ returned }) => returned.isCertain;
/**
 * The sent and returned values must be one setting's. A `limit` sent and an unrelated `used` returned prove nothing.
 */
const isOneField: TraceTest = ({ sent, returned }) =>
  returned.isCertain && (sent.isCertain || sent.place === returned.place);
const cameBackAsSent: TraceTest = ({ sent, returned }) =>
  sent.isCertain && returned.isCertain && mayBeSame(sent.value, returned.value);
const wasReadBefore: TraceTest = ({ before, sent }) => hasValue(before.value) && mayBeSame(before.value, sent.value);

/**
 * A sent value is wrong only if it was also stored. With 9 planned and 5 stored, a sent 9216 may be 9 in another unit.
 */
const sentResulted: TraceTest = ({ problem, stored, sent }) =>
  problem?.kind !== "value" || (hasValue(stored) && mayBeSame(stored, sent.value));

/**
 * A value that comes back as it was sent may be a conversion, as 5120 is of 5000. It is wrong only in a list: one that lacks
 * elements, or where another value of the same notation was sent.
 */
const sentCannotBeTranslation: TraceTest = (trace) =>
  cameBackAsSent(trace) &&
  isInList(trace) &&
  (onlyLacksElements(trace, trace.sent) ||
    ((wasReadBefore(trace) || (isChanged(trace) && trace.shape === "value")) &&
      inSameNotation(trace.planned, trace.sent.value)));

/**
 * Whether the user asked for this exact value. A planned 0 or "" asks for the default, and an API may add `default` to
 * `["ops"]`.
 */
const wasRequestedExactly: TraceTest = ({ planned, shape, returned, isSetByPlan }) =>
  shape === "list"
    ? !!returned.missing?.length || (isSetByPlan && isEmpty(planned))
    : planned === false || !isEmpty(planned);

/**
 * The API changed whatever the provider had made of the value: "top" was sent as 300, and 200 came back in the same
 * field.
 */
const changedInOneField: TraceTest = (trace) => {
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

/**
 * A map's entry is missing from the write's own response. If the provider had read the map back, Terraform would have
 * warned, so after a read it proves nothing.
 */
const entryWasDropped: TraceTest = ({ returned, path, planned, wasReadBack }) =>
  returned.isCertain && typeof path.at(-1) === "object" && !wasReadBack && !isEmpty(planned);

/**
 * Whether leaving the value out was a fault. It was not for `port = 0` in a new block, which is how the SDK plans
 * "unset".
 */
const shouldHaveBeenSent: TraceTest = (trace) => {
  const { planned, prior, returned, shape } = trace;
  if (!returned.isCertain) return false;
  if (shape !== "value") return shape === "blocks" || onlyLacksElements(trace, returned);
  const wasSet = isChanged(trace) && planned !== null && planned !== "" && (hasValue(prior) || !isEmpty(planned));
  const isComparable =
    typeof planned === "string" ? inSameNotation(planned, returned.value) : typeof planned === typeof returned.value;
  return isInList(trace) && wasSet && isComparable;
};

/**
 * Whether the attribute is known to have a field. A flag `deep_copy` that no body shows may travel under another name.
 */
const hasKnownField: TraceTest = ({ sent, peerWrite, planned, stored }) =>
  sent.whyAbsent !== undefined ||
  peerWrite !== undefined ||
  (!isEmpty(planned) && typeof planned !== "boolean" && isEmpty(stored));

/**
 * Whether an update without a write is a fault. It is not for an attribute that exists only in the state, such as
 * `keep` beside an unrelated `settings.keepEnabled`.
 */
const neededAWrite: TraceTest = (trace) => {
  const { sent, before, returned, peerWrite, path } = trace;
  if (sent.whyAbsent !== "no-write" || !isChanged(trace)) return false;
  const holdsOld = (read: typeof before): boolean =>
    read.isCertain &&
    compareWithPlan(read, trace) === "old" &&
    (path.length > 1 || !read.field?.includes(".") || read.reasons.includes("same-name"));
  return peerWrite !== undefined || holdsOld(returned) || holdsOld(before);
};

/**
 * Without a plan, a string that is in no write and no response may be computed, as when `nic` moves from "eth0" to
 * "eth1".
 */
const wasToBeSent: TraceTest = ({ prior, planned, sent, returned, peerWrite }) =>
  hasValueOrIsAbsent(prior) ||
  typeof planned !== "string" ||
  !planned ||
  sent.whyAbsent !== undefined ||
  peerWrite !== undefined ||
  (returned.isCertain && hasValue(returned.value));

/** An update without any write, as for a state-only `force_destroy`, is left to the stricter `neededAWrite`. */
const wasWritten: TraceTest = ({ sent }) => sent.whyAbsent !== "no-write";
/** A write such as `DELETE .../roles/dev` named the element, so the provider did its part. */
const wasNamed: TraceTest = ({ isNamedInWrite, returned }) => isNamedInWrite && returned.isCertain;
/** A request that names a block in order to remove it, as in `{ "remove": [...] }`, did not send the old list. */
const hasMore: TraceTest = ({ shape, sent, planned }) =>
  shape !== "blocks" || itemsOf(sent.value).length > itemsOf(planned).length;

const WRONG: ComparisonResult[] = ["old", "other"];
const NOT_PLANNED: ComparisonResult[] = [...WRONG, "left-out", "unseen"];

/** The first row that fits decides. */
// biome-ignore format: a table reads best with a row on each line
const CAUSES: readonly CauseRow[] = [
  { sent: ["old"], returned: ["old"], cause: "sent-wrong", silent: (trace) => trace.sent.isCertain && trace.returned.isCertain && hasMore(trace) },
  { sent: ["old"], returned: NOT_PLANNED, cause: "sent-wrong", warned: always },
  { sent: ["other", "left-out", "unseen"], returned: WRONG, cause: "api-changed", warned: wasNamed, silent: (trace) => wasNamed(trace) && !cameBackAsSent(trace) },
  { sent: ["other"], returned: NOT_PLANNED, cause: "sent-wrong", warned: sentResulted, silent: sentCannotBeTranslation },
  { sent: ["other"], returned: WRONG, cause: "api-changed", warned: (trace) => changedInOneField(trace) && !sentResulted(trace), silent: changedInOneField },
  { sent: ["planned"], returned: ["planned"], cause: "misread", warned: always },
  { sent: ["left-out", "unseen"], returned: ["planned"], cause: "misread", warned: returnedIsCertain },
  { sent: ["planned"], returned: ["old"], cause: "api-changed", warned: always, silent: isOneField },
  { sent: ["planned"], returned: ["other"], cause: "api-changed", warned: always, silent: (trace) => isOneField(trace) && wasRequestedExactly(trace) },
  { sent: ["planned"], returned: ["left-out"], cause: "api-changed", warned: ({ planned }) => !isEmpty(planned), silent: entryWasDropped },
  { sent: ["left-out"], returned: NOT_PLANNED, cause: "not-sent", silent: neededAWrite },
  { sent: ["left-out"], returned: ["old"], cause: "not-sent", warned: always, silent: (trace) => returnedIsCertain(trace) && wasWritten(trace) },
  { sent: ["left-out"], returned: ["other"], cause: "not-sent", warned: wasToBeSent, silent: shouldHaveBeenSent },
  { sent: ["left-out"], returned: ["unseen"], cause: "not-sent", warned: wasToBeSent },
  { sent: ["left-out"], returned: ["left-out"], cause: "not-sent", warned: (trace) => hasKnownField(trace) && wasToBeSent(trace) },
  { sent: ["unseen"], returned: ["old"], cause: "unknown", silent: returnedIsCertain },
  { sent: ["unseen"], returned: ["other"], cause: "unknown", silent: (trace) => trace.shape !== "value" && shouldHaveBeenSent(trace) },
];

/** The step at which the value changed. If Terraform did not warn, no result means that no fault is proved. */
export function causeOf(trace: AttributeTrace, isWarned = trace.problem !== undefined): MismatchCause | undefined {
  const [sent, returned] = [compareWithPlan(trace.sent, trace), compareWithPlan(trace.returned, trace)];
  const fits = (row: CauseRow): boolean =>
    row.sent.includes(sent) &&
    row.returned.includes(returned) &&
    (isWarned ? row.warned : row.silent)?.(trace) === true;
  return CAUSES.find(fits)?.cause;
}
