import { formatDuration } from "../../model/duration.js";
import { counted } from "../../model/text.js";
import type { ExchangeRecord, Redacted } from "../../redact/redactor.js";
import { BODY_NOTES, bodyLines, bodyPainter } from "../../report/body-text.js";
import { matchExplanationsOf, outcomeOf } from "../../report/http-text.js";
import { clipPath, type Paint } from "../../report/layout.js";
import { printable } from "../../report/printable.js";
import { displayUrlOf, serviceOf, termsIn } from "../../report/search/exchange.js";
import { excerpt, highlighted } from "../../report/search/highlight.js";
import { Query, type Term } from "../../report/search/query.js";
import { type Ink, type Pane, type PaneRow, wrapIndented } from "../frame.js";
import { lineOfField } from "./field-line.js";

/**
 * How many lines are shown around the field or the first match. The pane counts the omitted lines, and copies all
 * lines.
 */
const MAX_BODY_LINES = 5_000;
const MAX_BODY_LINE_LENGTH = 4_000;
/**
 * Non-Latin text is slow to measure. Past this many characters of it, lines are truncated when drawn instead of
 * wrapped.
 */
const MAX_WRAPPED_WIDE_TEXT = 10_000;
const BEYOND_LATIN = /[^\0-\u02ff…›]/;
/**
 * Headers that are the same on every call, or that concern the transport. Ids, versions and rate limits are not
 * routine.
 */
const ROUTINE_HEADER =
  /^(?:accept.*|access-control-.*|alt-svc|amz-sdk-invocation-id|authorization|cache-control|connection|content-(?:encoding|length|security-policy|type)|date|expires|host|keep-alive|odata-.*|pragma|referrer-policy|server|server-timing|strict-transport-security|transfer-encoding|user-agent|vary|via|x-amz-(?:content-sha256|date|security-token|user-agent)|x-(?:cache|content-type-options|frame-options|goog-api-client|powered-by|xss-protection))$/i;

export interface MessageView {
  record: Redacted<ExchangeRecord>;
  side: "request" | "response";
  /** The start of the pane's title. */
  label: string;
  /** The API field to highlight. */
  field?: string;
  query?: Query;
  showsRoutine?: boolean;
  /** The response may still arrive. */
  isWaiting?: boolean;
}

function messagePaneTitle({ record, side, label }: MessageView, width: number): string {
  const { method, action, path, response_line: responseLine, duration_ms: duration } = record;
  const took = duration === null ? "" : ` in ${formatDuration(duration)}`;
  if (side === "response") return `${label} · ${responseLine ? outcomeOf(record) : "none"}${took}`;
  const kind = (action && serviceOf(record)) || method;
  return printable(
    `${label} · ${kind} ${clipPath(action ?? path, Math.max(8, width - label.length - kind.length - 13))}`,
  );
}

/** The pane for a request or a response. The formatted body comes first, because the headers are rarely needed. */
export function messagePane(view: MessageView, width: number, ink: Ink): Pane {
  const { record, side, field, query = new Query(), showsRoutine } = view;
  const rows: PaneRow[] = [];
  let wideText = 0;
  const add = (line: string, paint: Paint, terms: readonly Term[] = []): void => {
    const whole = printable(line);
    const isWide = BEYOND_LATIN.test(whole);
    if (isWide) wideText += Math.min(whole.length, MAX_BODY_LINE_LENGTH);
    if (isWide && wideText > MAX_WRAPPED_WIDE_TEXT) {
      rows.push({
        get text() {
          return highlighted(paint(excerpt(whole, terms, width - 2)), terms, ink.mark);
        },
        whole,
        isMatch: terms.some((term) => term.isIn(whole)),
      });
      return;
    }
    const painted = paint(whole.length > MAX_BODY_LINE_LENGTH ? excerpt(whole, terms, MAX_BODY_LINE_LENGTH) : whole);
    for (const text of wrapIndented(highlighted(painted, terms, ink.mark), width - 2))
      rows.push({ text, whole, isMatch: terms.length > 0 && ink.isMarked(text) });
  };
  const line = (side === "response" && record.response_line) || record.line;
  const pane = { title: messagePaneTitle(view, width), link: { file: record.file, line }, rows, isSearched: true };
  const state = record[`${side}_body_state`];
  if (!state) {
    add(view.isWaiting ? "(no response yet)" : "(no response in the log)", ink.dim);
    return pane;
  }

  const body = state === "binary" ? "" : (record[`${side}_body`] ?? "");
  const lines = body ? bodyLines(body) : [];
  const terms = termsIn(`${side} body`, query);
  const [marked, isExact] = field ? lineOfField(lines, field) : [-1, false];
  const sought = marked >= 0 ? marked : lines.findIndex((text) => terms.some((term) => term.isIn(text)));
  const first = Math.max(0, sought - MAX_BODY_LINES / 2);
  const paint = bodyPainter(lines, ink);
  const markField: Paint = (text) => text.replace(/\S.*/, ink.mark);
  if (first) add(`(${counted(first, "earlier line")}: press Enter to open the log)`, ink.dim);
  let start: number | undefined;
  for (const [index, text] of lines.slice(first, first + MAX_BODY_LINES).entries()) {
    if (first + index === marked) start = rows.length;
    add(text, first + index === marked && isExact ? markField : paint, terms);
  }
  const rest = lines.length - first - MAX_BODY_LINES;
  if (rest > 0) add(`(${counted(rest, "more line")}: press Enter to open the log)`, ink.dim);
  if (!body || state !== "whole") add(BODY_NOTES[state] ?? "(no body)", ink.dim);
  rows.push({ text: "" });

  if (side === "request") add(`${record.method} ${displayUrlOf(record)}`, String, termsIn("URL", query));
  const headerTerms = termsIn(`${side} header`, query);
  let routine = 0;
  for (const [name, value] of record[`${side}_headers`]) {
    const text = `${name}: ${value}`;
    if (!showsRoutine && ROUTINE_HEADER.test(name) && !headerTerms.some((term) => term.isIn(text))) routine++;
    else add(text, (shown) => shown.replace(/^[^:]*:/, ink.dim), headerTerms);
  }
  if (routine) add(`› ${counted(routine, "routine header")} (H to show)`, ink.dim);
  for (const reason of matchExplanationsOf(record, side)) add(reason, ink.dim);
  return { ...pane, whole: lines.map(printable).join("\n") || undefined, start, centred: start !== undefined };
}
