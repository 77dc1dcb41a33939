import type { Position } from "../../model/position.js";
import type { Redactor } from "../../redact/redactor.js";
import { clipPath, clipStart, formatDuration } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import type { Exploration } from "../data/exploration.js";
import { type Area, cell, type Ink, type Pane, splitColumns, splitRows } from "../frame.js";
import { diffPane } from "./diff-pane.js";
import { type Arrangement, ListScreen } from "./list-screen.js";
import { messagePane } from "./message-pane.js";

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

export class RequestsScreen extends ListScreen<ExchangeRow> {
  readonly name = "Requests";
  private showsDiff = false;

  constructor(data: Exploration) {
    super(data, data.requests);
  }

  toggleDiff(): void {
    this.showsDiff = !this.showsDiff;
  }

  positionOf(row: ExchangeRow): Position {
    return row;
  }

  addressOf({ address }: ExchangeRow): string | undefined {
    return address;
  }

  protected title(): string {
    return "Requests";
  }

  protected whyEmpty(): string {
    return "The log shows no requests. Capture with TF_LOG=DEBUG; some providers log none.";
  }

  protected override heading(width: number): string {
    const { line, target } = this.columns(width);
    return `${"LINE".padStart(line)} METHOD ${"REQUEST".padEnd(target)} CODE   TIME  RESOURCE`;
  }

  protected row(row: ExchangeRow, width: number, ink: Ink): string {
    return exchangeText(row, this.columns(width), this.data.redactor, ink);
  }

  protected arrange(row: ExchangeRow, area: Area, ink: Ink, whole: boolean): Arrangement {
    const [list, rest] = splitRows(area, Math.min(this.count + 2, Math.ceil(area.height * 0.45)));
    if (this.showsDiff) return { list, panes: [[diffPane(row, this.data, rest.width, ink), rest]] };
    const record = this.data.recordOf(row);
    const panes = splitColumns(rest).map((own, index): [Pane, Area] => {
      const [side, label] = index ? (["response", "Response"] as const) : (["request", "Request"] as const);
      return [messagePane({ row, record, side, label }, (whole ? area : own).width, ink), own];
    });
    return { list, panes };
  }

  private columns(width: number): Columns {
    return columnsOf(width, Math.max(...this.data.logs.map(({ count }) => count)), true);
  }
}
