import { parseJson } from "../../api/body/json.js";
import { documentOf } from "../../compare/document.js";
import { type Finding, POINTS } from "../../model/finding.js";
import type { ProofPart } from "../../model/proof.js";
import { type Json, textOf } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { escapesOf } from "../../redact/encodings.js";
import { distinguishingLeaves } from "./differences.js";
import { type Choose, LARGE_GROUP_SIZE, thinBrackets, thinForm, thinXml } from "./members.js";

/** A leaf that occurs in more members than this, such as `true`, does not identify the member that differs. */
const MAX_MEMBERS_WITH_LEAF = 3;
const LONG_STRING = 1_000;
/** Characters kept on each side of where two long lines differ. */
const STRING_CONTEXT_CHARS = 80;
const LEAF = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|(?<=>)[^<>]+(?=<\/)|-?\d[\d.]*/g;
const INDEXED = /([\w-]+)\[(\d+)\]/g;

function leavesInMemberText(member: string): string[] {
  return (member.match(LEAF) ?? []).map((leaf) =>
    !leaf.startsWith('"') ? leaf : leaf.includes("\\") ? textOf(parseJson(leaf).json) : leaf.slice(1, -1),
  );
}

function holdersOf(members: readonly string[], distinguishing: ReadonlySet<string>): boolean[] {
  const held = members.map((member) => new Set(leavesInMemberText(member).filter((leaf) => distinguishing.has(leaf))));
  const counts = new Map<string, number>();
  for (const leaves of held) for (const leaf of leaves) counts.set(leaf, (counts.get(leaf) ?? 0) + 1);
  return held.map((leaves) => [...leaves].some((leaf) => (counts.get(leaf) ?? 0) <= MAX_MEMBERS_WITH_LEAF));
}

function sharedLength(texts: readonly string[], charAt: (text: string, offset: number) => string | undefined): number {
  const [first = ""] = texts;
  let length = 0;
  while (length < first.length && texts.every((text) => charAt(text, length) === charAt(first, length))) length++;
  return length;
}

/** Shortens one of several long strings by removing most of what they have in common. */
function shortString(text: string, all: readonly string[], distinguishing: ReadonlySet<string>): string {
  if (documentOf(text) !== undefined) return thinBrackets(text, ({ members }) => holdersOf(members, distinguishing));
  const lines = text.split("\n");
  if (lines.length >= LARGE_GROUP_SIZE) return lines.filter((line) => distinguishing.has(line)).join("\n");
  const start = Math.max(0, sharedLength(all, (one, offset) => one.at(offset)) - STRING_CONTEXT_CHARS);
  const cut = Math.max(0, sharedLength(all, (one, offset) => one.at(-1 - offset)) - STRING_CONTEXT_CHARS);
  return `${start ? "…" : ""}${text.slice(start, Math.max(start + STRING_CONTEXT_CHARS, text.length - cut))}${cut ? "…" : ""}`;
}

function withShortStrings(text: string, values: readonly Json[], distinguishing: ReadonlySet<string>): string {
  const strings = [...new Set(values.filter((value) => typeof value === "string"))];
  const long = strings.filter(({ length }) => length > LONG_STRING).sort((one, other) => other.length - one.length);
  return long.reduce((result, whole) => {
    const short = escapesOf(shortString(whole, strings, distinguishing));
    return escapesOf(whole).reduce((done, form, at) => done.replaceAll(form, () => short[at] ?? ""), result);
  }, text);
}

/**
 * Shortens a proof by removing the elements, entries and lines of a large value that are the same in the planned, sent,
 * returned and stored values. They are removed from the plan, the bodies and the warning alike, so the rest still
 * reproduces the finding. A kept element's index becomes 0.
 */
export function focusedProof(parts: readonly ProofPart[], finding: Finding): ProofPart[] {
  const { attribute = "", evidence, prior } = finding;
  const points = POINTS.flatMap((point) => (finding[point] === undefined ? [] : [finding[point]]));
  const values = points.length < 2 && prior !== undefined ? [...points, prior] : points;
  const distinguishing = distinguishingLeaves(values);
  const paths = [attribute, ...evidence.flatMap(({ field }) => field ?? [])];
  const steps = paths.flatMap((path) => path.match(/[\w-]+/g) ?? []).filter((step) => /\D/.test(step));
  const names = new Set([...steps, "cty"].map(stemOf));
  const indexes = new Map([...attribute.matchAll(INDEXED)].map(([, name = "", at]) => [stemOf(name), Number(at)]));
  const renumbered = new Set<string>();

  const choose: Choose = (group) => {
    const under = group.names.map(stemOf).findLast((name) => names.has(name));
    if (under === undefined) return group.members.map(() => true);
    const holders = holdersOf(group.members, distinguishing);
    const index = indexes.get(under);
    const isNamed = (member: string): boolean => names.has(stemOf(/^\W*"([\w-]+)" ?[:=]/.exec(member)?.[1] ?? "-"));
    if (index === undefined) return group.members.map((member, at) => holders[at] === true || isNamed(member));
    renumbered.add(under);
    // The API may return the elements in a different order from the plan.
    const kept = holders[index] || !holders.includes(true) ? index : holders.indexOf(true);
    return holders.map((_, at) => at === kept);
  };
  const thin = (text: string, isBody: boolean): string => {
    const short = withShortStrings(text, values, distinguishing);
    if (isBody && /^\s*</.test(short)) return thinXml(short, choose);
    return isBody && /^[\w.%-]+=/.test(short) ? thinForm(short, choose) : thinBrackets(short, choose);
  };
  const thinned = parts.map(({ text, body }) => ({ text: thin(text, false), body: body && thin(body, true) }));
  const renumber = (step: string, name: string): string => (renumbered.has(stemOf(name)) ? `${name}[0]` : step);
  return thinned.map(({ text, body }) => ({ text: text.replace(/(?<=[ \]]\.)([\w-]+)\[\d+\]/g, renumber), body }));
}
