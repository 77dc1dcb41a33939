import { mayBeSame } from "../compare/equivalence.js";
import { isUrn } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import { valueAt } from "../model/path.js";
import { is, isPrimitive, itemsOf, type Value } from "../model/value.js";

function allows(change: PlannedChange, action: Action): boolean {
  return change.action === action || (change.action === "Replace" && action !== "Update");
}

/** Whether a printed value is the given one. Only a list of one block is entered, since a print may hide others. */
function fits(printed: Value, given: Value): boolean {
  if (isPrimitive(printed)) return mayBeSame(printed, given);
  if (is(printed, "object")) return [...printed.entries].every(([name, value]) => fits(value, valueAt(given, [name])));
  const [own, other] = [itemsOf(printed), itemsOf(given)];
  return (
    own.length !== 1 || other.length !== 1 || !is(own[0] ?? null, "object") || fits(own[0] ?? null, other[0] ?? null)
  );
}

/** Whether the given plan and the plan that the run printed agree about a resource, before and after its change. */
function agrees(given: PlannedChange, printed: PlannedChange): boolean {
  if (given.action !== printed.action) return false;
  return (
    (!is(printed.planned, "object") || fits(printed.planned, given.planned)) &&
    (!is(printed.prior, "object") || fits(printed.prior, given.prior))
  );
}

/** The planned changes that a run may apply: those that the user gave, and those that the log holds. */
export class Plans {
  /** Set once something shows that the given plan is from another run. It says what showed that. */
  mismatch: string | undefined;

  constructor(
    private readonly given: ReadonlyMap<string, PlannedChange>,
    readonly printed = new Map<string, PlannedChange>(),
  ) {}

  get isEmpty(): boolean {
    return !this.printed.size && (!this.given.size || this.mismatch !== undefined);
  }

  /** Adds a change that the log printed. Returns it merged with the given plan's, if the two agree. */
  add(change: PlannedChange): PlannedChange {
    const { address } = change;
    const given = this.given.get(address);
    const earlier = this.printed.get(address);
    // Keep the fuller record: Pulumi's display shows less than its gRPC log, and a Diff less than the Update after it.
    if (
      earlier &&
      isUrn(address) &&
      change.action === earlier.action &&
      (change.source === "console" || (earlier.stored && !change.stored))
    )
      return earlier;
    if (this.given.size && !isUrn(address) && !(given && agrees(given, change)))
      this.mismatch ??= `the log has a different change for ${address}`;
    const merged =
      given && agrees(given, change)
        ? { ...given, source: change.source, at: change.at, lines: change.lines, shapes: change.shapes }
        : change;
    this.printed.set(address, merged);
    return merged;
  }

  all(): PlannedChange[] {
    return [...new Map([...(this.mismatch ? [] : this.given), ...this.printed]).values()];
  }

  /** The state that a resource had when it was planned. */
  priorOf(address: string): Value | undefined {
    return this.given.get(address)?.prior;
  }

  /** The planned change that an apply carries out. Asking may reveal that the given plan is from another run. */
  of(address: string, action: Action | undefined, id?: string): PlannedChange | undefined {
    const printed = this.printed.get(address);
    if (printed) return !action || allows(printed, action) ? printed : undefined;
    const given = this.given.get(address);
    if (this.given.size && (action === "Create" || action === "Update")) {
      const priorId = given && action === "Update" && id ? valueAt(given.prior, ["id"]) : id;
      if (!given) this.mismatch ??= `the plan has no change for ${address}`;
      else if (!allows(given, action)) this.mismatch ??= `the plan has a different action for ${address}`;
      else if (typeof priorId === "string" && priorId !== id)
        this.mismatch ??= `the plan has a different id for ${address}`;
    }
    return this.mismatch || !given || (action && !allows(given, action)) ? undefined : given;
  }
}
