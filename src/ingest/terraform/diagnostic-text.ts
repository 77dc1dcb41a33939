import { ADDRESS } from "../../model/address.js";
import type { Diagnostic, Inconsistency } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { parseInconsistency, stageOfSummary } from "./inconsistency.js";

const INCONSISTENCY_START =
  /^(?:When applying changes to|When expanding the plan for|Provider "|After the apply operation|After applying a )/;
const WITH = new RegExp(`^\\s*with (${ADDRESS}),$`, "u");
const SOURCE = /^\s*on .* line \d+(?:, in (resource|data) "([^"]+)" "([^"]+)"|, in .*)?:$/;
const SNIPPET = /^\s*\d+:(?: |$)|^\s+[├│]/;
/** A CI step, a wrapper or Pulumi saying only that the command failed. */
const ONLY_FAILED =
  /exit(?:ed with)? (?:code|status):? \d+|^(?:preview|update|import|refresh|destroy) failed|^Running (?:plan|apply)|^Terragrunt failed/i;
/** More lines than this are not searched for the ones that another stream put among them. */
const MOST_SHUFFLED = 12;

function isWhole(inconsistency: Inconsistency | undefined): boolean {
  return inconsistency?.problems.every((problem) => problem.kind !== "other") ?? false;
}

/** Finds the consistency message among lines that another stream's lines may be shuffled into. */
function findInconsistency(summary: string, lines: string[], at: Moment): Inconsistency | undefined {
  const first = lines.findIndex((line) => INCONSISTENCY_START.test(line));
  if (first < 0) return undefined;
  const rest = lines.slice(first);
  const closing = rest.findIndex((line) => line.startsWith("This is a bug in"));
  const parse = (chosen: string[]): Inconsistency | undefined => parseInconsistency(summary, chosen.join(" "), at);
  const paragraph = parse(rest.slice(0, rest.includes("") ? rest.indexOf("") : closing < 0 ? undefined : closing));
  if (isWhole(paragraph)) return paragraph;

  const [opening = "", ...others] = rest.slice(0, closing < 0 ? undefined : closing).filter(Boolean);
  // A paste may have put a blank line after every line, so all of them together come first.
  const whole = parse([opening, ...others]);
  if (isWhole(whole)) return whole;
  if (others.length > MOST_SHUFFLED || others.join("").length > 4000) return paragraph ?? whole;
  let best: Inconsistency | undefined;
  for (let chosen = 2 ** others.length - 1; chosen > 0; chosen--) {
    const candidate = parse([opening, ...others.filter((_, index) => chosen & (1 << index))]);
    if (candidate && isWhole(candidate) && candidate.text.length > (best?.text.length ?? 0)) best = candidate;
  }
  return best ?? paragraph ?? whole;
}

/** Makes a diagnostic of an error's summary and the lines under it, which have lost their box. */
export function parseDiagnostic(summary: string, lines: string[], boxed: boolean, at: Moment): Diagnostic {
  // A paste may have put the whole box on the summary's line.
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
  for (const line of lines) {
    const short = line.length < 2000;
    const subject = short ? WITH.exec(line)?.[1] : undefined;
    const source = short ? SOURCE.exec(line) : null;
    if (subject) diagnostic.address = subject;
    else if (source?.[1] && !diagnostic.address) {
      diagnostic.address = `${source[1] === "data" ? "data." : ""}${source[2]}.${source[3]}`;
      diagnostic.partialAddress = true;
    } else if (!source && !SNIPPET.test(line.slice(0, 80))) prose.push(line.trim());
  }
  // Without a box nothing marks the end, and what follows may be someone's prose.
  const paragraphs = prose
    .join("\n")
    .trim()
    .split(/\n{2,}/);
  diagnostic.detail = paragraphs.slice(0, boxed ? undefined : 2).join("\n\n");
  diagnostic.bare = !boxed && !diagnostic.address && prose.length === lines.length;
  if (diagnostic.bare && ONLY_FAILED.test(summary)) diagnostic.source = "wrapper";
  return diagnostic;
}
