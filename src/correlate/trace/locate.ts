import { equivalent, identical, isDistinctive } from "../../model/equivalence.js";
import { Fit } from "../../model/operation.js";
import { nameOf, type Path, valueAt } from "../../model/path.js";
import {
  ABSENT,
  fromJson,
  is,
  isJsonObject,
  isPrimitive,
  isShown,
  type ListValue,
  UNLOGGED,
  unmarked,
  type Value,
} from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { isEnvelope } from "../conventions/envelopes.js";
import { pairsAsMap } from "../conventions/pairs.js";
import { coerce } from "./coerce.js";
import { align } from "./elements.js";
import { elementsOf, type Field, type Reached, reachOf } from "./fields.js";
import { isInverse, nameFit, spansParent } from "./names.js";
import type { Subject } from "./subject.js";

/** What is looked for in a body. */
export interface Wanted {
  path: Path;
  /** The planned value first, then any other that the attribute is known to have had. */
  values: readonly Value[];
  /** It is a list of blocks, wanted as a whole. */
  blocks?: boolean;
  /** The name of the field that carried it in the request. */
  sentAs?: string;
}

export interface Located {
  /** `absent` if the place where it belongs is there without it; `unlogged` if that place cannot be told. */
  value: Value;
  fit: Fit;
  field?: Field;
  place?: string;
}

const NOT_TOLD: Located = { value: UNLOGGED, fit: Fit.none };

function weaker(one: Fit, other: Fit): Fit {
  return one < other ? one : other;
}

interface Scope {
  field: Field;
  /** The planned object that it stands for. */
  planned: Value;
  context: ReadonlySet<string>;
  fit: Fit;
  /** The planned block has no object of its own here, so its attributes are sought among its parent's. */
  flattened?: { block: string; parent: Value };
}

interface Candidate extends Reached {
  fit: Fit;
}

function fitOf(name: string, { field, via }: Reached, scope: Scope, subject: Subject): Fit {
  const alias = subject.aliases.get(name);
  if (alias !== undefined && stemOf(alias) === stemOf(field.name)) return Fit.exact;
  const parent = via.length ? (field.parent?.name ?? "") : "";
  if (parent && spansParent(name, field.name, parent)) return Fit.near;
  const fit = nameFit(name, field.name, scope.context);
  if (!fit || (!via.length && !scope.flattened)) return fit;
  // A field inside an object that is another attribute's belongs to that attribute.
  if (
    is(scope.planned, "object") &&
    [...scope.planned.entries.keys()].some((key) => key !== name && via.includes(stemOf(key)))
  )
    return Fit.none;
  const { block = "", parent: outer = null } = scope.flattened ?? {};
  const namesBlock = wordsOf(block).some(
    (word) => via.some((stem) => stem.includes(word)) || wordsOf(field.name).includes(word),
  );
  if (!namesBlock && is(outer, "object") && outer.entries.has(name)) return Fit.none;
  const isSpecific =
    namesBlock ||
    wordsOf(name).length > 1 ||
    (!block && (wordsOf(field.name).length > 1 || via.every((stem) => scope.context.has(stem))));
  return weaker(fit, isSpecific ? Fit.near : Fit.loose);
}

/** The fields that fit a name, best and nearest first. */
function candidatesFor(name: string, scope: Scope, subject: Subject): Candidate[] {
  const candidates: Candidate[] = [];
  for (const reached of reachOf(scope.field, subject)) {
    const fit = fitOf(name, reached, scope, subject);
    if (fit) candidates.push({ ...reached, fit });
  }
  return candidates.sort((one, other) => other.fit - one.fit || one.depth - other.depth);
}

function containerFor(name: string, scope: Scope, subject: Subject): Candidate | undefined {
  return candidatesFor(name, scope, subject).find(
    ({ field, fit }) => !isPrimitive(field.json) || (fit >= Fit.near && !field.json),
  );
}

/** Some lists of blocks have a name as bare as an envelope's, but an envelope holds one object. */
function isBlockList(field: Field): boolean {
  return elementsOf(field).length > 1 || /entr/i.test(field.name);
}

const alignments = new WeakMap<Field, Map<ListValue, (Field | undefined)[]>>();

/** The wire element of each planned block. Without a list of its name, any list's elements may be its own. */
function alignedIn(
  scope: Scope,
  container: Candidate | undefined,
  planned: ListValue,
  subject: Subject,
): (Field | undefined)[] {
  const known = alignments.get(scope.field) ?? new Map<ListValue, (Field | undefined)[]>();
  alignments.set(scope.field, known);
  let aligned = known.get(planned);
  if (aligned) return aligned;
  const isNamed = container !== undefined && container.fit >= Fit.near;
  const lists = isNamed
    ? [container]
    : reachOf(scope.field, subject).filter(({ field }) => Array.isArray(field.json) || field === container?.field);
  // A list that only wraps the resource holds no block of it, but a request may be one block and nothing else.
  const blocks = lists.flatMap(({ field }) =>
    !isNamed && isEnvelope(field.name, subject.typeWords) && !isBlockList(field) ? [] : elementsOf(field),
  );
  const elements = isNamed || scope.field.parent ? blocks : [...blocks, scope.field];
  if (
    isNamed &&
    elements.length === 1 &&
    planned.items.length === 1 &&
    (!planned.partial || !Array.isArray(container.field.json))
  )
    aligned = elements;
  else
    aligned = align(
      planned.items,
      elements.map(({ json }) => fromJson(json)),
      isNamed ? 2 : 4,
    ).map((index) => elements[index]);
  known.set(planned, aligned);
  return aligned;
}

/** Enters the block `name[index]`, or the nested object `name`. */
function enter(scope: Scope, name: string, index: number | undefined, subject: Subject): Scope | Located {
  const member = unmarked(valueAt(scope.planned, [name]));
  const planned = index === undefined ? member : valueAt(member, [index]);
  const context = new Set([...scope.context, ...wordsOf(name)]);
  const container = containerFor(name, scope, subject);
  const elements = container ? elementsOf(container.field) : [];
  const list = is(member, "list") && index !== undefined ? member : undefined;
  const aligned = list && index !== undefined ? alignedIn(scope, container, list, subject)[index] : undefined;
  const flattened: Scope = { ...scope, planned, context, flattened: { block: name, parent: scope.planned } };
  if (aligned === scope.field) return flattened;
  if (aligned)
    return {
      field: aligned,
      planned,
      context,
      fit: weaker(scope.fit, container?.fit === Fit.exact ? Fit.exact : Fit.near),
    };
  const isSingle = !index && (!list || list.items.length === 1);
  // A list that the plan does not show is one that Terraform warned of by index, so its order counts.
  const element =
    elements.length === 1 &&
    isSingle &&
    !(list?.partial && Array.isArray(container?.field.json) && is(planned, "object") && planned.entries.size > 1)
      ? elements[0]
      : undefined;
  if (container && element) return { field: element, planned, context, fit: weaker(scope.fit, container.fit) };
  const indexed = list?.partial && container && container.fit >= Fit.near ? elements[index ?? 0] : undefined;
  if (indexed) return { field: indexed, planned, context, fit: Fit.loose };
  if (container && container.fit >= Fit.near)
    return elements.length ? NOT_TOLD : { value: ABSENT, fit: weaker(scope.fit, container.fit) };
  return isSingle ? flattened : { value: ABSENT, fit: Fit.loose };
}

function locatedAt({ field, via }: Reached, value: Value, fit: Fit): Located {
  return { value, fit, field, place: [...via, stemOf(field.name)].join(".") };
}

function findValue(name: string, scope: Scope, wanted: Wanted, subject: Subject): Located {
  const [planned = UNLOGGED] = wanted.values;
  const isKnown = (value: Value): boolean => wanted.values.some((known) => isShown(known) && equivalent(known, value));
  const read = ({ field }: Reached): Value => {
    const value = coerce(field.json, wanted.values);
    return typeof value === "boolean" && isInverse(name, field.name) ? !value : value;
  };
  const found = candidatesFor(name, scope, subject)
    .map((candidate) => ({ candidate, value: read(candidate) }))
    // A name that fits loosely counts only if its value bears it out.
    .filter(
      ({ candidate, value }) =>
        isShown(value) && (candidate.fit > Fit.loose || isKnown(value) || candidate.field.name === wanted.sentAs),
    );
  const [first] = found;
  if (first) {
    // A change that waits for a maintenance window is shown beside the value that it will replace.
    const rivals = found.filter(
      ({ candidate }) =>
        (candidate.fit === first.candidate.fit &&
          (candidate.depth === first.candidate.depth || !candidate.via.length)) ||
        candidate.via.some((stem) => stem.startsWith("pending")),
    );
    const chosen =
      rivals.find(({ value }) => equivalent(planned, value)) ??
      (rivals.every(({ value }) => identical(value, first.value)) ? first : rivals.find(({ value }) => isKnown(value)));
    return chosen ? locatedAt(chosen.candidate, chosen.value, weaker(scope.fit, chosen.candidate.fit)) : NOT_TOLD;
  }
  // No name fits, so only the name that it was sent under, or a rare value, can show the field.
  const reach = reachOf(scope.field, subject);
  const sentAs =
    wanted.sentAs === undefined
      ? []
      : reach.filter(
          ({ field }) =>
            stemOf(field.name) === stemOf(wanted.sentAs ?? "") && isShown(coerce(field.json, wanted.values)),
        );
  const rare = is(planned, "list") ? planned.items.some(isDistinctive) : isDistinctive(planned);
  const holding = sentAs.length || !rare ? sentAs : reach.filter((reached) => identical(read(reached), planned));
  const [only] = holding;
  return only && (holding.length === 1 || !sentAs.length)
    ? locatedAt(only, read(only), Fit.loose)
    : { value: ABSENT, fit: scope.flattened ? Fit.loose : scope.fit };
}

function findEntry(name: string, key: string, scope: Scope, wanted: Wanted, subject: Subject): Located {
  const container = containerFor(name, scope, subject);
  if (!container) return { value: ABSENT, fit: Fit.loose };
  const [inner] = Array.isArray(container.field.json) ? [] : elementsOf(container.field);
  const map =
    pairsAsMap(container.field.json) ??
    pairsAsMap(Object.values(container.field.json ?? {})[0] ?? null) ??
    inner?.json ??
    {};
  const fit = weaker(scope.fit, container.fit);
  if (!isJsonObject(map)) return NOT_TOLD;
  const own = Object.hasOwn(map, key)
    ? key
    : Object.keys(map).find((other) => other.toLowerCase() === key.toLowerCase());
  if (own === undefined) return { value: ABSENT, fit, field: container.field };
  const field = { name: own, json: map[own] ?? null, parent: container.field };
  return { value: coerce(field.json, wanted.values), fit, field, place: `${stemOf(name)}.${key}` };
}

function findBlocks(name: string, scope: Scope, wanted: Wanted, subject: Subject): Located {
  const member = unmarked(valueAt(scope.planned, [name]));
  let container = containerFor(name, scope, subject);
  if (!container || container.fit < Fit.near) {
    // The list that a planned block was aligned with, or that it was sent as, is the one whatever its name.
    const parent = is(member, "list")
      ? alignedIn(scope, container, member, subject).find((element) => element?.parent)?.parent
      : undefined;
    const reached = reachOf(scope.field, subject).find(({ field }) =>
      parent ? field === parent : stemOf(field.name) === stemOf(wanted.sentAs ?? ""),
    );
    container = reached ? { ...reached, fit: Fit.near } : container;
  }
  if (!container) return { value: ABSENT, fit: scope.fit };
  const items = elementsOf(container.field).map(({ json }) => fromJson(json));
  return locatedAt(container, { kind: "list", items }, weaker(scope.fit, container.fit));
}

/** Finds an attribute in the part of a body that is the resource: by name, by place among its siblings, and by value. */
export function locate(resource: Field, wanted: Wanted, subject: Subject): Located {
  let scope: Scope = { field: resource, planned: subject.planned, context: subject.typeWords, fit: Fit.exact };
  const { path } = wanted;
  for (let at = 0; at < path.length; at++) {
    const name = nameOf(path[at] ?? "");
    const next = path[at + 1];
    const isLast = at + 2 === path.length;
    if (next === undefined) return (wanted.blocks ? findBlocks : findValue)(name, scope, wanted, subject);
    if (typeof next === "object" && isLast) return findEntry(name, next.key, scope, wanted, subject);
    if (typeof next === "number" && isLast) {
      const list = findValue(
        name,
        scope,
        { ...wanted, values: [{ kind: "list", items: wanted.values.filter(isShown).toReversed() }] },
        subject,
      );
      const item = is(list.value, "list")
        ? (list.value.items.find((own) => wanted.values.some((value) => identical(value, own))) ?? UNLOGGED)
        : list.value;
      return { ...list, value: item };
    }
    const entered = enter(scope, name, typeof next === "number" ? next : undefined, subject);
    if ("value" in entered) return entered;
    scope = entered;
    if (typeof next === "number") at++;
  }
  return NOT_TOLD;
}
