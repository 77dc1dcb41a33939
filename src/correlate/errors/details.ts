import { partsOf } from "../../model/address.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import { containsWhole, oneLine } from "../../model/text.js";

function isPair(logged: Diagnostic, returned: Diagnostic): boolean {
  const type = returned.rpc?.resourceType;
  if (type && logged.address && partsOf(logged.address).type !== type) return false;
  return oneLine(returned.summary.split("\n", 1)[0] ?? "") === oneLine(logged.summary);
}

function namesInstance({ address }: Diagnostic, { detail }: Diagnostic): boolean {
  const { key, name } = partsOf(address ?? "");
  return containsWhole(detail, key ?? name);
}

function joined(logged: Diagnostic, { detail, rpc }: Diagnostic): Diagnostic {
  return { ...logged, detail: [logged.detail, detail].filter(Boolean).join("\n\n"), rpc };
}

/** Takes the first of `waiting` that `fits`, or of those the one that is `preferred`. */
function take(
  waiting: Diagnostic[],
  fits: (error: Diagnostic) => boolean,
  preferred: (error: Diagnostic) => boolean,
): Diagnostic | undefined {
  const fitting = waiting.filter(fits);
  const chosen = fitting.find(preferred) ?? fitting[0];
  if (chosen) waiting.splice(waiting.indexOf(chosen), 1);
  return chosen;
}

/**
 * In a log file core gives an error's resource and summary, and the provider its summary and detail, in either order.
 * This joins the two.
 */
export class ErrorDetails {
  /** The providers' errors that core has not logged. */
  readonly unclaimed: Diagnostic[] = [];
  private readonly unexplained: Diagnostic[] = [];

  /** Core's error, with its detail if the provider has given that. */
  logged(error: Diagnostic): Diagnostic {
    const returned = take(
      this.unclaimed,
      (other) => isPair(error, other),
      (other) => namesInstance(error, other),
    );
    if (!returned && this.unexplained.length < LIMITS.openOperations) this.unexplained.push(error);
    return returned ? joined(error, returned) : error;
  }

  /** Core's error that a provider's gives the detail of, if core has logged it. */
  returned(error: Diagnostic): Diagnostic | undefined {
    const logged = take(
      this.unexplained,
      (other) => isPair(other, error),
      (other) => namesInstance(other, error),
    );
    if (!logged && this.unclaimed.length < LIMITS.openOperations) this.unclaimed.push(error);
    return logged && joined(logged, error);
  }
}
