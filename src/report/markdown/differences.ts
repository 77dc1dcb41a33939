import { documentOf } from "../../compare/document.js";
import { isPrimitive, type Json } from "../../model/value.js";
import { LARGE_GROUP_SIZE } from "./members.js";

/** For values that differ only in order, this many moved elements are enough to show the difference. */
const MAX_MOVED_RECORDS = 3;

/** Splits a value into small groups of related leaves: a list element, a block's own fields, or a map entry. */
function recordsOf(value: Json): string[][] {
  const json = (typeof value === "string" ? documentOf(value) : undefined) ?? value;
  if (isPrimitive(json))
    return json === null || json === ""
      ? []
      : String(json)
          .split("\n")
          .map((line) => [line]);
  if (Array.isArray(json)) return json.flatMap(recordsOf);
  const entries = Object.entries(json);
  const own = entries.filter(([, member]) => isPrimitive(member) && member !== null && member !== "");
  const nested = entries.flatMap(([, member]) => (isPrimitive(member) ? [] : recordsOf(member)));
  if (own.length >= LARGE_GROUP_SIZE) return [...own.map(([key, leaf]) => [key, String(leaf)]), ...nested];
  return own.length ? [own.map(([, leaf]) => String(leaf)).sort(), ...nested] : nested;
}

/**
 * The leaves of the parts in which the values differ, plus those of one shared part, so that no value ends up empty.
 */
export function distinguishingLeaves(values: readonly Json[]): Set<string> {
  const lists = values.map((value) => recordsOf(value).map((record) => record.join("\n")));
  const sets = lists.map((list) => new Set(list));
  const isShared = (record: string): boolean => sets.every((set) => set.has(record));
  const [first = []] = lists;
  const differing = lists.flat().filter((record) => !isShared(record));
  const moved = differing.length ? [] : first.filter((record, at) => lists.some((list) => list[at] !== record));
  const distinguishing = [...differing, ...moved.slice(0, MAX_MOVED_RECORDS), first.find(isShared) ?? ""];
  return new Set(distinguishing.flatMap((record) => record.split("\n")).filter(Boolean));
}
