import { identityIn } from "../api/identity.js";
import { partsOf } from "../model/address.js";
import type { Action, PlannedChange } from "../model/change.js";
import { lastName, nameOf } from "../model/path.js";
import {
  ABSENT,
  identical,
  is,
  isPrimitive,
  type ListValue,
  type ObjectValue,
  stringify,
  type Value,
} from "../model/value.js";

const HEADINGS: Record<Action, [phrase: string, marker: string]> = {
  Create: ["will be created", "  +"],
  Read: ["has not changed", "   "],
  Update: ["will be updated in-place", "  ~"],
  Delete: ["will be destroyed", "  -"],
  Replace: ["must be replaced", "-/+"],
};

type Container = ListValue | ObjectValue;

function isContainer(value: Value): value is Container {
  return is(value, "list") || is(value, "object");
}

function isNullOrAbsent(value: Value): boolean {
  return value === null || is(value, "absent");
}

function scalarText(value: Value): string {
  if (isPrimitive(value)) return stringify(value).replace(/([$%])\{/g, "$1$1{");
  if (value.kind === "sensitive") return "(sensitive value)";
  return value.kind === "unknown" ? "(known after apply)" : "null";
}

function indented(lines: string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function objectEntryLines(prior: ObjectValue | undefined, planned: ObjectValue | undefined): string[][] {
  const keys = new Set([...(planned?.entries.keys() ?? []), ...(prior?.entries.keys() ?? [])]);
  const isMap = prior?.map || planned?.map;
  return [...keys].map((key) => {
    const [was = ABSENT, now = ABSENT] = [prior?.entries.get(key), planned?.entries.get(key)];
    const label = isMap || !/^[\w-]+$/.test(key) ? JSON.stringify(key) : key;
    if (!isNullOrAbsent(was) || !isNullOrAbsent(now)) return valueChangeLines(`${label} = `, was, now);
    return was === null || now === null ? [`${was !== null ? "+" : now === null ? " " : "-"} ${label} = null`] : [];
  });
}

function itemLines(prior: readonly Value[], planned: readonly Value[]): string[][] {
  const pairs: [Value, Value][] =
    prior.length === planned.length && planned.every(isContainer)
      ? planned.map((item, index) => [prior[index] ?? null, item])
      : alignedItems(prior, planned);
  return pairs.map(([was, now]) => {
    const lines = valueChangeLines("", was, now);
    return lines.map((line, index) => (index === lines.length - 1 ? `${line},` : line));
  });
}

/** Pairs the items of two lists. Both keep their order, because a change of order may be the finding. */
function alignedItems(prior: readonly Value[], planned: readonly Value[]): [Value, Value][] {
  const pairs: [Value, Value][] = [];
  let next = 0;
  for (const item of prior) {
    const twin = planned.slice(next, next + 50).findIndex((other) => identical(item, other));
    for (const added of planned.slice(next, next + Math.max(twin, 0))) pairs.push([ABSENT, added]);
    pairs.push([item, twin < 0 ? ABSENT : item]);
    next += twin + 1;
  }
  return [...pairs, ...planned.slice(next).map((added): [Value, Value] => [ABSENT, added])];
}

function memberLines(prior: Value, planned: Value, shape: Container): string[] {
  const members =
    shape.kind === "list"
      ? itemLines(is(prior, "list") ? prior.items : [], is(planned, "list") ? planned.items : [])
      : objectEntryLines(is(prior, "object") ? prior : undefined, is(planned, "object") ? planned : undefined);
  const hidden = shape.kind === "list" ? "elements" : "attributes";
  return [...members.flat(), ...(shape.partial ? [`  # (other ${hidden} hidden)`] : [])];
}

function valueChangeLines(label: string, prior: Value, planned: Value): string[] {
  if (is(planned, "unlogged")) return label ? [`  ${label}(not in the log)`] : [];
  const isNew = is(prior, "absent") || is(prior, "unlogged") || (prior === null && label !== "");
  const isGone = is(planned, "absent") || (planned === null && label !== "");
  const marker = isNew ? "+" : isGone ? "-" : identical(prior, planned) ? " " : "~";
  const shape = [planned, prior].find(isContainer);
  const arrow = (isGone && label) || marker === "~" ? ` -> ${scalarText(planned)}` : "";
  if (!shape) return [`${marker} ${label}${scalarText(isNew ? planned : prior)}${arrow}`];
  const [open, close] = shape.kind === "list" ? "[]" : "{}";
  const end = `  ${close}${shape === planned ? "" : arrow}`;
  return [`${marker} ${label}${open}`, ...indented(memberLines(prior, planned, shape)), end];
}

/** Reduces a change to the given attributes, plus those that identify the object. */
export function narrowed(change: PlannedChange, names: string[]): PlannedChange {
  const identity = new Set<Value>(identityIn(change.address, change.planned));
  const narrow = (value: Value): Value => {
    if (!is(value, "object")) return value;
    const extra = [...value.entries].filter(([name, entry]) => names.includes(name) || identity.has(entry));
    return { kind: "object", entries: new Map(extra), partial: true };
  };
  return {
    ...change,
    prior: narrow(change.prior),
    planned: narrow(change.planned),
    stored: change.stored && narrow(change.stored),
    imported: change.imported && narrow(change.imported),
    replacePaths: change.replacePaths.filter(([first = ""]) => names.includes(nameOf(first))),
  };
}

/** One resource's change as the console would print it. */
export function consolePlanText(
  { address, action, prior, planned, replacePaths, isImport, respaced = [] }: PlannedChange,
  heading?: string,
): string {
  const [phrase, marker] = HEADINGS[action];
  const { type, name } = partsOf(address);
  const forcing = replacePaths.map(([first = ""]) => `${nameOf(first)} = `);
  const shape = [planned, prior].find(isContainer);
  const unseen = respaced.map((path) => `${lastName(path)} = `);
  const body = (shape ? memberLines(prior, planned, shape) : []).map((line) => {
    const space = unseen.some((label) => line.trimStart().startsWith(label)) ? " # whitespace changes" : "";
    const shown = space ? line.replace(/ {2}(?=\S)/, "~ ") : line;
    return `${shown}${space}${forcing.some((label) => line.startsWith(label, 2)) ? " # forces replacement" : ""}`;
  });
  return [
    `  # ${address} ${heading ?? phrase}`,
    ...(isImport ? ["  # (will be imported first)"] : []),
    `${marker} resource "${type}" "${name}" {`,
    ...body.map((line) => `      ${line}`),
    "    }",
  ].join("\n");
}
