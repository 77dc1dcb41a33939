import { formatPath, type Path, valueAt } from "../../model/path.js";
import { type AttributeTrace, NOT_SEEN } from "../../model/trace.js";
import { is, isEmpty, isPrimitive, stringify, toJson, UNLOGGED, type Value } from "../../model/value.js";

type LeavesByPath = Map<string, Value>;

function leavesByPath(value: Value, path: Path = [], leaves: LeavesByPath = new Map()): LeavesByPath {
  if (is(value, "object")) for (const [key, entry] of value.entries) leavesByPath(entry, [...path, key], leaves);
  else if (is(value, "list"))
    for (const [index, item] of value.items.entries()) leavesByPath(item, [...path, index], leaves);
  else if (isPrimitive(value)) leaves.set(formatPath(path), value);
  return leaves;
}

/** An element as text: its planned values, overlaid with the planned or stored side of the warnings about it. */
function signatureOf(
  element: Value,
  traces: readonly AttributeTrace[],
  depth: number,
  side: "planned" | "stored",
): string {
  const leaves = leavesByPath(element);
  for (const trace of traces)
    leaves.set(
      formatPath(trace.path.slice(depth).map((step) => (typeof step === "object" ? step.key : step))),
      trace[side],
    );
  return [...leaves]
    .filter(([, value]) => !isEmpty(value))
    .map(([name, value]) => `${name}=${stringify(toJson(value))}`)
    .sort()
    .join();
}

/**
 * The warnings that only show a list in another order, such as `["a", "b"]` stored as `["b", "a"]`. Whole elements must
 * move: two rules that swap only their actions are a real difference. Each is given with the path of its list.
 */
export function reordered(traces: readonly AttributeTrace[], planned: Value = UNLOGGED): Map<AttributeTrace, Path> {
  const lists = new Map<string, { path: Path; elements: Map<number, AttributeTrace[]> }>();
  for (const trace of traces) {
    trace.path.forEach((index, depth) => {
      if (typeof index !== "number" || trace.problem?.kind !== "value") return;
      const path = trace.path.slice(0, depth);
      const list = lists.get(formatPath(path)) ?? { path, elements: new Map<number, AttributeTrace[]>() };
      lists.set(formatPath(path), list);
      if (!list.elements.get(index)?.push(trace)) list.elements.set(index, [trace]);
    });
  }
  const isPermuted = ({ path, elements }: { path: Path; elements: Map<number, AttributeTrace[]> }): boolean => {
    const [before, after] = (["planned", "stored"] as const).map((side) =>
      [...elements]
        .map(([index, own]) => signatureOf(valueAt(planned, [...path, index]), own, path.length + 1, side))
        .sort()
        .join("\n"),
    );
    return elements.size > 1 && before === after;
  };
  const permuted = [...lists.values()].filter(isPermuted);
  return new Map(
    permuted.flatMap(({ path, elements }) => [...elements.values()].flat().map((trace) => [trace, path] as const)),
  );
}

/** One trace for a reordered list of plain values, made of those of its elements. A list of blocks keeps `trace`. */
export function wholeList(trace: AttributeTrace, path: Path, traces: readonly AttributeTrace[]): AttributeTrace {
  const elements = traces
    .filter((other) => other.shape === "element" && formatPath(other.path.slice(0, -1)) === formatPath(path))
    .sort((one, other) => Number(one.path.at(-1)) - Number(other.path.at(-1)));
  // Terraform names only the elements that moved, so the list is whole only if they are its first ones.
  if (!elements.length || elements.at(-1)?.path.at(-1) !== elements.length - 1) return trace;
  const listOf = (side: "planned" | "stored"): Value => ({ kind: "list", items: elements.map((one) => one[side]) });
  return {
    ...trace,
    path,
    shape: "list",
    planned: listOf("planned"),
    stored: listOf("stored"),
    sent: NOT_SEEN,
    returned: NOT_SEEN,
  };
}
