import { parseBody } from "../api/body/document.js";
import { patchedPart } from "../api/conventions/json-patch.js";
import type { Body } from "../model/exchange.js";
import { type Json, objectOf, textOf } from "../model/value.js";
import { parametersOf, type RecordedCall } from "./call.js";
import { type Both, onBoth, otherSide, RUN_SIDES } from "./difference.js";
import { headerChanges } from "./headers.js";
import {
  changesBetween,
  isNullOrEmptyContainer,
  type LeafChange,
  type LeafLocation,
  ROOT,
  type TreeRules,
} from "./leaves.js";
import type { NoiseJudge } from "./noise.js";

/** The location used for a body that cannot be parsed into fields. */
const WHOLE_BODY: LeafLocation = { ...ROOT, field: "(body)" };

export interface FieldChanges {
  changes: LeafChange[];
  /** A body is truncated or not in the log, so there may be more differences. */
  isPartial: boolean;
}

/** Whether a JSON Patch can be compared as the object it writes: no path has a list index, and none occurs twice. */
function isPlainPatch(json: Json): boolean {
  const steps = Array.isArray(json) ? json : objectOf(json).patchOperations;
  if (!Array.isArray(steps)) return false;
  const paths = steps.map((step) => textOf(objectOf(step).path));
  return new Set(paths).size === paths.length && paths.every((path) => path && !/\/(?:\d+|-)(?:\/|$)/.test(path));
}

/** Replaces a multipart body's boundary, which is random. */
function withoutBoundary({ text }: Body): string | undefined {
  const boundary = /^--(\S{8,200})\r?\n/.exec(text)?.[1];
  return (boundary ? text.replaceAll(boundary, "boundary") : text.trim()) || undefined;
}

function bodyChanges(bodies: Both<Body>, rules: TreeRules): FieldChanges {
  const areLogged = RUN_SIDES.every((side) => bodies[side].state === "whole" || bodies[side].state === "truncated");
  const isWhole = RUN_SIDES.every((side) => bodies[side].state === "whole");
  if (!areLogged || bodies.before.text === bodies.after.text) return { changes: [], isPartial: !isWhole };
  const { before, after } = onBoth((side) =>
    bodies[side].text.trim() ? parseBody({ ...bodies[side] }) : { json: {}, complete: true },
  );
  if (!before || !after) {
    const texts = onBoth((side) => withoutBoundary(bodies[side]));
    return { changes: isWhole ? changesBetween(texts, WHOLE_BODY, rules) : [], isPartial: !isWhole };
  }
  const shape = isPlainPatch(before.json) && isPlainPatch(after.json) ? patchedPart : (json: Json): Json => json;
  const isTruncated = {
    before: !before.complete || bodies.before.state !== "whole",
    after: !after.complete || bodies.after.state !== "whole",
  };
  const isPartial = isTruncated.before || isTruncated.after;
  const trees = { before: shape(before.json), after: shape(after.json) };
  const changes = changesBetween(trees, ROOT, { ...rules, isPartial }).map((change) =>
    change.field ? change : { ...change, ...WHOLE_BODY },
  );
  // A truncated body proves nothing about a field that it lacks, and its last value may be incomplete.
  const isProven = (change: LeafChange): boolean =>
    RUN_SIDES.every((side) => {
      const own = change[side];
      return (
        !isTruncated[side] ||
        (own !== undefined && !isNullOrEmptyContainer(own) && !textOf(change[otherSide(side)]).startsWith(textOf(own)))
      );
    });
  return { changes: changes.filter(isProven), isPartial };
}

/** What differs in the bodies, the queries and the headers of two writes. */
export function fieldChanges(calls: Both<RecordedCall>, judge: NoiseJudge): FieldChanges {
  const bodies = onBoth((side) => calls[side].body);
  const rules: TreeRules = {
    reasonFor: (name, values) => judge.reasonFor(name, values, calls),
    hasImplicitLists: bodies.after.text.startsWith("<"),
  };
  const { changes, isPartial } = bodyChanges(bodies, rules);
  const parameters = onBoth((side) => parametersOf(calls[side]));
  const inQuery = changesBetween(parameters, ROOT, { ...rules, hasImplicitLists: true });
  return { changes: [...changes, ...inQuery, ...headerChanges(calls, judge)], isPartial };
}
