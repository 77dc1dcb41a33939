// A change's values as a tree of blocks and attributes, with Terraform's warning about each.

import { originalName } from "../api/conventions/copies.js";
import { align, Leaves } from "../compare/alignment.js";
import { mayBeSame } from "../compare/equivalence.js";
import type { Problem } from "../model/diagnostic.js";
import { nameOf, type Path, type Step } from "../model/path.js";
import type { AttributeChange, Shape } from "../model/trace.js";
import {
  ABSENT,
  hasValue,
  identical,
  is,
  isEmpty,
  isPrimitive,
  itemsOf,
  type ListValue,
  type ObjectValue,
  UNLOGGED,
  unmarked,
  type Value,
} from "../model/value.js";

/** A difference between the plan and the new state, and whether the run failed on it. */
export interface AttributeWarning {
  problem: Problem;
  isFatal: boolean;
}

type Writable<T> = { -readonly [Key in keyof T]: T[Key] };

/** An attribute in the tree of a change. Terraform's warnings may fill in its values while the tree is built. */
export interface Attribute extends Writable<AttributeChange> {
  name: string;
  block: Block;
  warning: AttributeWarning | undefined;
}

/** A list of blocks. A nested object or a map is a list of one. */
export interface BlockList {
  attribute: Attribute;
  items: Block[];
  /** The prior blocks that the plan removes. */
  removed: Value[];
  /** The plan hides some of its blocks. */
  partial: boolean;
}

/** Attributes that belong to Terraform and are never sent to an API. */
const META = new Set(["id", "timeouts"]);

export function stepInto(object: ObjectValue, key: string): Step {
  return object.map || !/^[A-Za-z_][\w-]*$/.test(key) ? { key } : key;
}

function isUnset(value: Value): boolean {
  return value === null || is(value, "absent");
}

function shapeOf(...values: Value[]): Shape {
  const known = values.map(unmarked);
  if (known.some((value) => is(value, "object") || !itemsOf(value).every(isPrimitive))) return "blocks";
  return known.some((value) => is(value, "list")) ? "list" : "value";
}

/** The resource, or one of its blocks, nested objects or maps. */
export class Block {
  readonly attributes = new Map<string, Attribute>();
  readonly lists = new Map<string, BlockList>();

  constructor(
    readonly path: Path = [],
    readonly parent?: Block,
  ) {}

  /** Builds the tree. A computed copy of a map, such as `tags_all`, keeps only the entries that its original lacks. */
  static of(planned: Value, prior: Value): Block {
    const root = new Block().fill(planned, prior);
    for (const [name, { items }] of root.lists) {
      const original = originalName(name) === name ? undefined : root.lists.get(originalName(name))?.items[0];
      for (const key of original?.attributes.keys() ?? []) items[0]?.attributes.delete(key);
    }
    return root;
  }

  /** Every attribute at any depth. */
  all(found: Attribute[] = []): Attribute[] {
    for (const attribute of this.attributes.values()) found.push(attribute);
    for (const { attribute, items } of this.lists.values()) {
      found.push(attribute);
      items.forEach((item) => void item.all(found));
    }
    return found;
  }

  /** The values by which the block is recognised. Planned values weigh twice as much as prior and stored ones. */
  leaves(): Leaves {
    const leaves = new Leaves();
    for (const { shape, name, planned, prior, stored } of this.all())
      if (shape !== "blocks") leaves.addValue(prior, name, 0.5).addValue(stored, name, 0.5).addValue(planned, name);
    return leaves;
  }

  /** Attaches a warning to its attribute. The warning may reveal values that were unknown or hidden in the plan. */
  add(warning: AttributeWarning, prior: Value, planned: Value, stored: Value): void {
    const { kind, path, was, now } = warning.problem;
    const isValue = kind === "value";
    const wanted = isValue && !is(was, "unlogged") ? was : planned;
    const got = isValue && !is(now, "unlogged") ? now : stored;
    const holdsValues = shapeOf(wanted, was, now) === "list" || (kind === "set-element" && isPrimitive(was));
    const shape = isValue || kind === "sensitive" ? shapeOf(wanted, got) : holdsValues ? "list" : "blocks";
    const attribute = this.attributeAt(path, shape);
    const list = attribute.block.lists.get(attribute.name);
    if (kind === "set-element" && is(was, "object") && list?.partial) attribute.block.addElement(list, was);
    // If one set has several problems, only the first is kept.
    if (attribute.warning && !isValue) return;
    Object.assign(attribute, { planned: wanted, prior, stored: got, warning });
  }

  private addElement({ attribute, items }: BlockList, element: Value): void {
    const [known] = align(
      [new Leaves().addValue(element)],
      Array.from(items, (item) => item?.leaves()),
      6,
    );
    if (known === -1) items.push(new Block([...attribute.path, items.length], this).fill(element, UNLOGGED));
  }

  private attributeAt(path: Path, shape: Shape): Attribute {
    const [step = "", index, ...rest] = path.slice(this.path.length);
    const name = nameOf(step);
    if (index === undefined) {
      const known = this.lists.get(name)?.attribute ?? this.attributes.get(name);
      return known ?? (shape === "blocks" ? this.listAt(step).attribute : this.attribute(step, shape));
    }
    if (typeof index === "number" && !rest.length) {
      const element = { ...this.create(step, "element"), path };
      this.attributes.set(`${name}[${index}]`, element);
      return element;
    }
    const { items } = this.listAt(step);
    const isBlock = typeof index === "number";
    const at = isBlock ? Math.min(Math.max(index, 0), items.length + 1000) : 0;
    items[at] ??= new Block(path.slice(0, this.path.length + (isBlock ? 2 : 1)), this);
    const item = items[at];
    // The plan may hold an object where the message shows a block, or the other way round.
    const attribute = item.attributeAt([...item.path, ...(isBlock ? rest : [index, ...rest])], shape);
    attribute.path = path;
    return attribute;
  }

  private create(step: Step, shape: Shape, planned = UNLOGGED, prior = UNLOGGED): Attribute {
    const isNew = !hasValue(prior) || isEmpty(prior);
    const isSet = isNew ? !isEmpty(planned) && !is(planned, "unlogged") : !identical(prior, planned);
    const isSetByPlan = shape !== "blocks" && isSet;
    const path = [...this.path, step];
    return {
      path,
      name: nameOf(step),
      shape,
      block: this,
      planned,
      prior,
      stored: UNLOGGED,
      isSetByPlan,
      warning: undefined,
    };
  }

  private attribute(step: Step, shape: Shape, planned?: Value, prior?: Value): Attribute {
    const attribute = this.create(step, shape, planned, prior);
    this.attributes.set(attribute.name, attribute);
    return attribute;
  }

  private listAt(step: Step, planned?: Value, prior?: Value): BlockList {
    let list = this.lists.get(nameOf(step));
    if (!list) {
      const partial = planned === undefined || (is(planned, "list") && planned.partial === true);
      list = { attribute: this.create(step, "blocks", planned, prior), items: [], removed: [], partial };
      this.lists.set(nameOf(step), list);
    }
    return list;
  }

  private fill(planned: Value, prior: Value): this {
    const own = is(planned, "object") ? planned : undefined;
    const earlier = is(prior, "object") ? prior : undefined;
    const shape = own?.entries.size ? own : earlier;
    if (!shape) return this;
    const unlisted = earlier?.partial || is(prior, "unlogged") ? UNLOGGED : ABSENT;
    own?.entries.forEach((entry, key) => {
      const before = earlier?.entries.get(key);
      if (this.parent || !META.has(key))
        this.member(stepInto(shape, key), entry, before === undefined ? unlisted : before);
    });
    earlier?.entries.forEach((entry, key) => {
      if (!own?.entries.has(key)) this.member(stepInto(shape, key), null, entry);
    });
    return this;
  }

  private member(step: Step, planned: Value, prior: Value): void {
    const isRemoved = isUnset(planned);
    if (isRemoved && (!hasValue(prior) || isEmpty(prior))) return;
    const form = isRemoved ? prior : planned;
    if (isPrimitive(form) || form.kind === "sensitive")
      this.attribute(step, "value", isRemoved ? null : planned, prior);
    else if (form.kind === "object")
      this.listAt(step, planned, prior).items.push(new Block([...this.path, step], this).fill(planned, prior));
    else if (form.kind === "list") {
      const list: ListValue = is(planned, "list") ? planned : { kind: "list", items: [] };
      const items = list.items.concat(itemsOf(prior));
      if (items.some((item) => is(item, "object"))) this.blocks(step, list, prior);
      else if (items.length && items.every(isPrimitive)) this.attribute(step, "list", list, prior);
    }
  }

  private blocks(step: Step, planned: ListValue, prior: Value): void {
    const list = this.listAt(step, planned, prior);
    const earlier = itemsOf(prior);
    const leavesOf = (item: Value): Leaves => new Leaves().addValue(item);
    const isOnlyOne = planned.items.length === 1 && earlier.length === 1;
    const aligned = isOnlyOne
      ? [0]
      : earlier.length
        ? align(planned.items.map(leavesOf), earlier.map(leavesOf), 1)
        : [];
    const continued = new Set(aligned);
    const unaligned = planned.items.filter((_, index) => aligned[index] === -1);
    list.removed = earlier.filter(
      (item, index) => !continued.has(index) && !unaligned.some((own) => mayBeSame(own, item)),
    );
    list.attribute.isSetByPlan = list.removed.length > 0;
    list.items = planned.items.map((item, index) => {
      const before = earlier[aligned[index] ?? -1] ?? (hasValue(prior) ? ABSENT : prior);
      return new Block([...this.path, step, index], this).fill(item, before);
    });
  }
}
