// The outcome of each value of a change, for the coverage counts and the terminal UI.

import { tracedValuesOf } from "../detectors/mismatch/describe.js";
import { isBeyondCapture, whyUnchecked } from "../detectors/mismatch/unchecked.js";
import { configures } from "../model/change.js";
import { type Finding, POINTS, type Point } from "../model/finding.js";
import type { Apply } from "../model/operation.js";
import { formatPath, nameOf, type Path } from "../model/path.js";
import type { Position } from "../model/position.js";
import type { ApplyTraces, AttributeTrace } from "../model/trace.js";
import { is, type Json } from "../model/value.js";

export interface ValueCount {
  confirmed: number;
  /** The values that have a finding. */
  wrong: number;
  /** `isInDoubt`: a better capture could show more, or what came back may be wrong. */
  unchecked: { attribute: string; reason: string; isInDoubt: boolean }[];
}

/** A default that is in neither the configuration nor any request or response is a provider-only setting. */
function isProvidersOwn({ change }: Apply, { path, sent, returned }: AttributeTrace): boolean {
  const isNowhere = is(sent.value, "absent") && is(returned.value, "absent");
  return isNowhere && change?.action === "Create" && configures(change, nameOf(path[0] ?? "")) === false;
}

/** Counts the values that a change sets or removes. */
export function countValues(
  apply: Apply,
  { confirmed, traces, wasObjectSeen }: ApplyTraces,
  findings: readonly Finding[],
): ValueCount {
  const count: ValueCount = { confirmed: confirmed.length, wrong: 0, unchecked: [] };
  const faulty = new Set(findings.flatMap(({ severity, attribute }) => (severity === "info" ? [] : (attribute ?? []))));
  const isFaulty = (path: Path): boolean =>
    faulty.size > 0 && path.some((_, at) => faulty.has(formatPath(path.slice(0, at + 1))));
  // If an update changes only a secret, the most that a log can show is that the object was read back.
  const isChecked = ({ planned, wasReadBack }: AttributeTrace): boolean =>
    wasObjectSeen || (wasReadBack && is(planned, "sensitive"));
  for (const trace of traces) {
    if (isFaulty(trace.path)) count.wrong++;
    else if (trace.isSetByPlan && !isProvidersOwn(apply, trace)) {
      const reason = whyUnchecked(apply, trace);
      if (reason)
        count.unchecked.push({
          attribute: formatPath(trace.path),
          reason,
          isInDoubt: !isChecked(trace) || !isBeyondCapture(apply, trace),
        });
      else count.confirmed++;
    }
  }
  return count;
}

/** A value at one of the four points. `note` replaces a value that is missing, such as "left out". */
interface ValueAtPoint {
  value?: Json;
  note?: string;
  at?: Position;
  field?: string;
}

export interface ValueRow extends Record<Point, ValueAtPoint> {
  attribute: string;
  sensitive: boolean;
  /** Why no response confirms the value. Set only if the value has no finding. */
  unchecked?: string;
}

/** Every attribute of an applied change at its four points. It is not redacted yet, and costs a full search. */
export function valueRowsOf(apply: Apply, traces: ApplyTraces, findings: readonly Finding[]): ValueRow[] {
  const reasons = new Map(
    countValues(apply, traces, findings).unchecked.map(({ attribute, reason }) => [attribute, reason]),
  );
  return traces
    .traceAll()
    .filter(({ shape, problem, isSetByPlan }) => shape !== "blocks" || problem || isSetByPlan)
    .map((trace) => {
      const values = tracedValuesOf(trace);
      const points = POINTS.map((point): [Point, ValueAtPoint] => {
        const { file, line = 0, note, field } = values.evidence.find(({ role }) => role === point) ?? {};
        return [point, { value: values[point], note, field, at: file === undefined ? undefined : { file, line } }];
      });
      const attribute = formatPath(trace.path);
      return {
        attribute,
        sensitive: values.sensitive === true,
        unchecked: reasons.get(attribute),
        ...(Object.fromEntries(points) as Record<Point, ValueAtPoint>),
      };
    });
}
