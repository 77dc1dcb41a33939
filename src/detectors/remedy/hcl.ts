import { isSecretName } from "../../api/secret-name.js";
import { documentOf } from "../../compare/document.js";
import type { PlannedChange } from "../../model/change.js";
import { lastName, type Path, type Step, valueAt } from "../../model/path.js";
import { fromJson, is, isEmpty, isPrimitive, itemsOf, stringify, toJson, type Value } from "../../model/value.js";
import { isBlockAt } from "./shape.js";

const HCL_INDENT = "  ";
const OTHER_ENTRIES = "# ...and the other entries";

function quoted(text: string): string {
  return JSON.stringify(text)
    .replace(/\\(.)/g, (escaped, letter: string) => ({ b: "\\u0008", f: "\\u000c" })[letter] ?? escaped)
    .replace(/([$%])\{/g, "$1$1{");
}

function keyText(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && key !== "for" ? key : quoted(key);
}

function braced(opening: string, lines: readonly string[], closing = "}"): string[] {
  return [opening, ...lines.map((line) => HCL_INDENT + line), closing];
}

function prefixed(prefix: string, [first = "", ...rest]: readonly string[], suffix = ""): string[] {
  const lines = [prefix + first, ...rest];
  return lines.with(-1, lines.at(-1) + suffix);
}

function expressionLines(value: Value): string[] {
  if (typeof value === "string") {
    // `jsonencode` writes no spaces, so it reproduces the text only if the text is compact JSON.
    const document = documentOf(value);
    return document !== undefined && stringify(document) === value
      ? prefixed("jsonencode(", expressionLines(fromJson(document)), ")")
      : [quoted(value)];
  }
  if (is(value, "object") && !value.entries.size) return ["{}"];
  if (is(value, "object"))
    return braced(
      "{",
      [...value.entries].flatMap(([key, entry]) => prefixed(`${keyText(key)} = `, expressionLines(entry))),
    );
  if (!is(value, "list")) return [isPrimitive(value) ? stringify(value) : "null"];
  const items = value.items.map(expressionLines);
  const inline = `[${items.join(", ")}]`;
  const lines = [
    ...items.flatMap((item) => prefixed("", item, ",")),
    ...(value.partial ? ["# ...and the elements that the plan hides"] : []),
  ];
  return lines.length === items.length && inline.length < 60 ? [inline] : braced("[", lines, "]");
}

/** A value to write at a path. */
export interface Setting {
  readonly path: Path;
  readonly value: Value;
}

/** An attribute, or a block for each object of a list. Nothing, if the plan does not show which of the two it is. */
function settingLines(change: PlannedChange, path: Path, value: Value): string[] | undefined {
  const name = lastName(path);
  const objects = (is(value, "list") ? value.items : [value]).filter((item) => is(item, "object"));
  const isBlock = objects.length ? (isBlockAt(change, path) ?? (is(value, "list") && undefined)) : false;
  if (!isBlock) return isBlock === false ? prefixed(`${name} = `, expressionLines(value)) : undefined;
  const isSet = ([, entry]: [string, Value]): boolean =>
    !isEmpty(entry) || typeof entry === "boolean" || entry === 0 || (is(entry, "list") && entry.items.length > 0);
  const bodies = objects.map(({ entries }) =>
    [...entries].filter(isSet).map(([key, entry]) => settingLines(change, [...path, 0, key], entry)),
  );
  const isKnown = (lines: string[] | undefined): lines is string[] => lines !== undefined;
  return bodies.flat().every(isKnown)
    ? bodies.flatMap((body) => braced(`${name} {`, body.filter(isKnown).flat()))
    : undefined;
}

/** A comment that says which element of a list is meant, unless there is only one. */
function whichElement({ planned }: PlannedChange, path: Path, index: number, edited: Step | undefined): string[] {
  const list = valueAt(planned, path);
  const own = itemsOf(list)[index] ?? null;
  if (!is(list, "list") || !is(own, "object") || (list.items.length < 2 && !list.partial)) return [];
  const isUnique = ([name, value]: [string, Value]): boolean =>
    typeof value === "string" &&
    value.length > 0 &&
    value.length < 60 &&
    name !== edited &&
    !isSecretName(name) &&
    list.items.every((item) => item === own || valueAt(item, [name]) !== value);
  const unique = [...own.entries].filter(isUnique);
  const [name, value] = unique.find(([key]) => /name|key|id$/.test(key)) ?? unique[0] ?? [];
  if (typeof value === "string") return [`# the one with ${name} = ${quoted(value)}`];
  return list.partial ? [] : [`# number ${index + 1} of ${list.items.length}`];
}

/** Wraps the lines of the member at the end of a path in its enclosing blocks, lists and maps. */
function enclosed(change: PlannedChange, path: Path, inner: readonly string[]): string[] | undefined {
  let lines = [...inner];
  for (let end = path.length - 1; end > 0; ) {
    const index = path[end - 1];
    const owner = path.slice(0, typeof index === "number" ? end - 1 : end);
    const [name, isBlock] = [keyText(lastName(owner)), isBlockAt(change, owner)];
    if (typeof index !== "number")
      lines = isBlock ? braced(`${name} {`, lines) : braced(`${name} = {`, [OTHER_ENTRIES, ...lines]);
    else {
      const which = whichElement(change, owner, index, path[end]);
      if (isBlock === undefined) return undefined;
      lines = isBlock
        ? braced(`${name} {`, [...which, ...lines])
        : braced(
            `${name} = [`,
            ["# ...and the other elements", ...braced("{", [...which, OTHER_ENTRIES, ...lines], "},")],
            "]",
          );
    }
    end = owner.length - 1;
  }
  return lines;
}

/**
 * The HCL that sets members of one block or map, inside what encloses them. Returns nothing if a value is sensitive or
 * partly unknown, or if the plan does not show which syntax is valid.
 */
export function settingOf(change: PlannedChange, settings: readonly Setting[]): string | undefined {
  const members = settings.map(({ path, value }) => {
    const shown: Value = is(value, "list") ? { ...value, partial: false } : value;
    if (toJson(shown) === undefined || is(value, "sensitive")) return undefined;
    const parent = path.slice(0, typeof path.at(-2) === "number" ? -2 : -1);
    const isInValue = parent.length > 0 && !isBlockAt(change, parent);
    return isInValue
      ? prefixed(`${keyText(lastName(path))} = `, expressionLines(value))
      : settingLines(change, path, value);
  });
  const lines = members.every((member) => member !== undefined) ? members.flat() : undefined;
  return lines && enclosed(change, settings[0]?.path ?? [], lines)?.join("\n");
}

export function ignoring(paths: readonly Path[]): string {
  const traversal = (path: Path): string =>
    path
      .map((step, at) =>
        typeof step === "string" ? (at ? `.${step}` : step) : `[${typeof step === "number" ? step : quoted(step.key)}]`,
      )
      .join("");
  return braced("lifecycle {", [`ignore_changes = [${[...new Set(paths.map(traversal))].join(", ")}]`]).join("\n");
}
