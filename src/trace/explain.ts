// The full search, for the few attributes that screening did not confirm.

import { parseBody } from "../api/body/document.js";
import { replacedPaths } from "../api/conventions/json-patch.js";
import { isRemoval } from "../api/conventions/removal.js";
import { mayBeSame } from "../compare/equivalence.js";
import { differInUnit, isNumeric } from "../compare/quantity.js";
import type { Exchange } from "../model/exchange.js";
import { nameOf } from "../model/path.js";
import { type AttributeTrace, type FieldValue, NOT_SEEN } from "../model/trace.js";
import { hasValue, is, itemsOf, type Value } from "../model/value.js";
import { stemOf } from "../model/words.js";
import type { Attribute } from "./attributes.js";
import type { OperationCalls } from "./calls.js";
import { converted } from "./coerce.js";
import { Finder, type FoundValue, holdsPlanned, rareTextsOf } from "./finder.js";
import type { SearchHints } from "./match.js";

export type WireValues = Pick<AttributeTrace, "before" | "sent" | "returned" | "isNamedInWrite">;

export const NOT_ON_WIRE: WireValues = { before: NOT_SEEN, sent: NOT_SEEN, returned: NOT_SEEN, isNamedInWrite: false };

function remembered<T>(find: (attribute: Attribute) => T): (attribute: Attribute) => T {
  const found = new Map<Attribute, T>();
  return (attribute) => {
    const result = found.get(attribute) ?? find(attribute);
    found.set(attribute, result);
    return result;
  };
}

/** The factor that turns each field value into its attribute value. At least two different values must agree on it. */
function factorOf(pairs: readonly (readonly [own: unknown, wire: unknown])[]): number | undefined {
  const numbers = pairs.map((pair) => pair.map((value) => (isNumeric(String(value)) ? Number(value) : Number.NaN)));
  const factors = new Set(numbers.map(([own = 0, wire = 0]) => Number((own / wire).toPrecision(12))));
  const [factor = Number.NaN] = factors;
  const isBorneOut = factors.size === 1 && new Set(numbers.map(([own]) => own)).size > 1;
  return isBorneOut && Number.isFinite(factor) && factor > 0 && factor !== 1 ? factor : undefined;
}

/**
 * Converts the field's values to the attribute's unit. One stored value and its field suffice for a usual factor, such
 * as 1024. Any other factor needs two different values.
 */
function inOwnUnit({ planned, prior, stored }: Attribute, onWire: WireValues): WireValues {
  const { before, sent, returned } = onWire;
  if ([sent, returned].some(({ value, conversion }) => conversion || (hasValue(value) && mayBeSame(planned, value))))
    return onWire;
  const known = (pairs: [Value, Value][]): [Value, Value][] => pairs.filter((pair) => pair.every(hasValue));
  const read = known([
    [prior, before.value],
    [stored, returned.value],
  ]);
  const [own = 0, wire = 0] = read[0]?.map(Number) ?? [];
  const factor =
    factorOf([...read, ...known([[planned, sent.value]])]) ?? (differInUnit(own, wire) ? own / wire : undefined);
  if (!factor) return onWire;
  const scaled = (seen: FieldValue): FieldValue =>
    hasValue(seen.value) ? { ...seen, value: converted(seen.value, { factor }), conversion: { factor } } : seen;
  return { ...onWire, before: scaled(before), sent: scaled(sent), returned: scaled(returned) };
}

/** Whether the writes name each element that should have been added or removed, or the key of a removed entry. */
function isFieldNamed(
  { planned, name, path }: Attribute,
  sent: FieldValue,
  { missing = [], extra = [] }: FieldValue,
  calls: OperationCalls,
): boolean {
  const isMentioned = (text: string): boolean => calls.writes.some((write) => calls.mentions(write, text));
  if (missing.length || extra.length) {
    const others = new Set(extra.length ? itemsOf(planned).flatMap(rareTextsOf) : []);
    return [...missing, ...extra].every((item) =>
      rareTextsOf(item).some((text) => !others.has(text) && isMentioned(text)),
    );
  }
  if (planned !== null && !is(planned, "absent")) return false;
  // To replace an object with one that lacks the entry is to remove the entry.
  const stems = path.flatMap((step) => (typeof step === "number" ? [] : stemOf(nameOf(step))));
  const replacesParent = ({ request }: Exchange): boolean =>
    replacedPaths(parseBody(request.body)?.json ?? null).some(
      (names) => names.length < stems.length && names.every((own, at) => stemOf(own) === stems[at]),
    );
  return (
    typeof path.at(-1) === "object" &&
    calls.writes.some(
      (write) =>
        (isRemoval(write.request) && calls.mentions(write, name)) || (!hasValue(sent.value) && replacesParent(write)),
    )
  );
}

/**
 * Finds the earlier write, if a later one only repeats the API's answer to it. With 50 sent, 32 read and 32 sent, the
 * provider did not send a wrong value.
 */
function writeBeforeCopy(
  attribute: Attribute,
  copy: FoundValue,
  calls: OperationCalls,
  inWrites: Finder,
  inReads: Finder,
): FoundValue | undefined {
  const { writes, exchanges } = calls;
  const earlier = copy.exchange && inWrites.sent(attribute, writes.slice(0, writes.indexOf(copy.exchange)));
  if (!copy.exchange || !earlier?.exchange || !hasValue(earlier.value) || !holdsPlanned(attribute, earlier))
    return undefined;
  const between = exchanges.slice(exchanges.indexOf(earlier.exchange) + 1, exchanges.indexOf(copy.exchange));
  const { value } = inReads.read(attribute, between.reverse());
  return hasValue(value) &&
    mayBeSame(value, copy.value) &&
    !(hasValue(attribute.prior) && mayBeSame(attribute.prior, value))
    ? earlier
    : undefined;
}

/**
 * Finds attributes in the read before the change, in the writes, and in the responses. Each result is a hint for the
 * next search.
 */
export function explain(
  calls: OperationCalls,
  refresh: readonly Exchange[],
  wanted: ReadonlySet<Attribute>,
  hints: SearchHints,
): (attribute: Attribute) => WireValues {
  const earlier = [...calls.readsBefore(), ...refresh];
  const inEarlier = new Finder(calls, wanted, hints);
  const beforeOf = remembered((attribute) => inEarlier.read(attribute, earlier));
  const inWrites = new Finder(calls, wanted, { ...hints, earlier: (attribute) => beforeOf(attribute).hint });
  const sentOf = remembered((attribute) => inWrites.sent(attribute));
  const inReads = new Finder(calls, wanted, {
    ...hints,
    earlier: (attribute) => sentOf(attribute).hint ?? beforeOf(attribute).hint,
  });
  return (attribute) => {
    let sent = sentOf(attribute);
    if (hasValue(sent.value) && !holdsPlanned(attribute, sent))
      sent = writeBeforeCopy(attribute, sent, calls, inWrites, inReads) ?? sent;
    const wasSent = hasValue(sent.value);
    const returned = inReads.returned(attribute, wasSent ? sent.exchange : undefined);
    const onWire = {
      before: beforeOf(attribute),
      sent,
      returned,
      isNamedInWrite: isFieldNamed(attribute, sent, returned, calls),
    };
    return attribute.shape === "value" ? inOwnUnit(attribute, onWire) : onWire;
  };
}
