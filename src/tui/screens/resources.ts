import { formatDuration } from "../../model/duration.js";
import type { Finding } from "../../model/finding.js";
import type { Position } from "../../model/position.js";
import { ExchangeTable } from "../../report/http-text.js";
import { clipAddress, clipEnd, clipPath, padEnd, widthOf, wrap } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { typeLines } from "../../report/stats-text.js";
import { durationOfSpan, type OperationSpan } from "../../stats/stats.js";
import type { Exploration } from "../data/exploration.js";
import { actionWordOf, type ResourceRow } from "../data/resource-rows.js";
import { type Area, cell, type Ink, type Pane, signOf, splitColumns, splitRows } from "../frame.js";
import { type Arrangement, ListScreen } from "./list-screen.js";
import { valuesPane } from "./values-pane.js";

/** From this width on, a resource's requests and the totals by type are shown beside its values. */
const WIDE_RESOURCES_WIDTH = 150;
const TIMELINE_BAR = "━";
const RETRY_MARK = "r";
const FAILURE_MARK = "✗";

/** A span's bar on its run's time scale, in plain characters. */
function barOf(span: OperationSpan, bounds: readonly [number, number] | undefined, width: number): string {
  const { start, end = start, retries, failed } = span;
  if (!bounds || start === undefined || end === undefined) return failed ? FAILURE_MARK : "";
  const [first, last] = bounds;
  const column = (time: number): number => Math.round(((time - first) / Math.max(1, last - first)) * (width - 1));
  const from = column(start);
  const to = Math.max(from, column(end));
  const cells = Array.from({ length: to - from + 1 }, () => TIMELINE_BAR);
  for (const time of retries) cells[Math.max(0, Math.min(column(time ?? start), to) - from)] = RETRY_MARK;
  if (failed) cells[to - from] = FAILURE_MARK;
  return " ".repeat(from) + cells.join("");
}

function slowestSpanFirst(one: OperationSpan, other: OperationSpan): number {
  return (durationOfSpan(other) ?? -1) - (durationOfSpan(one) ?? -1);
}

function widthsOf(width: number): [name: number, bar: number] {
  const name = Math.min(70, Math.floor((width - 18) * 0.65));
  return [name, Math.max(2, width - 18 - name)];
}

export class ResourcesScreen extends ListScreen<ResourceRow> {
  readonly name = "Resources";
  private isSortedByDuration = false;
  /**
   * The expanded attributes. They stay expanded from resource to resource, so that similar resources can be compared.
   */
  private readonly expanded = new Set<string>();

  constructor(data: Exploration) {
    super(data, data.resources.listing);
  }

  toggleOrder(): void {
    this.isSortedByDuration = !this.isSortedByDuration;
    this.listing.sort(this.isSortedByDuration ? slowestSpanFirst : this.data.order);
  }

  positionOf(span: OperationSpan): Position {
    return span;
  }

  addressOf({ address }: OperationSpan): string {
    return address;
  }

  protected title(): string {
    return `Resources${this.isSortedByDuration ? ", slowest first" : ""} · ${RETRY_MARK} = retry, ${FAILURE_MARK} = failure`;
  }

  protected emptyMessage(): string {
    return "The log shows no changes being applied. Capture the apply with TF_LOG=DEBUG.";
  }

  protected override heading(width: number): string {
    const [name, bar] = widthsOf(width);
    const run = this.listing.selected?.run || 1;
    const bounds = this.data.resources.timeline.boundsOf(run);
    const length = bounds && `${run > 1 ? `run ${run}: ` : ""}${formatDuration(bounds[1] - bounds[0])}`;
    return `  ${cell("RESOURCE", name)} ACTION    TIME ${length ? `0${length.padStart(bar - 1)}` : this.data.report ? "(no timestamps)" : ""}`;
  }

  protected row(span: ResourceRow, width: number, ink: Ink): string {
    const [nameWidth, barWidth] = widthsOf(width);
    const { failed, run, why } = span;
    const name = padEnd(this.nameOf(span, nameWidth), nameWidth);
    const [worst] = this.data.findings.of(span);
    const duration = durationOfSpan(span);
    const bar = why
      ? ink.yellow(clipEnd(this.shown(why), barWidth))
      : barOf(span, this.data.resources.timeline.boundsOf(run), barWidth).replace(/━+|r+|✗/g, (part) =>
          (part.startsWith(RETRY_MARK) ? ink.yellow : failed ? ink.red : ink.cyan)(part),
        );
    const time = (duration === undefined ? "" : formatDuration(duration)).padStart(6);
    return `${worst ? signOf(worst.severity, ink) : why ? ink.yellow("…") : " "} ${(failed ? ink.red : String)(name)} ${ink.dim(cell(actionWordOf(span), 7))} ${time} ${bar}`;
  }

  protected textOf({ address }: OperationSpan): string {
    return this.shown(address);
  }

  protected arrange(span: ResourceRow, area: Area, ink: Ink, whole: boolean): Arrangement {
    const [list, rest] = splitRows(area, Math.min(this.count + 2, Math.ceil(area.height * 0.4)));
    const widthIn = (own: Area): number => (whole ? area : own).width;
    const isWide = area.width >= WIDE_RESOURCES_WIDTH;
    const [left, right] = isWide ? splitColumns(rest, Math.floor(rest.width * 0.56)) : [rest, rest];
    const values = span.kind === "apply" && !span.why ? this.valuesPane(span, widthIn(left), ink) : undefined;
    const requests = this.requestsPane(span, widthIn(values ? right : left), ink);
    if (isWide) {
      const [upper, lower] = splitRows(right, values ? Math.min(requests.rows.length + 2, right.height >> 1) : 0);
      const own: Arrangement["panes"] = values
        ? [
            [values, left],
            [requests, upper],
          ]
        : [[requests, left]];
      return { list, panes: [...own, [this.typesPane(widthIn(lower), ink), lower]] };
    }
    if (!values) return { list, panes: [[requests, rest]] };
    const most = rest.height - Math.min(requests.rows.length + 1, Math.ceil(rest.height / 3));
    const [upper, lower] = splitRows(rest, Math.min(values.rows.length + 2, most));
    return {
      list,
      panes: [
        [values, upper],
        [requests, lower],
      ],
    };
  }

  private valuesPane(span: ResourceRow, width: number, ink: Ink): Pane {
    const { resources, findings, redactor } = this.data;
    const own = findings.of(span).map((finding): [Finding, Finding] => [finding, redactor.finding(finding)]);
    const { expanded, listing } = this;
    return valuesPane({ values: resources.valuesOf(span), findings: own, expanded, query: listing.query }, width, ink);
  }

  private typesPane(width: number, ink: Ink): Pane {
    const totals = this.data.redactor.data(this.data.resources.timeline.totals());
    return { title: "By type", rows: typeLines(totals, { ...ink, width: width - 2 }).map((text) => ({ text })) };
  }

  private shown(text: string): string {
    return printable(this.data.redactor.text(text));
  }

  private nameOf({ unit, address }: OperationSpan, width: number): string {
    const lead = unit ? `[${clipPath(this.shown(unit), width >> 2)}] ` : "";
    return lead + clipAddress(this.shown(address), width - widthOf(lead));
  }

  private requestsPane(span: ResourceRow, width: number, ink: Ink): Pane {
    const exchanges = this.data.requests.of(span, span.endLine);
    const table = new ExchangeTable({ addresses: false });
    for (const row of exchanges) table.measure(row);
    const rows = exchanges.map((exchange) => ({
      text: table.row(this.data.redactor.data(exchange), { ...ink, width: width - 2 }),
      link: { exchange },
    }));
    const waiting = (span.why ? wrap(this.shown(`In progress: ${span.why}.`), width - 2) : []).map((line) => ({
      text: ink.yellow(line),
    }));
    const title = `Requests for ${this.nameOf(span, width - 23)}`;
    return {
      title,
      link: span,
      rows: [...waiting, ...(rows.length ? rows : [{ text: ink.dim("No requests were matched to this resource.") }])],
    };
  }
}
