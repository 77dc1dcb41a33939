import { equivalent, isDistinctive, strayItems } from "../../model/equivalence.js";
import { Fit, type Observation, type Trace } from "../../model/trace.js";
import { ABSENT, forEachLeaf, is, isEmpty, isShown, isTold, type Value } from "../../model/value.js";
import { align, leavesOf } from "./elements.js";
import type { PlannedValue } from "./planned-values.js";
import type { Wanted } from "./scope.js";
import { NOT_SEEN, type Wire } from "./wire.js";

export type Observed = Pick<Trace, "sent" | "returned" | "before" | "blocks" | "strays" | "named" | "witness">;

export const NOT_WRITTEN: Observation = { value: ABSENT, fit: Fit.exact, reason: "no-write" };

function fieldName(observation: Observation): string | undefined {
  return observation.field
    ?.replace(/\[\d+\]$/, "")
    .split(".")
    .at(-1);
}

/** Follows an attribute through the writes and the reads after them. */
export function follow(wire: Wire, wanted: Wanted): Observed {
  // The read before the write may show the field by its prior value, where nothing else would.
  const before = wire.before(wanted);
  const sent = wire.sent({ ...wanted, sentAs: fieldName(before) });
  const named = { ...wanted, sentAs: fieldName(sent) ?? fieldName(before) };
  return { sent, returned: wire.returned(named, isShown(sent.value) ? sent.exchange : undefined), before };
}

function differs({ planned, prior }: PlannedValue, returned: Value): boolean {
  if (!equivalent(planned, returned)) return true;
  // The console hides a set's unchanged elements, but shows the ones that should have gone.
  return strayItems(planned, prior, returned).kept.length > 0;
}

function rareValuesOf(element: Value): string[] {
  const values: string[] = [];
  forEachLeaf(element, (leaf) => isDistinctive(leaf) && values.push(String(leaf)));
  return values;
}

/** Whether a write holds a value of each element that none of the `others` has. */
function areNamed(elements: readonly Value[], wire: Wire, others: readonly Value[] = []): boolean {
  const shared = new Set(others.flatMap(rareValuesOf));
  return elements.every((element) => rareValuesOf(element).some((text) => !shared.has(text) && wire.mentions(text)));
}

function observeBlocks(value: PlannedValue, wire: Wire): Observed | undefined {
  const { path, planned, removed = [] } = value;
  if (!is(planned, "list")) return undefined;
  const isLost = (item: Value): boolean => rareValuesOf(item).some((text) => !wire.returns(text));
  if (!removed.length && !planned.items.some(isLost)) return undefined;
  const observed = follow(wire, { path, values: [planned], blocks: true });
  const returned = observed.returned.value;
  if (!is(returned, "list") || observed.returned.fit < Fit.near) return undefined;
  const aligned = align(planned.items, returned.items, 2);
  if (returned.items.length < planned.items.length) {
    const lost = planned.items.filter((item, index) => aligned[index] === -1 && isLost(item));
    return lost.length ? { ...observed, blocks: "missing", strays: lost, named: areNamed(lost, wire) } : undefined;
  }
  const surplus = returned.items.filter((_, index) => !aligned.includes(index)).map(leavesOf);
  const isKept = (item: Value): boolean => {
    const values = [...leavesOf(item).keys()].filter((text) => text !== "false" && text !== "0");
    return values.length > 0 && surplus.some((leaves) => values.every((text) => leaves.has(text)));
  };
  const kept = returned.items.length > planned.items.length ? removed.filter(isKept) : [];
  return kept.length
    ? { ...observed, blocks: "kept", strays: kept, named: areNamed(kept, wire, planned.items) }
    : undefined;
}

/** Looks for a response that shows another value than the planned one. Nothing is returned for most attributes. */
export function observeSilently(value: PlannedValue, wire: Wire): Observed | undefined {
  const { path, planned, prior } = value;
  if (value.removed) return observeBlocks(value, wire);
  const inBlock = path.some((step) => typeof step === "number");
  if (isEmpty(planned) && (is(prior, "absent") || (isShown(prior) && !differs(value, prior)))) return undefined;
  // Long text that comes back anywhere has not been changed; this spares most bodies from being parsed.
  if (!inBlock && typeof planned === "string" && planned.length > 5 && wire.returns(planned)) return undefined;
  const wanted = { path, values: [planned, prior] };
  const returned = wire.returned(wanted);
  // A field that is not found under its attribute's name may yet be under the one that it was sent as.
  const mayBeRenamed = inBlock || is(planned, "list") || (returned.fit === Fit.exact && path.length > 1);
  const isSuspect = ({ value: seen }: Observation): boolean => isTold(seen) && differs(value, seen);
  if (is(returned.value, "absent") ? !mayBeRenamed : !isSuspect(returned)) return undefined;
  const observed = follow(wire, wanted);
  if (!isSuspect(observed.returned)) return undefined;
  const { lost, kept } = strayItems(planned, prior, observed.returned.value);
  return lost.length || kept.length ? { ...observed, named: areNamed([...lost, ...kept], wire) } : observed;
}

/** Whether an update changes this value and nothing shows the outcome. APIs omit a zero value, so that one need only be sent. */
export function isUnseen({ path, planned, prior, removed }: PlannedValue, wire: Wire): boolean {
  if (removed || planned === null || !isTold(prior) || equivalent(prior, planned)) return false;
  if (typeof planned === "string" && wire.returns(planned)) return false;
  const wanted = { path, values: [planned, prior] };
  if (isShown(wire.returned(wanted).value)) return false;
  const { sent, returned } = follow(wire, wanted);
  return !isShown(returned.value) && !(isEmpty(planned) && isShown(sent.value));
}

/** For an update that wrote nothing: the evidence, from its own reads or from `others`, that it should have. */
export function observeUnwritten(value: PlannedValue, own: Wire, refresh: Wire, sibling: Wire): Observed | undefined {
  const { path, planned, prior } = value;
  if (value.removed || !isTold(prior) || !differs(value, prior)) return undefined;
  const wanted = { path, values: [planned, prior] };
  const shows = ({ value: seen, fit }: Observation): boolean => fit >= Fit.near && isShown(seen);
  const returned = own.returned(wanted);
  if (shows(returned) && !differs(value, returned.value)) return undefined;
  const before = refresh.before(wanted);
  const written = sibling.sent(wanted);
  const witness = shows(written) ? written.exchange : undefined;
  // A similar name deep in the object may be another setting, beside an attribute that lives in the state alone.
  const isOwnField = (read: Observation): boolean =>
    shows(read) && (read.fit === Fit.exact || !read.field?.includes("."));
  if (!witness && ![returned, before].some((read) => isOwnField(read) && equivalent(prior, read.value)))
    return undefined;
  return {
    sent: NOT_WRITTEN,
    returned: shows(returned) ? returned : NOT_SEEN,
    before,
    witness,
  };
}
