import { literalPattern } from "../../model/text.js";

const JSON_MEMBER_KEY = /^"((?:[^"\\]|\\.)*)": /;

function stepsOf(field: string): string[] {
  return field.match(/[^.[\]"/]+/g) ?? [];
}

/** The path of each line of JSON that is indented by two spaces. A closing bracket has none. */
function jsonPaths(lines: readonly string[]): string[][] {
  const path: string[] = [];
  return lines.map((line) => {
    const text = line.trimStart();
    const depth = (line.length - text.length) / 2;
    if (!depth || /^[\]}]/.test(text)) return [];
    const step = JSON_MEMBER_KEY.exec(text)?.[1] ?? String(Number(path[depth - 1] ?? -1) + 1);
    path.splice(depth - 1, path.length, step);
    return path.flatMap(stepsOf);
  });
}

/** The line that matches the most of a field's path: the field's own line, or that of the object that lacks it. */
function lineInJson(lines: readonly string[], steps: string[]): [line: number, isExact: boolean] {
  let best = -1;
  let most = 0;
  for (const [line, path] of jsonPaths(lines).entries()) {
    if (path.length <= most || path.some((step, at) => step !== steps[at])) continue;
    best = line;
    most = path.length;
  }
  return [best, most === steps.length];
}

/** The line of an API field in the output of `bodyLines`, or -1 if it is not found. */
export function lineOfField(lines: readonly string[], field: string): [line: number, isExact: boolean] {
  const steps = stepsOf(field);
  const inJson = /^[{[]$/.test(lines[0] ?? "") ? lineInJson(lines, steps) : undefined;
  if (inJson?.[1]) return inJson;
  const inForm = lines.findIndex((line) => stepsOf(line.split("=", 1)[0] ?? "").join() === steps.join());
  if (inForm >= 0) return [inForm, true];
  if (inJson && inJson[0] >= 0) {
    const asPair = lines.findIndex((line, at) => at > inJson[0] && line.includes(`: "${steps.at(-1)}"`));
    return asPair < 0 ? inJson : [asPair, true];
  }
  // For XML, a JSON Patch or a list of names and values, each key of the path is searched for after the previous one.
  let found = -1;
  let isExact = false;
  for (const step of steps.filter((name) => !/^\d+$/.test(name))) {
    const pattern = new RegExp(`(?<![\\w-])${literalPattern(step)}(?![\\w-])`);
    const line = lines.findIndex((text, at) => at >= found && pattern.test(text));
    isExact = line >= 0;
    if (isExact) found = line;
  }
  return [found, isExact];
}
