import type { Path } from "../../model/path.js";
import { Fit } from "../../model/trace.js";
import { is, isPrimitive, UNLOGGED, type Value } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { type Field, type Reached, reachOf } from "./fields.js";
import { nameFit, signatureOf, spansParent } from "./names.js";
import type { Subject } from "./subject.js";

/** What is looked for in a body. */
export interface Wanted {
  path: Path;
  /** The planned value first, then any other that the attribute is known to have had. */
  values: readonly Value[];
  /** It is a list of blocks, wanted as a whole. */
  blocks?: boolean;
  /** It is a list whose order counts. */
  ordered?: boolean;
  /** The name of the field that carried it in the request. */
  sentAs?: string;
}

export interface Located {
  /** `absent` if the place where it belongs is there without it; `unlogged` if that place cannot be told. */
  value: Value;
  fit: Fit;
  field?: Field;
  place?: string;
  inverted?: boolean;
}

export const NOT_TOLD: Located = { value: UNLOGGED, fit: Fit.none };

/** An object of a body, with the planned object that it stands for. */
export interface Scope {
  subject: Subject;
  field: Field;
  planned: Value;
  /** The words of the type and of the enclosing blocks. */
  context: ReadonlySet<string>;
  /** The weakest fit on the way here. */
  fit: Fit;
  /** The planned block has no object of its own here, so its attributes are sought among its parent's. */
  flattened: { block: string; parent: Value } | undefined;
}

export interface Candidate {
  reached: Reached;
  fit: Fit;
}

export function weaker(one: Fit, other: Fit): Fit {
  return one < other ? one : other;
}

export function locatedAt({ field, via }: Reached, value: Value, fit: Fit): Located {
  return { value, fit, field, place: via.length ? `${via.join(".")}.${stemOf(field.name)}` : stemOf(field.name) };
}

/** The most that a field can fit when it is not right in the object that the attribute belongs to. */
function fitOfPlace(name: string, { field, via }: Reached, scope: Scope): Fit {
  const siblings = via.length && is(scope.planned, "object") ? [...scope.planned.entries.keys()] : [];
  // A field inside an object that is another attribute's belongs to that attribute.
  if (siblings.some((key) => key !== name && via.includes(stemOf(key)))) return Fit.none;
  const { block = "", parent = null } = scope.flattened ?? {};
  const words = wordsOf(field.name);
  if (wordsOf(block).some((word) => words.includes(word) || via.some((stem) => stem.includes(word)))) return Fit.near;
  if (is(parent, "object") && parent.entries.has(name)) return Fit.none;
  const isSpecific =
    wordsOf(name).length > 1 || (!block && (words.length > 1 || via.every((stem) => scope.context.has(stem))));
  return isSpecific ? Fit.near : Fit.loose;
}

function fitOf(name: string, reached: Reached, scope: Scope): Fit {
  const { field, via } = reached;
  if (via.length && spansParent(name, field.name, field.parent?.name ?? "")) return Fit.near;
  const fit = nameFit(name, field.name, scope.context);
  return fit && (via.length || scope.flattened) ? weaker(fit, fitOfPlace(name, reached, scope)) : fit;
}

/** The fields that fit a name, best and nearest first. */
export function candidatesFor(name: string, scope: Scope): Candidate[] {
  const alias = scope.subject.aliases.get(name);
  const signature = signatureOf(name);
  const candidates: Candidate[] = [];
  for (const reached of reachOf(scope.field, scope.subject)) {
    const isAlias = alias !== undefined && stemOf(alias) === stemOf(reached.field.name);
    const fit = isAlias ? Fit.exact : signature & reached.signature ? fitOf(name, reached, scope) : Fit.none;
    if (fit) candidates.push({ reached, fit });
  }
  return candidates.length < 2
    ? candidates
    : candidates.sort((one, other) => other.fit - one.fit || one.reached.depth - other.reached.depth);
}

/** The list or object that fits a name. XML writes an empty one as empty text. */
export function containerFor(name: string, scope: Scope): Candidate | undefined {
  return candidatesFor(name, scope).find(
    ({ reached: { field }, fit }) => !isPrimitive(field.json) || (fit >= Fit.near && !field.json),
  );
}
