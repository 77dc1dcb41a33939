import { formatDuration } from "../model/duration.js";
import { counted } from "../model/text.js";
import type { ExchangeRecord, Redacted } from "../redact/redactor.js";
import { BODY_NOTES, bodyLines, bodyPainter } from "./body-text.js";
import { clipAddress, clipEnd, clipPath, padEnd, type Style, widthOf } from "./layout.js";
import { printable } from "./printable.js";
import { displayUrlOf, matchesIn, matchLine, serviceOf, termsIn } from "./search/exchange.js";
import { highlighted } from "./search/highlight.js";
import type { Query } from "./search/query.js";

/** The fields of an exchange that the request list shows. */
export type ListedExchange = Pick<
  ExchangeRecord,
  | "file"
  | "line"
  | "method"
  | "service"
  | "origin"
  | "action"
  | "path"
  | "status"
  | "error_code"
  | "pairing"
  | "unsure"
  | "duration_ms"
  | "address"
  | "write"
>;

/** From this width on, the method and the service have a column each. */
const WIDE_TABLE_WIDTH = 110;
/** Further matches are only counted. */
const SHOWN_MATCHES = 3;
const TIME_WIDTH = 6;

function statusText({ status, pairing }: ListedExchange): string {
  return status === null ? "-" : `${status}${pairing === "guessed" ? "?" : ""}`;
}

/** The status, followed by the API's error code if there is one. */
export function outcomeOf(listed: ListedExchange): string {
  return printable([statusText(listed), listed.error_code].filter(Boolean).join(" "));
}

function methodOf({ method, unsure }: ListedExchange): string {
  return `${printable(method) || "(garbled)"}${unsure ? "~" : ""}`;
}

/** The service for a call with an action (such calls are all POSTs), or else the method. */
function serviceOrMethodOf(listed: ListedExchange): string {
  return (listed.action && !listed.unsure && printable(serviceOf(listed))) || methodOf(listed);
}

/** Lays out a list of exchanges. Columns fit the rows passed to `measure`, as far as the width allows. */
export class ExchangeTable {
  private readonly needs = { line: 4, method: 6, service: 0, kind: 6, target: 7, outcome: 4, address: 8 };

  constructor(private readonly shows: { files?: boolean; addresses?: boolean } = { addresses: true }) {}

  measure(listed: ListedExchange): void {
    const { needs } = this;
    needs.line = Math.max(needs.line, this.placeOf(listed).length);
    needs.method = Math.max(needs.method, methodOf(listed).length);
    needs.service = Math.max(needs.service, serviceOf(listed).length);
    needs.kind = Math.max(needs.kind, serviceOrMethodOf(listed).length);
    needs.target = Math.max(needs.target, widthOf(printable(listed.action ?? listed.path)));
    needs.outcome = Math.max(needs.outcome, outcomeOf(listed).length);
    needs.address = Math.max(needs.address, widthOf(listed.address ?? ""));
  }

  heading(width: number): string {
    const { line, kind, service, target, outcome, address } = this.widths(width);
    const cells = [
      "LINE".padStart(line),
      (width < WIDE_TABLE_WIDTH && this.needs.service ? "CALL" : "METHOD").padEnd(kind),
      service ? "SERVICE".padEnd(service) : "",
      padEnd("REQUEST", target),
      "CODE".padEnd(outcome),
      "TIME".padStart(TIME_WIDTH),
      address ? "RESOURCE" : "",
    ];
    return cells.filter(Boolean).join(" ");
  }

  row(listed: Redacted<ListedExchange>, style: Style): string {
    const { action, path, status, duration_ms: duration, address, write } = listed;
    const widths = this.widths(style.width);
    const cell = (text: string, width: number): string => padEnd(clipEnd(text, width), width);
    // A long error code takes the extra width it needs from the request column of its own row.
    const free = widths.outcome + Math.max(0, widths.target - widthOf(action ?? path));
    const whole = outcomeOf(listed);
    const short = whole.length > free ? whole.replace(/\BException$/, "") : whole;
    const outcome = clipEnd(short, Math.max(free, widths.outcome + Math.floor(widths.target * 0.6)));
    const room = widths.target - Math.max(0, widthOf(outcome) - widths.outcome);
    const target = action ? clipEnd(printable(action), room) : clipPath(printable(path), room);
    const cells = [
      style.dim(this.placeOf(listed).padStart(widths.line)),
      (write ? style.bold : String)(
        cell(style.width < WIDE_TABLE_WIDTH ? serviceOrMethodOf(listed) : methodOf(listed), widths.kind),
      ),
      cell(widths.service ? printable(serviceOf(listed)) : "", widths.service),
      (write && action ? style.bold : String)(padEnd(target, room)),
      (status === null || status >= 400 ? style.red : String)(padEnd(outcome, widths.outcome)),
      (duration === null ? "" : formatDuration(duration)).padStart(TIME_WIDTH),
      widths.address ? clipAddress(printable(address ?? "-"), widths.address) : "",
    ];
    return cells.filter(Boolean).join(" ");
  }

  private placeOf({ file, line }: ListedExchange): string {
    return this.shows.files ? `${printable(file)}:${line}` : String(line);
  }

  private widths(width: number): Record<"line" | "kind" | "service" | "target" | "outcome" | "address", number> {
    const { needs } = this;
    const kind = Math.min(width < WIDE_TABLE_WIDTH ? needs.kind : needs.method, 8);
    const service = width < WIDE_TABLE_WIDTH || !needs.service ? 0 : Math.min(Math.max(needs.service, 7), 20);
    const room = width - needs.line - kind - (service && service + 1) - 4 - TIME_WIDTH - 4;
    const share = Math.max(Math.floor(room / 2), room - 1 - needs.target - (needs.outcome - 4));
    const address = this.shows.addresses ? Math.max(8, Math.min(needs.address, share)) : 0;
    const rest = Math.max(8, room - (address && address + 1));
    const target = Math.min(needs.target, rest);
    return { line: needs.line, kind, service, target, outcome: Math.min(needs.outcome, 4 + rest - target), address };
  }
}

function markOf({ bold, yellow }: Style): (text: string) => string {
  return (text) => bold(yellow(text));
}

/** Renders one row for each request, with the query's matches below it. */
export function* renderExchangeList(
  records: readonly Redacted<ExchangeRecord>[],
  style: Style,
  query?: Query,
): Generator<string> {
  const table = new ExchangeTable({ files: new Set(records.map(({ file }) => file)).size > 1, addresses: true });
  for (const record of records) table.measure(record);
  if (records.length) yield `${style.dim(table.heading(style.width))}\n`;
  for (const record of records) {
    yield `${table.row(record, style)}\n`;
    const matches = query ? matchesIn(record, query) : [];
    for (const [index, match] of matches.slice(0, SHOWN_MATCHES).entries()) {
      const more = index === SHOWN_MATCHES - 1 ? matches.length - SHOWN_MATCHES : 0;
      yield `       ${matchLine(match, more, { ...style, width: style.width - 7 }, markOf(style))}\n`;
    }
  }
  const notes = [
    `${counted(records.length, "request")}.${records.length ? " Use --line N to show the request at line N in full." : ""}`,
    records.some(({ pairing }) => pairing === "guessed") &&
      "A ? marks a response that could belong to a different request.",
    records.some(({ unsure }) => unsure) &&
      "A ~ marks a request in an unknown log format, which may have been misread.",
  ];
  for (const note of notes) if (note) yield `${style.dim(note)}\n`;
}

const ATTRIBUTIONS: Record<NonNullable<ExchangeRecord["attribution"]>, string> = {
  identity: "it names the resource",
  values: "it contains the resource's values",
  announcement: "the provider logged that it was working on the resource",
  "only-candidate": "no other resource in progress matches",
  inferred: "it contains values that Terraform printed for the resource",
};

const PAIRINGS: Record<NonNullable<ExchangeRecord["pairing"]>, string> = {
  id: "the log gives both the same id",
  url: "the log repeats the request's URL",
  content: "its content matches no other request",
  elimination: "no other request was waiting for a response",
  guessed: "it was next in order",
};

const UNSURE = "This request is in an unknown log format and may have been misread, so it is not used as evidence.";

function because(reasons: readonly string[]): string {
  return `because ${[reasons.slice(0, -1).join(", "), reasons.at(-1)].filter(Boolean).join(" and ")}`;
}

/** Explains why a request was matched to its resource, or a response to its request. */
export function matchExplanationsOf(record: Redacted<ExchangeRecord>, side: "request" | "response"): string[] {
  const { address, attribution, signals, pairing, paired_by: pairedBy, unsure } = record;
  if (side === "request") {
    const reasons = signals.length ? signals : attribution ? [ATTRIBUTIONS[attribution]] : [];
    const owner = `This request belongs to ${address}${reasons.length ? `, ${because(reasons)}` : ""}.`;
    return [address ? owner : "This request could not be matched to a resource.", ...(unsure ? [UNSURE] : [])].map(
      printable,
    );
  }
  if (!pairing) return [];
  const why = printable(because(pairedBy.length ? pairedBy : [PAIRINGS[pairing]]));
  return [
    pairing === "guessed"
      ? `This response could belong to a different request. It was matched to this one ${why}.`
      : `This response was matched to the request ${why}.`,
  ];
}

function messageLines(
  record: Redacted<ExchangeRecord>,
  side: "request" | "response",
  style: Style,
  query: Query | undefined,
): string[] {
  const [body, state] = [record[`${side}_body`], record[`${side}_body_state`]];
  const note = state && BODY_NOTES[state];
  const lines = state === "binary" || !body ? [] : bodyLines(body);
  const paint = bodyPainter(lines, style);
  const marked = (line: string, part: string): string =>
    query ? highlighted(line, termsIn(`${side} ${part}`, query), markOf(style)) : line;
  return [
    style.cyan(printable(`${record.file}:${side === "request" ? record.line : record.response_line}`)),
    ...matchExplanationsOf(record, side),
    ...record[`${side}_headers`].map((header) => marked(style.dim(printable(header.join(": "))), "header")),
    "",
    ...lines.map((line) => marked(paint(printable(line)), "body")),
    ...(note ? [style.dim(note)] : []),
  ];
}

/** One exchange in full. */
export function renderExchange(record: Redacted<ExchangeRecord>, style: Style, query?: Query): string {
  const { method, action, duration_ms: duration } = record;
  const call = action ? `  (${[serviceOf(record), action].filter(Boolean).join(" ")})` : "";
  const lines = [
    style.bold(printable(`${method} ${displayUrlOf(record)}${call}`)),
    ...messageLines(record, "request", style, query),
    "",
    ...(record.response_line === null
      ? [style.bold("The log has no response to this request.")]
      : [
          style.bold(`${outcomeOf(record)}${duration === null ? "" : ` after ${formatDuration(duration)}`}`),
          ...messageLines(record, "response", style, query),
        ]),
  ];
  return `${lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd()}\n`;
}
