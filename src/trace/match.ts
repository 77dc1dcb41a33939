// Matches the fields of one body with a resource's attributes. Each field goes to at most one attribute.

import { isEnvelope, isFreeForm } from "../api/conventions/envelopes.js";
import { pairsAsMap } from "../api/conventions/pairs.js";
import { align, areNamedApart } from "../compare/alignment.js";
import { mayBeSame } from "../compare/equivalence.js";
import { leaders, rank, type Scored } from "../model/signals.js";
import type { Conversion, FieldReason } from "../model/trace.js";
import {
  ABSENT,
  hasValue,
  identical,
  is,
  isDistinctive,
  isEmpty,
  isPrimitive,
  UNLOGGED,
  type Value,
} from "../model/value.js";
import { stemOf, wordsOf } from "../model/words.js";
import type { Attribute, Block, BlockList } from "./attributes.js";
import { converted, valueFor } from "./coerce.js";
import { type Field, type Reached, Scope } from "./fields.js";
import { jsonLeaves } from "./json-leaves.js";
import { isInverse, nameFit } from "./names.js";
import type { FieldSignal } from "./signals.js";
import { type Candidate, CERTAIN_SCORE, FIELD_SIGNALS, type Hint, MIN_SCORE, rareValuesOf } from "./signals.js";
import type { Subject } from "./subject.js";

/** The score that a block needs to match an element: in the list that has its name, and in any other list. */
const MIN_IF_NAMED = 2;
const MIN_IF_UNNAMED = 4;

/**
 * An attribute in one body. The value is `absent` if its object is there without it, and `unlogged` if the body does
 * not settle it.
 */
export interface FieldMatch {
  value: Value;
  isCertain: boolean;
  reasons: readonly FieldReason[];
  score: number;
  field?: Field;
  place?: string;
  conversion?: Conversion;
  /** For a list of blocks: the list's elements, and the index among them of each planned block. */
  blocks?: { elements: Field[]; aligned: number[] };
}

/** What is known from outside the body. */
export interface SearchHints {
  earlier?: (attribute: Attribute) => Hint | undefined;

  /** For each place of a confirmed field, the name of its attribute. */
  taken?: ReadonlyMap<string, string>;
}

/** An attribute, with the names of its blocks that have no object of their own in the body. */
type Wanted = [attribute: Attribute, flattened: readonly string[]];

/** The state of matching one block with one object of the body. */
interface Level {
  scope: Scope;
  isCertain: boolean;
  toMatch: Wanted[];
  /** The fields taken by lists of blocks, and whether each was matched by name. Only one that was not can be shared. */
  claimed: Map<Field, boolean>;
}

const UNDECIDED: FieldMatch = { value: UNLOGGED, isCertain: false, reasons: [], score: 0 };

type ScoredField = Scored<Candidate, FieldSignal>;

/** Where a list of blocks is in a body. */
interface ListMatch {
  /** The field that fits the list's name best, if any fits. */
  best: ScoredField | undefined;
  /** That field, if it is certainly the list. */
  named: Field | undefined;
  /** The objects that may be the list's blocks. */
  elements: Field[];
  /** For each planned block, its index in `elements`, or -1. */
  aligned: number[];
}

function reasonsOf(scored: ScoredField | undefined): FieldReason[] {
  return scored?.signals.map(({ id }) => id) ?? [];
}

function onlyBlockOf({ items }: BlockList): Block | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/**
 * Whether the list stands for one object: a nested object, a map, or one block that travels as name and value pairs.
 */
function isOneObject(list: BlockList, named: Field | undefined): boolean {
  const block = onlyBlockOf(list);
  if (!block) return false;
  if (block.path.length === list.attribute.path.length) return true;
  return !!named && ![...block.attributes.keys()].some((name) => /value$/i.test(name)) && !!pairsAsMap(named.json);
}

/**
 * Whether one block faces one element. If the plan hides other blocks, the element may be one of those, so names must
 * agree.
 */
function isOneToOne(list: BlockList, [element, second]: readonly Field[]): boolean {
  const block = onlyBlockOf(list);
  if (!block || !element || second) return false;
  return !(list.partial && areNamedApart(block.leaves(), jsonLeaves(element.json)));
}

function placeOfList({ attribute }: BlockList, { scope }: Level): string {
  return `${scope.outer}${stemOf(attribute.name)}`;
}

function isCertainMatch({ score, signals }: ScoredField): boolean {
  return score >= CERTAIN_SCORE && signals.some(({ identifies }) => identifies);
}

class Matcher {
  readonly matches = new Map<Attribute, FieldMatch>();
  private readonly blocks = new Set<Block>();

  constructor(
    private readonly subject: Subject,
    private readonly wanted: ReadonlySet<Attribute>,
    private readonly hints: SearchHints,
  ) {
    for (const attribute of wanted) {
      for (let block: Block | undefined = attribute.block; block && !this.blocks.has(block); block = block.parent)
        this.blocks.add(block);
    }
  }

  match(block: Block, scope: Scope, isCertain: boolean): void {
    const level: Level = { scope, isCertain, toMatch: [], claimed: new Map() };
    this.gather(block, level, []);
    const ranked = level.toMatch.map((toMatch) => [toMatch[0], this.rank(toMatch, level)] as const);
    const owners = new Map<Reached, [Attribute, score: number]>();
    ranked.sort(([, one], [, other]) => (other[0]?.score ?? 0) - (one[0]?.score ?? 0));
    for (const [attribute, candidates] of ranked) {
      const free = candidates.filter(({ candidate, score }) => {
        const [owner = attribute, lead = 0] = owners.get(candidate.reached) ?? [];
        // A list and its elements, or a map and its computed copy, share a field.
        return owner.name === attribute.name || score >= lead;
      });
      const match = this.choose(attribute, free, level);
      if (free[0] && match.field) owners.set(free[0].candidate.reached, [attribute, match.score]);
      this.matches.set(attribute, match);
    }
  }

  private gather(block: Block, level: Level, flattened: readonly string[]): void {
    for (const attribute of block.attributes.values())
      if (this.wanted.has(attribute)) level.toMatch.push([attribute, flattened]);
    for (const list of block.lists.values()) this.enter(list, level, flattened);
  }

  private rank([attribute, flattened]: Wanted, { scope, claimed }: Level): ScoredField[] {
    const { name, shape, path } = attribute;
    const { typeWords, aliases } = this.subject;
    const [alias, earlier] = [aliases.get(name), this.hints.earlier?.(attribute)];
    const fields = new Set<Reached>();
    for (const known of [name, alias, earlier?.name]) if (known !== undefined) scope.namedLike(known, fields);
    // A map's keys are chosen by the user, so a field with another name is another entry, even with the same value.
    const isKey = typeof path.at(-1) === "object";
    if (shape !== "blocks" && !isKey)
      for (const leaf of rareValuesOf(attribute)) for (const one of scope.holding(leaf)) fields.add(one);
    const isContext = (word: string): boolean =>
      typeWords.has(word) ||
      path.some((step, at) => at < path.length - 1 && typeof step === "string" && wordsOf(step).includes(word));
    const candidates: Candidate[] = [];
    for (const reached of fields) {
      const { field } = reached;
      const fit = nameFit(name, field.name, reached.via.length ? (field.parent?.name ?? "") : "", isContext);
      if (isKey && fit !== "same" && fit !== "alike") continue;
      // XML writes an empty list as empty text. A number is never one: `disk: 0` is a gauge beside the block `disk`.
      const value =
        shape !== "blocks"
          ? valueFor(field.json, attribute)
          : isPrimitive(field.json) && (field.json ?? "") !== ""
            ? UNLOGGED
            : null;
      if (!hasValue(value)) continue;
      const place = scope.placeOf(reached);
      const conversion = isInverse(name, field.name) ? { inverted: true as const } : undefined;
      const own = converted(value, conversion);
      candidates.push({ reached, place, fit, value: own, conversion: own === value ? undefined : conversion });
    }
    const isTaken = (place: string): boolean => (this.hints.taken?.get(place) ?? name) !== name;
    const search = {
      attribute,
      flattened,
      alias,
      earlier,
      isTaken,
      isOtherBlock: (via: Field) => claimed.has(via),
    };
    return rank(FIELD_SIGNALS, candidates, search).filter(({ score }) => score >= (shape === "blocks" ? 2 : MIN_SCORE));
  }

  /**
   * Chooses among the best fields. If they tie and disagree, one with the planned value is taken, and the match is
   * uncertain.
   */
  private choose({ planned, name }: Attribute, ranked: ScoredField[], level: Level): FieldMatch {
    const tied = leaders(ranked, 1);
    const first = tied.find(({ candidate }) => candidate.reached.field.name === name);
    const agree = tied.every(({ candidate }) => identical(candidate.value, tied[0]?.candidate.value ?? null));
    const best = first ?? (agree ? tied[0] : tied.find(({ candidate }) => mayBeSame(planned, candidate.value)));
    if (!best) return tied.length ? UNDECIDED : { ...UNDECIDED, value: ABSENT, isCertain: level.isCertain };
    const { reached, value, place, conversion } = best.candidate;
    const isCertain = level.isCertain && isCertainMatch(best) && (agree || first !== undefined);
    return { value, isCertain, reasons: reasonsOf(best), score: best.score, field: reached.field, place, conversion };
  }

  /**
   * The candidate objects for blocks whose list is not found by name. The whole body is one, since a request may be a
   * single block.
   */
  private unnamedElements({ scope, claimed }: Level, similar: Field | undefined, list: BlockList): Field[] {
    const elements = scope.reached.flatMap(({ field }) => {
      const own = (Array.isArray(field.json) && !claimed.get(field)) || field === similar ? field.elements() : [];
      const wrapsResource =
        own.length === 1 && isEnvelope(field.name, this.subject.typeWords) && !/entr/i.test(field.name);
      return wrapsResource ? [] : own;
    });
    return scope.outer || list.items.length < 2 ? elements : [...elements, scope.root];
  }

  /** Finds a list of blocks in the body, and matches each block with its object. */
  private enter(list: BlockList, level: Level, flattened: readonly string[]): void {
    const { attribute, items } = list;
    const [best] = this.rank([attribute, flattened], level);
    const named = best && isCertainMatch(best) ? best.candidate.reached.field : undefined;
    if (named) level.claimed.set(named, true);
    if (!this.wanted.has(attribute) && !items.some((item) => this.blocks.has(item))) return;
    const isObject = isOneObject(list, named);
    const elements = this.elementsFor(list, level, best?.candidate.reached.field, named, isObject);
    const aligned =
      named && isOneToOne(list, elements)
        ? [0]
        : this.alignBlocks(list, elements, named || isObject ? MIN_IF_NAMED : MIN_IF_UNNAMED);
    const match = { best, named, elements, aligned };
    this.recordList(list, match, level);
    this.matchBlocks(list, match, level, flattened);
  }

  /** The objects that may be a list's blocks. `similar` is the field that fits its name best. */
  private elementsFor(
    list: BlockList,
    level: Level,
    similar: Field | undefined,
    named: Field | undefined,
    isObject: boolean,
  ): Field[] {
    if (isObject) return similar ? [similar] : [];
    return named ? named.elements() : this.unnamedElements(level, similar, list);
  }

  /** A block is known by its planned values, and by those of its object in an earlier write. */
  private alignBlocks({ attribute, items }: BlockList, elements: readonly Field[], minScore: number): number[] {
    if (!elements.length) return [];
    const known = this.hints.earlier?.(attribute)?.objects;
    const own = Array.from(items, (item, index) => item && jsonLeaves(known?.[index] ?? null, item.leaves()));
    return align(
      own,
      elements.map(({ json }) => jsonLeaves(json)),
      minScore,
    );
  }

  /** Records the field of the list as a whole. Failing a name, it is the field in which a block was found. */
  private recordList(list: BlockList, { best, named, elements, aligned }: ListMatch, level: Level): void {
    const first = aligned.map((index) => elements[index]).find((element) => element?.parent);
    const field = named ?? (first?.index === undefined ? first : first.parent) ?? best?.candidate.reached.field;
    if (!field) {
      this.matches.set(list.attribute, { ...UNDECIDED, value: ABSENT, isCertain: level.isCertain });
      return;
    }
    this.matches.set(list.attribute, {
      value: null,
      isCertain: level.isCertain && (named !== undefined || first !== undefined),
      reasons: reasonsOf(best),
      score: best?.score ?? MIN_SCORE,
      field,
      place: placeOfList(list, level),
      blocks: { elements: named ? elements : field.elements(), aligned },
    });
    if (first && !named) level.claimed.set(field, false);
  }

  private matchBlocks(
    list: BlockList,
    { named, elements, aligned }: ListMatch,
    level: Level,
    flattened: readonly string[],
  ): void {
    const { attribute, items, partial } = list;
    // A single block may have no object of its own: `probe { port = 1 }` can travel as `probePort`.
    const mayBeFlattened = items.length === 1 && !named && !isFreeForm(attribute.name);
    items.forEach((item, index) => {
      if (!this.blocks.has(item)) return;
      const own = elements[aligned[index] ?? -1];
      // If the plan does not show the list, Terraform's warning named the block by its index, so the order counts.
      const element = own ?? (named && partial ? elements[index] : undefined);
      if (element)
        this.match(item, new Scope(element, this.subject, `${placeOfList(list, level)}.`), level.isCertain && !!own);
      else if (mayBeFlattened)
        this.gather(
          item,
          level,
          isEnvelope(attribute.name, this.subject.typeWords) ? flattened : [...flattened, attribute.name],
        );
      else if (!named || !elements.length)
        for (const inner of item.all()) this.matches.set(inner, { ...UNDECIDED, value: ABSENT, isCertain: !!named });
    });
  }
}

/** Decides which field of one body belongs to each wanted attribute. */
export function matchAttributes(
  resource: Scope,
  subject: Subject,
  wanted: ReadonlySet<Attribute>,
  hints: SearchHints,
): (attribute: Attribute) => FieldMatch {
  const matcher = new Matcher(subject, wanted, hints);
  matcher.match(subject.root, resource, true);
  return (attribute) => matcher.matches.get(attribute) ?? UNDECIDED;
}

/**
 * A hint for searching other bodies. A write that holds a rare planned value proves that the field is the attribute's.
 */
export function hintFrom(
  { field, place, isCertain, value, blocks }: FieldMatch,
  { planned }: Attribute,
  isWrite: boolean,
): Hint | undefined {
  if (!field || place === undefined || is(value, "absent")) return undefined;
  const holdsPlanned = isWrite && isDistinctive(planned) && !isEmpty(value) && mayBeSame(planned, value);
  return {
    name: field.name,
    place,
    proven: isCertain || holdsPlanned,
    objects: isWrite ? blocks?.aligned.map((at) => blocks.elements[at]?.json) : undefined,
  };
}
