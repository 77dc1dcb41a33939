import { equivalent } from "../../model/equivalence.js";
import type { Path } from "../../model/path.js";
import { isSecretName } from "../../model/secret-name.js";
import {
  ABSENT,
  is,
  isEmpty,
  isPrimitive,
  isShown,
  itemsOf,
  type ListValue,
  UNLOGGED,
  type Value,
} from "../../model/value.js";
import { align } from "./elements.js";
import { stepInto } from "./states.js";

/** A plain value, a list of plain values, or a list of blocks, as planned and as it was. */
export interface PlannedValue {
  path: Path;
  planned: Value;
  prior: Value;
  /** For a list of blocks: the prior ones that the plan removes. */
  removed: Value[] | undefined;
}

/** Terraform's own, and never an API's. */
const META = new Set(["id", "timeouts"]);

function addBlocks(found: PlannedValue[], planned: ListValue, prior: Value, path: Path): void {
  const earlier = itemsOf(prior);
  const isOnlyOne = planned.items.length === 1 && earlier.length === 1;
  const aligned = isOnlyOne ? [0] : earlier.length ? align(planned.items, earlier, 1) : [];
  const removed = earlier.filter(
    (item, index) => !aligned.includes(index) && !planned.items.some((own) => equivalent(own, item)),
  );
  found.push({ path, planned, prior, removed });
  planned.items.forEach((item, index) => {
    add(found, item, earlier[aligned[index] ?? -1] ?? (isShown(prior) ? ABSENT : prior), [...path, index]);
  });
}

function addList(found: PlannedValue[], planned: Value, prior: Value, path: Path): void {
  const list: ListValue = is(planned, "list") ? planned : { kind: "list", items: [] };
  const items = list.items.concat(itemsOf(prior));
  if (items.some((item) => is(item, "object"))) addBlocks(found, list, prior, path);
  else if (items.length && items.every(isPrimitive)) found.push({ path, planned: list, prior, removed: undefined });
}

function addEntries(found: PlannedValue[], planned: Value, prior: Value, path: Path): void {
  const own = is(planned, "object") ? planned : undefined;
  const earlier = is(prior, "object") ? prior : undefined;
  const shape = own?.entries.size ? own : earlier;
  if (!shape) return;
  const unlisted = earlier?.partial || is(prior, "unlogged") ? UNLOGGED : ABSENT;
  const addEntry = (entry: Value, key: string): void => {
    if (is(entry, "unknown") || (!path.length && META.has(key)) || isSecretName(key)) return;
    const before = earlier?.entries.get(key);
    add(found, entry, before === undefined ? unlisted : before, [...path, stepInto(shape, key)]);
  };
  own?.entries.forEach(addEntry);
  earlier?.entries.forEach((_, key) => {
    if (!own?.entries.has(key)) addEntry(null, key);
  });
}

function add(found: PlannedValue[], planned: Value, prior: Value, path: Path): void {
  const isRemoved = planned === null || is(planned, "absent");
  if (isRemoved && (!isShown(prior) || isEmpty(prior))) return;
  const shape = isRemoved ? prior : planned;
  if (isPrimitive(shape)) found.push({ path, planned: isRemoved ? null : planned, prior, removed: undefined });
  else if (shape.kind === "object") addEntries(found, planned, prior, path);
  else if (shape.kind === "list") addList(found, planned, prior, path);
}

/** Every value that a plan sets or removes, at any depth. What is unknown, hidden or secret cannot be checked. */
export function plannedValues(planned: Value, prior: Value): PlannedValue[] {
  const found: PlannedValue[] = [];
  add(found, planned, prior, []);
  return found;
}
