import type { Problem, ProblemKind } from "../../model/diagnostic.js";
import { LIMITS } from "../../model/limits.js";
import { ANY_ELEMENT, type Step } from "../../model/path.js";
import type { Position } from "../../model/position.js";
import { memoized } from "../../model/text.js";
import { ABSENT, UNKNOWN, UNLOGGED, type Value } from "../../model/value.js";
import { readCty } from "./cty.js";
import { ParseError, Scanner } from "./scanner.js";

const ATTRIBUTE_STEP = /\.[^\s.[:]+/y;
const INDEX = /\[\d+\]/y;
const COUNT_DIGITS = /\d+/y;

function readPath(scanner: Scanner): Step[] {
  const path: Step[] = [];
  while (path.length < LIMITS.nesting) {
    const name = scanner.match(ATTRIBUTE_STEP);
    const index = name ? undefined : scanner.match(INDEX);
    if (name) path.push(name.slice(1));
    else if (index) path.push(Number(index.slice(1, -1)));
    else if (["[...]", "[null]", "[(not yet known)]"].some((step) => scanner.accept(step))) path.push(ANY_ELEMENT);
    else if (scanner.text.startsWith('["', scanner.at)) {
      scanner.at++;
      path.push({ key: scanner.string() });
      scanner.expect("]");
    } else break;
  }
  return path;
}

/** A message template with a slot for each value, key or count, plus any values that the wording itself implies. */
type ProblemTemplate = [template: string, kind: ProblemKind, implied?: { was?: Value; now?: Value }];

/** The messages of Terraform's `objchange` package. `{other}` is a value that is parsed and discarded. */
const PROBLEM_TEMPLATES: ProblemTemplate[] = [
  ["was null, but now {now}", "value", { was: null }],
  ["was known, but now unknown", "value", { now: UNKNOWN }],
  ["was present, but now absent", "vanished", { now: ABSENT }],
  ["was absent, but now present", "appeared", { was: ABSENT }],
  ["was {was}, but now null", "value", { now: null }],
  ["was {was}, but now {now}", "value"],
  ["planned value {now} for a non-computed attribute", "not-configured", { was: null }],
  ["planned value {now} does not match config value {was}", "not-configured"],
  ["planned value {now} does not match config value {was} nor prior value {other}", "not-configured"],
  ["planned value {now} for unknown dynamic block", "not-configured", { was: UNKNOWN }],
  ["element {key} has vanished", "value", { now: ABSENT }],
  ["new element {key} has appeared", "value", { was: ABSENT }],
  ["element {index} has vanished", "fewer"],
  ["new element {index} has appeared", "more"],
  ["block key {key} has vanished", "vanished", { now: ABSENT }],
  ["new block key {key} has appeared", "appeared", { was: ABSENT }],
  ["length changed from {count} to {count}", "more"],
  ["block count changed from {count} to {count}", "more"],
  ["block set length changed from {count} to {count}", "more"],
  ["null block value after apply", "vanished", { now: null }],
  ["planned set element {was} does not correlate with any element in actual", "set-element"],
  ["actual set element {now} does not correlate with any element in plan", "set-element"],
  ["final value {now} does not conform to planning placeholder {was}", "value"],
  ["inconsistent values for sensitive attribute", "sensitive"],
  ["sensitive planned value for a non-computed attribute", "not-configured"],
  ["sensitive planned value does not match config value", "not-configured"],
  ["sensitive planned value does not match config value nor prior value", "not-configured"],
  ["planned for absence but config wants existence", "not-configured", { now: null }],
  ["planned for existence but config wants absence", "not-configured", { was: null }],
  ["planned unknown for configured value", "not-configured", { now: UNKNOWN }],
  ["planned unknown value for non-computed block", "not-configured", { now: UNKNOWN }],
  ["planned unknown value for configured block", "not-configured", { now: UNKNOWN }],
  ["planned value for write-only attribute is not null", "not-configured"],
  ["block count in plan ({index}) disagrees with count in config ({index})", "not-configured"],
  ["count in plan ({other}) disagrees with count in config ({other})", "not-configured"],
  ...["block", "map"].flatMap((noun): ProblemTemplate[] => [
    [`${noun} key {key} from plan is not present in config`, "not-configured", { was: ABSENT }],
    [`${noun} key {key} from config is not present in plan`, "not-configured", { now: ABSENT }],
  ]),
  ...["list", "map", "set"].map(
    (noun): ProblemTemplate => [
      `attribute representing a ${noun} of nested blocks must be empty to indicate no blocks, not null`,
      "not-configured",
      { now: null },
    ],
  ),
  ...["element", "attribute"].map(
    (noun): ProblemTemplate => [
      `${noun} representing nested block must not be unknown itself; set nested attribute values to unknown instead`,
      "not-configured",
      { now: UNKNOWN },
    ],
  ),
];

/** Fixed text at the even indexes, slots at the odd ones. */
const COMPILED = PROBLEM_TEMPLATES.map(([template, kind, implied]) => ({
  parts: template.split(/[{}]/),
  kind,
  implied,
}));

type ParsedProblem = Omit<Problem, "at">;

function matchProblemTemplate(
  form: (typeof COMPILED)[number],
  scanner: Scanner,
  base: ParsedProblem,
): ParsedProblem | undefined {
  const problem = { ...base, kind: form.kind, ...form.implied };
  const counts: number[] = [];
  for (const [index, part] of form.parts.entries()) {
    if (index % 2 === 0) {
      if (!scanner.accept(part)) return undefined;
    } else if (part === "key") {
      if (scanner.text[scanner.at] !== '"') return undefined;
      problem.path = [...problem.path, { key: scanner.string() }];
    } else if (part === "count" || part === "index") {
      const digits = scanner.match(COUNT_DIGITS);
      if (!digits) return undefined;
      if (part === "count") counts.push(Number(digits));
    } else {
      if (!scanner.text.startsWith("cty.", scanner.at)) return undefined;
      const value = readCty(scanner);
      if (part === "was" || part === "now") problem[part] = value;
    }
  }
  if (scanner.at < scanner.text.length) return undefined;
  const [was, now] = counts;
  return was === undefined || now === undefined
    ? problem
    : { ...problem, kind: now < was ? "fewer" : "more", counts: [was, now] };
}

/** Memoized, because the instances of one resource share most of their problems. */
const readProblem = memoized((text): ParsedProblem => {
  const problem: ParsedProblem = { path: [], kind: "other", was: UNLOGGED, now: UNLOGGED, text };
  const scanner = new Scanner(text);
  try {
    const path = readPath(scanner);
    if (path.length) scanner.expect(": ");
    else scanner.match(/Root (?:object|resource) |: /y);
    problem.path = path;
    const start = scanner.at;
    for (const form of COMPILED) {
      if (!text.startsWith(form.parts[0] ?? "", start)) continue;
      scanner.at = start;
      const read = matchProblemTemplate(form, scanner, problem);
      if (read) return read;
    }
  } catch (error) {
    if (error instanceof RangeError) problem.tooDeep = true;
    else if (!(error instanceof ParseError)) throw error;
  }
  return problem;
});

/** Parses `PATH: text`, or bare text about the root. A message that matches no template is kept as text. */
export function parseProblem(line: string, at: Position): Problem {
  const { path, kind, was, now, counts, tooDeep, text } = readProblem(line);
  return { path, kind, was, now, counts, tooDeep, text, at };
}
