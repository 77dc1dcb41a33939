import type { OpenExchange } from "../open-exchange.js";
import { requestSubjectOf } from "./request-subject.js";
import type { ResponseFacts } from "./response-facts.js";

/** How a request's values stand to a response. */
export interface Agreement {
  exchange: OpenExchange;
  /** The values that the response repeats. A field is `name=value`, and a rare value also counts under another name. */
  repeated: Set<string>;
  /** The fields that the response has with another value. */
  changed: Set<string>;
  /** The names of the fields that the response lacks. */
  absent: Set<string>;
  /** The response repeats most of what the request wrote. */
  isEcho: boolean;
  /** Whether the response has the name that the request wrote, if it wrote one. */
  holdsName: boolean | undefined;
}

/** A shorter value, such as `true` or `10`, counts only under its own name. */
const SHORTEST_RARE = 4;

export function agreementOf(exchange: OpenExchange, facts: ResponseFacts): Agreement {
  const { last, ids, names, fields } = requestSubjectOf(exchange.request);
  const isWrite = exchange.intent === "write";
  // A response whose own id is a parent's in the path, as `w1` is in `/widgets/w1/parts`, may be about that parent.
  const isHeld = (value: string): boolean => facts.holds(value) && (value === last || value !== facts.id);
  const repeated = new Set([...ids, ...(last ? [last] : [])].filter(isHeld));
  const [changed, absent] = [new Set<string>(), new Set<string>()];
  let count = 0;
  for (const [stem, value] of fields) {
    const returned = facts.valuesNamed(stem);
    if (!returned) absent.add(stem);
    if (value === "") continue;
    const isRare = value.length >= SHORTEST_RARE && !/^(?:true|false)$/.test(value);
    const isRepeated = returned?.has(value) || (isRare && isHeld(value));
    if (returned?.has(value)) repeated.add(`${stem}=${value}`);
    if (isRepeated && isRare) repeated.add(value);
    if (isRepeated) count++;
    else if (returned) changed.add(`${stem}=${value}`);
  }
  const holdsName = names.length ? names.every((name) => facts.holds(name)) : undefined;
  return {
    exchange,
    holdsName,
    repeated,
    changed,
    absent,
    isEcho: isWrite && count > changed.size && count >= absent.size,
  };
}

function countNotIn(values: ReadonlySet<string>, others: ReadonlySet<string>): number {
  let count = 0;
  for (const value of values) if (!others.has(value)) count++;
  return count;
}

/** What speaks for one request and not for the other. */
function lead(one: Agreement, other: Agreement): number {
  const misses = countNotIn(other.changed, one.changed) + countNotIn(other.absent, one.absent) / 2;
  return countNotIn(one.repeated, other.repeated) + misses;
}

/** The requests that no other beats. To beat one, a request needs a value of its own in the response and a clear lead. */
export function mostAlike(all: readonly Agreement[]): Agreement[] {
  const beats = (one: Agreement, other: Agreement): boolean => {
    // A write's name counts for more than all its other values, which a sibling may share.
    if (one.holdsName !== undefined && other.holdsName === !one.holdsName) return one.holdsName;
    return countNotIn(one.repeated, other.repeated) > 0 && lead(one, other) > 3 * lead(other, one);
  };
  return all.filter((one) => !all.some((other) => beats(other, one)));
}
