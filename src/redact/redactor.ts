import { SecretFinder } from "../ingest/secrets/finder.js";
import type { Coverage } from "../model/coverage.js";
import { type Attribution, type Body, durationOf, type Exchange, type Header, isWrite } from "../model/exchange.js";
import { type Finding, POINTS } from "../model/finding.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import { isPrimitive, type Json } from "../model/value.js";
import { SecretRegistry } from "./registry.js";

declare const redacted: unique symbol;

/** Only a `Redactor` makes one, and renderers accept nothing else, so none of them can forget to hide a secret. */
export type Redacted<T> = T & { readonly [redacted]: true };

/** An exchange with the keys that `http --format ndjson` gives it. */
export interface ExchangeRecord {
  method: string;
  path: string;
  query: string;
  /** Scheme and host, as far as the log shows them. */
  origin: string;
  action: string | null;
  status: number | null;
  address: string | null;
  attribution: Attribution | null;
  pairing: NonNullable<Exchange["pairing"]> | null;
  write: boolean;
  unit?: string;
  time: string | null;
  duration_ms: number | null;
  request_headers: Header[];
  request_body: string;
  request_body_state: Body["state"];
  response_headers: Header[];
  response_body: string | null;
  response_body_state: Body["state"] | null;
  file: string;
  line: number;
  response_line: number | null;
}

export interface RedactorOptions {
  /** Hide nothing. */
  showSecrets?: boolean;
  /** More names of headers, keys and parameters that hold secrets. */
  secretNames?: readonly string[];
}

/** Hides secrets in whatever is about to be shown. Ingest tells it of each one through `finder`. */
export class Redactor {
  readonly registry = new SecretRegistry();
  readonly finder: SecretFinder;
  private readonly showSecrets: boolean;

  constructor({ showSecrets = false, secretNames }: RedactorOptions = {}) {
    this.showSecrets = showSecrets;
    this.finder = new SecretFinder((secret) => this.registry.add(secret), secretNames);
  }

  /** Hides the secrets that are known, and those that the text itself reveals. */
  text(text: string): Redacted<string> {
    if (this.showSecrets) return text as Redacted<string>;
    // A secret too short to look for everywhere is still hidden where its name gives it away.
    let result = "";
    let copied = 0;
    this.finder.inText(text, (secret, start) => {
      if (secret.length >= 6 || start < copied || /^\*+$/.test(secret)) return;
      result += text.slice(copied, start) + this.registry.placeholderOf(secret);
      copied = start + secret.length;
    });
    return this.registry.hide(copied ? result + text.slice(copied) : text) as Redacted<string>;
  }

  finding(finding: ProvenFinding): Redacted<Finding> {
    const { rule, severity, cause, ...rest } = finding;
    const shown = { ...finding, ...this.strings(rest) };
    for (const key of [...POINTS, "prior", "removed"] as const) {
      const value = finding[key];
      if (value !== undefined) Object.assign(shown, { [key]: this.json(value, finding.sensitive === true) });
    }
    if (finding[PROOF]) shown[PROOF] = this.strings(finding[PROOF]);
    return shown as Redacted<Finding>;
  }

  /** A value that is secret as a whole. */
  masked(json: Json): Json {
    return this.json(json, true);
  }

  coverage(coverage: Coverage): Redacted<Coverage> {
    return this.strings(coverage) as Redacted<Coverage>;
  }

  exchange(exchange: Exchange): Redacted<ExchangeRecord> {
    const { request, response } = exchange;
    const headers = (all: Header[]): Header[] =>
      all.map(([name, value]) => [name, this.text(`${name}: ${value}`).slice(name.length + 2)]);
    const record: ExchangeRecord = {
      method: request.method,
      path: this.text(request.path),
      query: this.text(request.query),
      origin: this.text(request.origin),
      action: request.call.action ?? null,
      status: response?.status ?? null,
      address: exchange.address ? this.text(exchange.address) : null,
      attribution: exchange.attribution ?? null,
      pairing: exchange.pairing ?? null,
      write: isWrite(request),
      unit: exchange.unit,
      time: request.at.time === undefined ? null : new Date(request.at.time).toISOString(),
      duration_ms: durationOf(exchange) ?? null,
      request_headers: headers(request.headers),
      request_body: this.text(request.body.text),
      request_body_state: request.body.state,
      response_headers: headers(response?.headers ?? []),
      response_body: response ? this.text(response.body.text) : null,
      response_body_state: response?.body.state ?? null,
      file: request.at.file,
      line: request.at.line,
      response_line: response?.at.line ?? null,
    };
    return record as Redacted<ExchangeRecord>;
  }

  /** Any plain data, such as a summary: a copy with each of its strings redacted. */
  data<T>(data: T): Redacted<T> {
    return this.strings(data) as Redacted<T>;
  }

  private json(json: Json, secret: boolean): Json {
    if (this.showSecrets || json === null || json === "") return json;
    if (isPrimitive(json))
      return secret ? this.registry.placeholderOf(String(json)) : typeof json === "string" ? this.text(json) : json;
    if (Array.isArray(json)) return json.map((item) => this.json(item, secret));
    const entries = Object.entries(json).map(([key, member]) => [
      this.text(key),
      this.json(member, secret || (typeof member === "string" && this.finder.isSecretName(key))),
    ]);
    return Object.fromEntries(entries);
  }

  private strings<T>(data: T): T {
    if (typeof data === "string") return this.text(data) as T;
    if (typeof data !== "object" || data === null) return data;
    if (Array.isArray(data)) return data.map((item: unknown) => this.strings(item)) as T;
    const entries = Object.entries(data).filter(([, member]) => member !== undefined);
    // A file's name is the user's own, and evidence is of no use without it.
    return Object.fromEntries(
      entries.map(([key, member]) => [
        key,
        key === "file" || key === "role" || key === "code" ? member : this.strings(member),
      ]),
    ) as T;
  }
}
