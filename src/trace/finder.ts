// Finds attributes in an operation's messages, and chooses the message that counts.

import { isRemoval } from "../api/conventions/removal.js";
import { covers } from "../api/conventions/update-mask.js";
import { Leaves } from "../compare/alignment.js";
import { mayBeSame, missingFrom } from "../compare/equivalence.js";
import type { Exchange } from "../model/exchange.js";
import { nameOf } from "../model/path.js";
import { containsWhole } from "../model/text.js";
import { type FieldValue, NOT_SEEN } from "../model/trace.js";
import {
  ABSENT,
  forEachLeaf,
  fromJson,
  hasValue,
  identical,
  is,
  isDistinctive,
  isPrimitive,
  itemsOf,
  type Value,
} from "../model/value.js";
import type { Attribute } from "./attributes.js";
import type { OperationCalls, ParsedMessage } from "./calls.js";
import type { Field, Scope } from "./fields.js";
import { jsonLeaves } from "./json-leaves.js";
import { type FieldMatch, hintFrom, matchAttributes, type SearchHints } from "./match.js";
import type { Hint } from "./signals.js";

/** A response with at most this many fields, such as an id and a status, is a receipt and not the object. */
const RECEIPT_FIELDS = 6;

/** A field's value, with the score of its match and a hint for the next message. */
export interface FoundValue extends FieldValue {
  score?: number;
  hint?: Hint;
  source?: Field;
}

export function rareTextsOf(value: Value): string[] {
  const texts: string[] = [];
  forEachLeaf(value, (leaf) => isDistinctive(leaf) && texts.push(String(leaf)));
  return texts;
}

function differingValues({ planned, prior }: Attribute, actual: Value): Pick<FieldValue, "missing" | "extra"> {
  if (!is(planned, "list") || !is(actual, "list")) return {};
  const removed = missingFrom(planned.items, itemsOf(prior));
  const gone = new Set(missingFrom(actual.items, removed));
  return { missing: missingFrom(actual.items, planned.items), extra: removed.filter((item) => !gone.has(item)) };
}

/**
 * A block is missing only if the list is shorter and one of its rare values is nowhere in the body. A removed block is
 * extra only if all its values are there, so a default `{ "protocol": "all" }` is not one.
 */
function differingBlocks(
  { planned, block, name }: Attribute,
  { blocks }: FieldMatch,
  text: string,
): Pick<FieldValue, "missing" | "extra"> {
  const { elements = [], aligned = [] } = blocks ?? {};
  const items = itemsOf(planned);
  const isLost = (item: Value, index: number): boolean =>
    (aligned[index] ?? -1) === -1 && rareTextsOf(item).some((rare) => !containsWhole(text, rare));
  if (elements.length <= items.length)
    return { missing: elements.length < items.length ? items.filter(isLost) : [], extra: [] };
  const taken = new Set(aligned);
  const removed = block.lists.get(name)?.removed ?? [];
  const surplus = removed.length ? elements.filter((_, at) => !taken.has(at)).map(({ json }) => jsonLeaves(json)) : [];
  const isKept = (item: Value): boolean => {
    const values = [...new Leaves().addValue(item).keys()].filter((key) => key !== "false" && key !== "0");
    return values.length > 0 && surplus.some((leaves) => values.every((key) => leaves.has(key)));
  };
  return { missing: [], extra: removed.filter(isKept) };
}

/** The largest write is cited as the one that should have had a missing value. */
function largestWrite(writes: readonly Exchange[]): Exchange | undefined {
  return writes.toSorted((one, other) => one.request.body.text.length - other.request.body.text.length).at(-1);
}

function sizeOf({ exchange }: FoundValue): number {
  return exchange?.response?.body.text.length ?? 0;
}

/** A later message outranks an earlier one, unless its field is a weaker match. */
function outranks(later: FoundValue, earlier: FoundValue | undefined): boolean {
  return !earlier || later.isCertain || (!earlier.isCertain && (later.score ?? 0) >= (earlier.score ?? 0));
}

export function holdsPlanned({ shape, planned }: Attribute, { value, missing, extra }: FieldValue): boolean {
  if (missing?.length || extra?.length) return false;
  return shape === "blocks" || mayBeSame(planned, value);
}

/** Looks for some of a resource's attributes. Each message is matched once, for all of them. */
export class Finder {
  private readonly matched = new Map<Scope, (attribute: Attribute) => FieldMatch>();

  constructor(
    private readonly calls: OperationCalls,
    private readonly wanted: ReadonlySet<Attribute>,
    private readonly hints: SearchHints = {},
  ) {}

  /** The attribute in the last write that carries it. */
  sent(attribute: Attribute, writes = this.calls.writes): FoundValue {
    const { calls } = this;
    const setting = writes.filter(({ request }) => !isRemoval(request));
    let best: FoundValue | undefined;
    let unreadable: Exchange | undefined;
    let masking: Exchange | undefined;
    const names = attribute.path.filter((step) => typeof step !== "number").map(nameOf);
    for (const write of setting) {
      const parsed = calls.request(write);
      const seen = this.in(parsed, attribute, true);
      if (is(seen.value, "unlogged")) unreadable = write;
      else if (hasValue(seen.value) && outranks(seen, best)) best = seen;
      else if (seen.whyAbsent === "outside-mask") best ??= seen;
      if (covers(parsed.mask, names)) masking = write;
    }
    if (best) return best;
    if (unreadable) return { ...NOT_SEEN, exchange: unreadable, whyAbsent: "unreadable" };
    // The value may be in the path or inside another value, as `gold` is in `/tiers/gold`. Then it was not left out.
    const rare = attribute.shape === "blocks" ? [] : rareTextsOf(attribute.planned);
    const carrier = rare.length
      ? setting.find((write) => rare.every((text) => calls.mentions(write, text)))
      : undefined;
    const exchange = carrier ?? masking ?? largestWrite(setting) ?? calls.writes.at(-1);
    if (carrier || !exchange) return { ...NOT_SEEN, exchange };
    return { ...NOT_SEEN, value: ABSENT, isCertain: true, exchange, whyAbsent: masking && "only-in-mask" };
  }

  /** The attribute in the last response after `write` that has it. */
  returned(attribute: Attribute, write = this.calls.writes.at(-1)): FoundValue {
    const { calls } = this;
    const reads = calls.readsAfter(write);
    const found = this.read(attribute, reads);
    if (write && found.whyAbsent === "unreadable" && attribute.warning && calls.responseShowsResult(write)) {
      // The read cannot be seen, but the write's own response has what Terraform says was stored.
      const inAnswer = this.read(attribute, [write]);
      if (inAnswer.isCertain && hasValue(attribute.stored) && identical(inAnswer.value, attribute.stored))
        return inAnswer;
    }
    // If a later read of the object lacks the field, that counts for more than the write's own response.
    if (hasValue(found.value) || !write || reads.some(({ request }) => request.path.startsWith(write.request.path)))
      return found;
    const inWriteResponse = calls.responseShowsResult(write) ? this.read(attribute, [write]) : NOT_SEEN;
    if (reads.length)
      return hasValue(inWriteResponse.value) && holdsPlanned(attribute, inWriteResponse) ? inWriteResponse : found;
    // An absence counts only if the write's response is the object, and not a receipt such as `{ "id": "w1" }`.
    const isObject = attribute.path.length > 1 || (calls.response(write)?.body?.reached.length ?? 0) > RECEIPT_FIELDS;
    return hasValue(inWriteResponse.value) || (inWriteResponse.isCertain && isObject) ? inWriteResponse : NOT_SEEN;
  }

  /** The attribute in these responses, which are ordered newest first. */
  read(attribute: Attribute, exchanges: readonly Exchange[]): FoundValue {
    const { calls } = this;
    const sinceWrite = calls.readsAfter();
    let best: FoundValue | undefined;
    let absent: FoundValue | undefined;
    let unreadable: Exchange | undefined;
    for (const exchange of exchanges) {
      // A planned value that was read before the last write does not excuse a wrong one read after it.
      if (best?.isCertain && !sinceWrite.includes(exchange)) break;
      const parsed = calls.response(exchange);
      if (!parsed) continue;
      const seen = this.in(parsed, attribute, false);
      if (is(seen.value, "unlogged")) unreadable ??= exchange;
      else if (is(seen.value, "absent"))
        absent = absent?.isCertain && !(seen.isCertain && sizeOf(seen) > sizeOf(absent)) ? absent : seen;
      else if (seen.isCertain && attribute.shape !== "blocks" && holdsPlanned(attribute, seen)) return seen;
      else {
        const found = seen.isCertain && !calls.isAboutSubject(exchange) ? { ...seen, isCertain: false } : seen;
        if (!best || !outranks(best, found)) best = found;
      }
    }
    return best ?? (unreadable ? { ...NOT_SEEN, exchange: unreadable, whyAbsent: "unreadable" } : (absent ?? NOT_SEEN));
  }

  private match(scope: Scope, attribute: Attribute): FieldMatch {
    const matchOf = this.matched.get(scope) ?? matchAttributes(scope, this.calls.subject, this.wanted, this.hints);
    this.matched.set(scope, matchOf);
    return matchOf(attribute);
  }

  private in(
    { exchange, body, others, complete, mask }: ParsedMessage,
    attribute: Attribute,
    isWrite: boolean,
  ): FoundValue {
    const inBody = body && this.match(body, attribute);
    let match = inBody;
    for (const scope of inBody?.isCertain && inBody.field ? [] : others) {
      const other = this.match(scope, attribute);
      if (other.field && other.score > (match?.score ?? 0)) match = other;
    }
    // A truncated body may have lost any list's elements, so only a plain value outside a list is trusted in it.
    const isWhole =
      complete || (match?.field && isPrimitive(match.field.json) && !attribute.path.some(Number.isInteger));
    if (!isWhole) return NOT_SEEN;
    if (!match) return { ...NOT_SEEN, value: ABSENT, exchange };
    const { field, blocks, isCertain, reasons, score, place, conversion } = match;
    const isObject = is(attribute.planned, "object") || is(attribute.stored, "object");
    const items = blocks?.elements.map(({ json }) => fromJson(json));
    const isPlain = isObject || (Array.isArray(field?.json) && !items?.length);
    const value: Value = items && field ? (isPlain ? fromJson(field.json) : { kind: "list", items }) : match.value;
    const text = (isWrite ? exchange.request : exchange.response)?.body.text ?? "";
    const differing = items ? differingBlocks(attribute, match, text) : differingValues(attribute, value);
    const hint = hintFrom(match, attribute, isWrite);
    const seen = {
      value,
      isCertain,
      reasons,
      score,
      exchange,
      field: field?.path,
      place,
      conversion,
      hint,
      source: field,
      ...differing,
    };
    const isIgnored = field && match === inBody && mask.length > 0 && !covers(mask, field.names);
    return isIgnored
      ? { ...seen, value: ABSENT, missing: undefined, extra: undefined, whyAbsent: "outside-mask" }
      : seen;
  }
}
