import { parseWholeJson } from "../../../api/body/json.js";
import { joinedLines } from "../../../model/text.js";
import { isJsonObject, stringOf } from "../../../model/value.js";
import type { Entry } from "../../framing/entry.js";
import type { Mention } from "./mention.js";
import {
  addSerializedHeaders,
  isLogEnvelope,
  isResponseWrapper,
  type MentionCollector,
  readNamedValue,
  readObject,
} from "./named-values.js";
import {
  endOfJson,
  FORM_BODY,
  forEachToken,
  GO_VALUE,
  IS_METHOD,
  sideOfName,
  statusAt,
  type TokenKind,
  trimmedUrl,
  XML,
} from "./tokens.js";

const URL_LABEL = /(?:ur[li]|path|endpoint)"?\s*[:=]?\s*["']?$/i;
const RELATIVE_PATH = / +([\w.-]+(?::\d+)?\/[^\s"'<>\\]*)/y;
/** As in `JSON sent:`, `Response from Acme:` and `Body of the request is`. */
const LABEL_IN_WORDS =
  /(?:\b(?:json|body|payload|data) (?:sent|received)|\b(?:response|reply) (?:received|from (?:the )?\w+(?: API)?)|\b(?:request|response|body|payload) (?:is|was))\W*$/i;
const HTTP_WORDS = /\b(?:https?|api|call|rest|curl)\b/i;

/** Collects the mentions of HTTP calls in the text of one entry. */
class MentionParser implements MentionCollector {
  readonly mentions: Mention[] = [];
  mention = this.next();
  /** Where the last method and the last label ended, in the text being read. */
  private methodEnd = Number.NEGATIVE_INFINITY;
  private labelEnd = -1;
  /** The last URL with no method or label before it. A method that follows closely can still claim it. */
  private unlabelledUrl: { url: string; end: number } | undefined;

  readText(text: string): void {
    this.methodEnd = Number.NEGATIVE_INFINITY;
    this.labelEnd = -1;
    this.unlabelledUrl = undefined;
    if (/^<\?xml|^<([\w:]+)[\s>].*<\/\1>\s*$/s.test(text)) this.takeLabel(text, 0);
    else forEachToken(text, (kind, start, end) => this.take(kind, text, start, end));
    this.mention.endsWithLabel = this.labelEnd >= 0 && /^\s*(?:\[[\d >-]+\]\s*)?$/.test(text.slice(this.labelEnd));
  }

  private next(): Mention {
    const mention = { bodies: [], headers: { request: [], response: [] } };
    this.mentions.push(mention);
    return mention;
  }

  /** Handles the token from `start` to `end`. Returns the index to resume at, if that differs from `end`. */
  private take(name: TokenKind, text: string, start: number, end: number): number | undefined {
    const token = text.slice(start, end);
    const { mention } = this;
    switch (name) {
      case "json":
        return this.takeJson(text, start);
      case "quoted":
        return this.takeQuoted(text, start);
      case "header":
        return this.takeHeader(text, token, end);
      case "method":
        return this.takeMethod(text, token, end);
      case "url":
        return this.takeUrl(text, trimmedUrl(token), start);
      case "status":
        this.takeStatus(/[1-5]\d\d(?: \D+)?$/.exec(token)?.[0]);
        return undefined;
      case "id":
        return this.takeId(text, token, end);
      case "label":
        mention.side = sideOfName(token) ?? mention.side;
        return this.takeLabel(text, end);
      default:
        mention.side = name;
        return undefined;
    }
  }

  private takeId(text: string, token: string, end: number): number | undefined {
    const { mention } = this;
    mention.id ??= /[\w-]+(?=\]?$)/.exec(token)?.[0];
    if (!/^\w+ #?\d+$/.test(token)) return undefined;
    mention.side = sideOfName(token);
    const after = mention.side === "response" ? statusAt(text, end) : undefined;
    if (after) this.takeStatus(after.status);
    // In `response 404: {`, the number is a status, not an id.
    else if (mention.side === "response" && /^\w+ [1-5]\d\d$/.test(token)) this.takeStatus(token.slice(-3));
    return after?.end;
  }

  private takeStatus(status: string | undefined): void {
    this.mention.status ??= status;
    this.mention.side = "response";
  }

  private takeMethod(text: string, token: string, end: number): number | undefined {
    const word = /\w+$/.exec(token)?.[0] ?? "";
    // A method that is not in upper case, such as "get", is an ordinary word unless it is labelled.
    const leadsUrl = this.mention.side === "request" && word === word.toLowerCase() && text.startsWith(" http", end);
    if (word === token && !IS_METHOD.test(word) && !leadsUrl) return undefined;
    const method = word.toUpperCase();
    const { mention } = this;
    const startsAnother = mention.method && mention.url && mention.status && mention.side === "request";
    if (startsAnother || (mention.method && mention.url && mention.method !== method)) this.mention = this.next();
    this.mention.method = method;
    this.methodEnd = end;
    if (this.unlabelledUrl && end - this.unlabelledUrl.end < 20) this.mention.url ??= this.unlabelledUrl.url;
    RELATIVE_PATH.lastIndex = end;
    const path = this.mention.url ? undefined : RELATIVE_PATH.exec(text)?.[1];
    if (!path) return undefined;
    return this.takeUrl(text, trimmedUrl(path), RELATIVE_PATH.lastIndex - path.length);
  }

  private takeUrl(text: string, url: string, start: number): number {
    const { mention } = this;
    const end = start + url.length;
    const followsMethod = start - this.methodEnd < 40 && !text.slice(this.methodEnd, start).includes("\n");
    const hasHttpContext = (mention.side ?? mention.method) !== undefined && url.startsWith("http");
    if (!followsMethod && !hasHttpContext && !URL_LABEL.test(text.slice(Math.max(0, start - 30), start))) {
      if (url.startsWith("http")) this.unlabelledUrl = { url, end };
      return end;
    }
    if (!mention.url || (followsMethod && url.includes(mention.url))) mention.url = url;
    const after = statusAt(text, end);
    if (after) this.takeStatus(after.status);
    return after?.end ?? end;
  }

  private takeHeader(text: string, line: string, end: number): number | undefined {
    const { mention } = this;
    const [, mark, name = "", value = ""] = /^\s*([<>])?[ *]*([\w-]+): \[?(.*?)\]?$/.exec(line) ?? [];
    // A logger prefix, as in `acme-client: request ...`, looks like a header name.
    if (
      /^\{|\b(?:request|response|GET|POST|PUT|PATCH|DELETE) /i.test(value) &&
      !/^(?:allow|access-|authoriz)/i.test(name)
    )
      return end - value.length;
    if (/^status-?code$/i.test(name)) this.takeStatus(value);
    mention.headers[mark === "<" ? "response" : mark === ">" ? "request" : (mention.side ?? "request")].push([
      name,
      value,
    ]);
    return text.startsWith("\n\n", end) ? this.takeLabel(text, end) : undefined;
  }

  /** Reads an XML or form body. Unlike JSON, these are recognized only after a label such as `Body:`. */
  private takeLabel(text: string, end: number): number | undefined {
    this.labelEnd = end;
    const [gap = ""] = /^(?:\s|\[[\d >-]+\](?=\s))*"?/.exec(text.slice(end, end + 80)) ?? [];
    const rest = text.slice(end + gap.length);
    const form = FORM_BODY.exec(rest)?.[0];
    const isForm =
      form &&
      (form.includes("&") || form.length === rest.trimEnd().length) &&
      !/^(?:method|url|status\w*)=/i.test(form);
    const body = XML.test(rest) ? rest.slice(0, rest.lastIndexOf(">") + 1) : isForm ? form : undefined;
    this.mention.hasUnreadableBody ||= GO_VALUE.test(rest);
    if (!body) return undefined;
    this.mention.bodies.push({ text: body, side: this.mention.side, labelled: true, complete: true });
    return end + gap.length + body.length;
  }

  private takeQuoted(text: string, start: number): number | undefined {
    let end = text.indexOf('"', start + 1);
    while (end > 0 && text.charCodeAt(end - 1) === 92) end = text.indexOf('"', end + 1);
    if (end < 0) return text.length;
    const quoted = text.slice(start, end + 1);
    const json = (stringOf(parseWholeJson(quoted)) ?? quoted.slice(1, -1).replaceAll('\\"', '"')).trim();
    this.addJson(json, endOfJson(json, 0) > 0, text, start);
    return end + 1;
  }

  private takeJson(text: string, start: number): number {
    const end = endOfJson(text, start);
    this.addJson(text.slice(start, end < 0 ? undefined : end), end > 0, text, start);
    return end < 0 ? text.length : end;
  }

  private addJson(logged: string, complete: boolean, text: string, start: number): void {
    const { mention } = this;
    const before = text.slice(Math.max(0, start - 60), start);
    const json = logged.replace(/\n[<>](?: |$)/gm, "\n");
    if (/headers?"?\s*[:=]?\s*$/i.test(before)) {
      addSerializedHeaders(mention, json, mention.side);
      return;
    }
    const isBody =
      /(?:body|payload|data)\W*$/i.test(before) || mention.method !== undefined || mention.status !== undefined;
    const parsed = isBody ? undefined : parseWholeJson(json);
    if (isJsonObject(parsed) && (isLogEnvelope(parsed) || (mention.side === "response" && isResponseWrapper(parsed)))) {
      readObject(this, parsed, mention.side);
      mention.mayBeSettings = mention.side === undefined && !mention.status && !("level" in parsed);
      return;
    }
    const labelled =
      isBody ||
      /^(?:\s*\[[\w-]+\])*\s*$/.test(before) ||
      /(?:re(?:quest|sponse|sp|q|sult|ply)|[<>])\W*$/i.test(before) ||
      LABEL_IN_WORDS.test(before) ||
      (this.labelEnd >= 0 && start - this.labelEnd < 40);
    mention.bodies.push({ text: json, side: mention.side, labelled, complete });
  }
}

/** The mentions of calls in an entry. */
export function mentionsIn({ lines, fields }: Entry): Mention[] {
  const parser = new MentionParser();
  const text = joinedLines(lines);
  parser.readText(text);
  for (const [name, value] of fields)
    if (!/^(?:@|tf_(?!http)|timestamp$)/.test(name)) readNamedValue(parser, name, value);
  for (const mention of parser.mentions) {
    if (mention.status) continue;
    for (const body of mention.bodies) body.side ??= mention.side;
    // The method and URL may be the settings of a resource, such as a webhook or a monitor.
    const isOnlyFieldValue =
      mention.method !== undefined &&
      !new RegExp(`(?<!(?:method|verb)["']? ?[=:] ?["']?)\\b${mention.method}\\b`, "i").test(text);
    mention.mayBeSettings ||= isOnlyFieldValue && !mention.side && !HTTP_WORDS.test(text.replace(/https?:\S*/g, ""));
  }
  return parser.mentions;
}
