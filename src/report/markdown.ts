import type { Coverage } from "../model/coverage.js";
import { type Evidence, type Finding, POINTS, type Point } from "../model/finding.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import { counted } from "../model/text.js";
import { stringify } from "../model/value.js";
import { packageVersion } from "../scan/package.js";
import type { Report } from "../scan/scan.js";
import { excerptOf } from "./excerpt.js";
import { clipEnd, clipPath } from "./layout.js";
import { code, fenced, prose, table } from "./markdown-syntax.js";
import { stepOf } from "./step.js";

/** GitHub takes 65,536 characters in an issue or a comment. This is in bytes, and leaves room for a few words. */
const MOST_BYTES = 62_000;
const LIST_BYTES = 4_000;
/** An excerpt gets no less than this while there is room, however many findings follow. */
const LEAST_EXCERPT = 16_000;
const MOST_LISTED = 12;

const EXPECTED = new Map([
  ["inconsistent-plan", "The apply carries out the plan."],
  ["invalid-plan", "The provider plans what the configuration says."],
  ["invalid-result", "The provider returns a whole, known object after the apply."],
  ["vanished", "The object can be read after it is written."],
  ["forced-replacement", "The resource is kept."],
  ["null-value", "The provider returns a value of the type that its schema declares."],
  ["crash", "The run ends with a result or an error, and no panic."],
  ["api-error", "The API accepts the request."],
  ["run-failed", "The run succeeds."],
]);

function valueText(value: unknown): string {
  return code(clipEnd(stringify(value), 400));
}

function subjectOf({ rule, address, attribute }: Finding): string {
  const names = [address, attribute].flatMap((name) => (name ? code(clipEnd(name, 300)) : []));
  return names.length ? `${rule} in ${names.join(", ")}` : rule;
}

function versionsOf({ findings, coverage: { tool, providers } }: Report): string {
  const blamed = findings.flatMap(({ provider }) => provider ?? []);
  const programs = [...(tool ? [tool] : []), ...(blamed.length ? blamed : providers)];
  const named = programs.map(({ name, version }) => `${name} ${version ?? "(version not in the log)"}`);
  const listed = [...new Set(named)].slice(0, MOST_LISTED).map((text) => prose(clipEnd(text, 100)));
  return `**Versions:** ${listed.join(", ") || "not in the log"}`;
}

function whereOf({ method, path = "", action, status, field, file, line }: Evidence): string {
  const call = method === undefined ? "" : (action ?? `${method} ${clipPath(path, 100)}`);
  const facts = [call && code(call), status, field && code(clipEnd(field, 200)), code(`${clipPath(file, 40)}:${line}`)];
  return facts.filter(Boolean).join(" ");
}

function pointRow(finding: Finding, point: Point): string[] {
  const { evidence, isFaulty, value, note } = stepOf(finding, point);
  return [
    isFaulty ? `**${point}** ✗` : point,
    value === undefined ? `*${prose(note)}*` : valueText(value),
    evidence ? whereOf(evidence) : "",
  ];
}

function valuesOf(finding: Finding): string {
  if (finding.rule === "value-mismatch" && finding.attribute) {
    const rows = POINTS.map((point) => pointRow(finding, point));
    return table(["Step", "Value", "Where"], rows);
  }
  const keys = (["prior", "planned", "removed"] as const).filter((key) => finding[key] !== undefined);
  const rows = keys.map((key) => [key, valueText(finding[key])]);
  return rows.length ? table(["Step", "Value"], rows) : "";
}

function expectedOf({ rule, planned }: Finding): string {
  if (rule !== "value-mismatch") return EXPECTED.get(rule) ?? "";
  return `The API and the state hold the planned value${planned === undefined ? "" : `, ${valueText(planned)}`}.`;
}

function describe(finding: Finding): string {
  const { severity, message, cause, details = [], triggers } = finding;
  const expected = expectedOf(finding);
  const facts = [...details, ...(triggers?.length ? [`Possible triggers: ${triggers.join(", ")}.`] : [])];
  const paragraphs = [
    `## ${severity}: ${subjectOf(finding)}`,
    expected && `**Expected:** ${expected}`,
    `**Actual:** ${prose(clipEnd(message, 600))}${cause ? ` (cause: ${cause})` : ""}`,
    valuesOf(finding),
    ...facts.slice(0, MOST_LISTED).map((fact) => `**Note:** ${prose(clipEnd(fact, 600))}`),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

/** The finding with as much of its proof as `room` bytes hold. */
function sectionOf(finding: ProvenFinding, room: number): string {
  const description = describe(finding);
  const parts = finding[PROOF] ?? [];
  for (let size = room - description.length; parts.length && size > 500; size *= 0.7) {
    const excerpt = fenced(excerptOf(parts, finding, size));
    const section = `${description}\n\n<details><summary>Proof from the log</summary>\n\n${excerpt}\n\n</details>`;
    if (Buffer.byteLength(section) <= room) return section;
  }
  return description;
}

function leftOut(findings: readonly Finding[]): string {
  const list = [`${counted(findings.length, "more finding")} did not fit. \`--format json\` lists them all.\n`];
  let room = LIST_BYTES;
  for (const finding of findings) {
    const item = `- ${subjectOf(finding)}`;
    room -= Buffer.byteLength(item) + 1;
    if (room < 0) break;
    list.push(item);
  }
  return list.join("\n");
}

function footerOf({ notes }: Coverage, hasProof: boolean): string {
  const gaps = [...new Set(notes.map(({ message }) => message))]
    .slice(0, 5)
    .map((message) => `**Not checked:** ${prose(clipEnd(message, 300))}`);
  const proof = hasProof ? " Each proof is the log's own content, cut down and rewritten in one format." : "";
  return [...gaps, `<sub>Written by tflog-scan ${packageVersion()}.${proof}</sub>`].join("\n\n");
}

/** A bug report that fits in a GitHub issue. Scanning it gives its findings again, if the scan kept their proofs. */
export function renderMarkdown(report: Report): Iterable<string> {
  const findings: readonly ProvenFinding[] = report.findings;
  const hasProof = findings.some((finding) => finding[PROOF]);
  const versions = versionsOf(report);
  const footer = footerOf(report.coverage, hasProof);
  const sections = findings.length ? [] : ["No problems found."];
  let room = MOST_BYTES - LIST_BYTES - Buffer.byteLength(versions + footer);
  for (const [index, finding] of findings.entries()) {
    const section = sectionOf(finding, Math.max(LEAST_EXCERPT, room / (findings.length - index)));
    room -= Buffer.byteLength(section);
    sections.push(room < 0 ? leftOut(findings.slice(index)) : section);
    if (room < 0) break;
  }
  return [`${[versions, ...sections, footer].join("\n\n")}\n`];
}
