import type { Position } from "../../model/position.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import type { Exploration } from "../data/exploration.js";
import { type Area, type Ink, type Pane, splitColumns, splitRows } from "../frame.js";
import { diffPane } from "./diff-pane.js";
import { type Columns, columnsOf, exchangeHeading, exchangeText } from "./exchange-line.js";
import { type Arrangement, ListScreen } from "./list-screen.js";
import { messagePane } from "./message-pane.js";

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
    return exchangeHeading(this.columns(width));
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
