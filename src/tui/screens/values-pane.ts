import { basename } from "node:path";
import { FAULTY_POINT, type Finding, POINTS, type Point } from "../../model/finding.js";
import { counted } from "../../model/text.js";
import { stringify } from "../../model/value.js";
import { clipEnd, clipStart, type Paint, padEnd, widthOf } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { Query } from "../../report/search/query.js";
import { linesOfValue, type ShownValue } from "../data/resource-rows.js";
import { cell, type Ink, type Pane, type PaneRow, plain, signOf, wrapIndented } from "../frame.js";

/** An expanded value is truncated at this length on screen, but copied in full. */
const MAX_EXPANDED_VALUE_LENGTH = 2_000;
const WIDEST_NAME = 48;
const WIDEST_VALUE = 32;
/** With this many spare columns, the reason why a value was not checked is shown beside it. */
const MIN_REASON_WIDTH = 20;

export interface ValuesView {
  values: ShownValue[];
  /** The resource's errors and warnings, each in its original and its redacted form. */
  findings: [listed: Finding, shown: Finding][];
  /** The expanded attributes. Enter toggles an attribute. */
  expanded: Set<string>;
  query: Query;
}

function textAt(row: ShownValue, point: Point): string | undefined {
  const { value, note } = row[point];
  return note ? `(${printable(note)})` : value === undefined ? undefined : printable(stringify(value));
}

function isFindingForValue({ attribute }: Finding, row: ShownValue): boolean {
  return (
    !!attribute && row.attribute.startsWith(attribute) && /^(?:$|[.[])/.test(row.attribute.slice(attribute.length))
  );
}

/** An attribute's planned, sent, returned and stored values, one per line, each with its API field and log position. */
function details(row: ShownValue, width: number, ink: Ink): PaneRow[] {
  const rowsOf = (text: string, rest: Omit<PaneRow, "text"> = {}): PaneRow[] =>
    wrapIndented(`    ${text}`, width).map((part) => ({ text: part, ...rest }));
  const points = POINTS.flatMap((point) => {
    const { at, field } = row[point];
    const whole = textAt(row, point);
    const where = [field && printable(field), at && `${printable(basename(at.file))}:${at.line}`]
      .filter(Boolean)
      .join(", ");
    const text = whole === undefined ? ink.dim("not in the log") : clipEnd(whole, MAX_EXPANDED_VALUE_LENGTH);
    return rowsOf(`${ink.dim(point.padEnd(9))}${text}${where && `  ${ink.dim(where)}`}`, { whole, link: at });
  });
  return [...points, ...(row.unchecked ? rowsOf(ink.yellow(`Not checked: ${printable(row.unchecked)}.`)) : [])];
}

/**
 * The table of attribute values: those with findings first, then the unchecked ones. The resource's findings follow it.
 */
export function valuesPane({ values, findings, expanded, query }: ValuesView, paneWidth: number, ink: Ink): Pane {
  const width = paneWidth - 2;
  const widest = (measure: (row: ShownValue) => string): number =>
    values.reduce((most, row) => Math.max(most, widthOf(measure(row))), 9);
  const valueNeeds = Math.min(
    WIDEST_VALUE,
    Math.max(...POINTS.map((point) => widest((row) => textAt(row, point) ?? ""))),
  );
  const nameRoom = Math.max(Math.floor(width * 0.36), width - 2 - 4 * (valueNeeds + 1));
  const nameWidth = Math.min(
    widest(({ attribute }) => attribute),
    WIDEST_NAME,
    nameRoom,
  );
  const valueWidth = Math.min(valueNeeds, Math.floor((width - 2 - nameWidth) / 4) - 1);
  const spare = width - 3 - nameWidth - 4 * (valueWidth + 1);

  const findingOf = (row: ShownValue): Finding | undefined =>
    findings.find(([, shown]) => isFindingForValue(shown, row))?.[1];
  const rankOf = (row: ShownValue): number => (findingOf(row) ? 0 : row.unchecked ? 1 : 2);
  const lineOf = (row: ShownValue): string => {
    const finding = findingOf(row);
    const texts = POINTS.map((point) => textAt(row, point));
    const isConfirmed = row.planned.value !== undefined && texts[0] === texts[2];
    const sign = finding
      ? signOf(finding.severity, ink)
      : row.unchecked
        ? ink.yellow("?")
        : isConfirmed
          ? ink.green("✓")
          : " ";
    const cells = POINTS.map((point, at) => {
      const isFaulty = finding?.cause && FAULTY_POINT[finding.cause] === point;
      const paint: Paint = isFaulty ? ink.red : row[point].note || texts[at] === undefined ? ink.dim : String;
      return paint(cell(texts[at] ?? "-", valueWidth));
    });
    // The reason takes the place of the columns that have nothing to show.
    const used = row.unchecked && spare < MIN_REASON_WIDTH ? texts.findLastIndex((text) => text !== undefined) + 1 : 4;
    const room = spare + (4 - used) * (valueWidth + 1);
    const reason = row.unchecked && room > 8 ? [ink.yellow(clipEnd(printable(row.unchecked), room))] : [];
    const name = padEnd(clipStart(printable(row.attribute), nameWidth), nameWidth);
    return [sign, name, ...cells.slice(0, reason.length ? used : 4), ...reason].join(" ");
  };

  const findingRows = findings.map(([finding, { severity, attribute, message }]) => {
    const whole = printable(attribute ? `${attribute}: ${message}` : message);
    return { text: `${signOf(severity, ink)} ${clipEnd(whole, width - 2)}`, whole, link: { finding } };
  });
  const rows = values
    .toSorted((one, other) => rankOf(one) - rankOf(other))
    .flatMap((row): PaneRow[] => {
      const { attribute } = row;
      const isFound = query.wanted.some(
        (term) => !term.isIn(plain(lineOf(row))) && linesOfValue(row).some((line) => term.isIn(line)),
      );
      const toggle = (): void => void (expanded.delete(attribute) || expanded.add(attribute));
      const whole = [
        printable(attribute),
        ...POINTS.map((point) => `  ${point}: ${textAt(row, point) ?? "not in the log"}`),
      ];
      return [
        { text: lineOf(row), whole: whole.join("\n"), link: { toggle } },
        ...(expanded.has(attribute) !== isFound ? details(row, width, ink) : []),
      ];
    });
  const unchecked = values.filter((row) => row.unchecked).length;
  const none = { text: ink.dim("The log has no values for this resource. Add --plan plan.json to see them.") };
  const heading = [" ", cell("ATTRIBUTE", nameWidth), ...POINTS.map((point) => cell(point.toUpperCase(), valueWidth))];
  return {
    title: values.length
      ? `${counted(values.length, "value")}${unchecked ? ` · ? ${unchecked} not checked` : ""}`
      : "Values",
    heading: values.length ? heading.join(" ") : undefined,
    rows: [...rows, ...findingRows, ...(values.length ? [] : [none])],
  };
}
