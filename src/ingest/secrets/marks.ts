import type { Found } from "./credential.js";
import { readBrackets } from "./nested.js";
import { readQuoted } from "./quoted.js";

const PULUMI_SECRET = "1b47061264138c4ac30d75fd1eb44270";
const PULUMI_VALUE = /(?:value|plaintext)\\{0,7}"?: ?/;
const CTY_MARK = /"\)\.(?:Mark|WithMarks)\(/g;
const CTY_STRING = 'cty.StringVal("';

function leadOf(text: string, start: number): string {
  return text.slice(Math.max(0, start - 10), start);
}

/** Reports the strings of the JSON value at `start`, and returns where it ends. */
function readJsonValue(text: string, start: number, found: Found): number {
  const leaf = (value: string, at: number): void => found(value.replace(/^"(.*)"$/s, "$1"), leadOf(text, at));
  if (text[start] === "{" || text[start] === "[") return readBrackets(text, start, leaf, () => false);
  const quoted = readQuoted(text, start);
  if (quoted) leaf(quoted.value, quoted.start);
  return quoted?.end ?? start;
}

function findPulumiSecrets(text: string, found: Found): void {
  for (let at = text.indexOf(PULUMI_SECRET); at >= 0; at = text.indexOf(PULUMI_SECRET, at + 1)) {
    const member = PULUMI_VALUE.exec(text.slice(at, at + 300).split("}", 1)[0] ?? "");
    if (member) at = readJsonValue(text, at + member.index + member[0].length, found);
  }
}

function findMarkedStrings(text: string, found: Found): void {
  let from = 0;
  for (const { index } of text.matchAll(CTY_MARK)) {
    const opening = text.slice(from, index).lastIndexOf(CTY_STRING);
    const quoted = opening < 0 ? undefined : readQuoted(text, from + opening + CTY_STRING.length - 1);
    if (quoted?.end === index + 1) found(quoted.value, leadOf(text, quoted.start));
    from = index;
  }
}

/** Finds values that cty or Pulumi marks as secret in unparsed text, such as a fragment or a skipped line. */
export function findMarkedSecrets(text: string, found: Found): void {
  findPulumiSecrets(text, found);
  if (text.includes("Mark")) findMarkedStrings(text, found);
}
