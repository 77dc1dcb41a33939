// The full search, for the few attributes that screening did not confirm.

import { isRemoval } from "../api/conventions/removal.js";
import { mayBeSame } from "../compare/equivalence.js";
import { differInUnit, isNumeric } from "../compare/quantity.js";
import type { Exchange } from "../model/exchange.js";
import { NOT_SEEN, type Observation, type Trace } from "../model/trace.js";
import { is, isShown, itemsOf, type Value } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import type { Calls } from "./calls.js";
import { converted } from "./coerce.js";
import { Finder, holdsPlanned, rareTextsOf, type Sighting } from "./finder.js";
import type { Clues } from "./match.js";

export type Observed = Pick<Trace, "before" | "sent" | "returned" | "named">;

export const UNOBSERVED: Observed = { before: NOT_SEEN, sent: NOT_SEEN, returned: NOT_SEEN, named: false };

function remembered<T>(find: (attribute: Attribute) => T): (attribute: Attribute) => T {
  const found = new Map<Attribute, T>();
  return (attribute) => {
    const result = found.get(attribute) ?? find(attribute);
    found.set(attribute, result);
    return result;
  };
}

/** The one factor by which these wire values become their attribute's, if different values bear it out. */
function factorOf(pairs: readonly (readonly [own: unknown, wire: unknown])[]): number | undefined {
  const numbers = pairs.map((pair) => pair.map((value) => (isNumeric(String(value)) ? Number(value) : Number.NaN)));
  const factors = new Set(numbers.map(([own = 0, wire = 0]) => Number((own / wire).toPrecision(12))));
  const [factor = Number.NaN] = factors;
  const isBorneOut = factors.size === 1 && new Set(numbers.map(([own]) => own)).size > 1;
  return isBorneOut && Number.isFinite(factor) && factor > 0 && factor !== 1 ? factor : undefined;
}

/** The state was read from its field, so one such pair shows a usual unit. Any other factor takes two different values. */
function inOwnUnit({ planned, prior, stored }: Attribute, observed: Observed): Observed {
  const { before, sent, returned } = observed;
  if ([sent, returned].some(({ value, conversion }) => conversion || (isShown(value) && mayBeSame(planned, value))))
    return observed;
  const known = (pairs: [Value, Value][]): [Value, Value][] => pairs.filter((pair) => pair.every(isShown));
  const read = known([
    [prior, before.value],
    [stored, returned.value],
  ]);
  const [own = 0, wire = 0] = read[0]?.map(Number) ?? [];
  const factor =
    factorOf([...read, ...known([[planned, sent.value]])]) ?? (differInUnit(own, wire) ? own / wire : undefined);
  if (!factor) return observed;
  const scaled = (seen: Observation): Observation =>
    isShown(seen.value) ? { ...seen, value: converted(seen.value, { factor }), conversion: { factor } } : seen;
  return { ...observed, before: scaled(before), sent: scaled(sent), returned: scaled(returned) };
}

/** Whether the writes name what should have come or gone: the stray elements of a list, or a removed entry's key. */
function isNamed({ planned, name, path }: Attribute, { lost = [], kept = [] }: Observation, calls: Calls): boolean {
  const isMentioned = (text: string): boolean => calls.writes.some((write) => calls.mentions(write, text));
  if (lost.length || kept.length) {
    const others = new Set(kept.length ? itemsOf(planned).flatMap(rareTextsOf) : []);
    return [...lost, ...kept].every((item) => rareTextsOf(item).some((text) => !others.has(text) && isMentioned(text)));
  }
  if (planned !== null && !is(planned, "absent")) return false;
  return (
    typeof path.at(-1) === "object" &&
    calls.writes.some((write) => isRemoval(write.request) && calls.mentions(write, name))
  );
}

/** A write that only repeats what the API made of an earlier one, which had the planned value, is not the cause. */
function beforeCopying(
  attribute: Attribute,
  copy: Sighting,
  calls: Calls,
  inWrites: Finder,
  inReads: Finder,
): Sighting | undefined {
  const { writes, exchanges } = calls;
  const earlier = copy.exchange && inWrites.sent(attribute, writes.slice(0, writes.indexOf(copy.exchange)));
  if (!copy.exchange || !earlier?.exchange || !isShown(earlier.value) || !holdsPlanned(attribute, earlier))
    return undefined;
  const between = exchanges.slice(exchanges.indexOf(earlier.exchange) + 1, exchanges.indexOf(copy.exchange));
  const { value } = inReads.read(attribute, between.reverse());
  return isShown(value) &&
    mayBeSame(value, copy.value) &&
    !(isShown(attribute.prior) && mayBeSame(attribute.prior, value))
    ? earlier
    : undefined;
}

/** Follows attributes through the read before, the writes and the responses. Each step shows the next where to look. */
export function explain(
  calls: Calls,
  refresh: readonly Exchange[],
  wanted: ReadonlySet<Attribute>,
  clues: Clues,
): (attribute: Attribute) => Observed {
  const earlier = [...calls.readsBefore(), ...refresh];
  const inEarlier = new Finder(calls, wanted, clues);
  const beforeOf = remembered((attribute) => inEarlier.read(attribute, earlier));
  const inWrites = new Finder(calls, wanted, { ...clues, earlier: (attribute) => beforeOf(attribute).hint });
  const sentOf = remembered((attribute) => inWrites.sent(attribute));
  const inReads = new Finder(calls, wanted, {
    ...clues,
    earlier: (attribute) => sentOf(attribute).hint ?? beforeOf(attribute).hint,
  });
  return (attribute) => {
    let sent = sentOf(attribute);
    if (isShown(sent.value) && !holdsPlanned(attribute, sent))
      sent = beforeCopying(attribute, sent, calls, inWrites, inReads) ?? sent;
    const wasSent = isShown(sent.value);
    const returned = inReads.returned(attribute, wasSent ? sent.exchange : undefined);
    const observed = {
      before: beforeOf(attribute),
      sent,
      returned,
      named: isNamed(attribute, returned, calls),
    };
    return attribute.shape === "value" ? inOwnUnit(attribute, observed) : observed;
  };
}
