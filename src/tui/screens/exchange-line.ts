import type { Redactor } from "../../redact/redactor.js";
import { clipPath, clipStart, formatDuration } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import { cell, type Ink } from "../frame.js";

/** The widths of the columns that vary. With no address, the rows are those of one resource. */
export interface Columns {
  line: number;
  target: number;
  address: number;
}

export function columnsOf(width: number, lastLine: number, withAddress: boolean): Columns {
  const line = Math.max(4, String(lastLine).length);
  const room = width - line - 22;
  const address = withAddress ? Math.min(80, Math.floor(room * 0.55)) : 0;
  return { line, target: Math.min(100, room - address), address };
}

export function exchangeHeading({ line, target }: Columns): string {
  return `${"LINE".padStart(line)} METHOD ${"REQUEST".padEnd(target)} CODE   TIME  RESOURCE`;
}

export function exchangeText(row: ExchangeRow, columns: Columns, redactor: Redactor, ink: Ink): string {
  const { line, method, target, status, duration, address, isWrite, isGuessed } = row;
  const code = cell(`${status ?? "-"}${isGuessed ? "?" : ""}`, 4);
  return [
    ink.dim(String(line).padStart(columns.line)),
    (isWrite ? ink.bold : String)(cell(printable(method) || "(torn)", 6)),
    clipPath(printable(redactor.text(target)), columns.target).padEnd(columns.target),
    status === undefined || status >= 400 ? ink.red(code) : code,
    (duration === undefined ? "" : formatDuration(duration)).padStart(6),
    columns.address ? ` ${clipStart(printable(redactor.text(address ?? "-")), columns.address)}` : "",
  ].join(" ");
}
