// What a refresh, or an earlier apply, sent and got for each of a plan's edits.
import { mayBeSame } from "../../compare/equivalence.js";
import type { Aliases } from "../../model/config.js";
import type { Exchange } from "../../model/exchange.js";
import type { Operation } from "../../model/operation.js";
import { startsWith } from "../../model/path.js";
import type { Edit, Sighted } from "../../model/review.js";
import { NOT_SEEN, type Observation } from "../../model/trace.js";
import { identical, is, isEmpty, isShown, itemsOf } from "../../model/value.js";
import type { Attribute } from "../attributes.js";
import { Calls } from "../calls.js";
import { subjectOfChange } from "../complaints.js";
import { explain } from "../explain.js";
import type { Subject } from "../subject.js";

function holdsOf({ planned, stored, added, removed }: Edit, { shape }: Attribute, seen: Observation): Sighted["holds"] {
  const { value, lost = [], kept = [], sure } = seen;
  if (is(value, "absent")) return "nothing";
  if (!isShown(value)) return "unseen";
  if (shape === "blocks" && !is(value, "object")) {
    if (kept.length || lost.length) return "stored";
    const count = itemsOf(value).length;
    return sure && added.length && !removed.length && count >= itemsOf(planned).length
      ? "planned"
      : count
        ? "other"
        : "nothing";
  }
  // An edit may be one of spelling, so the letter comes first.
  for (const alike of [identical, mayBeSame]) {
    if (!isEmpty(stored) && alike(stored, value) && (alike === identical || !added.length || lost.length))
      return "stored";
    if (alike(planned, value) && !kept.length) return "planned";
  }
  return kept.length ? "stored" : isEmpty(value) ? "nothing" : "other";
}

export const UNSIGHTED: Sighted = { ...NOT_SEEN, holds: "unseen" };

/** Looks for the edits of one planned change in any operation's exchanges. */
export class EditFinder {
  private readonly subject: Subject;
  private readonly attributes = new Map<Edit, Attribute>();

  constructor(plan: Operation, edits: readonly Edit[], aliases: Aliases) {
    this.subject = subjectOfChange(plan, aliases);
    const keyOf = ({ path }: Pick<Edit, "path">): string => JSON.stringify(path);
    const all = new Map(this.subject.root.all().map((attribute) => [keyOf(attribute), attribute]));
    for (const edit of edits) {
      const attribute = all.get(keyOf(edit));
      if (attribute) this.attributes.set(edit, attribute);
    }
  }

  in(exchanges: readonly Exchange[]): (edit: Edit) => { sent: Sighted; returned: Sighted } {
    const { subject, attributes } = this;
    const edited = [...attributes.values()];
    const inBlocks = subject.root
      .all()
      .filter(
        ({ path, asked }) => asked && edited.some((list) => list.shape === "blocks" && startsWith(path, list.path)),
      );
    const observe = explain(new Calls(exchanges, subject), [], new Set([...edited, ...inBlocks]), {});
    return (edit) => {
      const attribute = attributes.get(edit);
      if (!attribute || !exchanges.length) return { sent: UNSIGHTED, returned: UNSIGHTED };
      const observed = observe(attribute);
      const sighted = (side: "sent" | "returned"): Sighted => {
        const holds = holdsOf(edit, attribute, observed[side]);
        // A list is as planned only if the values in its new blocks are.
        const differs = (inner: Attribute): boolean =>
          startsWith(inner.path, edit.path) && !mayBeSame(inner.planned, observe(inner)[side].value);
        return { ...observed[side], holds: holds === "planned" && inBlocks.some(differs) ? "other" : holds };
      };
      return { sent: sighted("sent"), returned: sighted("returned") };
    };
  }
}
