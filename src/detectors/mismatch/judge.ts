// Decides which of a change's traces are faults, and keeps one result for each.

import { originalName } from "../../api/conventions/copies.js";
import { mayBeSame } from "../../compare/equivalence.js";
import type { MismatchCause, Severity } from "../../model/finding.js";
import type { Apply } from "../../model/operation.js";
import { nameOf, type Path } from "../../model/path.js";
import { type AttributeTrace, NOT_SEEN } from "../../model/trace.js";
import { hasValue } from "../../model/value.js";
import { apiWarningOn } from "./api-warning.js";
import { causeOf } from "./cause.js";
import type { HarmlessReason } from "./harmless.js";
import { HARMLESS, mayBeAccepted, resentOldValue, whySilentIsHarmless, whyToleratedIsHarmless } from "./harmless.js";
import { reordered, wholeList } from "./reordered.js";

export interface Mismatch {
  trace: AttributeTrace;
  /** The path to report. It may be that of the set around the traced attribute. */
  path: Path;
  cause: MismatchCause;
  severity: Severity;
  harmless?: HarmlessReason;
  /** The list at `path` has its planned elements in another order, and the run failed on that. */
  isReordered?: boolean;
}

/** A path as a key that treats `.a` and `["a"]` alike, because plans and warnings disagree on which a step is. */
function pathKeyOf(path: Path): string {
  return path.map(nameOf).join("\n");
}

/** The keys of a path and of each path that encloses it, innermost first. */
function enclosingKeys(path: Path): string[] {
  return path.map((_, cut) => pathKeyOf(path.slice(0, path.length - cut)));
}

function mismatchOf(trace: AttributeTrace, cause: MismatchCause, harmless: HarmlessReason | undefined): Mismatch {
  const severity = harmless ? "info" : trace.isFatal || cause !== "unknown" ? "error" : "warning";
  return { trace, path: trace.path, cause: harmless ? "unknown" : cause, severity, harmless };
}

function judgeSilent(apply: Apply, trace: AttributeTrace): Mismatch[] {
  if (apiWarningOn(trace)) {
    const returned = hasValue(trace.returned.value) ? trace.returned : { ...NOT_SEEN, exchange: trace.sent.exchange };
    return [mismatchOf({ ...trace, returned }, "api-changed", undefined)];
  }
  const cause = causeOf(trace);
  if (!cause) return [];
  const mismatch = mismatchOf(trace, cause, whySilentIsHarmless(apply, trace));
  return [!mismatch.harmless && mayBeAccepted(trace) ? { ...mismatch, severity: "warning" } : mismatch];
}

function judgeWarned(apply: Apply, traces: readonly AttributeTrace[], silent: readonly Mismatch[]): Mismatch[] {
  const permuted = reordered(traces, apply.change?.planned);
  const inside = new Map<string, Mismatch>();
  for (const one of silent.toReversed())
    if (!one.harmless) for (const key of enclosingKeys(one.path)) inside.set(key, one);
  return traces.map((trace) => {
    const { path, isFatal, problem, storedAt } = trace;
    if (problem?.kind === "set-element" || problem?.kind === "sensitive") {
      // Terraform names only the set or block here, but the traffic may show which value in it differs.
      const shown = judgeSilent(apply, { ...trace, problem: undefined })[0] ?? inside.get(pathKeyOf(path));
      if (shown && !shown.harmless) return { ...shown, path, trace: { ...shown.trace, isFatal, problem, storedAt } };
    }
    // If the traffic shows that the API changed this element, it has not merely moved.
    const hasChanged =
      trace.shape === "value" && trace.sent.isCertain && trace.returned.isCertain && causeOf(trace) === "api-changed";
    const isReordered =
      permuted.has(trace) && !resentOldValue(trace) && !hasChanged && !mayBeSame(trace.planned, trace.stored);
    const list = isFatal && isReordered ? permuted.get(trace) : undefined;
    if (list) return { ...mismatchOf(wholeList(trace, list, traces), "unknown", undefined), path: list, isReordered };
    const harmless = isFatal ? undefined : isReordered ? HARMLESS.reordered : whyToleratedIsHarmless(apply, trace);
    return mismatchOf(trace, (!harmless && causeOf(trace)) || "unknown", harmless);
  });
}

/**
 * One result for each attribute. Left out are a computed copy such as `tags_all`, elements that shifted because a
 * list's length changed, and silent differences that a warning already covers.
 */
export function mismatchesIn(apply: Apply, traces: readonly AttributeTrace[]): Mismatch[] {
  const silent = traces.flatMap((trace) => (trace.problem ? [] : judgeSilent(apply, trace)));
  const warned = judgeWarned(
    apply,
    traces.filter(({ problem }) => problem),
    silent,
  );
  const faults = warned.filter(({ harmless }) => !harmless);
  const covering = new Set(faults.map(({ path }) => pathKeyOf(path)));
  const covered = new Set(
    warned
      .filter(({ trace }) => trace.problem?.kind === "value")
      .flatMap(({ path }) => enclosingKeys(path).slice(0, typeof path.at(-1) === "number" ? 2 : 1)),
  );
  const resized = new Set(
    faults
      .filter(({ trace }) => trace.problem?.kind === "fewer" || trace.problem?.kind === "more")
      .map(({ path }) => pathKeyOf(path)),
  );
  const all = [
    ...warned.filter(
      ({ path }) =>
        !enclosingKeys(path)
          .slice(1)
          .some((key) => resized.has(key)),
    ),
    ...silent.filter(
      ({ path }) => !covered.has(pathKeyOf(path)) && !enclosingKeys(path).some((key) => covering.has(key)),
    ),
  ];
  const byPath = new Map<string, Mismatch>();
  for (const one of all.toSorted(
    (first, second) => nameOf(first.path[0] ?? "").length - nameOf(second.path[0] ?? "").length,
  )) {
    const key = pathKeyOf([originalName(nameOf(one.path[0] ?? "")), ...one.path.slice(1)]);
    if (!byPath.has(key) || (byPath.get(key)?.harmless && !one.harmless)) byPath.set(key, one);
  }
  return [...byPath.values()];
}
