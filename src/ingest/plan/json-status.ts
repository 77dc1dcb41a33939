// Reads the status in a JSON plan: whether planning failed, and its deferred changes, checks and actions.
import type { Note } from "../../model/coverage.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import type { Position } from "../../model/position.js";
import { type Json, type JsonObject, objectOf, stringOf } from "../../model/value.js";
import type { SecretFinder } from "../secrets/finder.js";
import { deferredNote, failedCheckNote } from "./notes.js";

/** The top-level lists whose elements `PlanStatusReader` reads. */
export const STATUS_LISTS = new Set([
  "checks",
  "deferred_changes",
  "deferred_action_invocations",
  "action_invocations",
]);

export interface PlanStatus {
  /** Why planning failed, if it did. */
  errors: Diagnostic[];
  notes: Note[];
  /** The number of actions that the plan invokes. */
  actions: number;
}

interface FailedCondition {
  address: string | undefined;
  /** `resource`, `output_value`, `var` or `check`. All but `check` can fail a plan. */
  kind: string | undefined;
  reason: string;
  at: Position;
}

function objectsIn(json: Json | undefined): JsonObject[] {
  return Array.isArray(json) ? json.map(objectOf) : [];
}

/** The status `error` means that a condition could not be evaluated. */
function hasFailedStatus({ status }: JsonObject): boolean {
  return status === "fail" || status === "error";
}

function conditionsIn(check: JsonObject, at: Position): FailedCondition[] {
  if (!hasFailedStatus(check)) return [];
  const instances = objectsIn(check.instances).filter(hasFailedStatus);
  return (instances.length ? instances : [check]).map(({ address, problems, status }) => {
    const messages = objectsIn(problems).flatMap(({ message }) => stringOf(message) ?? []);
    return {
      address: stringOf(objectOf(address).to_display),
      kind: stringOf(objectOf(check.address).kind),
      reason: messages.join(" ") || (status === "error" ? "The condition could not be evaluated." : ""),
      at,
    };
  });
}

function errorOf({ address = "the configuration", kind, reason, at }: FailedCondition): Diagnostic {
  const isResource = kind === "resource";
  const summary = `Planning failed on a condition${isResource ? "" : ` of ${address}`}`;
  return { summary, detail: reason, address: isResource ? address : undefined, source: "plan", at };
}

export class PlanStatusReader {
  private readonly conditions: FailedCondition[] = [];
  private readonly deferred: Note[] = [];
  private actions = 0;

  constructor(private readonly finder: SecretFinder) {}

  /** Reads one element of a list in `STATUS_LISTS`. */
  add(list: string, json: Json, at: Position): void {
    const element = objectOf(json);
    if (list === "action_invocations") this.actions++;
    else if (list === "checks") {
      for (const condition of conditionsIn(element, at)) {
        this.finder.inText(condition.reason);
        this.conditions.push(condition);
      }
    } else {
      const { address } = objectOf(element.resource_change ?? element.action_invocation);
      this.deferred.push(deferredNote(stringOf(address) ?? "A change", at));
    }
  }

  /** `erroredAt` is the position of `"errored": true`, if the plan has it. */
  finish(erroredAt: Position | undefined): PlanStatus {
    const isFatal = ({ kind }: FailedCondition): boolean => erroredAt !== undefined && kind !== "check";
    const errors = this.conditions.filter(isFatal).map(errorOf);
    if (erroredAt && !errors.length)
      errors.push({
        summary: "Planning failed",
        detail: "",
        source: "plan",
        at: erroredAt,
      });
    const tolerated = this.conditions
      .filter((condition) => !isFatal(condition))
      .map(({ address, reason, at }) => failedCheckNote(address, reason, at));
    return { errors, notes: [...tolerated, ...this.deferred], actions: this.actions };
  }
}
