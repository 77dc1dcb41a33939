import { documentOf } from "../../compare/document.js";
import { nameOf, type Path } from "../../model/path.js";
import { fromJson, is, isEmpty, isPrimitive, stringify, toJson, type Value } from "../../model/value.js";

const INDENT = "  ";

function quoted(text: string): string {
  return JSON.stringify(text)
    .replace(/\\(.)/g, (escaped, letter: string) => ({ b: "\\u0008", f: "\\u000c" })[letter] ?? escaped)
    .replace(/([$%])\{/g, "$1$1{");
}

function keyText(key: string): string {
  return /^[A-Za-z_][\w-]*$/.test(key) && key !== "for" ? key : quoted(key);
}

function braced(opening: string, lines: readonly string[], closing = "}"): string[] {
  return [opening, ...lines.map((line) => INDENT + line), closing];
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

/** An attribute, or a block for each object of a list. */
function settingLines(name: string, value: Value): string[] {
  const blocks = is(value, "list") ? value.items.filter((item) => is(item, "object")) : [];
  if (!blocks.length) return prefixed(`${name} = `, expressionLines(value));
  const isSet = (entry: Value): boolean =>
    !isEmpty(entry) || typeof entry === "boolean" || entry === 0 || (is(entry, "list") && entry.items.length > 0);
  return blocks.flatMap(({ entries }) =>
    braced(
      `${name} {`,
      [...entries].flatMap(([key, entry]) => (isSet(entry) ? settingLines(key, entry) : [])),
    ),
  );
}

function linesAt([step = "", ...rest]: Path, value: Value, inObject: boolean): string[] {
  const name = typeof step === "object" || inObject ? keyText(nameOf(step)) : nameOf(step);
  if (!rest.length) return inObject ? prefixed(`${name} = `, expressionLines(value)) : settingLines(name, value);
  if (typeof rest[0] !== "number")
    return braced(`${name} = {`, ["# ...and the other entries", ...linesAt(rest, value, true)]);
  return braced(`${name} {`, linesAt(rest.slice(1), value, false));
}

/**
 * The HCL that sets a value, inside its enclosing blocks. Returns nothing if the value is sensitive or partly unknown.
 */
export function settingOf(path: Path, value: Value): string | undefined {
  const shown: Value = is(value, "list") ? { ...value, partial: false } : value;
  return toJson(shown) === undefined || is(value, "sensitive") ? undefined : linesAt(path, value, false).join("\n");
}

export function ignoring(path: Path): string {
  const steps = path.map((step, at) =>
    typeof step === "string" ? (at ? `.${step}` : step) : `[${typeof step === "number" ? step : quoted(step.key)}]`,
  );
  return braced("lifecycle {", [`ignore_changes = [${steps.join("")}]`]).join("\n");
}
