import { isJsonObject, type Json, type JsonObject, textOf } from "../../model/value.js";
import { setNested, withArrays } from "../body/form.js";

function isPatch(json: Json | undefined): json is JsonObject[] {
  return (
    Array.isArray(json) && json.length > 0 && json.every((item) => isJsonObject(item) && "op" in item && "path" in item)
  );
}

/**
 * Turns a JSON Patch, or a `patchOperations` list, into the part of the object that it writes. Other bodies are
 * unchanged.
 */
export function patchedPart(json: Json): Json {
  const patch = isJsonObject(json) ? json.patchOperations : json;
  if (!isPatch(patch)) return json;
  const part: JsonObject = Object.create(null);
  for (const { op, path, value } of patch) {
    const steps = textOf(path)
      .split("/")
      .slice(1)
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    if (op !== "test") setNested(part, steps, op === "remove" ? null : (value ?? null));
  }
  return withArrays(part);
}

/** The paths that a JSON Patch replaces whole, each as a list of its names without indexes. */
export function replacedPaths(json: Json): string[][] {
  const replacing = isPatch(json) ? json.filter(({ op }) => op === "replace") : [];
  return replacing.map(({ path }) =>
    textOf(path)
      .split("/")
      .filter((step) => /\D/.test(step)),
  );
}
