import { formatDuration } from "../model/duration.js";
import { counted } from "../model/text.js";
import type { ExchangeRecord, Redacted } from "../redact/redactor.js";
import { BODY_NOTES, bodyLines, bodyPainter } from "./body-text.js";
import { clipAddress, clipEnd, clipPath, padEnd, type Style, widthOf } from "./layout.js";
import { printable } from "./printable.js";
import { matchesIn, matchLine, serviceOf, termsIn, urlOf } from "./search/exchange.js";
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
const WIDE = 110;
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
  return `${printable(method) || "(torn)"}${unsure ? "~" : ""}`;
}

/** The service for a call with an action (such calls are all POSTs), or else the method. */
function kindOf(listed: ListedExchange): string {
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
    needs.kind = Math.max(needs.kind, kindOf(listed).length);
    needs.target = Math.max(needs.target, widthOf(printable(listed.action ?? listed.path)));
    needs.outcome = Math.max(needs.outcome, outcomeOf(listed).length);
    needs.address = Math.max(needs.address, widthOf(listed.address ?? ""));
  }

  heading(width: number): string {
    const { line, kind, service, target, outcome, address } = this.widths(width);
    const cells = [
      "LINE".padStart(line),
      (width < WIDE && this.needs.service ? "CALL" : "METHOD").padEnd(kind),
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
      (write ? style.bold : String)(cell(style.width < WIDE ? kindOf(listed) : methodOf(listed), widths.kind)),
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
    const kind = Math.min(width < WIDE ? needs.kind : needs.method, 8);
    const service = width < WIDE || !needs.service ? 0 : Math.min(Math.max(needs.service, 7), 20);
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
    `${counted(records.length, "request")}.${records.length ? " --line N shows one in full." : ""}`,
    records.some(({ pairing }) => pairing === "guessed") && "A ? marks a response that fits other requests too.",
    records.some(({ unsure }) => unsure) && "A ~ marks a request in an unknown format, which may be misread.",
  ];
  for (const note of notes) if (note) yield `${style.dim(note)}\n`;
}

const ATTRIBUTIONS: Record<NonNullable<ExchangeRecord["attribution"]>, string> = {
  identity: "it names the resource",
  values: "it holds the resource's values",
  announcement: "the provider announced it for the resource",
  "only-candidate": "no other resource in flight fits",
  inferred: "it holds values that Terraform quoted of the resource",
};

const PAIRINGS: Record<NonNullable<ExchangeRecord["pairing"]>, string> = {
  id: "the log gives both one id",
  url: "the log repeats the request's URL",
  content: "its content fits no other request",
  elimination: "no other request was left",
  guessed: "it was next in order",
};

const UNSURE = "Its format is unknown, so it may be misread, and it proves nothing.";

function because(reasons: readonly string[]): string {
  return `because ${[reasons.slice(0, -1).join(", "), reasons.at(-1)].filter(Boolean).join(" and ")}`;
}

/** Explains why a request was matched to its resource, or a response to its request. */
export function reasonsOf(record: Redacted<ExchangeRecord>, side: "request" | "response"): string[] {
  const { address, attribution, signals, pairing, paired_by: pairedBy, unsure } = record;
  if (side === "request") {
    const reasons = signals.length ? signals : attribution ? [ATTRIBUTIONS[attribution]] : [];
    const owner = `It belongs to ${address}${reasons.length ? `, ${because(reasons)}` : ""}.`;
    return [address ? owner : "No resource is known to have made it.", ...(unsure ? [UNSURE] : [])].map(printable);
  }
  if (!pairing) return [];
  const why = printable(because(pairedBy.length ? pairedBy : [PAIRINGS[pairing]]));
  return [
    pairing === "guessed"
      ? `The pairing is a guess, for it fits other requests too. It was chosen ${why}.`
      : `It answers this request, ${why}.`,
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
    ...reasonsOf(record, side),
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
    style.bold(printable(`${method} ${urlOf(record)}${call}`)),
    ...messageLines(record, "request", style, query),
    "",
    ...(record.response_line === null
      ? [style.bold("No response is in the log.")]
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
