import { ruleNamed } from "../detectors/index.js";
import { type Evidence, type Finding, POINTS, type Point } from "../model/finding.js";
import { PROOF, type ProofPart, type ProvenFinding } from "../model/proof.js";
import { counted } from "../model/text.js";
import { stringify } from "../model/value.js";
import { packageVersion } from "../scan/package.js";
import type { Report } from "../scan/scan.js";
import { differenceOf } from "./finding-plain.js";
import { clipEnd, clipPath, styleOf } from "./layout.js";
import { excerptOf } from "./markdown/excerpt.js";
import { focusedProof } from "./markdown/focus.js";
import { requestIdsIn } from "./markdown/request-ids.js";
import { code, fenced, markdownTable, prose } from "./markdown-syntax.js";
import { printableHcl } from "./printable.js";
import { stepOf } from "./step.js";
import { summaryLines } from "./text.js";

/**
 * GitHub allows 65,536 characters in an issue or a comment. This limit is in bytes, and leaves room to add a few words.
 */
const REPORT_BYTES = 62_000;
const LIST_BYTES = 4_000;
/** The minimum size for an excerpt while there is room, however many findings follow. */
const MIN_EXCERPT_BYTES = 16_000;
/** A list of versions or notes shows this many items, and counts the rest. */
const MAX_LIST_ITEMS = 12;
/** A longer value is truncated in the table, and the part that differs is shown below it. */
const MAX_TABLE_VALUE_LENGTH = 200;

function cappedList(items: readonly string[]): string[] {
  const rest = items.length - MAX_LIST_ITEMS;
  return rest > 0
    ? [...items.slice(0, MAX_LIST_ITEMS), `and ${rest} more (use --format json to list all)`]
    : [...items];
}

function valueCodeSpan(value: unknown): string {
  return code(clipEnd(stringify(value), MAX_TABLE_VALUE_LENGTH));
}

function captionOf({ rule, address, attribute, field }: Finding): string {
  const names = [address, attribute ?? field].flatMap((name) => (name ? code(clipEnd(name, 300)) : []));
  return names.length ? `${rule} in ${names.join(", ")}` : rule;
}

function versionsLineOf({ findings, coverage: { tool, providers } }: Report): string {
  const blamed = findings.flatMap(({ provider }) => provider ?? []);
  const programs = [...(tool ? [tool] : []), ...(blamed.length ? blamed : providers)];
  const named = programs.map(({ name, version }) => `${name} ${version ?? "(version not in the log)"}`);
  const shown = cappedList([...new Set(named)]).map((text) => prose(clipEnd(text, 100)));
  return `**Versions:** ${shown.join(", ") || "not in the log"}`;
}

function whereOf({ method, path = "", action, status, field, file, line }: Evidence): string {
  const call = method === undefined ? "" : (action ?? `${method} ${clipPath(path, 100)}`);
  const facts = [call && code(call), status, field && code(clipEnd(field, 200)), code(`${clipPath(file, 40)}:${line}`)];
  return facts.filter(Boolean).join(" ");
}

function pointTableRow(finding: Finding, point: Point): string[] {
  const { evidence, isFaulty, value, note } = stepOf(finding, point);
  return [
    isFaulty ? `**${point}** ✗` : point,
    value === undefined ? `*${prose(note)}*` : valueCodeSpan(value),
    evidence ? whereOf(evidence) : "",
  ];
}

function valuesTableOf(finding: Finding): string {
  const points = ruleNamed(finding.rule)?.points;
  const before = finding.evidence.find(({ role }) => role === "before");
  if (before) {
    const rows = (["sent", "returned"] as const).map((point) => pointTableRow(finding, point));
    return markdownTable(
      ["Step", "Value", "Where"],
      [["before", valueCodeSpan(finding.prior), whereOf(before)], ...rows],
    );
  }
  if (points && finding.cause && finding.attribute) {
    const rows = points.map((point) => pointTableRow(finding, point));
    return markdownTable(["Step", "Value", "Where"], rows);
  }
  const keys = (["prior", ...POINTS, "removed"] as const).filter((key) => finding[key] !== undefined);
  const rows = keys.map((key) => [key, valueCodeSpan(finding[key])]);
  return rows.length ? markdownTable(["Step", "Value"], rows) : "";
}

function differenceText(finding: Finding): string {
  const [title, ...lines] = differenceOf(finding, MAX_TABLE_VALUE_LENGTH);
  return title ? `**What differs,** ${title}\n\n${fenced(lines.join("\n"), "diff")}` : "";
}

function requestIdsText(finding: ProvenFinding): string {
  const ids = requestIdsIn(finding[PROOF] ?? []).map(
    ({ call, name, id }) =>
      `- ${code(clipEnd(`${name}: ${id}`, MAX_TABLE_VALUE_LENGTH))} for ${code(clipEnd(call, MAX_TABLE_VALUE_LENGTH))}`,
  );
  return ids.length ? `**API request ids:**\n\n${ids.join("\n")}` : "";
}

/** Partial HCL is useless, so HCL that does not fit is left out entirely. */
function remedyText({ advice, remedy }: Finding): string {
  if (!remedy) return "";
  // Text between backticks is a command or a flag, which Markdown escapes would corrupt.
  const sentences = clipEnd(advice, 600)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 ? code(part) : prose(part)));
  const hcl =
    remedy.length <= LIST_BYTES
      ? fenced(printableHcl(remedy).join("\n"), "hcl")
      : "The configuration is too long to show here. Use `--format json` and see the `remedy` key.";
  return `**Remedy:** ${sentences.join("")}\n\n${hcl}`;
}

function findingMarkdown(finding: Finding): string {
  const { severity, message, cause, details = [], triggers } = finding;
  const expected = ruleNamed(finding.rule)?.expected;
  const facts = [...details, ...(triggers?.length ? [`Possible triggers: ${triggers.join(", ")}.`] : [])];
  const paragraphs = [
    `## ${severity}: ${captionOf(finding)}`,
    expected && `**Expected:** ${expected}`,
    `**Actual:** ${prose(clipEnd(message, 600))}${cause ? ` (cause: ${cause})` : ""}`,
    valuesTableOf(finding),
    differenceText(finding),
    requestIdsText(finding),
    remedyText(finding),
    ...cappedList(facts).map((fact) => `**Note:** ${prose(clipEnd(fact, 600))}`),
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

/** Renders a finding with as much of its proof as fits in `room` bytes. */
function sectionOf(finding: ProvenFinding, room: number): string {
  const description = findingMarkdown(finding);
  const whole = finding[PROOF] ?? [];
  const fits = (parts: readonly ProofPart[]): boolean =>
    Buffer.byteLength(description + excerptOf(parts, finding, Number.POSITIVE_INFINITY)) < room * 0.9;
  const parts = fits(whole) ? whole : focusedProof(whole, finding);
  const isFocused = parts.some(({ text, body }, at) => text !== whole[at]?.text || body !== whole[at]?.body);
  const title = `Proof from the log${isFocused ? " (matching parts of the value are omitted)" : ""}`;
  for (let size = room - description.length; parts.length && size > 500; size *= 0.7) {
    const excerpt = fenced(excerptOf(parts, finding, size));
    const section = `${description}\n\n<details><summary>${title}</summary>\n\n${excerpt}\n\n</details>`;
    if (Buffer.byteLength(section) <= room) return section;
  }
  return description;
}

function leftOut(findings: readonly Finding[]): string {
  const list = [
    `${counted(findings.length, "more finding")} did not fit. Use \`--format json\` to list all findings.\n`,
  ];
  let room = LIST_BYTES;
  for (const finding of findings) {
    const item = `- ${captionOf(finding)}`;
    room -= Buffer.byteLength(item) + 1;
    if (room < 0) break;
    list.push(item);
  }
  return list.join("\n");
}

/** Reuses the text report's summary, so that the two formats never give different verdicts. */
function summaryOf(report: Report): string {
  const [verdict = "", ...gaps] = summaryLines(report, styleOf(10_000, false)).filter(Boolean);
  const items = cappedList([...new Set(gaps)]).map((line) => `- ${prose(clipEnd(line.trim(), 400))}`);
  return [`**Result:** ${prose(verdict)}`, items.join("\n")].filter(Boolean).join("\n\n");
}

function footerOf(hasProof: boolean): string {
  const proof = hasProof ? " Each proof is an excerpt from the log, shortened and converted to a common format." : "";
  return `<sub>Written by tflog-scan ${packageVersion()}.${proof}</sub>`;
}

/**
 * Renders a bug report that fits in a GitHub issue. If the scan kept proofs, scanning the report reproduces its
 * findings.
 */
export function renderMarkdown(report: Report): Iterable<string> {
  const findings: readonly ProvenFinding[] = report.findings;
  const hasProof = findings.some((finding) => finding[PROOF]);
  const header = `${summaryOf(report)}\n\n${versionsLineOf(report)}`;
  const footer = footerOf(hasProof);
  const sections: string[] = [];
  let room = REPORT_BYTES - LIST_BYTES - Buffer.byteLength(header + footer);
  for (const [index, finding] of findings.entries()) {
    const section = sectionOf(finding, Math.max(MIN_EXCERPT_BYTES, room / (findings.length - index)));
    room -= Buffer.byteLength(section);
    sections.push(room < 0 ? leftOut(findings.slice(index)) : section);
    if (room < 0) break;
  }
  return [`${[header, ...sections, footer].join("\n\n")}\n`];
}
