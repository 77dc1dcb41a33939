import type { Exchange } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { isPrimitive, type Value } from "../model/value.js";
import type { Attribute } from "./attributes.js";
import { Calls } from "./calls.js";
import { subjectOfChange } from "./complaints.js";
import { learn, type Sample } from "./field-map.js";
import { Routes } from "./routes.js";
import type { Hint } from "./signals.js";

function sampleOf(calls: Calls, reads: readonly Exchange[], stateOf: (attribute: Attribute) => Value): Sample[] {
  const sample: Sample = { values: new Map(), fields: new Map() };
  for (const read of reads.toReversed()) {
    const { body, complete } = calls.response(read) ?? {};
    if (body && complete) for (const reached of body.reached) sample.fields.set(body.placeOf(reached), reached.field);
  }
  for (const attribute of calls.subject.root.attributes.values()) {
    const value = stateOf(attribute);
    if (isPrimitive(value) && value !== null) sample.values.set(attribute.name, value);
  }
  return sample.fields.size ? [sample] : [];
}

/** A change shows its object twice: as it was, and as it became. */
function samplesOf(operation: Operation, refresh: readonly Exchange[]): [before: Sample[], after: Sample[]] {
  const calls = new Calls(operation.exchanges, subjectOfChange(operation));
  const after = calls.writes.length && !operation.errors.length ? calls.readsAfter() : [];
  return [
    sampleOf(calls, [...calls.readsBefore(), ...refresh], ({ prior }) => prior),
    sampleOf(calls, after, ({ complaint, stored, planned }) => (complaint ? stored : planned)),
  ];
}

/** The first changes of one type that wrote something, and the field map that they give. It is worked out on demand. */
export class Siblings {
  readonly routes = new Routes();
  private readonly changes = new Map<Operation, ReturnType<typeof samplesOf> | undefined>();
  private readonly learned = new Map<string, Hint | undefined>();

  constructor(private readonly refreshOf: (operation: Operation) => readonly Exchange[]) {}

  add(operation: Operation): void {
    if (this.changes.size < LIMITS.siblings && !this.changes.has(operation)) this.changes.set(operation, undefined);
  }

  /** A change has ended, so it may show more than it did. False if it is none of these. */
  ended(operation: Operation): boolean {
    if (!this.changes.has(operation)) return false;
    this.changes.set(operation, undefined);
    this.learned.clear();
    return true;
  }

  remove(operation: Operation): void {
    this.changes.delete(operation);
  }

  others(operation: Operation): Operation[] {
    return [...this.changes.keys()].filter((other) => other !== operation);
  }

  /** The field of a top-level attribute. What became of `operation` itself is the question, and so no evidence. */
  fieldOf(name: string, operation: Operation): Hint | undefined {
    const isShared = !this.changes.has(operation);
    if (isShared && this.learned.has(name)) return this.learned.get(name);
    const samples = [...this.changes].flatMap(([change, known]) => {
      const [before, after] = known ?? samplesOf(change, this.refreshOf(change));
      this.changes.set(change, [before, after]);
      return change === operation ? before : [...before, ...after];
    });
    const hint = learn(name, samples);
    if (isShared) this.learned.set(name, hint);
    return hint;
  }
}
