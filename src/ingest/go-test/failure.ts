import type { Diagnostic } from "../../model/diagnostic.js";
import { saysPlanNotEmpty } from "../plan/failed-tests.js";
import type { SecretFinder } from "../secrets/finder.js";
import { describeDifferences, differencesIn } from "./state-difference.js";

const NOT_EQUIVALENT = /^.*?((?:ImportStateVerify a|IDRefreshName a|A)ttributes not equivalent)\./;
const TERRAFORM_ERROR = /^\s*(?:Error: |╷)/;
const PLANNED_RESOURCE = /^\s*# \S.* (?:will|must) be (?!read )/;
const PLANNED_EDIT = /^\s*[-+~] +"?([\w.-]+)"? +[={]/;
/** The message of a failed set-element check ends with the resource's whole state. */
const WHOLE_STATE = / in state: map\[string\]string\{.*/;
/** Captures the attribute that a failed check names, and the text that contains its values. */
const CHECKED = /(?:Attribute|Output) ['"]([^'"]+)['"](.*)|at path: (\S+), err: (.*)/;
const CHECKED_VALUE = /"((?:[^"\\]|\\.)+)"|expected value (.+?) for \w+ check|got: (.+)/g;

export type TestFailureText = Pick<Diagnostic, "summary" | "detail" | "source">;

/** Reports a value under its attribute's name. These messages put the two too far apart for a text search to link. */
function findSecret(secrets: SecretFinder, attribute: string, value: string): void {
  const names = attribute.split(".").filter((name) => !/^(?:\d+|[#%])$/.test(name));
  if (!/[#%]$/.test(attribute)) secrets.inValue(value, names.at(-1), names.findLast(secrets.isSecretName));
}

function findSecretsInCheck(secrets: SecretFinder, line: string): void {
  const [, name, rest, path = "", pathRest = ""] = CHECKED.exec(line) ?? [];
  // Drop the resource address at the start of the path, since its words are not part of the attribute's name.
  const attribute = name ?? path.replace(/^(?:data\.)?[^.]+\.[^.]+\./, "");
  for (const [, quoted, expected, got] of (rest ?? pathRest).matchAll(CHECKED_VALUE))
    findSecret(secrets, attribute, quoted ?? expected ?? got ?? "");
}

function notEquivalent(title: string, lines: readonly string[], secrets: SecretFinder): TestFailureText {
  const differences = differencesIn(lines);
  for (const { name, applied, compared } of differences)
    for (const value of [applied, compared]) if (value) findSecret(secrets, name, value.slice(1, -1));
  const { summary, detail } = describeDifferences(differences, title.startsWith("Import") ? "import" : "refresh");
  return { summary: summary ? `${title}: ${summary}` : title, detail, source: "console" };
}

/** Whether a message says only that Terraform failed. Terraform's own error is printed under it. */
function onlyWrapsError(text: string, lines: readonly string[]): boolean {
  if (/expected (?:an )?error/.test(text)) return false;
  return (
    /: exit status \d+$/.test(text) ||
    (text.endsWith(":") && TERRAFORM_ERROR.test(lines.find((line) => line.trim()) ?? ""))
  );
}

/** The lines up to the first blank one, which is where a list of failed checks ends. */
function firstParagraph(text: string, lines: readonly string[]): string[] {
  const start = text.endsWith(":") && lines[0]?.trim() === "" ? 1 : 0;
  const rest = lines.slice(start).map((line) => line.trim());
  const end = rest.findIndex((line) => /^(?:$|stdout:?$|```)/.test(line) || TERRAFORM_ERROR.test(line));
  return end < 0 ? rest : rest.slice(0, end);
}

/**
 * Describes a test failure from its first line and the lines under it. Returns undefined if those lines are a non-empty
 * plan, which is reported as a finding instead.
 */
export function describeTestFailure(
  text: string,
  lines: readonly string[],
  secrets: SecretFinder,
): TestFailureText | undefined {
  const title = NOT_EQUIVALENT.exec(text)?.[1];
  if (title) return notEquivalent(title, lines, secrets);
  if (onlyWrapsError(text, lines)) return { summary: text, detail: "", source: "wrapper" };
  if (saysPlanNotEmpty(text) && lines.some((line) => PLANNED_RESOURCE.test(line))) return undefined;
  if (text.endsWith(" action with plan")) {
    const names = new Set(lines.flatMap((line) => PLANNED_EDIT.exec(line)?.[1] ?? []));
    const detail = names.size ? `The plan changes ${[...names].join(", ")}.` : "";
    return { summary: text.replace(/ with plan$/, ""), detail, source: "console" };
  }
  const [summary = "", ...items] = [text, ...firstParagraph(text, lines)].map((line) => line.replace(WHOLE_STATE, ""));
  for (const line of [summary, ...items]) findSecretsInCheck(secrets, line);
  const detail = items.map((item) => `* ${item.replace(/^\* /, "")}`).join("\n");
  return { summary: summary.replace(/:$/, ""), detail, source: "console" };
}
