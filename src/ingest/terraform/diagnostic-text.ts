import { ADDRESS, isResourceAddress } from "../../model/address.js";
import type { Diagnostic, Inconsistency } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { parseInconsistency, stageOfSummary } from "./inconsistency.js";
import { MASKED_ADDRESS } from "./masked-address.js";

const INCONSISTENCY_START =
  /^(?:When applying changes to|When expanding the plan for|Provider "|After the apply operation|After applying a )/;
const WITH = new RegExp(`^\\s*with (${MASKED_ADDRESS}),$`, "u");
const LEADING_ADDRESS = new RegExp(`^(${ADDRESS})(?: \\(\\w+\\))?(?:: )+`, "u");
const WITH_PROVIDER = /^\s*with (\S*provider\["\S+),$/;
const WRAPPED_SOURCE = /^\s+on \S+ line \d+,(?: in.*[^:])?$/;
const SOURCE = /^\s*on (.*?) line (\d+)(?:, in (resource|data) "([^"]+)" "([^"]+)"|, in .*)?:$/;
const SNIPPET = /^\s*\d+:(?: |$)|^\s+[├|][─-]{4}|^\s+\(source code not available\)/;
/** A line under a source snippet that shows the value of one of its expressions. */
const SNIPPET_VALUE = /^\s+[│|] /;
const ERROR_LIST = /(?:^|: )\d+ (?:errors?|error\(s\)|problems)(?: occurred)?:$|^Errors:$/;
/** A paragraph of fields, a list or a dump. Unlike prose, it cannot be someone's comment under a pasted error. */
const STRUCTURED = /^(?:[\w -]{1,30}[:=]\s|[*{[<-]|\w+\()/;
/** A message from a CI step, a wrapper or Pulumi that says only that the command failed. */
const GENERIC_FAILURE_SUMMARY =
  /exit(?:ed with)? (?:code|status):? \d+|^(?:preview|update|import|refresh|destroy) failed|^Running (?:plan|apply)/i;
/** Above this many lines, do not try to filter out lines interleaved from another stream. */
const MAX_INTERLEAVED_LINES = 12;

function isFullyParsed(inconsistency: Inconsistency | undefined): boolean {
  return inconsistency?.problems.every((problem) => problem.kind !== "other") ?? false;
}

/** Finds the consistency message among lines that may be interleaved with another stream's lines. */
function findInconsistency(summary: string, lines: string[], at: Moment): Inconsistency | undefined {
  const first = lines.findIndex((line) => INCONSISTENCY_START.test(line));
  if (first < 0) return undefined;
  const rest = lines.slice(first);
  const closing = rest.findIndex((line) => line.startsWith("This is a bug in"));
  const parse = (chosen: string[]): Inconsistency | undefined => parseInconsistency(summary, chosen.join(" "), at);
  const paragraph = parse(rest.slice(0, rest.includes("") ? rest.indexOf("") : closing < 0 ? undefined : closing));
  if (isFullyParsed(paragraph)) return paragraph;

  const [opening = "", ...others] = rest.slice(0, closing < 0 ? undefined : closing).filter(Boolean);
  // Pasted text may have a blank line after every line, so first try all the lines together.
  const whole = parse([opening, ...others]);
  if (isFullyParsed(whole)) return whole;
  if (others.length > MAX_INTERLEAVED_LINES || others.join("").length > 4000) return paragraph ?? whole;
  let best: Inconsistency | undefined;
  for (let chosen = 2 ** others.length - 1; chosen > 0; chosen--) {
    const candidate = parse([opening, ...others.filter((_, index) => chosen & (1 << index))]);
    if (candidate && isFullyParsed(candidate) && candidate.text.length > (best?.text.length ?? 0)) best = candidate;
  }
  return best ?? paragraph ?? whole;
}

/** Builds a diagnostic from an error's summary and the lines under it, with the box characters already removed. */
export function parseDiagnostic(summary: string, lines: string[], boxed: boolean, at: Moment): Diagnostic {
  // In pasted text, the whole box may be on the summary's line.
  const glued = summary.search(/[│|]? When (?:applying changes to|expanding the plan for) /);
  if (glued > 0) {
    const rest = summary.slice(glued).split(/ ?[│╵] ?| (?=This is a bug in)/);
    return parseDiagnostic(summary.slice(0, glued).replaceAll("│", "").trim(), [...rest, ...lines], boxed, at);
  }
  const trimmed = lines.map((line) => line.trim());
  const inconsistency = !summary || stageOfSummary(summary) ? findInconsistency(summary, trimmed, at) : undefined;
  if (inconsistency) {
    const { address, text } = inconsistency;
    return { summary, detail: text, address, inconsistency, source: "console", at };
  }
  const diagnostic: Diagnostic = { summary, detail: "", source: "console", at };
  const prose: string[] = [];
  /** The number of lines above the resource and its source line. These lines continue the summary. */
  let summaryLineCount = 0;
  let inSnippet = false;
  for (const line of rejoinSourceLines(lines)) {
    const short = line.length < 2000;
    const resource = short ? WITH.exec(line)?.[1] : undefined;
    const source = short ? SOURCE.exec(line) : null;
    const provider = short ? WITH_PROVIDER.exec(line)?.[1] : undefined;
    if (resource) diagnostic.address = resource;
    else if (provider) diagnostic.vertex = provider;
    else if (source) {
      const [, file = "", number, mode, type, name] = source;
      diagnostic.configuredAt ??= { file, line: Number(number) };
      if (mode && !diagnostic.address) {
        diagnostic.address = `${mode === "data" ? "data." : ""}${type}.${name}`;
        diagnostic.partialAddress = true;
      }
    } else if (inSnippet && SNIPPET_VALUE.test(line)) prose.push(line.replace(SNIPPET_VALUE, "* "));
    else if (!inSnippet || !SNIPPET.test(line.slice(0, 80))) prose.push(line.trim());
    if (resource || source) summaryLineCount = prose.length;
    inSnippet = source !== null || (inSnippet && line.trim() !== "");
  }
  const rest = paragraphsOf(prose.slice(summaryLineCount));
  // Without a box nothing marks the end, and later paragraphs may be someone's comments on the pasted error.
  const end = rest.findIndex((text, index) => index > 1 && !STRUCTURED.test(text) && !rest[index - 1]?.endsWith(":"));
  const kept = boxed || end < 0 ? rest : rest.slice(0, end);
  diagnostic.detail = [...paragraphsOf(prose.slice(0, summaryLineCount)), ...kept].join("\n\n");
  diagnostic.bare = !boxed && !diagnostic.address && prose.length === lines.length;
  if (diagnostic.bare && GENERIC_FAILURE_SUMMARY.test(summary)) diagnostic.source = "wrapper";
  return diagnostic;
}

/** Rejoins the `with …` and `on … line N` lines that a narrow terminal has wrapped. */
function rejoinSourceLines(lines: string[]): string[] {
  const whole: string[] = [];
  for (const line of lines) {
    const last = whole.at(-1) ?? "";
    const isRest = line.endsWith(":") ? WRAPPED_SOURCE.test(last) : line.endsWith(",") && last === "  with";
    whole.push(isRest ? `${whole.pop()} ${line}` : line);
  }
  return whole;
}

function paragraphsOf(lines: string[]): string[] {
  const text = lines.join("\n").trim();
  return text ? text.split(/\n{2,}/) : [];
}

/** Older Terraform versions name the resource only as a prefix of the summary. Moves that prefix to `address`. */
function withLeadingAddress(diagnostic: Diagnostic): Diagnostic {
  const { address, vertex, summary } = diagnostic;
  const [lead, named] = (address || vertex ? null : LEADING_ADDRESS.exec(summary)) ?? [];
  if (!lead || !named?.includes("_") || !isResourceAddress(named) || /\.(?:tf|go|sh|py|json)$/.test(named))
    return diagnostic;
  return { ...diagnostic, address: named, summary: summary.slice(lead.length), bare: false };
}

/** Splits a list under a heading such as "2 errors occurred:" into its errors. Any other error stays whole. */
export function listedErrors(diagnostic: Diagnostic): Diagnostic[] {
  const { summary, detail } = diagnostic;
  // If the heading only ends a longer summary, the list gives the reasons for a single error.
  const isList = ERROR_LIST.exec(summary)?.index === 0 && /^[*-] /.test(detail);
  const items = isList ? detail.split(detail.startsWith("*") ? /^\s*\* /m : /^- /m).slice(1) : [];
  const errors = items
    .map((item) => item.trim().split("\n"))
    // The heading of a nested list is not an error itself.
    .filter(([first = ""]) => !ERROR_LIST.test(first))
    .map(([first = "", ...rest]) => ({ ...diagnostic, summary: first, detail: rest.join("\n").trim() }));
  return (errors.length ? errors : [diagnostic]).map(withLeadingAddress);
}
