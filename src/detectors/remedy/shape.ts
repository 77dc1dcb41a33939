// Which syntax Terraform accepts at a path, as far as the plan shows it.

import type { PlannedChange } from "../../model/change.js";
import { isAttributeNode, nodeAt, shapeKey } from "../../model/configuration.js";
import { nameOf, type Path, startsWith, valueAt } from "../../model/path.js";
import { is } from "../../model/value.js";

/** Whether the value at a path is written as `name { }` and not as `name = ...`. Nothing, if the plan does not show it. */
export function isBlockAt({ shapes, configuration }: PlannedChange, path: Path): boolean | undefined {
  const printed = shapes?.get(shapeKey(path));
  if (printed) return printed.isBlock;
  const node = configuration && nodeAt(configuration, path);
  return node === undefined ? undefined : !isAttributeNode(node);
}

/**
 * Whether an element of the list at a path has an index. A set's has none, and neither has a single block, which the
 * console prints just like the one block of a list. `warned` is a path that Terraform itself has named.
 */
function hasIndex(change: PlannedChange, path: Path, warned: Path): boolean {
  const list = path.slice(0, -1);
  if (startsWith(warned, path)) return true;
  const printed = change.shapes?.get(shapeKey(list));
  const value = valueAt(change.planned, list);
  if (!printed?.isEditedInPlace || !is(value, "list") || value.partial) return false;
  return !printed.isBlock || value.items.length > 1 || change.configuration !== undefined;
}

/** The longest start of a path that `ignore_changes` is sure to accept. */
export function ignorablePart(change: PlannedChange, path: Path, warned: Path = []): Path {
  const cut = path.findIndex(
    (step, at) => typeof step === "number" && !hasIndex(change, path.slice(0, at + 1), warned),
  );
  // A plan's JSON does not tell a single block from a map, and a block has no keys.
  return path
    .slice(0, cut < 0 ? undefined : cut)
    .map((step, at) => (typeof step === "object" && isBlockAt(change, path.slice(0, at)) ? nameOf(step) : step));
}
