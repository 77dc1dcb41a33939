import { interned, memoized } from "../../model/text.js";
import { ABSENT, numberFrom, UNKNOWN, UNLOGGED, type Value } from "../../model/value.js";
import { closingQuote, splitAtArrow, unescapeGo } from "../terraform/scanner.js";

/** A value before and after the change. An added value is `absent` before, and a removed value is `absent` after. */
export interface Sides {
  prior: Value;
  planned: Value;
}

export type ContainerShape = "object" | "block" | "list" | "encoded" | "heredoc";
export type Key = string | { key: string };

/** Either a value that fits on its line, or the bracket that opens a multi-line value. */
export type Member = { change: Sides } | { opens: ContainerShape };

/** One line of a resource's plan. Its meaning may depend on the enclosing bracket, so every interpretation is given. */
export interface PlanLine {
  kind: "comment" | "closer" | "member";
  marker: string;
  forces: boolean;
  /** Whether the line is marked `# whitespace changes`. */
  respaced: boolean;
  /** For a comment: what the comment says is hidden. */
  hides: "values" | "blocks" | undefined;
  /** For a closing bracket: the value that replaces the bracketed value, as in `] -> null`. */
  replacement: Value | undefined;
  /** The key, if the line reads as `key = value`. */
  key: Key | undefined;
  /** The block name, if the line reads as `name {`. */
  block: string | undefined;
  /** What follows the key or the block's name. */
  value: Member | undefined;
  /** The value, if the line reads as a list element. */
  element: Member | undefined;
}

const MARKED = /^\s*(?:([-+~!]|-\/\+|\+\/-) +)?(.*)$/;
const PLAN_BARE_KEY = /^([\w.:/@-]+) *= /;
const PLAN_BLOCK_START = /^([\w-]+)(?: "(?:[^"\\]|\\.){0,500}")? (\{\}?|\(known after apply\))$/;
const CLOSER = /^(?:[}\])]|EOT)(?: -> (.+))?$/;
const FORCES = " # forces replacement";
const RESPACED = / # whitespace changes(?: force replacement)?/;
const SENSITIVE: Value = { kind: "sensitive", value: UNLOGGED };
const EMPTY_OBJECT: Value = { kind: "object", entries: new Map() };
const UNPARSED_MEMBER: Member = { change: { prior: UNLOGGED, planned: UNLOGGED } };
const WORDS = new Map<string, Value>([
  ["null", null],
  ["true", true],
  ["false", false],
  ["(known after apply)", UNKNOWN],
  ["(sensitive value)", SENSITIVE],
  ["(sensitive, write-only attribute)", SENSITIVE],
  ["(sensitive)", SENSITIVE],
  ["(write-only attribute)", UNLOGGED],
  ["[]", { kind: "list", items: [] }],
  ["{}", EMPTY_OBJECT],
  ["jsonencode({})", "{}"],
  ["jsonencode([])", "[]"],
]);
const OPENERS = new Map<string, ContainerShape>([
  ["{", "object"],
  ["[", "list"],
  ["jsonencode(", "encoded"],
  ["<<-EOT", "heredoc"],
  ["<<~EOT", "heredoc"],
]);

function scalarOf(text: string): Value | undefined {
  if (text.startsWith('"')) {
    const whole = closingQuote(text, 0) === text.length - 1;
    return whole ? unescapeGo(text.slice(1, -1)).replaceAll("$${", "${").replaceAll("%%{", "%{") : undefined;
  }
  return /^-?\d[\d.e+-]*$/.test(text) ? numberFrom(text) : WORDS.get(text);
}

function sides(marker: string, value: Value): Sides {
  return { prior: marker === "+" ? ABSENT : value, planned: marker === "-" ? ABSENT : value };
}

function parsePlanMember(marker: string, text: string): Member | undefined {
  const opens = OPENERS.get(text);
  if (opens) return { opens };
  const [before, after] = splitAtArrow(text, " -> ");
  const prior = scalarOf(before);
  if (prior === undefined) return undefined;
  if (after === undefined) return { change: sides(marker, prior) };
  const planned = scalarOf(after);
  return planned === undefined ? undefined : { change: { prior, planned } };
}

function readKeyed(line: PlanLine, text: string): void {
  const keyEnd = text.startsWith('"') ? closingQuote(text, 0) + 1 : 0;
  const lead = keyEnd ? /^ *= /.exec(text.slice(keyEnd)) : PLAN_BARE_KEY.exec(text);
  if (!lead) return;
  line.key = keyEnd ? { key: interned(unescapeGo(text.slice(1, keyEnd - 1))) } : interned(lead[1] ?? "");
  line.value = parsePlanMember(line.marker, text.slice(keyEnd + lead[0].length)) ?? UNPARSED_MEMBER;
}

function readBlockStart(line: PlanLine, text: string): void {
  const block = PLAN_BLOCK_START.exec(text);
  if (!block) return;
  line.block = interned(block[1] ?? "");
  if (block[2] === "{") line.value = { opens: "block" };
  else if (block[2] === "{}") line.value = { change: sides(line.marker, EMPTY_OBJECT) };
  else line.value = { change: { prior: UNLOGGED, planned: UNKNOWN } };
}

function hiddenBy(comment: string): PlanLine["hides"] {
  if (/unchanged blocks? hidden/.test(comment)) return "blocks";
  return /hidden|^\.\.\.$|so its contents will not be displayed/.test(comment) ? "values" : undefined;
}

/** Parses a plan line. Memoized, because the instances of one resource share most of their lines. */
export const readPlanLine: (text: string) => Readonly<PlanLine> = memoized((whole) => {
  const marked = MARKED.exec(whole);
  const rest = marked?.[2] ?? "";
  const text = rest.replace(FORCES, "").replace(RESPACED, "").trimEnd().replace(/,$/, "");
  const closer = CLOSER.exec(text);
  const isComment = text === "" || text === "..." || text.startsWith("#");
  const line: PlanLine = {
    kind: isComment ? "comment" : closer ? "closer" : "member",
    marker: marked?.[1] === "!" ? "~" : (marked?.[1] ?? ""),
    forces: rest.endsWith(FORCES) || rest.includes(`${FORCES} `) || rest.endsWith(" changes force replacement"),
    respaced: RESPACED.test(rest),
    hides: isComment ? hiddenBy(text) : undefined,
    replacement: closer?.[1] === undefined ? undefined : scalarOf(closer[1]),
    key: undefined,
    block: undefined,
    value: undefined,
    element: undefined,
  };
  if (line.kind !== "member") return line;
  readKeyed(line, text);
  if (line.key !== undefined) return line;
  readBlockStart(line, text);
  line.element = parsePlanMember(line.marker, text);
  return line;
});
