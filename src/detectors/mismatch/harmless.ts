import { isResolvedForm } from "../../correlate/conventions/resolved.js";
import { isServerOwned } from "../../correlate/conventions/server-owned.js";
import { equivalent, identical, isMasked } from "../../model/equivalence.js";
import type { Operation } from "../../model/operation.js";
import { formatPath, lastName, nameOf } from "../../model/path.js";
import { isSecretName } from "../../model/secret-name.js";
import type { Trace } from "../../model/trace.js";
import { is, isEmpty, isShown, stringify, toJson, type Value } from "../../model/value.js";

function shapeOf({ path }: Trace): string {
  return formatPath(path.map((step) => (typeof step === "number" ? 0 : step)));
}

/** The traces that only show a list's elements in another order: the values that went are the values that came. */
export function reordered(traces: readonly Trace[]): Set<Trace> {
  const groups = new Map<string, Trace[]>();
  for (const trace of traces) {
    if (trace.problem?.kind !== "value" || !trace.path.some((step) => typeof step === "number")) continue;
    const group = groups.get(shapeOf(trace)) ?? [];
    groups.set(shapeOf(trace), group);
    group.push(trace);
  }
  const sorted = (values: Value[]): string =>
    values
      .map((value) => (isEmpty(value) ? "" : stringify(toJson(value))))
      .sort()
      .join();
  const permuted = [...groups.values()].filter(
    (group) =>
      group.length > 1 && sorted(group.map(({ planned }) => planned)) === sorted(group.map(({ stored }) => stored)),
  );
  return new Set(permuted.flat());
}

const DEFAULT = "the API set a default for something that the plan left unset";

function whyAdditionIsHarmless({ prior, stored, planned, problem }: Trace): string | undefined {
  if (!isShown(prior) || isEmpty(prior)) return DEFAULT;
  if (problem?.kind === "value") return equivalent(prior, stored) ? undefined : DEFAULT;
  const [before, after] = [prior, planned].map((value) =>
    is(value, "list") ? value.items.length : isShown(value) && !isEmpty(value) ? 1 : 0,
  );
  return (before ?? 0) > (after ?? 0) ? undefined : DEFAULT;
}

/** An attribute that the plan did not change, and that the user does not set, is the server's to change. */
function isCarriedOver({ change, action }: Operation, { path, prior, planned, sent, stored }: Trace): boolean {
  if (action !== "Update" || !change) return false;
  const isUnchanged = isShown(prior) ? identical(prior, planned) : is(prior, "unlogged") && change.source === "console";
  if (!isUnchanged) return false;
  const isConfigured = path.length === 1 ? change.configured?.has(nameOf(path[0] ?? "")) : undefined;
  // A schema's default is not configured either, but the server does not own it: it is sent, or it is wiped.
  if (isConfigured === false && typeof planned === "string" && planned.length > 15 && !isEmpty(stored)) return true;
  return !isConfigured && !isShown(sent.value) && !isEmpty(stored);
}

/** However small a change of text is, the provider did not make it if it sent the old text to the letter. */
function resentOldText({ prior, planned, sent, stored }: Trace): boolean {
  if (
    typeof prior !== "string" ||
    typeof planned !== "string" ||
    !identical(sent.value, prior) ||
    !identical(stored, prior)
  )
    return false;
  // It may expand a name to the link that the state had, or write a document in its normal form.
  return (
    !prior.endsWith(planned) &&
    !planned.endsWith(prior) &&
    (prior.toLowerCase() === planned.toLowerCase() || !equivalent(prior, planned))
  );
}

/** Why a difference that Terraform tolerated does not matter; nothing if it does. */
export function whyHarmless(operation: Operation, trace: Trace): string | undefined {
  const { problem, planned, stored, prior, path } = trace;
  const name = lastName(path);
  switch (problem?.kind) {
    case "more":
    case "appeared":
      return whyAdditionIsHarmless(trace);
    case "fewer":
    case "vanished":
      return isShown(planned) && isEmpty(planned) ? "an empty block is the same as none" : undefined;
    case "value":
      break;
    default:
      return "Terraform does not say what differs, and the traffic shows no difference";
  }
  if (isShown(planned) && equivalent(planned, stored) && !resentOldText(trace))
    return "the two values differ only in spelling";
  if (isResolvedForm(name, planned, stored)) return "the stored value is what the planned one stands for";
  if (planned === null || is(planned, "absent")) return whyAdditionIsHarmless(trace);
  // The legacy SDK plans a removed value as its type's zero, and the API then falls back on its default.
  const wasRemoved = planned === "" && isShown(prior) && !equivalent(prior, stored) && !isShown(trace.sent.value);
  if (wasRemoved || (planned === "" && operation.action === "Create")) return DEFAULT;
  if (isMasked(stored) || ((isSecretName(name) || is(planned, "sensitive")) && isEmpty(stored)))
    return "the value is write-only";
  if (path.length === 1 && name === "id") return "the provider builds the id anew from the attributes that changed";
  const userSetIt = isShown(prior) && !identical(prior, planned);
  if (
    (!userSetIt && operation.action !== "Create" && isServerOwned(name, planned, stored)) ||
    isCarriedOver(operation, trace)
  ) {
    return "the server owns this value, and the plan only carried it over";
  }
  return undefined;
}
