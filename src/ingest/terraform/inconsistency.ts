import type { Inconsistency, Problem } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { memoized } from "../../model/text.js";
import { UNLOGGED } from "../../model/value.js";
import { MASKED_ADDRESS } from "./masked-address.js";
import { parseProblem } from "./problem.js";

const SLOTS: Record<string, string> = {
  ADDR: `(?<address>${MASKED_ADDRESS})(?: \\(?deposed object \\w+\\)?)?`,
  PROV: String.raw`"(?<provider>(?:[^"\\]|\\.){0,500})"`,
  PROBLEM: "(?<problem>.*)",
  PATH: String.raw`(?<path>[.[]\S{0,2000}?)`,
};

function pattern(template: string): RegExp {
  return new RegExp(`^${template.replace(/ADDR|PROV|PROBLEM|PATH/g, (slot) => SLOTS[slot] ?? slot)}`, "su");
}

type InconsistencyFormat = [stage: Inconsistency["stage"], pattern: RegExp];

const EXPANDING = "When expanding the plan for ADDR to include new values learned so far during apply, ";
const ACTION_CHANGE = String.raw`from (?<from>\w+) to (?<to>\w+)`;

const ERRORS: InconsistencyFormat[] = [
  [
    "result",
    pattern("When applying changes to ADDR, provider PROV produced an unexpected new value(?::| for) PROBLEM"),
  ],
  ["final-plan", pattern(`${EXPANDING}provider PROV produced an invalid new value for PROBLEM`)],
  ["final-plan", pattern(`${EXPANDING}provider PROV changed the planned action ${ACTION_CHANGE}`)],
  ["final-plan", pattern(`${EXPANDING}the planned action changed ${ACTION_CHANGE}`)],
  ["invalid-result", pattern("Provider PROV planned an invalid value for ADDR.{0,2000}? during refresh")],
  ["plan", pattern("Provider PROV planned an invalid value for ADDRPROBLEM")],
  ["plan", pattern("Provider PROV planned a non-null destroy value for ADDR")],
  ["plan", pattern('Provider PROV has indicated "requires replacement" on ADDR')],
  [
    "invalid-result",
    pattern("After the apply operation, the provider still indicated an unknown value for ADDRPATH?\\.(?: |$)"),
  ],
  ["invalid-result", pattern("After applying a \\w+ plan, the provider returned a (?:non-)?null object for ADDR")],
  ["invalid-result", pattern("Provider PROV did not return an error when applying changes for ADDR")],
  ["invalid-result", pattern("Provider PROV produced an? (?:invalid (?:nil )?|null )?value (?:after apply )?for ADDR")],
  ["invalid-result", pattern('Provider PROV returned a value for the write-only attribute "ADDRPATH?"')],
  ["invalid-result", pattern("Provider PROV returned an identity .{0,200}?for ADDR")],
];

const WARNINGS: InconsistencyFormat[] = [
  ["refresh", pattern("Provider PROV produced an unexpected new value for ADDR during refresh")],
  ["refresh", pattern('Provider PROV produced an invalid new value containing null blocks for "ADDR"')],
  ["result", pattern("Provider PROV produced an unexpected new value for ADDR, but we are tolerating")],
  ["plan", pattern("Provider PROV produced an invalid plan for ADDR, but we are tolerating")],
];

/** Extracts a name such as `hashicorp/aws` from any provider spelling in Terraform's messages. */
const providerName = memoized((quoted) => {
  const source = /\[\\"([^\\]*)/.exec(quoted)?.[1] ?? quoted;
  return source.split("/").slice(-2).join("/").replace(/^-\//, "");
});

function problemsOf(groups: Record<string, string | undefined>, at: Moment): Problem[] {
  if (groups.problem !== undefined) return [parseProblem(groups.problem.trim().replace(/\.$/, ""), at)];
  if (groups.path === undefined) return [];
  const { path } = parseProblem(`${groups.path}: `, at);
  return [{ path, kind: "still-unknown", was: UNLOGGED, now: UNLOGGED, text: groups.path, at }];
}

function matchInconsistency(forms: InconsistencyFormat[], text: string, at: Moment): Inconsistency | undefined {
  for (const [stage, form] of forms) {
    const groups = form.exec(text)?.groups;
    if (!groups?.address) continue;
    return {
      stage,
      tolerated: forms === WARNINGS,
      address: groups.address,
      provider: groups.provider && providerName(groups.provider),
      problems: problemsOf(groups, at),
      actions: groups.from ? { from: groups.from, to: groups.to } : undefined,
      text,
      at,
    };
  }
  return undefined;
}

/** Parses the first paragraph of an error's detail, joined into one line, if it is a Terraform consistency message. */
export function parseInconsistency(summary: string, paragraph: string, at: Moment): Inconsistency | undefined {
  const inconsistency = matchInconsistency(ERRORS, paragraph, at);
  // The write-only message is the same in a plan and after an apply.
  if (inconsistency && summary.endsWith("invalid plan")) inconsistency.stage = "plan";
  return inconsistency;
}

/** Reads the first line of a warning, whose problems follow as a list. */
export function parseWarning(message: string, at: Moment): Inconsistency | undefined {
  return matchInconsistency(WARNINGS, message, at);
}

/** The stage that an error's summary names, for logs that lack the detail. */
export function stageOfSummary(summary: string): Inconsistency["stage"] | undefined {
  if (!/^(?:Provider|Terraform|OpenTofu) (?:produced|returned) /.test(summary)) return undefined;
  if (summary.includes("inconsistent final plan")) return "final-plan";
  if (summary.includes("inconsistent result")) return "result";
  return summary.includes("invalid plan") ? "plan" : "invalid-result";
}
