import type { PlannedChange } from "../model/change.js";
import type { Path } from "../model/path.js";
import { formatPath } from "../model/path.js";
import type { Position } from "../model/position.js";

/** The line of the plan that shows an attribute, or else the block around it. */
export function plannedLine(change: PlannedChange | undefined, path: Path): Position | undefined {
  for (let length = path.length; change?.lines && length > 0; length--) {
    const line = change.lines.get(formatPath(path.slice(0, length)));
    if (line) return { file: change.at.file, line };
  }
  return change?.at;
}
