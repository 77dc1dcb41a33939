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
  removed?: Value[];
}

/** Terraform's own, and never an API's. */
const META = new Set(["id", "timeouts"]);

function* inBlocks(planned: ListValue, prior: Value, path: Path): Generator<PlannedValue> {
  const earlier = itemsOf(prior);
  const aligned = planned.items.length === 1 && earlier.length === 1 ? [0] : align(planned.items, earlier, 1);
  const removed = earlier.filter(
    (item, index) => !aligned.includes(index) && !planned.items.some((own) => equivalent(own, item)),
  );
  yield { path, planned, prior, removed };
  for (const [index, item] of planned.items.entries()) {
    yield* plannedValues(item, earlier[aligned[index] ?? -1] ?? (isShown(prior) ? ABSENT : prior), [...path, index]);
  }
}

/** Every value that a plan sets or removes, at any depth. What is unknown, hidden or secret cannot be checked. */
export function* plannedValues(planned: Value, prior: Value, path: Path = []): Generator<PlannedValue> {
  const isRemoved = planned === null || is(planned, "absent");
  if (isRemoved && (!isShown(prior) || isEmpty(prior))) return;
  if (is(planned, "object") || (isRemoved && is(prior, "object"))) {
    const [own, earlier] = [planned, prior].map((value) => (is(value, "object") ? value : undefined));
    const shape = own?.entries.size ? own : earlier;
    if (!shape) return;
    for (const key of new Set([...(own?.entries.keys() ?? []), ...(earlier?.entries.keys() ?? [])])) {
      if ((!path.length && META.has(key)) || isSecretName(key)) continue;
      const before = earlier?.entries.get(key);
      const unlisted = earlier?.partial || is(prior, "unlogged") ? UNLOGGED : ABSENT;
      yield* plannedValues(own?.entries.get(key) ?? null, before === undefined ? unlisted : before, [
        ...path,
        stepInto(shape, key),
      ]);
    }
  } else if (is(planned, "list") || (isRemoved && is(prior, "list"))) {
    const list: ListValue = is(planned, "list") ? planned : { kind: "list", items: [] };
    const items = [...list.items, ...itemsOf(prior)];
    if (items.some((item) => is(item, "object"))) yield* inBlocks(list, prior, path);
    else if (items.length && items.every(isPrimitive)) yield { path, planned: list, prior };
  } else if (isRemoved ? isPrimitive(prior) : isPrimitive(planned))
    yield { path, planned: isRemoved ? null : planned, prior };
}
