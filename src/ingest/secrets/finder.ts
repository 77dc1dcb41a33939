import type { Body, Header } from "../../model/exchange.js";
import { isSecretName } from "../../model/secret-name.js";
import { forEachLeaf, is, type Value } from "../../model/value.js";
import { stemOf } from "../../model/words.js";
import { findNamedSecrets } from "./named.js";
import { findSecretObjects } from "./objects.js";
import { findSecretShapes } from "./shapes.js";

const KEYWORDS = "pass|pwd|secret|token|credential|key|psk|authorization|cookie|sig|connection_?string";

function escaped(text: string): string {
  return text.replace(/\W/g, "\\$&");
}

/** Recognises secrets by name, mark and shape, and hands each to `found`. Hiding them is left to `src/redact`. */
export class SecretFinder {
  private readonly moreNames: ReadonlySet<string>;
  private readonly keywords: RegExp;

  constructor(
    readonly found: (secret: string) => void,
    moreNames: readonly string[] = [],
  ) {
    this.moreNames = new Set(moreNames.map(stemOf));
    const lastWords = moreNames.map((name) => escaped(name.match(/[A-Z]?[a-z0-9]+$|[A-Z0-9]+$/)?.[0] ?? name));
    this.keywords = new RegExp([KEYWORDS, ...lastWords].join("|"), "gi");
  }

  readonly isSecretName = (name: string): boolean => isSecretName(name) || this.moreNames.has(stemOf(name));

  /** Any text: a log line, a body, a message. `located` is also told where each named secret stands. */
  inText(text: string, located?: (secret: string, start: number) => void): void {
    findNamedSecrets(text, this.keywords, this.isSecretName, (secret, from) => {
      this.found(secret);
      const start = located ? text.slice(from, from + secret.length + 40).indexOf(secret) : -1;
      if (start >= 0) located?.(secret, from + start);
    });
    findSecretShapes(text, this.found);
  }

  inHeaders(headers: readonly Header[]): void {
    for (const [name, value] of headers) {
      if (!this.isSecretName(name)) continue;
      // A request's signature is new each time, so it is hidden where it stands instead of being remembered.
      if (value.startsWith("AWS4-")) findSecretShapes(value, this.found);
      else this.inText(`${name}: ${value}`);
    }
  }

  /** `subject` is the request's path and action, which may say that the body is a secret's. */
  inBody(body: Body, subject: string): void {
    if (!body.text) return;
    this.inText(body.text);
    findSecretObjects(body, subject, this);
  }

  /** A planned or stored value, whose secrets are marked or stand under a secret's name. */
  inValue(value: Value, name = ""): void {
    if (typeof value === "string") {
      if (name && this.isSecretName(name)) this.found(value);
      if (value.length > 12) this.inText(value);
    } else if (is(value, "sensitive")) this.marked(value.value);
    else if (is(value, "list")) for (const item of value.items) this.inValue(item, name);
    else if (is(value, "object")) for (const [key, entry] of value.entries) this.inValue(entry, key);
  }

  /** A value that is secret as a whole. */
  marked(value: Value): void {
    forEachLeaf(value, (leaf) => {
      if (typeof leaf !== "string") return;
      this.found(leaf);
      this.inText(leaf);
    });
  }
}
