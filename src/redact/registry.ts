import { LIMITS } from "../model/limits.js";
import { detach } from "../model/text.js";
import { decodedBase64, encodingsOf } from "./encodings.js";
import { Matcher, WINDOW } from "./matcher.js";

const PLACEHOLDER = /^REDACTED-\d+$/;
/** What providers and CI systems leave where they have hidden a secret themselves. */
const ALREADY_HIDDEN = /^[*x•]+$|^REDACTED-\d+$|^[<[(]?(?:redacted|sensitive|hidden|secret|masked)(?: value)?[>\])]?$/i;

interface Secret {
  /** Given when it is first hidden, so that it says nothing of the value. */
  number?: number;
  /** It could be part of an ordinary word, so it is hidden only where it stands alone. */
  isWord: boolean;
}

function isLetter(char: string): boolean {
  return /[a-z]/i.test(char);
}

/** Every secret that is known so far, in every form in which it may recur. */
export class SecretRegistry {
  /** A secret was found that there was no room for. */
  overflowed = false;
  private readonly secrets = new Map<string, Secret>();
  private readonly matcher = new Matcher<Secret>();
  /** Their encodings are worked out when something is first hidden: most scans print none of them. */
  private unindexed: string[] = [];
  private numbered = 0;

  /** Goes up whenever a secret is added. */
  get size(): number {
    return this.secrets.size;
  }

  add(value: string): void {
    if (value.length < WINDOW || this.secrets.has(value) || ALREADY_HIDDEN.test(value)) return;
    if (this.secrets.size >= LIMITS.secrets) {
      this.overflowed = true;
      return;
    }
    const own = detach(value);
    this.secrets.set(own, { isWord: /^[a-z]{0,12}$/i.test(own) });
    this.unindexed.push(own);
  }

  /** The placeholder of a value that is secret as a whole, however short. Equal values get equal placeholders. */
  placeholderOf(value: string): string {
    if (PLACEHOLDER.test(value)) return value;
    this.index();
    let secret = this.matcher.get(value) ?? this.secrets.get(value);
    if (!secret) {
      secret = { isWord: true };
      if (this.secrets.size < LIMITS.secrets) this.secrets.set(detach(value), secret);
    }
    return this.placeholder(secret);
  }

  /** The text with every known secret replaced. */
  hide(text: string): string {
    this.index();
    return this.matcher.replace(text, (secret, start, end) => {
      const inWord = secret.isWord && (isLetter(text.charAt(start - 1)) || isLetter(text.charAt(end)));
      return inWord &&
        !/\\[nrt]$|%[0-9A-F]{2}$/.test(text.slice(Math.max(0, start - 3), start)) &&
        /^[a-z]+$/i.test(text.slice(start, end))
        ? undefined
        : this.placeholder(secret);
    });
  }

  private placeholder(secret: Secret): string {
    secret.number ??= ++this.numbered;
    return `REDACTED-${secret.number}`;
  }

  private index(): void {
    if (!this.unindexed.length) return;
    const values = this.unindexed;
    this.unindexed = [];
    for (const value of values) {
      const decoded = decodedBase64(value);
      // Another encoding of a known secret is the same secret.
      const secret = this.matcher.get(value) ?? this.matcher.get(decoded ?? "") ?? this.secrets.get(value);
      if (!secret) continue;
      const plain = decoded ? [value, decoded, decoded.slice(decoded.indexOf(":") + 1)] : [value];
      for (const text of plain) {
        if (text.length < WINDOW) continue;
        for (const form of encodingsOf(text)) this.matcher.add(form, secret);
        // Logs break a value at its line ends, and put a prefix before each piece.
        for (const line of text.includes("\n") ? text.split(/\r?\n/) : []) {
          if (line.trim().length >= 16 && !line.startsWith("-----")) this.matcher.add(line.trim(), secret);
        }
      }
    }
  }
}
