import type { Call, Header, HttpMessage, Request, Response } from "../../model/exchange.js";
import { detach, joinedLines, sharedCopy } from "../../model/text.js";
import type { Entry, Extent, Fit } from "../framing/entry.js";
import type { Dialect, Outlet } from "./dialect.js";
import {
  callFromFields,
  HTTP_METHOD_PATTERN,
  headersOf,
  httpMessageOf,
  loggedBodyOf,
  requestOf,
  responseOf,
} from "./message.js";

/** The call details found in the lines before a wire dump. */
export interface Title extends Pick<Call, "pairId" | "service" | "action"> {
  /** The request URL, if a response's title repeats it. */
  url?: string;
  method?: string;
}

/** Describes the lines around a wire dump of an HTTP message. */
export interface DumpFormat {
  /** Matches the non-blank lines allowed between the opening line and the HTTP start line. */
  preamble?: RegExp;
  /** The line that ends a dump, which starts with `-` or `=`. */
  closing?: RegExp;
  /** Whether this opening or preamble line means that the dump will end with a `closing` line. */
  promises?: (line: string) => boolean;
  /** What each header line starts with. */
  headerMark?: RegExp;
}

export interface WireDump {
  /** The lines before the start line. */
  title: string[];
  /** Empty if the start line is missing from the log. */
  startLine: string;
  headers: Header[];
  body: string;
}

export const REQUEST_START = String.raw`${HTTP_METHOD_PATTERN} \S+ HTTP/[\d.]+`;
export const STATUS_START = String.raw`HTTP/[\d.]+ \d{3}`;
export const RULE = /^-{20,}$/;
const START_LINE = new RegExp(`^(?:${REQUEST_START}$|${STATUS_START}(?: |$))`);
const HEADER_LINE = /^(?:[<>] [a-z]|[A-Z]|[a-z]+-|accept|authorization)[\w-]{0,80}: /;
const BODY_START = /^\s{0,80}(?:\{|<[\w?!]|\[(?:$|[\s{["\]\d]|Redacted))|^"|^[\w.%[\]-]{1,200}=|^[0-9a-f]{1,8}$/;
const FORM_BODY_LINE = /^[\w.%[\]-]{1,200}=\S*$/;
const BODILESS = /^(?:GET |HEAD |\S+ [23]04)/;

function isStartLine(line: string): boolean {
  return (line.charCodeAt(4) === 47 || line.charCodeAt(line.length - 4) === 47) && START_LINE.test(line);
}

function closes({ closing }: DumpFormat, line: string): boolean {
  const first = line.charCodeAt(0);
  return (first === 45 || first === 61) && closing?.test(line) === true;
}

function endsHeaders({ headerMark }: DumpFormat, line: string): boolean {
  return line === "" || (line.length === 1 && headerMark?.test(`${line} `) === true);
}

/** Detects a body with no blank line before it: a paste may lose that line, and a placeholder body may not have one. */
function startsBody(line: string): boolean {
  return (line.charCodeAt(0) | 32) === 123;
}

export class DumpExtent implements Extent {
  private section: "title" | "headers" | "gap" | "body" = "title";
  /** The dump is expected to end with a closing line. */
  private expectsClosing = false;
  private startLine = "";
  private firstBodyLine = "";
  private endsJson = false;

  constructor(
    private readonly format: DumpFormat,
    first: string,
  ) {
    this.expectsClosing = format.promises?.(first) ?? false;
    if (isStartLine(first)) this.start(first);
  }

  get mayEnd(): boolean {
    // A paste often lacks the closing line, even if it includes the opening line.
    if (this.expectsClosing) return this.endsJson;
    return this.section !== "title" && this.section !== "headers" && this.firstBodyLine.length !== 1;
  }

  fit(line: string, strict: boolean): Fit {
    if (this.section !== "title" && closes(this.format, line)) return "last";
    switch (this.section) {
      case "body":
        return this.inBody(line, strict);
      case "headers":
        if (endsHeaders(this.format, line)) this.section = "gap";
        else if (startsBody(line)) return this.inGap(line, strict);
        else if ((strict || !this.expectsClosing) && !HEADER_LINE.test(line) && (strict || !line.includes(": ")))
          return "foreign";
        else if (line.charCodeAt(0) === 45 && this.format.promises?.(line)) return "foreign";
        return line === "" && !this.expectsClosing && BODILESS.test(this.startLine) ? "last" : "inside";
      case "gap":
        return line === "" ? "inside" : this.inGap(line, strict);
      default:
        return this.inTitle(line, strict);
    }
  }

  private start(line: string): void {
    this.startLine = line;
    this.section = "headers";
  }

  private inTitle(line: string, strict: boolean): Fit {
    if (isStartLine(line)) this.start(line);
    else if (this.format.preamble?.test(line)) {
      const promises = this.format.promises?.(line) ?? false;
      if (promises && this.expectsClosing) return "foreign";
      this.expectsClosing ||= promises;
    } else if (this.expectsClosing && !strict && line !== "") this.start("");
    else if (line !== "") return "foreign";
    return "inside";
  }

  private inGap(line: string, strict: boolean): Fit {
    if ((strict || !this.expectsClosing) && !BODY_START.test(line)) return "foreign";
    if (line.charCodeAt(0) === 45 && this.format.promises?.(line)) return "foreign";
    this.section = "body";
    this.firstBodyLine = line;
    if (this.expectsClosing && !strict) return "inside";
    const isJson = (line.startsWith("{") && line.endsWith("}")) || (line.startsWith("[") && line.endsWith("]"));
    return isJson || FORM_BODY_LINE.test(line) ? "last" : "inside";
  }

  private inBody(line: string, strict: boolean): Fit {
    if (line.length === 1 && this.firstBodyLine.length === 1) this.endsJson = line === "}" || line === "]";
    else if (this.endsJson && line !== "") return "foreign";
    if (this.expectsClosing && !strict)
      return line.charCodeAt(0) === 45 && this.format.promises?.(line) ? "foreign" : "inside";
    return this.endsJson || line === "0" ? "last" : isStartLine(line) ? "foreign" : "inside";
  }
}

/** The index of the line after the headers. */
function afterHeaders(lines: readonly string[], from: number, end: number, format: DumpFormat): number {
  for (let at = from; at < end; at++) {
    const line = lines[at] ?? "";
    if (startsBody(line)) return at;
    if (!endsHeaders(format, line)) continue;
    // Terraform 0.12 and 0.13 can blank out a header line. Go writes `Accept-Encoding` last in a request.
    let next = at + 1;
    while (next < end && lines[next] === "") next++;
    const continues =
      next < end && HEADER_LINE.test(lines[next] ?? "") && !lines[at - 1]?.startsWith("Accept-Encoding");
    if (!continues) return at;
    at = next;
  }
  return end;
}

/** Splits a dump into its parts. Returns undefined for a title with no dump after it, which is some other message. */
export function parseDump(lines: readonly string[], format: DumpFormat): WireDump | undefined {
  let start = 0;
  let expectsClosing = false;
  for (; start < lines.length; start++) {
    const line = lines[start] ?? "";
    if (isStartLine(line) || (start > 0 && line !== "" && !format.preamble?.test(line))) break;
    expectsClosing ||= format.promises?.(line) ?? false;
  }
  const startLine = isStartLine(lines[start] ?? "") ? (lines[start] ?? "") : "";
  if (!startLine && !expectsClosing) return undefined;
  const title = lines.slice(0, start);
  const closingAt = format.closing ? lines.findLastIndex((line) => closes(format, line)) : -1;
  let end = closingAt < start ? lines.length : closingAt;
  if (!HEADER_LINE.test(lines[start] ?? "")) start++;
  let bodyStart = afterHeaders(lines, start, end, format);
  const headerLines = lines.slice(start, bodyStart);
  if (bodyStart < end && endsHeaders(format, lines[bodyStart] ?? "")) bodyStart++;
  while (bodyStart < end && lines[bodyStart] === "") bodyStart++;
  // If the closing line is missing, any text after the indented JSON belongs to another entry.
  if (end === lines.length && lines[bodyStart] === "{") end = lines.lastIndexOf("}") + 1 || end;
  const { headerMark } = format;
  const headers = headersOf(headerMark ? headerLines.map((line) => line.replace(headerMark, "")) : headerLines);
  return { title, startLine, headers, body: joinedLines(lines.slice(bodyStart, end)) };
}

export function isResponse({ startLine, title }: WireDump): boolean {
  return startLine ? startLine.startsWith("HTTP/") : title.some((line) => /response/i.test(line));
}

function headOf(
  dump: WireDump,
  entry: Entry,
  provider: string,
  title: Title | undefined,
  version: string,
): HttpMessage {
  const call = callFromFields(entry.fields, provider);
  if (title) {
    call.pairId = title.pairId === undefined ? call.pairId : detach(title.pairId);
    call.service = title.service && sharedCopy(title.service);
    call.action = title.action && sharedCopy(title.action);
  }
  const body = loggedBodyOf(dump.body, dump.headers, entry.cutOff);
  return httpMessageOf(entry, call, body, dump.headers, version ? sharedCopy(version) : undefined);
}

export function dumpedRequest(dump: WireDump, entry: Entry, provider: string, title?: Title): Request {
  const [method = "", url = "", version = ""] = dump.startLine.split(" ");
  return requestOf(headOf(dump, entry, provider, title, version), sharedCopy(method), url);
}

export function dumpedResponse(dump: WireDump, entry: Entry, provider: string, title?: Title): Response {
  const space = dump.startLine.indexOf(" ");
  const head = headOf(dump, entry, provider, title, dump.startLine.slice(0, Math.max(space, 0)));
  return responseOf(head, dump.startLine.slice(space + 1), title?.url, title?.method);
}

export function emitDump(dump: WireDump | undefined, entry: Entry, outlet: Outlet, title?: Title): boolean {
  if (!dump) return false;
  if (isResponse(dump)) outlet.response(dumpedResponse(dump, entry, outlet.provider, title));
  else outlet.request(dumpedRequest(dump, entry, outlet.provider, title));
  return true;
}

interface DumpDialect extends DumpFormat, Pick<Dialect, "name" | "opening"> {
  /** Reads the text before the start line. */
  title?: (text: string) => Title | undefined;
  /** Matches the text that precedes the start line on the same line, such as `Dump Request `. */
  lead?: RegExp;
}

/** Builds a dialect for providers that log each message as a Go `httputil` dump under their own title. */
export function dumpDialect(format: DumpDialect): Dialect {
  const { name, opening, lead } = format;
  return {
    name,
    opening,
    extent: (first) => new DumpExtent(format, lead ? first.replace(lead, "") : first),
    read(entry, outlet) {
      const lines = lead ? entry.lines.with(0, entry.lines[0]?.replace(lead, "") ?? "") : entry.lines;
      const dump = parseDump(lines, format);
      return emitDump(dump, entry, outlet, dump && format.title?.(dump.title.join("\n")));
    },
  };
}
