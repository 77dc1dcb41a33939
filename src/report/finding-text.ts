import { ruleNamed } from "../detectors/index.js";
import { type Evidence, FAULTY_POINT, type Finding, POINTS, type Point, wordingOf } from "../model/finding.js";
import { counted } from "../model/text.js";
import { type Json, stringify } from "../model/value.js";
import type { Redacted } from "../redact/redactor.js";
import { clipEnd, clipPath, type Paint, packed, type Style, wrap, wrapAroundCommands } from "./layout.js";
import { printable, printableHcl } from "./printable.js";
import { stepOf } from "./step.js";
import { diffValues } from "./value-diff.js";

/** The rest are counted. */
const MOST_ADDRESSES = 200;
/** Without `--all`, this many characters of a long text and this many of a finding's details are shown at each end. */
const KEPT_END = 300;
const KEPT_DETAILS = 5;
const LABEL_WIDTH = 10;
const VALUE_INDENT = " ".repeat(4 + LABEL_WIDTH);

const ROLE_NOTES: Partial<Record<Evidence["role"], string>> = {
  error: "reported at this line",
  warning: "logged by Terraform at this line",
  panic: "the stack trace starts here",
};

interface EvidenceRow {
  label: string;
  value: string;
  /** The text is a note such as "left out", and not a value from the log. */
  isNote: boolean;
  evidence?: Evidence;
  isFaulty?: boolean;
}

function pointRow(finding: Finding, point: Point): EvidenceRow | undefined {
  const { evidence, isFaulty, value, note } = stepOf(finding, point);
  if (value !== undefined) return { label: point, value: stringify(value), isNote: false, evidence, isFaulty };
  const showsEveryPoint =
    ruleNamed(finding.rule)?.points?.includes(point) && finding.severity !== "info" && finding.attribute;
  return evidence || showsEveryPoint ? { label: point, value: note, isNote: true, evidence, isFaulty } : undefined;
}

function rowsOf(finding: Finding): EvidenceRow[] {
  const showsPrior = finding.prior !== undefined && finding.stored === undefined && !ruleNamed(finding.rule)?.points;
  const before = finding.evidence.find(({ role }) => role === "before");
  const prior = showsPrior
    ? [{ label: before?.role ?? "prior", value: stringify(finding.prior), isNote: false, evidence: before }]
    : [];
  const others = finding.evidence.filter(({ role }) => role !== "before" && !POINTS.some((point) => point === role));
  return [
    ...prior,
    ...POINTS.flatMap((point) => pointRow(finding, point) ?? []),
    ...others.map((evidence) => ({
      label: evidence.role,
      value: evidence.note ?? ROLE_NOTES[evidence.role] ?? "",
      isNote: true,
      evidence,
    })),
  ];
}

function requestText({ method, path, action, status, field }: Evidence, width: number): string {
  if (method === undefined) return "";
  const rest = `${status ? `  ${status}` : ""}${field ? `  ${printable(field)}` : ""}`;
  const target =
    action ?? `${method} ${clipPath(printable(path ?? ""), Math.max(16, width - method.length - 1 - rest.length))}`;
  return clipEnd(printable(target) + rest, width);
}

function drawRow({ label, value, isNote, evidence, isFaulty }: EvidenceRow, style: Style): string[] {
  const where = evidence ? `${clipPath(printable(evidence.file), Math.floor(style.width / 3))}:${evidence.line}` : "";
  const room = style.width - VALUE_INDENT.length - (where ? where.length + 2 : 0);
  const own = evidence ? requestText(evidence, value ? style.width - VALUE_INDENT.length : room) : "";
  const text = clipEnd(printable(value), room) || own;
  const beside = value && own && text.length + 2 + own.length <= room ? `  ${own}` : "";
  const paint: Paint = isFaulty ? style.red : isNote && value ? style.dim : String;
  const gap = where ? " ".repeat(Math.max(2, room + 2 - text.length - beside.length)) : "";
  const name = label.padEnd(LABEL_WIDTH);
  const start = isFaulty ? `${style.red("✗")} ${style.red(name)}` : `  ${name}`;
  const first = `  ${start}${paint(text)}${style.dim(beside)}${gap}${style.dim(where)}`;
  return value && own && !beside ? [first, VALUE_INDENT + style.dim(own)] : [first];
}

function diffOf(finding: Finding, style: Style): string[] {
  // A block and its object in a request use different key names, so a diff of the two is useless.
  if (wordingOf(finding).showsCounts) return [];
  const points = [finding.cause && FAULTY_POINT[finding.cause], "returned", "stored"] as const;
  const changed = points.find((point) => point && finding[point] !== undefined);
  const fromName = changed ? "planned" : "prior";
  const toName = changed ?? "planned";
  const from = finding[fromName];
  const to = finding[toName];
  const fitsItsRow = (value: Json): boolean => stringify(value).length <= style.width - VALUE_INDENT.length - 22;
  if (from === undefined || to === undefined || (fitsItsRow(from) && fitsItsRow(to))) return [];
  const lines = diffValues(from, to, style.width - 6).map(({ sign, text }) => {
    const line = `    ${sign} ${clipEnd(printable(text), style.width - 6)}`;
    return sign === "-" ? style.green(line) : sign === "+" ? style.red(line) : style.dim(line);
  });
  return lines.length ? ["", style.dim(`    ${fromName} (-) against ${toName} (+):`), ...lines] : [];
}

function paragraph(text: string, style: Style, indent = "  "): string[] {
  return wrap(printable(text), style.width - indent.length).map((line) => indent + line);
}

/** Cuts the middle out of a long text, because a wrapped Go error has its subject first and its cause last. */
function withoutMiddle(text: string): string {
  if (text.length <= 3 * KEPT_END) return text;
  return `${text.slice(0, text.lastIndexOf(" ", KEPT_END) + 1 || KEPT_END)}[…] ${text.slice(text.indexOf(" ", text.length - KEPT_END) + 1 || -KEPT_END)}`;
}

function briefly(details: readonly string[]): string[] {
  const left = details.length - 2 * KEPT_DETAILS;
  const kept = left > 1 ? details.toSpliced(KEPT_DETAILS, left, `[${left} more lines, which --all shows]`) : details;
  return kept.map(withoutMiddle);
}

/** An address is never broken, so that it can be copied or searched for. */
function twinLines(twins: readonly string[], style: Style): string[] {
  if (!twins.length) return [];
  const unlisted = twins.length - MOST_ADDRESSES;
  const words = [
    `The same in ${counted(twins.length, "more resource")}:`,
    ...twins.slice(0, MOST_ADDRESSES).map((address, at) => printable(address) + (at < twins.length - 1 ? "," : "")),
    ...(unlisted > 0 ? [`and ${unlisted} that --format json lists`] : []),
  ];
  return packed(words, " ", style.width - 2).map((line) => `  ${line}`);
}

function heading({ severity, rule, address, unit, resolved_in: resolved }: Finding, style: Style): string[] {
  const paint = severity === "error" ? style.red : severity === "warning" ? style.yellow : style.cyan;
  const caption = printable([unit && `[${unit}]`, address, resolved && "(resolved)"].filter(Boolean).join(" "));
  const start = `${style.bold(paint(severity))}  ${rule}`;
  if (severity.length + rule.length + 4 + caption.length <= style.width)
    return [caption ? `${start}  ${style.bold(caption)}` : start];
  return [start, ...paragraph(caption, style).map(style.bold)];
}

/**
 * One finding as lines of text. `twins` are the addresses of other instances with the same problem. Long quotations are
 * cut unless `isFull` is set.
 */
export function findingLines(
  finding: Redacted<Finding>,
  style: Style,
  twins: readonly string[] = [],
  isFull = true,
): string[] {
  const { attribute, message, advice, remedy, details = [], removed, runs, source, resolved_in: resolved } = finding;
  const facts = [
    ...(removed ? [`Removed: ${clipEnd(removed.map((item) => stringify(item)).join(", "), 600)}`] : []),
    ...(isFull ? details : briefly(details)),
    ...(source ? [`Configured at ${source.file}:${source.line}.`] : []),
    ...(runs && !finding.perpetual
      ? [`In ${runs.length > 1 ? "runs" : "run"} ${runs.slice(0, 20).join(", ")} of this log.`]
      : []),
    ...(resolved ? [`The same command later succeeded, in run ${resolved}.`] : []),
  ];
  const closing = [
    ...facts.flatMap((fact) => paragraph(fact, style)),
    ...twinLines(twins, style),
    ...(advice ? wrapAroundCommands(printable(advice), style.width - 2).map((line) => `  ${line}`) : []),
    ...(remedy ? ["", ...printableHcl(remedy).map((line) => `    ${style.green(line)}`)] : []),
  ];
  const headline = isFull ? message : withoutMiddle(message);
  return [
    ...heading(finding, style),
    ...paragraph(attribute ? `${attribute}: ${headline}` : headline, style),
    "",
    ...rowsOf(finding).flatMap((row) => drawRow(row, style)),
    ...diffOf(finding, style),
    ...(closing.length ? ["", ...closing] : []),
  ];
}
