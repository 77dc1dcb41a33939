// Finds the settings that an update erased although its plan does not mention them.
import { parseBody } from "../api/body/document.js";
import { replacesWhole } from "../api/conventions/update-mask.js";
import { mayBeSame } from "../compare/equivalence.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { formatPath, nameOf, valueAt } from "../model/path.js";
import { type AttributeTrace, type FieldValue, NOT_SEEN } from "../model/trace.js";
import {
  ABSENT,
  forEachLeaf,
  fromJson,
  hasValue,
  identical,
  is,
  isEmpty,
  isPrimitive,
  UNLOGGED,
  type Value,
} from "../model/value.js";
import { stemOf } from "../model/words.js";
import type { Block } from "./attributes.js";
import { shareAWord } from "./names.js";

type FieldAtPath = [path: string[], value: Value];

function objectIn(message: Exchange["request" | "response"]): Value | undefined {
  const document = message && !message.unsure ? parseBody(message.body) : undefined;
  const value = document?.complete ? fromJson(document.json) : undefined;
  return value && is(value, "object") ? value : undefined;
}

function at(value: Value, path: readonly string[]): Value {
  return path.reduce<Value>(
    (inner, key) => (is(inner, "object") ? inner.entries.get(key) : undefined) ?? ABSENT,
    value,
  );
}

function isGone(value: Value): boolean {
  return is(value, "absent") || isEmpty(value);
}

/** The outermost fields that had a value before and have none after. A list counts as one value. */
function lostFields(before: Value, after: Value, path: string[] = []): FieldAtPath[] {
  if (isGone(before)) return [];
  if (isGone(after)) return [[path, before]];
  if (!is(before, "object")) return [];
  return [...before.entries].flatMap(([key, entry]) => lostFields(entry, at(after, [key]), [...path, key]));
}

/** Whether the plan changes an attribute that may be this field: one of a similar name, or one that had its value. */
function isInPlan(root: Block, { change }: Apply, [path, value]: FieldAtPath): boolean {
  const texts: Value[] = [];
  forEachLeaf(value, (leaf) => typeof leaf !== "boolean" && !isEmpty(leaf) && texts.push(leaf));
  const name = path.at(-1) ?? "";
  const isRemoved = (prior: Value): boolean => {
    let found = false;
    forEachLeaf(prior, (leaf) => (found ||= texts.some((text) => mayBeSame(text, leaf))));
    return found;
  };
  const isChanged = root.all().some((one) => {
    if (one.shape === "blocks" ? !one.isSetByPlan && !isGone(one.planned) : identical(one.prior, one.planned))
      return false;
    return (
      one.path.some(
        (step) => typeof step !== "number" && path.some((key) => key === name && shareAWord(nameOf(step), key)),
      ) || isRemoved(one.prior)
    );
  });
  // A value that is known only after apply may become anything.
  const planned = change?.planned ?? UNLOGGED;
  const keys = !isPrimitive(planned) && is(planned, "object") ? [...planned.entries.keys()] : [];
  return (
    isChanged ||
    keys.some((key) => !hasValue(valueAt(planned, [key])) && path.some((own) => stemOf(own) === stemOf(key)))
  );
}

function seen(exchange: Exchange, value: Value, field: string): FieldValue {
  return { ...NOT_SEEN, value, isCertain: true, exchange, field };
}

/**
 * The fields that were read before an update, left out of a write that replaces the whole object, and gone in the same
 * read after it. `refresh` has the reads of the resource's refresh, newest first.
 */
export function traceErased(apply: Apply, root: Block, refresh: readonly Exchange[]): AttributeTrace[] {
  const { exchanges } = apply;
  const [write, ...others] = exchanges.filter((exchange) => exchange.intent !== "read" && !hasFailed(exchange));
  if (!write || others.length || !write.isReliable || !replacesWhole(write.request)) return [];
  const readsObject = ({ intent, request, isReliable, response }: Exchange): boolean =>
    intent === "read" && isReliable && response?.status === 200 && request.path === write.request.path;
  const position = exchanges.indexOf(write);
  const last = exchanges.slice(position).findLast(readsObject);
  const first = [...exchanges.slice(0, position).reverse(), ...refresh].find(
    (read) => readsObject(read) && read.request.query === last?.request.query,
  );
  const [before, sent, after] = [objectIn(first?.response), objectIn(write.request), objectIn(last?.response)];
  if (!first || !last || !before || !sent || !after || apply.samePathWrites.length) return [];
  const erased = lostFields(before, after).filter(
    (field) => field[0].length > 0 && isGone(at(sent, field[0])) && !isInPlan(root, apply, field),
  );
  return erased.map(([path, prior]) => {
    const field = formatPath(path);
    return {
      path,
      shape: "value",
      isSetByPlan: false,
      prior,
      planned: UNLOGGED,
      stored: UNLOGGED,
      before: seen(first, prior, field),
      sent: seen(write, at(sent, path), field),
      returned: seen(last, at(after, path), field),
      isFatal: false,
      wasReadBack: true,
      isNamedInWrite: false,
    };
  });
}
