import { type Evidence, FAULTY_POINT, type Finding } from "../../model/finding.js";
import type { Position } from "../../model/position.js";
import { counted } from "../../model/text.js";
import type { Redacted } from "../../redact/redactor.js";
import { findingLines } from "../../report/finding-text.js";
import { clipAddress, clipEnd, type Style, styleOf, widthOf, wrap } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { closingText, summaryLines } from "../../report/text.js";
import type { Exploration } from "../data/exploration.js";
import { type FindingRow, SUMMARY } from "../data/finding-rows.js";
import {
  type Area,
  cell,
  type Ink,
  type Pane,
  type PaneRow,
  plain,
  signOf,
  splitColumns,
  splitRows,
  wrapIndented,
} from "../frame.js";
import { type Arrangement, ListScreen } from "./list-screen.js";
import { type MessageView, messagePane } from "./message-pane.js";

/** From this width on, the list is beside the finding instead of above it. */
const WIDE_FINDINGS_WIDTH = 120;
/** Below this width, the two bodies are stacked instead of side by side. */
const SIDE_BY_SIDE_WIDTH = 100;
const MIN_BODY_ROWS = 7;
/** Below this height, there is no room for blank lines. */
const SPACED_FINDINGS_HEIGHT = 30;

function faultyEvidence({ cause, evidence }: Finding): Evidence | undefined {
  return evidence.find(({ role }) => cause && role === FAULTY_POINT[cause]) ?? evidence[0];
}

/** Links each row that ends in an evidence line number to that evidence. Continuation rows get the same link. */
function linked(lines: string[], { evidence }: Finding): PaneRow[] {
  let last: Evidence | undefined;
  return lines.map((text) => {
    const bare = plain(text);
    const cited = evidence.filter(({ line }) => bare.endsWith(`:${line}`));
    last = cited.find(({ role }) => bare.includes(`${role} `)) ?? cited[0] ?? (/^ {10}/.test(bare) ? last : undefined);
    return { text, link: last };
  });
}

/**
 * On a short screen, the heading moves into the title and blank lines are dropped, so that the advice stays visible.
 */
function detailPane(finding: Redacted<Finding>, style: Ink, isShort: boolean): Pane {
  const { severity, rule, unit, address } = finding;
  const lines = isShort
    ? findingLines({ ...finding, unit: undefined, address: undefined }, style)
        .slice(1)
        .filter(Boolean)
    : findingLines(finding, style);
  const what = printable([severity, rule, unit].filter(Boolean).join(" · "));
  const whose = address ? ` · ${clipAddress(printable(address), style.width - widthOf(what) - 10)}` : "";
  const title = isShort ? what + whose : "Finding";
  // A command or a line of HCL may be wider than the pane. It is wrapped on screen, but copied as one line.
  const rows = linked(lines, finding).flatMap((row) =>
    wrapIndented(row.text, style.width).map((text) => ({ ...row, text, whole: plain(row.text) })),
  );
  const whole = lines.map((line) => plain(line).trimEnd()).join("\n");
  const link = faultyEvidence(finding);
  const start = rows.findIndex((row) => row.link === link);
  return { title, rows, whole, link, start: Math.max(0, start) };
}

export class FindingsScreen extends ListScreen<FindingRow> {
  readonly name = "Findings";

  constructor(
    data: Exploration,
    private showsHarmless: boolean,
  ) {
    super(data, data.findings.listing);
    this.listing.restrict((row) => this.showsHarmless || row === SUMMARY || row.severity !== "info");
  }

  override get count(): number {
    return super.count - (this.listing.shown.at(-1) === SUMMARY ? 1 : 0);
  }

  toggleHarmless(): void {
    this.showsHarmless = !this.showsHarmless;
    this.listing.filter(this.listing.query.text);
  }

  positionOf(row: FindingRow): Position | undefined {
    return row === SUMMARY ? undefined : faultyEvidence(row);
  }

  addressOf(row: FindingRow): string | undefined {
    return row === SUMMARY ? undefined : row.address;
  }

  protected title(): string {
    const hidden = this.isBusy ? 0 : this.listing.all.length - this.listing.shown.length;
    return hidden ? `Findings · ${hidden} harmless hidden` : "Findings";
  }

  protected emptyMessage(): string {
    return "";
  }

  protected row(row: FindingRow, width: number, ink: Ink): string {
    if (row === SUMMARY) return this.verdictRow(width, ink);
    const shown = (text: string): string => printable(this.data.redactor.text(text));
    const what = shown(row.attribute ?? row.rule);
    const room = width - 4 - Math.min(widthOf(what), Math.floor(width / 3));
    const caption = row.address ? clipAddress(shown(row.address), room) : clipEnd(shown(row.message), room);
    return `${signOf(row.severity, ink)} ${caption}  ${ink.dim(cell(what, width - 4 - widthOf(caption)))}`;
  }

  protected textOf(row: FindingRow): string {
    const style = styleOf(100, false);
    return (row === SUMMARY ? this.summaryLines(style) : findingLines(this.data.redactor.finding(row), style)).join(
      "\n",
    );
  }

  protected arrange(row: FindingRow, area: Area, ink: Ink, whole: boolean): Arrangement {
    const listRows = Math.min(this.listing.shown.length, Math.max(3, Math.floor(area.height / 6))) + 1;
    const [list, rest] =
      area.width >= WIDE_FINDINGS_WIDTH
        ? splitColumns(area, Math.min(72, Math.floor(area.width * 0.35)))
        : splitRows(area, listRows);
    const style = { ...ink, width: Math.min((whole ? area : rest).width - 2, 130) };
    if (row === SUMMARY)
      return { list, panes: [[{ title: "Summary", rows: this.summaryLines(style).map((text) => ({ text })) }, rest]] };
    const finding = this.data.redactor.finding(row);
    const detail = detailPane(finding, style, area.height < SPACED_FINDINGS_HEIGHT);
    const messages = this.messagesOf(finding);
    if (!messages.length) return { list, panes: [[detail, rest]] };
    const wanted = detail.rows.length + (area.height >= SPACED_FINDINGS_HEIGHT ? 2 : 1);
    const [upper, lower] = splitRows(rest, Math.min(wanted, Math.max(rest.height - MIN_BODY_ROWS, rest.height >> 1)));
    const halves =
      lower.width < SIDE_BY_SIDE_WIDTH ? splitRows(lower, Math.ceil(lower.height / 2)) : splitColumns(lower);
    const areas = messages.length > 1 ? halves : [lower];
    const bodies = messages.map((message, index): [Pane, Area] => {
      const own = areas[index] ?? lower;
      return [messagePane(message, (whole ? area : own).width, ink), own];
    });
    return { list, panes: [[detail, upper], ...bodies] };
  }

  private messagesOf({ evidence }: Finding): MessageView[] {
    const sent = evidence.find(({ role }) => role === "sent" || role === "request");
    const returned = evidence.find(({ role }) => role === "returned" || role === "response");
    const viewOf = (cited: Evidence | undefined, side: MessageView["side"]): MessageView[] => {
      const row = cited && this.data.requests.at(cited);
      if (!row) return [];
      const isPoint = cited.role === (side === "request" ? "sent" : "returned");
      const label = side === "request" ? (isPoint ? "Sent" : "Request") : isPoint ? "Returned" : "Response";
      const field = side === "request" ? (sent?.field ?? returned?.field) : (returned?.field ?? sent?.field);
      return [{ record: this.data.requests.recordOf(row), side, label, field, showsRoutine: this.showsRoutine }];
    };
    return [
      ...viewOf(sent ?? (returned?.role === "response" ? returned : undefined), "request"),
      ...viewOf(returned ?? sent, "response"),
    ];
  }

  private verdictRow(width: number, ink: Ink): string {
    const { report } = this.data;
    const verdict = report && summaryLines(report, styleOf(Number.MAX_SAFE_INTEGER, false))[0];
    return ink.dim(cell(`≡ Summary${verdict ? `: ${verdict}` : ": still reading"}`, width));
  }

  private summaryLines(style: Style): string[] {
    const { report, requests, resources } = this.data;
    const seen = `${counted(resources.listing.all.length, "operation")} and ${counted(requests.listing.all.length, "request")}`;
    return report
      ? [...closingText(report, style, true)].join("").trimEnd().split("\n")
      : wrap(
          `Still reading: ${seen} so far. When the input ends, this summary will list what could not be checked.`,
          style.width,
        );
  }
}
