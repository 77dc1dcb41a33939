import type { ExchangeRecord, Redacted } from "../../redact/redactor.js";
import { BODY_NOTES, bodyLines } from "../../report/body-text.js";
import { clipEnd, clipPath, formatDuration, type Paint } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import { folded, type Ink, type Pane, type Row } from "../frame.js";
import { lineOfField } from "./field-line.js";

const MOST_LINES = 5_000;
const LONGEST_LINE = 4_000;

export interface MessageView {
  row: ExchangeRow;
  record: Redacted<ExchangeRecord> | undefined;
  side: "request" | "response";
  /** What the title starts with. */
  label: string;
  /** The wire field to mark. */
  field?: string;
}

function titleOf({ row, record, side, label }: MessageView, width: number): string {
  const took = row.duration === undefined ? "" : ` in ${formatDuration(row.duration)}`;
  if (side === "response") return `${label} · ${row.status ?? "none"}${row.isGuessed ? " (a guess)" : ""}${took}`;
  const target = clipPath(
    record?.action ?? record?.path ?? "",
    Math.max(8, width - label.length - row.method.length - 13),
  );
  return printable(`${label} · ${row.method} ${target}`);
}

/** A request or a response: its body laid out, and after it the head, which is seldom what is wanted. */
export function messagePane(view: MessageView, width: number, ink: Ink): Pane {
  const { row, record, side, field } = view;
  const rowsOf = (text: string, paint: Paint = String): Row[] =>
    folded(printable(clipEnd(text, LONGEST_LINE)), width - 2).map((line) => ({ text: paint(line) }));
  const pane = {
    title: titleOf(view, width),
    link: { file: row.file, line: (side === "response" && row.responseLine) || row.line },
  };
  const state = record?.[`${side}_body_state`];
  if (!record || !state) {
    const isMissing = side === "response" && !row.responseLine;
    return {
      ...pane,
      rows: rowsOf(isMissing ? "(no response in the log)" : "(unreadable: Enter shows its lines)", ink.dim),
    };
  }
  const body = state === "binary" ? "" : (record[`${side}_body`] ?? "");
  const lines = body ? bodyLines(body) : [];
  const [marked, isExact] = field ? lineOfField(lines, field) : [-1, false];
  const first = Math.max(0, marked - MOST_LINES / 2);
  const rows = first ? rowsOf(`(${first} lines before: Enter shows the log)`, ink.dim) : [];
  let start = 0;
  for (const [index, line] of lines.slice(first, first + MOST_LINES).entries()) {
    if (first + index === marked) start = rows.length;
    rows.push(...rowsOf(line, first + index === marked && isExact ? ink.mark : String));
  }
  const rest = lines.length - first - MOST_LINES;
  if (rest > 0) rows.push(...rowsOf(`(${rest} more lines: Enter shows the log)`, ink.dim));
  if (!body || state !== "whole") rows.push(...rowsOf(BODY_NOTES[state] ?? "(no body)", ink.dim));
  const target = `${record.method} ${record.path}${record.query ? `?${record.query}` : ""}`;
  const head = [
    ...(side === "request" ? [target] : []),
    ...record[`${side}_headers`].map((header) => header.join(": ")),
  ];
  rows.push({ text: "" }, ...head.flatMap((line) => rowsOf(line, ink.dim)));
  return { ...pane, rows, start, centred: marked >= 0 };
}
