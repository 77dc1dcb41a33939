// Finds what a refresh, or a previous apply, sent and received for each edit of a plan.

import { mayBeSame } from "../../compare/equivalence.js";
import type { Aliases } from "../../model/config.js";
import type { Exchange } from "../../model/exchange.js";
import { startsWith } from "../../model/path.js";
import type { ComparedValue, Edit } from "../../model/review.js";
import type { ComparisonResult } from "../../model/trace.js";
import { type FieldValue, NOT_SEEN } from "../../model/trace.js";
import { hasValue, identical, is, isEmpty, itemsOf } from "../../model/value.js";
import type { Attribute } from "../attributes.js";
import { OperationCalls } from "../calls.js";
import { explain } from "../explain.js";
import type { Subject, SubjectSource } from "../subject.js";
import { subjectOfChange } from "../warnings.js";

function compareWithEdit(
  { planned, stored, added, removed }: Edit,
  { shape }: Attribute,
  seen: FieldValue,
): ComparisonResult {
  const { value, missing = [], extra = [], isCertain } = seen;
  if (is(value, "absent")) return "left-out";
  if (!hasValue(value)) return "unseen";
  if (shape === "blocks" && !is(value, "object")) {
    if (extra.length || missing.length) return "old";
    const count = itemsOf(value).length;
    const hasAdded = isCertain && added.length > 0 && !removed.length && count >= itemsOf(planned).length;
    return hasAdded ? "planned" : count ? "other" : "left-out";
  }
  // Compare exactly first, because the edit may be only one of spelling.
  for (const areEquivalent of [identical, mayBeSame]) {
    if (
      !isEmpty(stored) &&
      areEquivalent(stored, value) &&
      (areEquivalent === identical || !added.length || missing.length)
    )
      return "old";
    if (areEquivalent(planned, value) && !extra.length) return "planned";
  }
  return extra.length ? "old" : isEmpty(value) ? "left-out" : "other";
}

const NOT_COMPARED: ComparedValue = { ...NOT_SEEN, comparison: "unseen" };

/** Looks for the edits of one planned change in any operation's exchanges. */
export class EditFinder {
  private readonly subject: Subject;
  private readonly attributes = new Map<Edit, Attribute>();

  constructor(resource: SubjectSource, edits: readonly Edit[], aliases: Aliases) {
    this.subject = subjectOfChange(resource, aliases);
    const keyOf = ({ path }: Pick<Edit, "path">): string => JSON.stringify(path);
    const all = new Map(this.subject.root.all().map((attribute) => [keyOf(attribute), attribute]));
    for (const edit of edits) {
      const attribute = all.get(keyOf(edit));
      if (attribute) this.attributes.set(edit, attribute);
    }
  }

  in(exchanges: readonly Exchange[]): (edit: Edit) => { sent: ComparedValue; returned: ComparedValue } {
    const { subject, attributes } = this;
    const edited = [...attributes.values()];
    const inBlocks = subject.root
      .all()
      .filter(
        ({ path, isSetByPlan }) =>
          isSetByPlan && edited.some((list) => list.shape === "blocks" && startsWith(path, list.path)),
      );
    const findOnWire = explain(new OperationCalls(exchanges, subject), [], new Set([...edited, ...inBlocks]), {});
    return (edit) => {
      const attribute = attributes.get(edit);
      if (!attribute || !exchanges.length) return { sent: NOT_COMPARED, returned: NOT_COMPARED };
      const onWire = findOnWire(attribute);
      const compared = (side: "sent" | "returned"): ComparedValue => {
        const comparison = compareWithEdit(edit, attribute, onWire[side]);
        // A list counts as planned only if the values in its new blocks are as planned too.
        const differs = (inner: Attribute): boolean =>
          startsWith(inner.path, edit.path) && !mayBeSame(inner.planned, findOnWire(inner)[side].value);
        return {
          ...onWire[side],
          comparison: comparison === "planned" && inBlocks.some(differs) ? "other" : comparison,
        };
      };
      return { sent: compared("sent"), returned: compared("returned") };
    };
  }
}
