import type { Position } from "../../model/position.js";
import { renderExchange } from "../../report/http-text.js";
import { styleOf } from "../../report/layout.js";
import { looksInside, matchesIn, matchLine } from "../../report/search/exchange.js";
import type { ExchangeRow } from "../data/exchange-row.js";
import type { Exploration } from "../data/exploration.js";
import { type Area, type Ink, type Pane, splitColumns, splitRows } from "../frame.js";
import { diffPane } from "./diff-pane.js";
import { type Arrangement, ListScreen } from "./list-screen.js";
import { messagePane } from "./message-pane.js";

export class RequestsScreen extends ListScreen<ExchangeRow> {
  readonly name = "Requests";
  private showsDiff = false;

  constructor(data: Exploration) {
    super(data, data.requests.listing);
  }

  toggleDiff(): void {
    this.showsDiff = !this.showsDiff;
  }

  positionOf(row: ExchangeRow): Position {
    return row;
  }

  addressOf({ address }: ExchangeRow): string | undefined {
    return address ?? undefined;
  }

  protected title(): string {
    return "Requests";
  }

  protected emptyMessage(): string {
    return "The log shows no requests. Capture the log with TF_LOG=DEBUG. Some providers do not log their requests at any level.";
  }

  protected override heading(width: number): string {
    return this.data.requests.table.heading(width);
  }

  protected row(row: ExchangeRow, width: number, ink: Ink): string {
    return this.data.requests.table.row(this.data.redactor.data(row), { ...ink, width });
  }

  protected override get rowHeight(): 1 | 2 {
    return looksInside(this.listing.query) ? 2 : 1;
  }

  protected override note(row: ExchangeRow, width: number, ink: Ink): string {
    const [match, ...more] = matchesIn(this.data.requests.recordOf(row), this.listing.query);
    return match ? matchLine(match, more.length, { ...ink, width }, ink.mark) : "";
  }

  protected textOf(row: ExchangeRow): string {
    return renderExchange(this.data.requests.recordOf(row), styleOf(80, false));
  }

  protected arrange(row: ExchangeRow, area: Area, ink: Ink, whole: boolean): Arrangement {
    const [list, rest] = splitRows(area, Math.min(this.listHeight + 2, Math.ceil(area.height * 0.45)));
    if (this.showsDiff) return { list, panes: [[diffPane(row, this.data, rest.width, ink), rest]] };
    const view = {
      record: this.data.requests.recordOf(row),
      query: this.listing.query,
      showsRoutine: this.showsRoutine,
      isWaiting: this.data.requests.isWaiting(row),
    };
    const panes = splitColumns(rest).map((own, index): [Pane, Area] => {
      const [side, label] = index ? (["response", "Response"] as const) : (["request", "Request"] as const);
      return [messagePane({ ...view, side, label }, (whole ? area : own).width, ink), own];
    });
    return { list, panes };
  }
}
