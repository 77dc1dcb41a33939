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
/** What stands between a name and its value in the formats that a log holds. */
const JOINTS = ['":"', '": "', '\\":\\"', '\\": \\"', ' = "', '" = "', "=", ">", ":", '":cty.StringVal("'];

/** Recognises secrets by name, mark and shape, and hands each to `found`. Hiding them is left to `src/redact`. */
export class SecretFinder {
  readonly keywords: RegExp;
  /** Every line goes to `inRawText` as well, so a body need not be searched for shapes a second time. */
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
    // A word is in the singular, whose last letter the plural may lack.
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

  /** Text in any format, by name and shape. */
  inText(text: string): void {
    findSecretShapes(text, this.found);
    findNamedSecrets(text, this);
    findInManifests(text, this.found);
    // A form's field may be a whole script, which has to be decoded to be read.
    if (text.includes("%0A")) for (const field of text.match(ENCODED_LINES) ?? []) this.inEncodedLines(field);
  }

  /** Text that no reader has parsed, so that its marks have to be looked for too, and its base64 looked into. */
  inRawText(text: string, layers = BASE64_LAYERS): void {
    this.inText(text);
    findMarkedSecrets(text, this.found);
    this.publicTokens.search(text);
    if (layers) for (const { decoded = "" } of blobsIn(text)) this.inRawText(decoded, layers - 1);
  }

  inHeaders(headers: readonly Header[]): void {
    for (const header of headers) if (this.isSecretName(header[0])) this.inCredentialHeader(header[0], header[1]);
  }

  /** The request's path and action may say that the body is a secret's. That of a refusal holds only its reason. */
  inBody(body: Body, path: string, action = "", status = 0): void {
    if (!body.text) return;
    const endpoint = `${path} ${action}`;
    if (!this.seesEveryLine) for (const find of [findSecretShapes, findInManifests]) find(body.text, this.found);
    findSecretObjects(body, endpoint, findNamedSecrets(body.text, this), this);
    if (status < 300) findInUnparsed(body, endpoint, this);
    if (body.text.includes('"sensitive_attributes"')) findMarksIn(body.text, this);
  }

  /** Most dialects do not say what a response answers, so only its pairing can show that it holds a secret. */
  inExchange({ request: { path }, response, pairing, address = "" }: Exchange): void {
    this.publicTokens.addAll(`${path} ${address}`);
    if (!response || response.target || !isSecretEndpoint(path)) return;
    // A wrong guess would hide another object's values all over the log, but nothing readable is lost with binary data.
    if (pairing !== "guessed" || response.body.state === "binary")
      this.inBody(response.body, path, "", response.status);
  }

  /** A planned or stored value, whose secrets are marked or stand under a secret's name, or `below` one. */
  inValue(value: Value, name = "", below = ""): void {
    const isNamed = name !== "" && this.isSecretName(name);
    const owner = isNamed ? name : isDescription(name) ? "" : below;
    if (typeof value === "string") {
      if (owner) this.under(name, credentialBelow(value, owner, isNamed ? "" : name));
      if (value.length > 12) this.inText(value);
    } else if (is(value, "sensitive")) {
      this.marked(value.value, name);
      this.markedKeys(value.value);
    } else if (is(value, "list")) for (const item of value.items) this.inValue(item, name, below);
    else if (is(value, "object")) this.inObject(value, owner);
  }

  /** A value that is secret as a whole. So is each value of a JSON document that it holds as a string. */
  marked(value: Value, name = ""): void {
    const visit = (leaf: Value, key: string): void => {
      if (typeof leaf !== "string" && typeof leaf !== "number") return;
      if (leaf !== "true" && leaf !== "false") this.under(key, String(leaf));
      this.inText(String(leaf));
      const document = typeof leaf === "string" && /^\s*[{[]/.test(leaf) ? parseWholeJson(leaf) : undefined;
      if (document) forEachLeaf(fromJson(document), visit);
    };
    forEachLeaf(value, visit, name);
  }

  /** The keys of a sensitive map. One that reads as a field's name, such as `username`, stands all over a log. */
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
    // Request after request carries the same one.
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
      if (typeof label === "string" && this.isSecretName(label)) this.under("value", credentialIn(value, label));
  }

  private under(name: string, secret: string): void {
    if (secret.length >= SHORTEST_SECRET || !name) this.found(secret);
    else for (const joint of JOINTS) this.found(secret, name + joint);
  }
}
