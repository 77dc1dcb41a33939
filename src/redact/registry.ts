import { SHORTEST_SECRET } from "../ingest/secrets/credential.js";
import { LIMITS } from "../model/limits.js";
import { detach } from "../model/text.js";
import { decodedBase64, encodingsOf, type Piece, piecesOf } from "./encodings.js";
import { Matcher } from "./matcher.js";

const PLACEHOLDER = /^REDACTED-(\d{1,9})$/;
/** What providers and CI systems leave where they have hidden a secret themselves. */
const ALREADY_HIDDEN = /^[*x•]*$|^[<[(]?(?:redacted|sensitive|hidden|masked)(?: value)?[>\])]?$|^[<[(]secret.$/i;
/** It could be part of an ordinary name or number, so it is hidden only where it is a value of its own. */
const WORD = /^(?:[a-z]{1,12}|\d{1,12})$/i;
/** What a value of its own comes after: no letter or digit, unless that ends an escape, and no longer name's joint. */
const BEFORE_VALUE = /(?:^|\\[nrt]|%[0-9A-F]{2}|\[\d{1,2}m|[^\w.-])$/;
const AFTER_WORD = /^(?:\w|[.-]\w|\\{0,7}" ?[:=]| *= |[=>]|: )/;
const AFTER_SHORT = /^(?:\w|[.-]\w)/;
/** A request's signature is new each time, so it is hidden where it stands instead of being remembered. */
const SIGNATURE = /(Signature=)[0-9a-f]{64}\b/g;
const SIGNATURE_LEAD = /^[0-9a-f]{64}$/;

interface Secret {
  /** Given when it is first hidden, so that it says nothing of the value. */
  number?: number;
  /** It is looked for in text. A value that only one finding calls sensitive is not. */
  sought?: boolean;
}

/** Text that holds a secret between `lead` and `trail` characters that stay. */
interface Form {
  secret: Secret;
  lead: number;
  trail: number;
  kind?: "word" | "short";
}

function standsAlone({ kind }: Form, text: string, start: number, end: number): boolean {
  if (!kind) return true;
  const after = text.slice(end, end + 12);
  if (kind === "short") return !AFTER_SHORT.test(after);
  return !AFTER_WORD.test(after) && BEFORE_VALUE.test(text.slice(Math.max(0, start - 4), start));
}

/** Every secret that is known so far, in every form in which it may recur. */
export class SecretRegistry {
  /** A secret was found that there was no room for. */
  overflowed = false;
  private readonly secrets = new Map<string, Secret>();
  private readonly matcher = new Matcher<Form>();
  /** Their encodings are worked out when something is first hidden: most scans print none of them. */
  private unindexed: string[] = [];
  private leads = 0;
  private characters = 0;
  private numbered = 0;

  /** Goes up whenever a secret is added. */
  get size(): number {
    return this.secrets.size + this.leads;
  }

  /** `lead` is text that the value has been seen after. A short value is hidden only there. */
  add(value: string, lead = ""): void {
    const isShort = value.length < SHORTEST_SECRET;
    if (isShort ? this.matcher.get(lead + value) : this.secrets.get(value)?.sought) return;
    if (ALREADY_HIDDEN.test(value) || this.isPlaceholder(value)) return;
    if (lead.endsWith("ature=") && SIGNATURE_LEAD.test(value)) return;
    const secret = this.secretOf(value);
    if (!this.secrets.has(value)) return;
    if (!secret.sought) this.unindexed.push(detach(value));
    secret.sought = true;
    if (!isShort || this.overflowed || lead.length + value.length < SHORTEST_SECRET) return;
    this.leads++;
    this.matcher.add(detach(lead + value), { secret, lead: lead.length, trail: 0, kind: "short" });
  }

  /** Whether a whole value is a secret that is too short for `hide` to find, and unlike any ordinary value. */
  isShortSecret(value: string): boolean {
    return (
      value.length > 3 &&
      value.length < SHORTEST_SECRET &&
      !WORD.test(value) &&
      this.secrets.get(value)?.sought === true
    );
  }

  /** The placeholder of a value that is secret as a whole, however short. Equal values get equal placeholders. */
  placeholderOf(value: string): string {
    if (this.isPlaceholder(value)) return value;
    const own = this.secretOf(value);
    this.index();
    return this.placeholder(this.matcher.get(value)?.secret ?? own);
  }

  /** The text with every known secret replaced. */
  hide(given: string): string {
    this.index();
    const text = given.includes("Signature=") ? given.replace(SIGNATURE, "$1REDACTED") : given;
    let result = "";
    let copied = 0;
    this.matcher.search(text, (form, start, end) => {
      if (!standsAlone(form, text, start, end)) return false;
      // A secret that overlaps the one before it is hidden from where that one ends.
      const from = Math.max(copied, start + form.lead);
      const leadStart = Math.max(copied, start);
      result += text.slice(copied, leadStart);
      copied = end - form.trail;
      // A lead may hold a secret of its own, and a secret that spans lines leaves as many.
      result += form.lead ? this.hide(text.slice(leadStart, from)) : "";
      result += text.slice(from, copied).replace(/[^\r\n]+/g, this.placeholder(form.secret));
      return true;
    });
    return copied ? result + text.slice(copied) : text;
  }

  /** Input that was redacted before keeps its placeholders, and new ones do not repeat them. */
  private isPlaceholder(value: string): boolean {
    const number = Number(PLACEHOLDER.exec(value)?.[1] ?? 0);
    this.numbered = Math.max(this.numbered, number);
    return number > 0;
  }

  private secretOf(value: string): Secret {
    const known = this.secrets.get(value);
    this.overflowed ||= this.size >= LIMITS.secrets || this.characters > LIMITS.record;
    if (known) return known;
    const secret = {};
    if (!this.overflowed) {
      const own = detach(value);
      this.characters += own.length;
      this.secrets.set(own, secret);
    }
    return secret;
  }

  private placeholder(secret: Secret): string {
    secret.number ??= ++this.numbered;
    return `REDACTED-${secret.number}`;
  }

  private index(): void {
    if (!this.unindexed.length) return;
    // Plain values first, so that none is taken for a piece of another.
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
    for (const [plain, secret] of known) for (const piece of plain.flatMap(piecesOf)) this.addPiece(piece, secret);
    this.index();
  }

  private addForms(text: string, secret: Secret): void {
    const form: Form = { secret, lead: 0, trail: 0 };
    if (WORD.test(text)) this.matcher.add(text, { ...form, kind: "word" });
    for (const encoded of encodingsOf(text)) this.matcher.add(encoded, form);
  }

  private addPiece([lead, text, trail]: Piece, secret: Secret): void {
    this.matcher.add(lead + text + trail, { secret, lead: lead.length, trail: trail.length });
  }
}
