import { align, Leaves } from "../compare/alignment.js";
import { mayBeSame, missingFrom } from "../compare/equivalence.js";
import type { Problem } from "../model/diagnostic.js";
import { formatPath, type Path } from "../model/path.js";
import type { Position } from "../model/position.js";
import { hasValue, is, isPrimitive, unmarked, type Value } from "../model/value.js";
import { stepInto } from "./attributes.js";

function leavesOf(item: Value): Leaves {
  return new Leaves().addValue(item);
}

/**
 * Compares a new state with its plan, which Terraform does itself and Pulumi does not. Only planned values count,
 * because a state also has computed values and lacks write-only ones.
 */
export function compareStates(planned: Value, stored: Value, at: Position, path: Path = []): Problem[] {
  const [wanted, got] = [unmarked(planned), unmarked(stored)];
  if (wanted === null || !hasValue(wanted) || !hasValue(got) || mayBeSame(wanted, got)) return [];
  const problem: Problem = { path, kind: "value", was: planned, now: stored, text: formatPath(path), at };
  if (is(wanted, "object") && is(got, "object")) {
    return [...wanted.entries].flatMap(([key, entry]) => {
      const actual = got.entries.get(key);
      return actual === undefined ? [] : compareStates(entry, actual, at, [...path, stepInto(wanted, key)]);
    });
  }
  if (is(wanted, "list") && is(got, "list")) {
    if (wanted.items.every(isPrimitive)) return missingFrom(got.items, wanted.items).length ? [problem] : [];
    if (got.items.length < wanted.items.length)
      return [{ ...problem, kind: "fewer", counts: [wanted.items.length, got.items.length] }];
    const aligned = got.items.length === 1 ? [0] : align(wanted.items.map(leavesOf), got.items.map(leavesOf), 2);
    return wanted.items.flatMap((item, index) => {
      const actual = got.items[aligned[index] ?? -1];
      return actual === undefined ? [] : compareStates(item, actual, at, [...path, index]);
    });
  }
  // An output of another shape, such as an object for a string, is the provider's own form of the input.
  return isPrimitive(wanted) && isPrimitive(got) && got !== null ? [problem] : [];
}
