// Lists the attributes that a planned change edits. A list is one edit, unless each planned block continues one stored
// block.

import { originalName } from "../../api/conventions/copies.js";
import { align, Leaves } from "../../compare/alignment.js";
import { mayBeSame, missingFrom } from "../../compare/equivalence.js";
import type { PlannedChange } from "../../model/change.js";
import { nameOf, type Path, startsWith, valueAt } from "../../model/path.js";
import type { Edit } from "../../model/review.js";
import { ABSENT, identical, is, isEmpty, itemsOf, type ListValue, type Value } from "../../model/value.js";
import { stepInto } from "../attributes.js";

type ValuePair = Pick<Edit, "path" | "stored" | "planned">;

/** For each planned block, the stored block that it continues. Returns nothing if any block is added or removed. */
function counterparts(stored: ListValue, planned: ListValue): Value[] | undefined {
  const { length } = planned.items;
  if (length !== stored.items.length || ![...stored.items, ...planned.items].every((item) => is(item, "object")))
    return undefined;
  if (length === 1) return stored.items;
  const [own = [], others = []] = [planned, stored].map(({ items }) =>
    items.map((item) => new Leaves().addValue(item)),
  );
  const aligned = align(own, others, 1);
  // Blocks that only change places are an edit of the list.
  const isReordered = aligned.some((at, index) => at !== index) && !missingFrom(stored.items, planned.items).length;
  return aligned.includes(-1) || isReordered ? undefined : aligned.map((at) => stored.items[at] ?? null);
}

function* valuePairsOf(path: Path, stored: Value, planned: Value): Generator<ValuePair> {
  if (stored === planned || identical(stored, planned) || [stored, planned].some((value) => is(value, "unlogged")))
    return;
  const [before, after] = [stored, planned].map((value) => (is(value, "object") ? value : undefined));
  const shape = after?.entries.size ? after : before;
  const isEntered = (before && after) || (shape?.map && [stored, planned].some(isEmpty));
  if (shape?.entries.size && isEntered) {
    for (const key of new Set([...(after?.entries.keys() ?? []), ...(before?.entries.keys() ?? [])])) {
      const [was, now] = [before, after].map((object) => object?.entries.get(key));
      yield* valuePairsOf(
        [...path, stepInto(shape, key)],
        was === undefined ? ABSENT : was,
        now === undefined ? ABSENT : now,
      );
    }
    return;
  }
  const blocks = is(stored, "list") && is(planned, "list") ? counterparts(stored, planned) : undefined;
  if (blocks)
    for (const [index, item] of itemsOf(planned).entries())
      yield* valuePairsOf([...path, index], blocks[index] ?? null, item);
  else if (![stored, planned].every((value) => value === null || is(value, "absent"))) yield { path, stored, planned };
}

/** Whether an edit of a computed copy, such as `tags_all`, only repeats the edit of its original. */
function isCopy({ path: [first = "", ...rest], planned }: ValuePair, change: PlannedChange): boolean {
  const original = originalName(nameOf(first));
  if (original === nameOf(first)) return false;
  const [was, now] = [change.prior, change.planned].map((state) => valueAt(state, [original, ...rest]));
  return !identical(was ?? null, now ?? null) && !is(now ?? null, "unlogged") && mayBeSame(planned, now ?? null);
}

/**
 * The edits of a change. For a replacement, only those that force it: most other differences are values being reset.
 */
export function editsOf(change: PlannedChange): Edit[] {
  const { prior, planned, replacePaths, respaced = [], action } = change;
  const touches = (paths: readonly Path[], path: Path): boolean =>
    paths.some((other) => startsWith(path, other) || startsWith(other, path));
  const unseen = respaced.map(
    (path): ValuePair => ({ path, stored: valueAt(prior, path), planned: valueAt(planned, path) }),
  );
  return [
    ...[...valuePairsOf([], prior, planned)].filter((pair) => !isCopy(pair, change) && !touches(respaced, pair.path)),
    ...unseen,
  ]
    .map((pair) => ({
      ...pair,
      added: missingFrom(itemsOf(pair.stored), itemsOf(pair.planned)),
      removed: missingFrom(itemsOf(pair.planned), itemsOf(pair.stored)),
      onlyWhitespace: unseen.includes(pair),
      forcesReplacement: touches(replacePaths, pair.path),
    }))
    .filter(({ forcesReplacement }) => action !== "Replace" || forcesReplacement);
}
