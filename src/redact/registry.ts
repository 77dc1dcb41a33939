import { createHash } from "node:crypto";
import { BASE64_LAYERS, type Blob, blobsIn, isDocument } from "../ingest/secrets/base64.js";
import { ALREADY_HIDDEN, SHORTEST_SECRET } from "../ingest/secrets/credential.js";
import { PublicTokens } from "../ingest/secrets/public-tokens.js";
import { plainToken, type RandomToken } from "../ingest/secrets/random-tokens.js";
import { LIMITS } from "../model/limits.js";
import { detach } from "../model/text.js";
import { decodedBase64, encodingsOf, type Piece, secretPiecesOf } from "./encodings.js";
import { MultiStringMatcher } from "./matcher.js";

const NUMBERED_PLACEHOLDER = /^REDACTED-(\d{1,9})$/;
/** A plain word or number could be part of an ordinary name, so it is hidden only where it is a whole value. */
const PLAIN_WORD_OR_NUMBER = /^(?:[a-z]{1,12}|\d{1,12})$/i;
/** What may precede a whole value: the start of the text, an escape, or a character that cannot be part of a name. */
const BEFORE_VALUE = /(?:^|\\[nrt]|%[0-9A-F]{2}|\[\d{1,2}m|[^\w.-])$/;
const AFTER_WORD = /^(?:\w|[.-]\w|\\{0,7}" ?[:=]| *= |[=>]|: )/;
const AFTER_SHORT = /^(?:\w|[.-]\w)/;
/** Every request has a new signature, so signatures are hidden in place instead of being stored. */
const REQUEST_SIGNATURE = /(Signature=)[0-9a-f]{64}\b/g;
/** Bytes as Go prints them, `[]uint8{0x61, …}` or `:[97 …]`. Providers dump a Kubernetes Secret's data this way. */
const GO_BYTES = /(\[\](?:uint8|byte)\{)0x[\da-fx, ]+|(:\[)(?:(?:10|3[2-9]|[4-9]\d|1[01]\d|12[0-6]) ){5}[\d ]+(?=\])/g;
/** Matches at a number that is a value in JSON, and captures the quote of its key. */
const JSON_NUMBER = /(?<=(\\{0,7}"): ?)\d+(?=[,}\s]|\\+n)/y;
const SIGNATURE_LEAD = /^[0-9a-f]{64}$/;

interface Secret {
  /** The placeholder number. Assigned when the secret is first hidden, so that it reveals nothing about the value. */
  number?: number;
  /** Whether the secret is searched for in all text. False for a value that only one finding marks as sensitive. */
  isSearchedFor?: boolean;
}

/** One spelling of a secret. The first `lead` and the last `trail` characters are context, and stay visible. */
interface SecretForm {
  secret: Secret;
  lead: number;
  trail: number;
  kind?: "word" | "short";
}

/** A range of text to hide. */
interface SecretSpan {
  start: number;
  end: number;
  secret: Secret;
}

/** This many characters at each end of base64 may be padding, or may depend on the bytes next to a secret. */
const BLOB_MARGIN = 5;

const UNNUMBERED: Secret = {};

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("base64");
}

function keyOfToken(written: string): string {
  return digestOf(plainToken(written)).slice(0, 12);
}

/** The tokens that no range covers. `tokens` must be sorted. A base64 range may start a few characters late. */
function outside(tokens: RandomToken[], ranges: RandomToken[]): RandomToken[] {
  const covers = ranges.toSorted((one, other) => other.start - one.start);
  let covered = 0;
  return tokens.filter(({ start, end }) => {
    while ((covers.at(-1)?.start ?? Number.POSITIVE_INFINITY) <= start + BLOB_MARGIN)
      covered = Math.max(covered, covers.pop()?.end ?? 0);
    return end > covered + BLOB_MARGIN;
  });
}

function standsAlone({ kind }: SecretForm, text: string, start: number, end: number): boolean {
  if (!kind) return true;
  const after = text.slice(end, end + 12);
  if (kind === "short") return !AFTER_SHORT.test(after);
  return !AFTER_WORD.test(after) && BEFORE_VALUE.test(text.slice(Math.max(0, start - 4), start));
}

/** Every secret that is known so far, in every form in which it may recur. */
export class SecretRegistry {
  /** Whether a secret was found after the registry's limit was reached. */
  overflowed = false;
  private readonly secrets = new Map<string, Secret>();
  private readonly matcher = new MultiStringMatcher<SecretForm>();
  /**
   * Secrets whose encodings are not computed yet. That waits until something is hidden, since most scans print none.
   */
  private unindexed: string[] = [];
  private leads = 0;
  private characters = 0;
  private numbered = 0;
  /** Random tokens are recognised by their shape, so only a short digest of each is kept, to keep its number stable. */
  private readonly tokens = new Map<string, Secret>();

  constructor(private readonly publicTokens = new PublicTokens()) {}

  /** Goes up whenever a secret is added. */
  get size(): number {
    return this.secrets.size + this.leads;
  }

  /**
   * Adds a secret. `lead` is text that was seen just before it. A short value is hidden only after its lead. A plain
   * word is always hidden after its lead, and elsewhere only as a whole value.
   */
  add(value: string, lead = ""): void {
    const needsLead = value.length < SHORTEST_SECRET || (lead !== "" && PLAIN_WORD_OR_NUMBER.test(value));
    if (needsLead ? this.matcher.get(lead + value) : this.secrets.get(value)?.isSearchedFor) return;
    if (ALREADY_HIDDEN.test(value) || this.isPlaceholder(value)) return;
    if (lead.endsWith("ature=") && SIGNATURE_LEAD.test(value)) return;
    const secret = this.secretOf(value);
    if (!this.secrets.has(value)) return;
    if (!secret.isSearchedFor) this.unindexed.push(detach(value));
    secret.isSearchedFor = true;
    if (!needsLead || this.overflowed || lead.length + value.length < SHORTEST_SECRET) return;
    this.leads++;
    this.matcher.add(detach(lead + value), { secret, lead: lead.length, trail: 0, kind: "short" });
  }

  /** Whether a whole value is a secret that is too short for `hide` to find, and unlike any ordinary value. */
  isShortSecret(value: string): boolean {
    return (
      value.length > 3 &&
      value.length < SHORTEST_SECRET &&
      !PLAIN_WORD_OR_NUMBER.test(value) &&
      this.secrets.get(value)?.isSearchedFor === true
    );
  }

  /** The placeholder of a value that is secret as a whole, however short. Equal values get equal placeholders. */
  placeholderOf(value: string): string {
    if (this.isPlaceholder(value)) return value;
    const own = this.secretOf(value);
    this.index();
    return this.placeholder(this.matcher.get(value)?.secret ?? own);
  }

  /** Whether a text contains a known secret, as opposed to a token that only looks random. */
  holdsKnownSecret(text: string, layers = BASE64_LAYERS): boolean {
    this.index();
    if (this.formsIn(text, 0).length) return true;
    return layers > 0 && [...blobsIn(text)].some(({ decoded = "" }) => this.holdsKnownSecret(decoded, layers - 1));
  }

  /** The text with every known secret replaced, and every random token that is not known to be public. */
  hide(given: string): string {
    this.index();
    const unsigned = given.includes("Signature=") ? given.replace(REQUEST_SIGNATURE, "$1REDACTED") : given;
    const text = unsigned.replace(GO_BYTES, "$1$2REDACTED");
    const spans = this.spansIn(text, BASE64_LAYERS).sort(
      (one, other) => one.start - other.start || other.end - one.end,
    );
    let result = "";
    let copied = 0;
    for (const { start, end, secret } of spans) {
      if (end <= copied) continue;
      // An overlapping secret is hidden from the end of the previous one. A multi-line secret keeps its line count.
      const from = Math.max(copied, start);
      JSON_NUMBER.lastIndex = from;
      const [number = "", keyQuote = ""] = JSON_NUMBER.exec(text) ?? [];
      const quote = number.length === end - from ? keyQuote : "";
      const placeholder = quote + this.placeholder(secret) + quote;
      result += text.slice(copied, from) + text.slice(from, end).replace(/[^\r\n]+/g, placeholder);
      copied = end;
    }
    return copied ? result + text.slice(copied) : text;
  }

  /**
   * Finds the ranges to hide. Base64 that contains a secret is hidden whole, since nobody can read it by eye anyway.
   */
  private spansIn(text: string, layers: number): SecretSpan[] {
    const spans = this.formsIn(text, 0);
    const endsByStart = new Map(spans.map(({ start, end }) => [start, end]));
    const documents: Blob[] = [];
    for (const blob of layers ? blobsIn(text) : []) {
      const { start, end, decoded } = blob;
      if (isDocument(blob)) documents.push(blob);
      const ends = Array.from({ length: BLOB_MARGIN }, (_, offset) => endsByStart.get(start + offset) ?? 0);
      if (Math.max(...ends) >= end - BLOB_MARGIN) continue;
      if (decoded !== undefined && !this.spansIn(decoded, layers - 1).length) continue;
      // Store only a digest, so that the user data of many instances takes little memory.
      spans.push({ start, end, secret: this.secretOf(digestOf(decoded ?? text.slice(start, end))) });
    }
    const tokens = outside(outside(this.publicTokens.nonPublicIn(text), documents), spans);
    for (const { start, end } of tokens) spans.push({ start, end, secret: this.secretOfToken(text.slice(start, end)) });
    return spans;
  }

  /** Past the limit, a token's placeholder has no number. */
  private secretOfToken(written: string): Secret {
    const key = keyOfToken(written);
    const known = this.secrets.get(written) ?? this.tokens.get(key);
    if (known || this.tokens.size >= LIMITS.secrets) return known ?? UNNUMBERED;
    const secret = {};
    this.tokens.set(key, secret);
    return secret;
  }

  private formsIn(text: string, offset: number): SecretSpan[] {
    const spans: SecretSpan[] = [];
    this.matcher.search(text, (form, start, end) => {
      if (!standsAlone(form, text, start, end)) return false;
      // The lead may itself contain a secret.
      if (form.lead) spans.push(...this.formsIn(text.slice(start, start + form.lead), offset + start));
      spans.push({ start: offset + start + form.lead, end: offset + end - form.trail, secret: form.secret });
      return true;
    });
    return spans;
  }

  /** Input that was already redacted keeps its placeholders, and new placeholders do not reuse their numbers. */
  private isPlaceholder(value: string): boolean {
    const number = Number(NUMBERED_PLACEHOLDER.exec(value)?.[1] ?? 0);
    this.numbered = Math.max(this.numbered, number);
    return number > 0;
  }

  private secretOf(value: string): Secret {
    const known = this.secrets.get(value);
    this.overflowed ||= this.size >= LIMITS.secrets || this.characters > LIMITS.record;
    if (known) return known;
    // A random token keeps its number when it turns out to be a secret.
    const secret = (this.tokens.size > 0 && this.tokens.get(keyOfToken(value))) || {};
    if (!this.overflowed) {
      const own = detach(value);
      this.characters += own.length;
      this.secrets.set(own, secret);
    }
    return secret;
  }

  private placeholder(secret: Secret): string {
    if (secret === UNNUMBERED) return "REDACTED";
    secret.number ??= ++this.numbered;
    return `REDACTED-${secret.number}`;
  }

  private index(): void {
    if (!this.unindexed.length) return;
    // Index whole values first, so that none is mistaken for a piece of another secret.
    const known = this.unindexed.splice(0).map((value): [string[], Secret] => {
      const decoded = decodedBase64(value) ?? "";
      // Another encoding of a known secret is the same secret.
      const secret = (this.matcher.get(value) ?? this.matcher.get(decoded))?.secret ?? this.secretOf(value);
      const password = /^[\w.@-]{0,100}:(?!\/)(.*)$/.exec(decoded)?.[1] ?? "";
      const plain = [value, decoded].filter((text) => text.length >= SHORTEST_SECRET);
      for (const text of plain) this.addForms(text, secret);
      if (password) this.add(password);
      if (this.isShortSecret(value)) this.addPiece(['"', value, '"'], secret);
      return [plain, secret];
    });
    for (const [plain, secret] of known)
      for (const piece of plain.flatMap(secretPiecesOf)) this.addPiece(piece, secret);
    this.index();
  }

  private addForms(text: string, secret: Secret): void {
    const form: SecretForm = { secret, lead: 0, trail: 0 };
    if (PLAIN_WORD_OR_NUMBER.test(text)) this.matcher.add(text, { ...form, kind: "word" });
    for (const encoded of encodingsOf(text)) this.matcher.add(encoded, form);
  }

  private addPiece([lead, text, trail]: Piece, secret: Secret): void {
    this.matcher.add(lead + text + trail, { secret, lead: lead.length, trail: trail.length });
  }
}
