import { valueAt } from "../../model/path.js";
import { Fit } from "../../model/trace.js";
import { ABSENT, fromJson, is, type ListValue, unmarked, type Value } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { isEnvelope } from "../conventions/envelopes.js";
import { align } from "./elements.js";
import { elementsOf, type Field, reachOf } from "./fields.js";
import {
  type Candidate,
  containerFor,
  type Located,
  locatedAt,
  NOT_TOLD,
  type Scope,
  type Wanted,
  weaker,
} from "./scope.js";

/** How much a block must have in common with an element of the list of its name, and with one of any other list. */
const LEAST_IF_NAMED = 2;
const LEAST_IF_UNNAMED = 4;

function isNamed(container: Candidate | undefined): container is Candidate {
  return container !== undefined && container.fit >= Fit.near;
}

/** Every object that may be a block whose name no list has. A request may be one block and nothing else. */
function unnamedElements(scope: Scope, similar: Field | undefined): Field[] {
  const blocks = reachOf(scope.field, scope.subject).flatMap(({ field }) => {
    const elements = Array.isArray(field.json) || field === similar ? elementsOf(field) : [];
    const wrapsResource =
      elements.length === 1 && isEnvelope(field.name, scope.subject.typeWords) && !/entr/i.test(field.name);
    return wrapsResource ? [] : elements;
  });
  return scope.field.parent ? blocks : [...blocks, scope.field];
}

/** The wire element of each planned block. */
function alignedIn(scope: Scope, container: Candidate | undefined, planned: ListValue): (Field | undefined)[] {
  scope.field.alignments ??= new Map();
  let aligned = scope.field.alignments.get(planned);
  if (aligned) return aligned;
  const field = container?.reached.field;
  const elements = isNamed(container) ? elementsOf(container.reached.field) : unnamedElements(scope, field);
  const isOnlyOne =
    elements.length === 1 && planned.items.length === 1 && (!planned.partial || !Array.isArray(field?.json));
  if (isNamed(container) && isOnlyOne) aligned = elements;
  else {
    const values = elements.map(({ json }) => fromJson(json));
    aligned = align(planned.items, values, isNamed(container) ? LEAST_IF_NAMED : LEAST_IF_UNNAMED).map(
      (index) => elements[index],
    );
  }
  scope.field.alignments.set(planned, aligned);
  return aligned;
}

/** Whether the plan shows enough of one block, among hidden ones, that an element which did not align is another. */
function isAnother(list: ListValue | undefined, planned: Value, container: Field): boolean {
  return list?.partial === true && Array.isArray(container.json) && is(planned, "object") && planned.entries.size > 1;
}

/** Enters the block `name[index]`, or the nested object `name`. */
export function enter(scope: Scope, name: string, index: number | undefined): Scope | Located {
  const member = unmarked(valueAt(scope.planned, [name]));
  const planned = index === undefined ? member : valueAt(member, [index]);
  const inner = (field: Field, fit: Fit): Scope => ({
    subject: scope.subject,
    field,
    planned,
    context: new Set([...scope.context, ...wordsOf(name)]),
    fit: weaker(scope.fit, fit),
    flattened: field === scope.field ? { block: name, parent: scope.planned } : undefined,
  });
  const container = containerFor(name, scope);
  const list = is(member, "list") && index !== undefined ? member : undefined;
  const aligned = list && alignedIn(scope, container, list)[index ?? 0];
  if (aligned) return inner(aligned, container?.fit === Fit.exact ? Fit.exact : Fit.near);

  const isSingle = !index && (!list || list.items.length === 1);
  const elements = container ? elementsOf(container.reached.field) : [];
  const [only] = elements;
  if (container && only && elements.length === 1 && isSingle && !isAnother(list, planned, container.reached.field))
    return inner(only, container.fit);
  if (!isNamed(container)) return isSingle ? inner(scope.field, Fit.exact) : { value: ABSENT, fit: Fit.loose };
  // A list that the plan does not show is one that Terraform warned of by index, so its order counts.
  const indexed = list?.partial ? elements[index ?? 0] : undefined;
  if (indexed) return inner(indexed, Fit.loose);
  return elements.length ? NOT_TOLD : { value: ABSENT, fit: weaker(scope.fit, container.fit) };
}

/** Finds a list of blocks as a whole. */
export function findBlocks(name: string, scope: Scope, wanted: Wanted): Located {
  const member = unmarked(valueAt(scope.planned, [name]));
  let container = containerFor(name, scope);
  if (!isNamed(container)) {
    // The list that a planned block was aligned with, or that it was sent as, is the one whatever its name.
    const list = is(member, "list")
      ? alignedIn(scope, container, member).find((element) => element?.parent)?.parent
      : undefined;
    const reached = reachOf(scope.field, scope.subject).find(({ field }) =>
      list ? field === list : stemOf(field.name) === stemOf(wanted.sentAs ?? ""),
    );
    if (reached) container = { reached, fit: Fit.near };
  }
  if (!container) return { value: ABSENT, fit: scope.fit };
  const items = elementsOf(container.reached.field).map(({ json }) => fromJson(json));
  return locatedAt(container.reached, { kind: "list", items }, weaker(scope.fit, container.fit));
}
