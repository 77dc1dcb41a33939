import { parseWholeJson } from "../../api/body/json.js";
import type { Body, Exchange, Header } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { detach, urlDecoded } from "../../model/text.js";
import { forEachLeaf, fromJson, is, type ObjectValue, type Value } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { BASE64_LAYERS, blobsIn } from "./base64.js";
import { credentialBelow, credentialIn, credentialsInHeader, type Found, SHORTEST_SECRET } from "./credential.js";
import { findMarksIn } from "./document-marks.js";
import { findInManifests } from "./manifests.js";
import { findMarkedSecrets } from "./marks.js";
import { findNamedSecrets } from "./named.js";
import { isDescription, mentionsSecret } from "./names.js";
import { findInUnparsed, findSecretObjects, isSecretEndpoint } from "./objects.js";
import { PublicTokens } from "./public-tokens.js";
import { isMadeOfWords } from "./randomness.js";
import { findSecretShapes } from "./shapes.js";
import { WithheldValues } from "./withheld.js";

const KEYWORDS =
  "pass|pw|answer|stringdata|secret|token|cred|key|psk|jwt|auth|cookie|sig|kubec|_assert|connection_?s|secure|sensitive|protected|confidential|plaintext";
const ENCODED_LINES = /(?<![\w%+.~*-])[\w%+.~*-]*%0A[\w%+.~*-]*/g;
/** The separators between a name and its value, in the formats that occur in logs. */
const NAME_VALUE_SEPARATORS = [
  '":"',
  '": "',
  '\\":\\"',
  '\\": \\"',
  ' = "',
  '" = "',
  "=",
  ">",
  ":",
  '":cty.StringVal("',
];

/** Detects secrets by name, sensitivity mark and format, and passes each to `found`. `src/redact` hides them. */
export class SecretFinder {
  readonly keywords: RegExp;
  /** Set if every line also goes to `inRawText`, so that bodies need not be searched for token formats again. */
  seesEveryLine = false;
  readonly withheld: WithheldValues = new WithheldValues(this);
  readonly publicTokens = new PublicTokens();
  private readonly lastCredentials = new Map<string, string>();
  private readonly moreNames: ReadonlySet<string>;

  constructor(
    readonly found: Found,
    moreNames: readonly string[] = [],
  ) {
    this.moreNames = new Set(moreNames.map(stemOf).filter(Boolean));
    // `wordsOf` returns singular words. Drop a final "y" so that the keyword matches an "-ies" plural too.
    const lastWords = moreNames.flatMap(
      (name) =>
        wordsOf(name)
          .at(-1)
          ?.replace(/(?<=.)y$/, "") ?? [],
    );
    this.keywords = new RegExp([KEYWORDS, ...lastWords].join("|"), "gi");
  }

  readonly isSecretName = (name: string): boolean =>
    mentionsSecret(name) || (this.moreNames.size > 0 && this.moreNames.has(stemOf(name)));

  /** Searches text in any format for secret names and known token formats. */
  inText(text: string): void {
    findSecretShapes(text, this.found);
    findNamedSecrets(text, this);
    findInManifests(text, this.found);
    // A form field may hold a whole script, which must be URL-decoded before it can be searched.
    if (text.includes("%0A")) for (const field of text.match(ENCODED_LINES) ?? []) this.inEncodedLines(field);
  }

  /** Searches text that no reader has parsed. Unlike `inText`, also finds sensitivity marks and decodes base64. */
  inRawText(text: string, layers = BASE64_LAYERS): void {
    this.inText(text);
    findMarkedSecrets(text, this.found);
    this.publicTokens.search(text);
    if (layers) for (const { decoded = "" } of blobsIn(text)) this.inRawText(decoded, layers - 1);
  }

  inHeaders(headers: readonly Header[]): void {
    for (const header of headers) if (this.isSecretName(header[0])) this.inCredentialHeader(header[0], header[1]);
  }

  /**
   * Searches a body. The request's path and action may show that it holds a secret, except in an error response, which
   * holds only the reason for the failure.
   */
  inBody(body: Body, path: string, action = "", status = 0): void {
    if (!body.text) return;
    const endpoint = `${path} ${action}`;
    if (!this.seesEveryLine) for (const find of [findSecretShapes, findInManifests]) find(body.text, this.found);
    findSecretObjects(body, endpoint, findNamedSecrets(body.text, this), this);
    if (status < 300) findInUnparsed(body, endpoint, this);
    if (body.text.includes('"sensitive_attributes"')) findMarksIn(body.text, this);
  }

  /** In most dialects a response does not name its request, so only the matched pair shows that it holds a secret. */
  inExchange({ request: { path }, response, pairing, address = "" }: Exchange): void {
    this.publicTokens.addAll(`${path} ${address}`);
    if (!response || response.target || !isSecretEndpoint(path)) return;
    // A wrong match would hide another object's values throughout the log. Binary data is unreadable anyway.
    if (pairing !== "guessed" || response.body.state === "binary")
      this.inBody(response.body, path, "", response.status);
  }

  /** Searches a planned or stored value for marks and secret names. `below` is the name of an enclosing secret. */
  inValue(value: Value, name = "", below = ""): void {
    const isNamed = name !== "" && this.isSecretName(name);
    const owner = isNamed ? name : isDescription(name) ? "" : below;
    if (typeof value === "string") {
      if (owner) this.reportUnderName(name, credentialBelow(value, owner, isNamed ? "" : name));
      if (value.length > 12) this.inText(value);
    } else if (is(value, "sensitive")) {
      this.marked(value.value, name);
      this.markedKeys(value.value);
    } else if (is(value, "list")) for (const item of value.items) this.inValue(item, name, below);
    else if (is(value, "object")) this.inObject(value, owner);
  }

  /** Reports a value that is secret as a whole. If it is a string of JSON, each value inside it is reported too. */
  marked(value: Value, name = ""): void {
    const visit = (leaf: Value, key: string): void => {
      if (typeof leaf !== "string" && typeof leaf !== "number") return;
      if (leaf !== "true" && leaf !== "false") this.reportUnderName(key, String(leaf));
      this.inText(String(leaf));
      const document = typeof leaf === "string" && /^\s*[{[]/.test(leaf) ? parseWholeJson(leaf) : undefined;
      if (document) forEachLeaf(fromJson(document), visit);
    };
    forEachLeaf(value, visit, name);
  }

  /** Reports the keys of a sensitive map, except field names such as `username`, which occur throughout a log. */
  private markedKeys(value: Value): void {
    if (is(value, "list")) for (const item of value.items) this.markedKeys(item);
    if (!is(value, "object")) return;
    for (const [key, entry] of value.entries) {
      if (key.length >= SHORTEST_SECRET && !isMadeOfWords(key.replace(/^\./, ""))) this.found(key);
      this.markedKeys(entry);
    }
  }

  private inEncodedLines(field: string): void {
    const text = urlDecoded(field.replaceAll("+", " "));
    const found: Found = (secret, lead = "") => {
      this.found(secret, encodeURIComponent(lead));
      this.found(secret, encodeURIComponent(lead).replaceAll("%20", "+"));
    };
    findSecretShapes(text, found);
    findNamedSecrets(text, { keywords: this.keywords, isSecretName: this.isSecretName, found });
  }

  private inCredentialHeader(name: string, value: string): void {
    // Consecutive requests usually carry the same credential.
    if (this.lastCredentials.get(name) === value) return;
    if (this.lastCredentials.size > LIMITS.sources) this.lastCredentials.clear();
    this.lastCredentials.set(name, detach(value));
    for (const secret of credentialsInHeader(name, value)) this.found(secret, `${name}: `);
    findSecretShapes(value, this.found);
  }

  private inObject({ entries }: ObjectValue, below: string): void {
    entries.forEach((entry, key) => void this.inValue(entry, key, below));
    const value = entries.get("value");
    if (typeof value !== "string") return;
    for (const label of [entries.get("name") ?? entries.get("key"), entries.get("type")])
      if (typeof label === "string" && this.isSecretName(label))
        this.reportUnderName("value", credentialIn(value, label));
  }

  private reportUnderName(name: string, secret: string): void {
    if (secret.length >= SHORTEST_SECRET || !name) this.found(secret);
    else for (const separator of NAME_VALUE_SEPARATORS) this.found(secret, name + separator);
  }
}
