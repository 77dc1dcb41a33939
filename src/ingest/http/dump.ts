import { limitNote } from "../../model/coverage.js";
import type { Header, HttpMessage, Response } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach, joinedLines } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { bodyOf, requestOf, responseOf, splitUrl } from "./message.js";
import { SplitReplies } from "./split-replies.js";
import { readBanner, readTitle, type Title, titleOf } from "./titles.js";

/** `entry`: the line has a log prefix. `continuation`: it has none, but follows one. `pasted`: it stands alone. */
export type LineKind = "entry" | "continuation" | "pasted";

interface Dump {
  title: Title;
  at: Moment;
  endLine: number;
  /** How its lines after the first come, once one has. */
  framing?: LineKind;
  /** It has a banner, so a closing rule will end it. */
  ruled: boolean;
  /** `excess`: it has been handed on as far as the limit, and the rest of its body is passed over. */
  section: "start" | "headers" | "body" | "excess";
  startLine: string;
  headers: string[];
  body: string[];
  size: number;
}

const REQUEST_LINE = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|LIST) (\S+) HTTP\/[\d.]+$/;
const STATUS_LINE = /^HTTP\/[\d.]+ (\d{3})(?: |$)/;
const HEADER_LINE = /^[A-Z][\w-]{0,80}: /;
const BODY_START = /^\s{0,80}[{[<]|^[\w.%-]{1,200}=|^[0-9a-f]{1,8}$/;
const INSIDE_BODY = /^\s*["{}[\]<]/;

function isClosingRule(text: string): boolean {
  return text.length >= 20 && text.charCodeAt(0) === 45 && /^-+$/.test(text);
}

function partOfStartLine(text: string): "request" | "response" | undefined {
  if (text.length < 12) return undefined;
  if (text.charCodeAt(4) === 47)
    return STATUS_LINE.test(text) ? "response" : REQUEST_LINE.test(text) ? "request" : undefined;
  return text.charCodeAt(text.length - 4) === 47 && REQUEST_LINE.test(text) ? "request" : undefined;
}

/** Whether `line`, the last of `body`, completes a JSON document. */
function endsJson(body: readonly string[], line: string): boolean {
  if (body.length > 1) return (line === "}" || line === "]") && body[0]?.length === 1;
  return (line.startsWith("{") && line.endsWith("}")) || (line.startsWith("[") && line.endsWith("]"));
}

/** Go writes this header last in a request. */
function headersAreWhole(dump: Dump): boolean {
  return dump.headers.at(-1)?.startsWith("Accept-Encoding") ?? false;
}

function headersOf(lines: readonly string[]): Header[] {
  const headers: Header[] = [];
  for (const line of lines) {
    const colon = line.indexOf(": ");
    if (colon > 0) headers.push([line.slice(0, colon), line.slice(colon + 2)]);
  }
  return headers;
}

/** Reads one provider's wire dumps, whether each is one log entry, one entry a line, or pasted with no prefix. */
export class DumpReader {
  private dump: Dump | undefined;
  private readonly replies = new SplitReplies((response) => this.deliver(response));

  constructor(
    private readonly provider: string,
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** How the open dump's lines come; `title` if only its first has. */
  get framing(): LineKind | "title" | undefined {
    return this.dump && (this.dump.framing ?? "title");
  }

  /** Starts a dump if `text` is a title, a banner, or the first line of an HTTP message. */
  begin(text: string, kind: LineKind): boolean {
    const titled = readTitle(text);
    const banner = titled ? undefined : readBanner(text);
    const part = titled?.part ?? banner ?? partOfStartLine(text);
    if (!part) return false;
    this.end();
    const at = this.now();
    const title = titled ?? titleOf({ part });
    const started = !titled && !banner;
    this.replies.flush(at.time ?? 0);
    this.dump = {
      title,
      at,
      endLine: at.line,
      framing: kind === "entry" || titled ? undefined : kind,
      ruled: banner !== undefined,
      section: part === "body" ? "body" : started ? "headers" : "start",
      startLine: started ? text : "",
      headers: [],
      body: title.rest ? [title.rest] : [],
      size: 0,
    };
    return true;
  }

  /** Adds a line to the open dump. False if there is none, or if the line is no part of it. */
  add(text: string, kind: LineKind, line: number): boolean {
    const dump = this.dump;
    if (!dump) return false;
    if (dump.framing === "entry" && kind !== "entry") return false;
    dump.framing ??= kind;
    const framed = kind !== "entry" || dump.framing === "entry";
    const isRule = isClosingRule(text);
    if (!framed || !(isRule || this.take(dump, text))) {
      this.end();
      return false;
    }
    dump.endLine = line;
    if (isRule) this.end();
    // A paste often lacks the closing rule, even if it has the entry's first line.
    else if (
      dump.section === "body" &&
      (!dump.ruled || dump.framing === "pasted" || (dump.framing === "continuation" && text.length === 1)) &&
      endsJson(dump.body, text)
    )
      this.end();
    return true;
  }

  private take(dump: Dump, text: string): boolean {
    if (dump.section === "excess") return INSIDE_BODY.test(text);
    const banner = readBanner(text);
    if (banner) {
      if (dump.section !== "start" || dump.ruled || banner !== dump.title.part) return false;
      dump.ruled = true;
      return true;
    }
    if (dump.section === "start") {
      if (partOfStartLine(text)) dump.startLine = text;
      else if (!dump.ruled || dump.framing === "pasted") return text === "";
      dump.section = "headers";
      return true;
    }
    dump.size += text.length + 1;
    const full = dump.size > LIMITS.record || dump.headers.length + dump.body.length > LIMITS.recordLines;
    if (full) {
      this.sink.emit({ type: "note", note: limitNote("the rest of an HTTP dump", LIMITS.record, dump.at) });
      this.end(true);
      dump.section = "excess";
      dump.body = [];
      this.dump = dump;
      return this.take(dump, text);
    }
    // A paste may have lost the blank line before the body.
    if (dump.section === "headers" && (text.startsWith("{") || text === "[")) dump.section = "body";
    if (dump.section === "headers") {
      if (text === "") dump.section = "body";
      else if (dump.framing === "pasted" && !HEADER_LINE.test(text)) return false;
      else dump.headers.push(text);
    } else if (dump.body.length) dump.body.push(text);
    else if (dump.ruled && dump.framing !== "pasted" && HEADER_LINE.test(text) && !headersAreWhole(dump)) {
      // Terraform 0.12 and 0.13 can blank out a header line, which then looks like the end of the headers.
      dump.headers.push(text);
      dump.section = "headers";
    } else if (text !== "") {
      if ((!dump.ruled || dump.framing === "pasted") && !BODY_START.test(text)) return false;
      dump.body.push(text);
    }
    return true;
  }

  end(cutOff = false): void {
    const dump = this.dump;
    if (!dump) return;
    this.dump = undefined;
    if (dump.section === "excess") return;
    const { part, url, bodyFollows, pairId, service, action } = dump.title;
    const text = joinedLines(dump.body);
    if (part === "body") {
      this.replies.body(text.trimEnd(), dump.endLine);
      return;
    }
    // A title that nothing follows was some other message.
    if (!dump.ruled && !dump.startLine) return;
    const startLine = detach(dump.startLine);
    const headers = headersOf(dump.headers.map(detach));
    const { provider } = this;
    const call = { provider, pairId, rpcId: undefined, rpc: undefined, resourceType: undefined, service, action };
    const message: HttpMessage = {
      at: dump.at,
      endLine: dump.endLine,
      call,
      headers,
      body: bodyOf(text, headers, cutOff),
    };
    if (part === "request") {
      const start = REQUEST_LINE.exec(startLine);
      this.sink.emit({ type: "request", request: requestOf(message, start?.[1] ?? "", start?.[2] ?? "") });
      return;
    }
    const status = Number(STATUS_LINE.exec(startLine)?.[1]) || undefined;
    const response = responseOf(message, status, url && splitUrl(url).target);
    if (bodyFollows && !text) this.replies.head(response);
    else this.deliver(response);
  }

  /** The input is quiet, so a dump that has no closing rule is as whole as it will get. */
  idle(): void {
    if (this.dump && !this.dump.ruled && this.dump.section === "body") this.end();
    if (!this.dump) this.replies.flush();
  }

  flush(): void {
    this.end(this.dump?.ruled && this.dump.framing !== "pasted");
    this.replies.flush();
  }

  private deliver(response: Response): void {
    this.sink.emit({ type: "response", response });
  }
}
