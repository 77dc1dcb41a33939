import { failureInResponse } from "../api/failure.js";
import { isWrite } from "../api/intent.js";
import { credentialIn } from "../ingest/secrets/credential.js";
import { SecretFinder } from "../ingest/secrets/finder.js";
import { isSecretPair } from "../ingest/secrets/objects.js";
import { withoutColour } from "../ingest/wrappers/terminal.js";
import type { Coverage } from "../model/coverage.js";
import { InputError } from "../model/errors.js";
import { type Attribution, type Body, durationOf, type Exchange, type Header, hasFailed } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import { LIMITS } from "../model/limits.js";
import { PROOF, type ProvenFinding } from "../model/proof.js";
import { withCommas } from "../model/text.js";
import { forEachLeaf, fromJson, isPrimitive, type Json } from "../model/value.js";
import { Anonymizer } from "./anonymizer.js";
import { SecretRegistry } from "./registry.js";

/** A colour code as it is escaped in a JSON string. */
const ESCAPED_COLOUR = /\\u001b\[[\d;]{0,40}m/g;
/** The whole content of a quoted string or XML element, unless it is a key. */
const QUOTED_VALUE = /(?<=[">])[^"\\<>\n]+(?=<\/|\\*"(?! ?[:=]))/g;
const NUMBER_VALUE = /(?<=": ?|Val\(|= |-> )-?\d[\d.]*/g;
/** Keys that are never redacted. Their values are our own constants or the user's file name, which evidence needs. */
const UNREDACTED_KEYS = new Set(["file", "role", "code", "verdict"]);
/** Replaces all text once a limit is exceeded, since a secret may have been missed. */
const PAST_LIMIT = "(withheld: too much to hide)";

declare const redacted: unique symbol;

/** Only a `Redactor` creates this type, and renderers accept nothing else, so no renderer can forget to redact. */
export type Redacted<T> = T & { readonly [redacted]: true };

/** An exchange with the keys that `http --format ndjson` gives it. */
export interface ExchangeRecord {
  method: string;
  path: string;
  query: string;
  /** Scheme and host, as far as the log shows them. */
  origin: string;
  action: string | null;
  service: string | null;
  status: number | null;
  status_text: string | null;
  /** The API's own name for a failure. */
  error_code: string | null;
  request_version: string | null;
  response_version: string | null;
  address: string | null;
  attribution: Attribution | null;
  pairing: NonNullable<Exchange["pairing"]> | null;
  /** The reasons for matching the request to its resource (`signals`) and to its response (`paired_by`). */
  signals: string[];
  paired_by: string[];
  /** Whether the exchange was read from a format that no dialect recognises. */
  unsure: boolean;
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
  /** Do not hide secrets. */
  showSecrets?: boolean;
  /** Give aliases to account, project and subscription ids, e-mail addresses and public IP addresses. */
  anonymize?: boolean;
  /** Additional names of headers, keys and parameters that hold secrets. */
  secretNames?: readonly string[];
}

/** Whether a value is empty or the API's own mask (`***`). Either may be the evidence, so it stays visible. */
function isEmptyOrMasked(value: unknown): boolean {
  return typeof value === "string" && /^(?:\*{3,})?$/.test(value);
}

/** Hides secrets in everything that is about to be shown. Ingest reports each secret to it through `finder`. */
export class Redactor {
  readonly registry: SecretRegistry;
  readonly finder: SecretFinder;
  private readonly showSecrets: boolean;
  private readonly anonymizer: Anonymizer | undefined;

  constructor({ showSecrets = false, anonymize, secretNames }: RedactorOptions = {}) {
    this.showSecrets = showSecrets;
    this.anonymizer = anonymize ? new Anonymizer() : undefined;
    this.finder = new SecretFinder((secret, lead) => this.registry.add(secret, lead), secretNames);
    this.registry = new SecretRegistry(this.finder.publicTokens);
  }

  /** Hides the secrets that are known, and those that the text itself reveals. */
  text(text: string): Redacted<string> {
    this.search(text);
    return this.hide(text);
  }

  /** Learns the secrets and ids that a text reveals. */
  search(text: string): void {
    if (this.showSecrets && !this.anonymizer) return;
    const colourless = withoutColour(text);
    const plain = colourless.includes("\\u001b") ? colourless.replace(ESCAPED_COLOUR, "") : colourless;
    if (!this.showSecrets) this.finder.inRawText(plain);
    this.anonymizer?.search(plain);
  }

  /**
   * Learns the ids in data that may never be shown, so that they are also aliased where they appear without a label.
   */
  learnIds(...data: unknown[]): void {
    this.anonymizer?.searchData(data);
  }

  /**
   * Hides the known secrets without searching for more. Once a limit is exceeded it hides all text instead of throwing,
   * because live output and the TUI call it in the middle of an apply.
   */
  hide(text: string): Redacted<string> {
    const hidden = this.showSecrets ? text : this.withoutSecrets(text);
    const shown = this.anonymizer?.hide(hidden) ?? hidden;
    return (text && this.limitError ? PAST_LIMIT : shown) as Redacted<string>;
  }

  /** Throws an `InputError` if the number or size of the values to hide exceeded a limit. */
  refusePastLimit(): void {
    if (this.limitError) throw new InputError(this.limitError);
  }

  finding(finding: ProvenFinding): Redacted<Finding> {
    const { rule, severity, cause, prior, planned, sent, returned, stored, removed, ...words } = finding;
    const values = Object.entries({ prior, planned, sent, returned, stored, removed }).filter(
      (entry): entry is [string, Json] => entry[1] !== undefined,
    );
    this.learnIds(finding, finding[PROOF]);
    this.finder.publicTokens.addAll(finding.address ?? "");
    this.finder.publicTokens.searchValues(finding.attribute ?? finding.field ?? "", values);
    const isSecret = finding.sensitive === true || this.namesSecret(finding);
    const quoted = isSecret && !this.showSecrets ? this.hidingQuoted(values.map(([, value]) => value)) : String;
    const redact = (text: string): string => this.text(quoted(text));
    const shown = { ...finding, ...this.strings(words, redact) };
    if (shown.remedy !== finding.remedy)
      shown.remedy = `# Put the real values in place of the hidden ones.\n${shown.remedy}`;
    if (finding.code) shown.code = redact(finding.code);
    for (const [key, value] of values) Object.assign(shown, { [key]: this.json(value, isSecret) });
    if (finding[PROOF]) shown[PROOF] = this.strings(finding[PROOF], redact);
    return shown as Redacted<Finding>;
  }

  /** Masks a value that is secret as a whole. */
  masked(json: Json): Json {
    return this.json(json, true);
  }

  coverage(coverage: Coverage): Redacted<Coverage> {
    return this.strings(coverage) as Redacted<Coverage>;
  }

  exchange(exchange: Exchange): Redacted<ExchangeRecord> {
    const { request, response } = exchange;
    const headers = (all: Header[]): Header[] =>
      all.map(([name, value]) => [this.hide(name), this.header(name, value)]);
    const optional = (text: string | undefined): string | null => (text ? this.text(text) : null);
    const record: ExchangeRecord = {
      method: request.method,
      path: this.text(request.path),
      query: this.text(request.query),
      origin: this.text(request.origin),
      action: optional(request.call.action),
      service: optional(request.call.service),
      status: response?.status ?? null,
      status_text: optional(response?.statusText),
      error_code: optional(response && hasFailed(exchange) ? failureInResponse(response).code : undefined),
      request_version: request.version ?? null,
      response_version: response?.version ?? null,
      address: optional(exchange.address),
      attribution: exchange.attribution ?? null,
      pairing: exchange.pairing ?? null,
      signals: this.strings([...(exchange.signals ?? [])]),
      paired_by: this.strings([...(exchange.pairedBy ?? [])]),
      unsure: request.unsure === true || response?.unsure === true,
      write: isWrite(request),
      unit: exchange.unit && this.text(exchange.unit),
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

  /** Copies plain data, such as a summary, with each of its strings redacted. */
  data<T>(data: T): Redacted<T> {
    this.learnIds(data);
    return this.strings(data) as Redacted<T>;
  }

  private get limitError(): string | undefined {
    if (this.registry.overflowed && !this.showSecrets)
      return `the log holds too many secrets to hide them all (over ${withCommas(LIMITS.secrets)}, or ${LIMITS.record / 2 ** 20} MiB of them), so output has stopped. Split the log into parts, or pass --show-secrets and keep the result private.`;
    if (this.anonymizer?.overflowed)
      return `the log holds over ${withCommas(LIMITS.secrets)} ids and addresses to alias, so output has stopped. Split the log into parts, or leave out --anonymize.`;
    return undefined;
  }

  private withoutSecrets(text: string): string {
    const hidden = this.registry.hide(text);
    if (!hidden.includes("\x1b")) return hidden;
    // A colour code may be inside a secret, or between a short secret and its name. Such a line loses its colours.
    const [plain, again] = [withoutColour(hidden), this.registry.hide(withoutColour(text))];
    if (again === plain) return hidden;
    const [before = [], after = []] = [plain, again].map((version) => version.split("\n"));
    const lines = hidden.split("\n").map((line, index) => (before[index] === after[index] ? line : after[index]));
    return lines.join("\n");
  }

  /** Redacts a header value together with its name, because a short secret is recognised by the name before it. */
  private header(name: string, value: string): string {
    const line = this.text(`${name}: ${value}`);
    return line === PAST_LIMIT ? line : line.slice(line.indexOf(": ") + 2);
  }

  /** Whether the finding's attribute has a secret's name. The user may configure names that the rules do not know. */
  private namesSecret({ attribute = "", planned }: Finding): boolean {
    const name = attribute.split(/[^\w-]+/).findLast((step) => /\D/.test(step)) ?? "";
    return typeof planned === "string" && this.finder.isSecretName(name) && credentialIn(planned, name) !== "";
  }

  /**
   * Builds a function that hides a sensitive finding's values in that finding's own text. They may be too short or too
   * common to be hidden everywhere.
   */
  private hidingQuoted(values: Json[]): (text: string) => string {
    const leaves = new Set<string>();
    forEachLeaf(fromJson(values), (leaf) => !isEmptyOrMasked(leaf) && leaves.add(String(leaf)));
    const hidden = (leaf: string): string => this.registry.placeholderOf(leaf);
    const numbers = values.filter((value) => typeof value === "number").map(String);
    return (text) =>
      text
        .replace(QUOTED_VALUE, (leaf) => (leaves.has(leaf) ? hidden(leaf) : leaf))
        .replace(NUMBER_VALUE, (leaf) => (numbers.includes(leaf) ? `"${hidden(leaf)}"` : leaf));
  }

  private json(json: Json, secret: boolean): Json {
    if ((this.showSecrets && !this.anonymizer) || json === null || isEmptyOrMasked(json)) return json;
    if (isPrimitive(json)) {
      const text = String(json);
      if (!this.showSecrets && (secret || this.registry.isShortSecret(text))) return this.registry.placeholderOf(text);
      if (typeof json === "string") return this.text(json);
      if (this.limitError) return PAST_LIMIT;
      const alias = this.anonymizer?.hide(text) ?? text;
      return alias === text ? json : Number(alias);
    }
    if (Array.isArray(json)) return json.map((item) => this.json(item, secret));
    const isPair = isSecretPair(json, this.finder);
    const holdsSecret = (key: string, member: Json): boolean =>
      (isPair && key.toLowerCase() === "value") ||
      (typeof member === "string" && this.finder.isSecretName(key) && credentialIn(member, key) !== "");
    return Object.fromEntries(
      Object.entries(json).map(([key, member]) => [
        secret && !this.showSecrets ? this.registry.placeholderOf(key) : this.text(key),
        this.json(member, secret || holdsSecret(key, member)),
      ]),
    );
  }

  private strings<T>(data: T, redact = (text: string): string => this.text(text)): T {
    if (typeof data === "string") return redact(data) as T;
    if (typeof data !== "object" || data === null) return data;
    if (Array.isArray(data)) return data.map((item: unknown) => this.strings(item, redact)) as T;
    const copy: Record<string, unknown> = {};
    for (const key in data) {
      const member = data[key];
      if (member !== undefined) copy[key] = UNREDACTED_KEYS.has(key) ? member : this.strings(member, redact);
    }
    return copy as T;
  }
}
