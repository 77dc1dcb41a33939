import { LIMITS } from "../../model/limits.js";
import { detach, memoized } from "../../model/text.js";
import { type Json, stringify } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";
import { plainToken, type RandomToken, randomTokensIn } from "./random-tokens.js";

/** The last word of a name that holds an id, a request id or a digest. */
const PUBLIC_NOUN =
  /^(?:[a-z]*id\d?|identifier|arn|urn|ref|serial|version|revision|commit|etag|hash|digest|checksum|sha\d*|md5|crc\d*c?|[a-z]*(?:fingerprint|thumbprint)|traceparent|trace|ray|match|boundary|image)$/;
/** Exceptions: a session id is a credential, and words such as `valid` merely end in "id". */
const CREDENTIAL_ID = /secret|sess|^sid$|(?:val|pa|flu|gr|hybr|andro|rap|vo)id$/;
const PUBLIC_KEY = /public(?:ssh)?key|pubkey|certificate$/;

const QUOTES = String.raw`(?:\\{0,7}["']|&#34;|&quot;){0,2}`;
/** Matches at a token, and captures the name of the value. The token is that value, or the end of a path in it. */
const NAME_BEFORE = new RegExp(
  String.raw`(?<=([A-Za-z][\w.-]{0,80})${QUOTES} {0,80}(?:[:=>]|=>) {0,3}(?:(?:was )?cty\.StringVal\(|\[|W/)?${QUOTES}` +
    String.raw`(?:[^\s"'=&<>;]{0,300}|[^\s"]{0,300}" [-=]> "[^\s"'=&<>;]{0,300}))`,
  "y",
);
/** Matches at a token whose prefix identifies it: a digest, the end of an ARN, an SSH public key, an instance key. */
const LABEL_BEFORE =
  /(?<=\b(?:sha\d{1,3}|md5|h1|zh)(?:[:=-]|%3A)|\barn:[^\s"]{1,300}|\b(?:ssh-|ecdsa-sha2-)[\w-]{1,20} [\w+/]{0,2000}|\w\[\\{0,7}"[^\s"]{0,200}|\b(?:id|commit|checksum|digest)[: ] ?["'(]?)/iy;
/** A PEM certificate or public key, with any log prefix on its lines. */
const PUBLIC_PEM =
  /-----BEGIN (?:CERTIFICATE(?: REQUEST)?|(?:RSA )?PUBLIC KEY)-----((?:(?!-----)[\s\S]){1,20000})-----END/g;

const isPublicName = memoized((name): boolean => {
  const words = wordsOf(name).filter((word) => !/^(?:\d+|member|item|list|hex|base64|b64)$/.test(word));
  const stem = words.join("");
  return PUBLIC_KEY.test(stem) || (PUBLIC_NOUN.test(words.at(-1) ?? "") && !CREDENTIAL_ID.test(stem));
});

function isLabelledPublic(text: string, at: number): boolean {
  NAME_BEFORE.lastIndex = LABEL_BEFORE.lastIndex = at;
  const name = NAME_BEFORE.exec(text)?.[1];
  return (name !== undefined && isPublicName(name)) || LABEL_BEFORE.test(text);
}

/** The random-looking tokens that the log shows are not credentials: ids, request ids, digests and public keys. */
export class PublicTokens {
  private readonly known = new Set<string>();
  private characters = 0;

  /** Learns the tokens that a text labels as public, so that they stay readable where nothing labels them. */
  search(text: string): void {
    for (const token of randomTokensIn(text)) if (isLabelledPublic(text, token.start)) this.add(text, token);
    if (text.includes("-----END")) for (const [, content = ""] of text.matchAll(PUBLIC_PEM)) this.addAll(content);
  }

  /** Like `search`, for a finding's values, whose only label is their attribute path. */
  searchValues(path: string, values: Json): void {
    if (isPublicName(path)) this.addAll(stringify(values));
    else this.search(stringify(values));
  }

  /** Treats every token in a text, such as a request path, as public. */
  addAll(text: string): void {
    for (const token of randomTokensIn(text)) this.add(text, token);
  }

  /** The random tokens of a text that may be credentials. */
  nonPublicIn(text: string): RandomToken[] {
    const isKnown = ({ start, end }: RandomToken): boolean => {
      const token = plainToken(text.slice(start, end));
      return this.known.has(token) || token.split("/").every((step) => this.known.has(step));
    };
    return randomTokensIn(text).filter((token) => !isKnown(token) && !isLabelledPublic(text, token.start));
  }

  /** Past the limit no more tokens are recorded, so the remaining ones are hidden wherever they have no label. */
  private add(text: string, { start, end }: RandomToken): void {
    const token = plainToken(text.slice(start, end));
    if (this.known.has(token) || this.known.size >= LIMITS.secrets || this.characters > LIMITS.record) return;
    this.characters += token.length;
    // Two ids in a row, as in `/zones/ID/ID`, read as one token, and each also occurs alone.
    for (const form of [token, ...token.split("/")]) this.known.add(detach(form));
  }
}
