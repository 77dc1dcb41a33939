import { ABSENT, is, UNLOGGED, type Value } from "./value.js";

/** An attribute's name, a list's index, or a map's key. */
export type Step = string | number | { key: string };
export type Path = readonly Step[];

/** The index of a set's element, which Terraform prints as `[...]`. */
export const ANY_ELEMENT = -1;

export function nameOf(step: Step): string {
  return typeof step === "object" ? step.key : String(step);
}

/** Terraform's spelling without the leading dot: `rule[0].tags["env"]`. */
export function formatPath(path: Path): string {
  let text = "";
  for (const step of path) {
    if (typeof step === "string") text += text ? `.${step}` : step;
    else if (typeof step === "number") text += step === ANY_ELEMENT ? "[...]" : `[${step}]`;
    else text += `[${JSON.stringify(step.key)}]`;
  }
  return text;
}

/** Sources disagree on whether a step is a name or a key, so only the text of each step counts. */
export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => nameOf(step) === nameOf(path[index] ?? ""));
}

export function lastName(path: Path): string {
  return nameOf(path.findLast((step) => typeof step !== "number") ?? "");
}

export function valueAt(root: Value, path: Path): Value {
  let value = root;
  for (let depth = 0; depth < path.length; depth++) {
    const step = path[depth] ?? "";
    if (is(value, "sensitive")) return { kind: "sensitive", value: valueAt(value.value, path.slice(depth)) };
    if (is(value, "list") && typeof step === "number") {
      const item = value.items[step];
      if (item === undefined) return value.partial || step === ANY_ELEMENT ? UNLOGGED : ABSENT;
      value = item;
    } else if (is(value, "object")) {
      const entry = value.entries.get(nameOf(step));
      if (entry === undefined) return value.partial ? UNLOGGED : ABSENT;
      value = entry;
    } else if (value === null || is(value, "absent")) return ABSENT;
    else return is(value, "unknown") ? value : UNLOGGED;
  }
  return value;
}
