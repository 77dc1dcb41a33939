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

/** Removes and returns the first error that `fits`, choosing a `preferred` one if there is any. */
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
 * Joins the two halves of an error in a log file. Core logs its resource and summary, and the provider logs its summary
 * and detail, in either order.
 */
export class ErrorDetails {
  /** The providers' errors that core has not logged. */
  readonly unclaimed: Diagnostic[] = [];
  private readonly unexplained: Diagnostic[] = [];

  /** Takes core's half. Returns it with the detail, if the provider's half has come. */
  logged(error: Diagnostic): Diagnostic {
    const returned = take(
      this.unclaimed,
      (other) => isPair(error, other),
      (other) => namesInstance(error, other),
    );
    if (!returned && this.unexplained.length < LIMITS.openOperations) this.unexplained.push(error);
    return returned ? joined(error, returned) : error;
  }

  /** Takes the provider's half. Returns the joined error, if core's half has come. */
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
