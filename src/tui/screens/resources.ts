import type { Position } from "../../model/position.js";
import { ExchangeTable } from "../../report/http-text.js";
import { clipAddress, clipPath, formatDuration, padEnd, widthOf } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { typeLines } from "../../report/stats-text.js";
import { durationOfSpan, type Span } from "../../scan/stats.js";
import { type Exploration, verbOf } from "../data/exploration.js";
import { type Area, cell, type Ink, type Pane, signOf, splitColumns, splitRows } from "../frame.js";
import { type Arrangement, ListScreen } from "./list-screen.js";

/** From this width on, the totals by type stand beside a resource's requests. */
const WIDE = 150;
const BAR = "━";
const RETRY = "r";
const FAILURE = "✗";

/** A span's bar on its run's time scale, in plain characters. */
function barOf(span: Span, bounds: readonly [number, number] | undefined, width: number): string {
  const { start, end = start, retries, failed } = span;
  if (!bounds || start === undefined || end === undefined) return failed ? FAILURE : "";
  const [first, last] = bounds;
  const column = (time: number): number => Math.round(((time - first) / Math.max(1, last - first)) * (width - 1));
  const from = column(start);
  const to = Math.max(from, column(end));
  const cells = Array.from({ length: to - from + 1 }, () => BAR);
  for (const time of retries) cells[Math.max(0, Math.min(column(time ?? start), to) - from)] = RETRY;
  if (failed) cells[to - from] = FAILURE;
  return " ".repeat(from) + cells.join("");
}

function slowestFirst(one: Span, other: Span): number {
  return (durationOfSpan(other) ?? -1) - (durationOfSpan(one) ?? -1);
}

function widthsOf(width: number): [name: number, bar: number] {
  const name = Math.min(70, Math.floor((width - 18) * 0.65));
  return [name, Math.max(2, width - 18 - name)];
}

export class ResourcesScreen extends ListScreen<Span> {
  readonly name = "Resources";
  private isBySlowness = false;

  constructor(data: Exploration) {
    super(data, data.resources);
  }

  toggleOrder(): void {
    this.isBySlowness = !this.isBySlowness;
    this.listing.sort(this.isBySlowness ? slowestFirst : (one, other) => this.data.order(one, other));
  }

  positionOf(span: Span): Position {
    return span;
  }

  addressOf({ address }: Span): string {
    return address;
  }

  protected title(): string {
    return `Resources${this.isBySlowness ? ", slowest first" : ""} · ${RETRY} retry, ${FAILURE} failure`;
  }

  protected whyEmpty(): string {
    return "The log shows no change being applied. Capture the apply with TF_LOG=DEBUG.";
  }

  protected override heading(width: number): string {
    const [name, bar] = widthsOf(width);
    const run = this.listing.selected?.run ?? 1;
    const bounds = this.data.timeline.boundsOf(run);
    const length = bounds && `${run > 1 ? `run ${run}: ` : ""}${formatDuration(bounds[1] - bounds[0])}`;
    return `  ${cell("RESOURCE", name)} ACTION    TIME ${length ? `0${length.padStart(bar - 1)}` : "(the log has no clock)"}`;
  }

  protected row(span: Span, width: number, ink: Ink): string {
    const [nameWidth, barWidth] = widthsOf(width);
    const { failed, run } = span;
    const name = padEnd(this.nameOf(span, nameWidth), nameWidth);
    const [worst] = this.data.findings.of(span);
    const duration = durationOfSpan(span);
    const bar = barOf(span, this.data.timeline.boundsOf(run), barWidth).replace(/━+|r+|✗/g, (part) =>
      (part.startsWith(RETRY) ? ink.yellow : failed ? ink.red : ink.cyan)(part),
    );
    const time = (duration === undefined ? "" : formatDuration(duration)).padStart(6);
    return `${worst ? signOf(worst.severity, ink) : " "} ${(failed ? ink.red : String)(name)} ${ink.dim(cell(verbOf(span), 7))} ${time} ${bar}`;
  }

  protected textOf({ address }: Span): string {
    return printable(this.data.redactor.text(address));
  }

  protected arrange(span: Span, area: Area, ink: Ink, whole: boolean): Arrangement {
    const [list, rest] = splitRows(area, Math.min(this.count + 2, Math.ceil(area.height * 0.65)));
    if (area.width < WIDE) return { list, panes: [[this.requestsPane(span, rest.width, ink), rest]] };
    const [left, right] = splitColumns(rest);
    const types = typeLines(this.data.redactor.data(this.data.timeline.totals()), { ...ink, width: right.width - 2 });
    return {
      list,
      panes: [
        [this.requestsPane(span, (whole ? area : left).width, ink), left],
        [{ title: "By type", rows: types.map((text) => ({ text })) }, right],
      ],
    };
  }

  private nameOf({ unit, address }: Span, width: number): string {
    const shown = (text: string): string => printable(this.data.redactor.text(text));
    const lead = unit ? `[${clipPath(shown(unit), width >> 2)}] ` : "";
    return lead + clipAddress(shown(address), width - widthOf(lead));
  }

  private requestsPane(span: Span, width: number, ink: Ink): Pane {
    const exchanges = this.data.exchangesOf(span, span.endLine);
    const table = new ExchangeTable({ addresses: false });
    for (const row of exchanges) table.measure(row);
    const rows = exchanges.map((exchange) => ({
      text: table.row(this.data.redactor.data(exchange), { ...ink, width: width - 2 }),
      link: { exchange },
    }));
    const title = `Requests of ${this.nameOf(span, width - 22)}`;
    return { title, link: span, rows: rows.length ? rows : [{ text: ink.dim("None is known to be its own.") }] };
  }
}
