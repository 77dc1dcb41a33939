import type { Body, Header } from "../model/exchange.js";
import { counted } from "../model/text.js";
import type { ExchangeRecord, Redacted } from "../redact/redactor.js";
import { BODY_NOTES, bodyLines } from "./body-text.js";
import { clipPath, clipStart, formatDuration, type Style } from "./layout.js";
import { printable } from "./printable.js";

function statusText({ status, pairing }: ExchangeRecord): string {
  return status === null ? "-" : `${status}${pairing === "guessed" ? "?" : ""}`;
}

/** One row for each request. */
export function* renderExchangeList(records: readonly Redacted<ExchangeRecord>[], style: Style): Generator<string> {
  const files = new Set(records.map(({ file }) => file));
  const whereOf = ({ file, line }: ExchangeRecord): string =>
    files.size > 1 ? `${printable(file)}:${line}` : String(line);
  const widest = (measure: (record: ExchangeRecord) => number, least: number): number =>
    records.reduce((most, record) => Math.max(most, measure(record)), least);
  const lineWidth = widest((record) => whereOf(record).length, 4);
  const room = style.width - lineWidth - 22;
  const addressWidth = Math.min(
    widest(({ address }) => address?.length ?? 0, 8),
    Math.floor(room * 0.55),
  );
  const targetWidth = Math.min(
    widest(({ action, path }) => (action ?? path).length, 7),
    room - addressWidth,
  );
  const row = (where: string, method: string, target: string, status: string, time: string, address: string): string =>
    `${where.padStart(lineWidth)} ${method} ${target.padEnd(targetWidth)} ${status} ${time.padStart(6)} ${address}`.trimEnd();
  if (records.length) yield `${style.dim(row("LINE", "METHOD ", "REQUEST", "CODE", "TIME", "RESOURCE"))}\n`;
  for (const record of records) {
    const { method, action, path, status, duration_ms: duration, address, write } = record;
    const paint = status === null || status >= 400 ? style.red : String;
    yield `${row(
      whereOf(record),
      (write ? style.bold : String)((printable(method) || "(torn)").padEnd(7)),
      clipPath(printable(action ?? path), targetWidth),
      paint(statusText(record).padEnd(4)),
      duration === null ? "" : formatDuration(duration),
      clipStart(printable(address ?? "-"), addressWidth),
    )}\n`;
  }
  const guessed = records.some(({ pairing }) => pairing === "guessed")
    ? " A ? marks a response that fits other requests too."
    : "";
  yield `${style.dim(`${counted(records.length, "request")}.${records.length ? " --line N shows one in full." : ""}${guessed}`)}\n`;
}

function messageLines(headers: Header[], body: string | null, state: Body["state"] | null, style: Style): string[] {
  const note = state && BODY_NOTES[state];
  const lines = state === "binary" || !body ? [] : bodyLines(body).map(printable);
  return [
    ...headers.map(([name, value]) => style.dim(printable(`${name}: ${value}`))),
    "",
    ...lines,
    ...(note ? [style.dim(note)] : []),
  ];
}

/** One exchange in full. */
export function renderExchange(record: Redacted<ExchangeRecord>, style: Style): string {
  const { method, path, query, address, attribution, file, line, duration_ms: duration } = record;
  const owner = address ? `${address} (by ${attribution})` : "no resource";
  const lines = [
    style.bold(printable(`${method} ${path}${query ? `?${query}` : ""}`)),
    style.cyan(printable(`${file}:${line} · ${owner}`)),
    ...messageLines(record.request_headers, record.request_body, record.request_body_state, style),
    "",
  ];
  if (record.response_line === null) lines.push(style.bold("No response is in the log."));
  else {
    lines.push(
      style.bold(`${statusText(record)}${duration === null ? "" : ` after ${formatDuration(duration)}`}`),
      style.cyan(
        printable(
          `${file}:${record.response_line} · paired by ${record.pairing === "guessed" ? "a guess" : record.pairing}`,
        ),
      ),
      ...messageLines(record.response_headers, record.response_body, record.response_body_state, style),
    );
  }
  return `${lines
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .trimEnd()}\n`;
}
