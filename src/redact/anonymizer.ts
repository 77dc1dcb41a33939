import { isIPv4, isIPv6 } from "node:net";
import { LIMITS } from "../model/limits.js";
import { detach, literalPattern } from "../model/text.js";

type AliasKind =
  "account" | "project" | "subscription" | "billing" | "organization" | "domain" | "email" | "ipv4" | "ipv6";

/** An alias keeps the format of the original, so that the log still parses, and comes from an unassigned range. */
const ALIASES: Record<AliasKind, (number: number) => string> = {
  account: (number) => String(100_000_000_000 + number),
  project: (number) => `project-${number}`,
  subscription: (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`,
  billing: (number) => `000000-000000-${String(number).padStart(6, "0")}`,
  organization: (number) => `o-${String(number).padStart(10, "0")}`,
  domain: (number) => `tenant${number}.onmicrosoft.com`,
  email: (number) => `user${number}@example.com`,
  ipv4: (number) => `240.${number >> 16}.${(number >> 8) & 255}.${number & 255}`,
  ipv6: (number) => `2001:db8:${(number >> 16).toString(16)}:${(number & 0xffff).toString(16)}::`,
};

const UUID_ID_SOURCE = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const KEY_TO_VALUE = String.raw`(?:\\{0,7}")? {0,80}[:=>] ?(?:\{"constant_value":)?(?:\\{0,7}")?`;
const PROJECT = String.raw`[a-z][a-z\d-]{2,28}[a-z\d]`;
const URL_COLON = "(?::|%3A)";
const SLASH = "(?:/|%2F)";
/** The contexts that reveal what kind of id a value is. Once found, the id is replaced wherever it occurs. */
const ID_CONTEXTS: [AliasKind, RegExp][] = (
  [
    ["account", String.raw`arn${URL_COLON}(?:[a-z\d-]{0,40}${URL_COLON}){3}(\d{12})|(\d{12})\.dkr\.ecr`],
    [
      "account",
      String.raw`(?:account|owner|project|registry)_?(?:id|number)?${KEY_TO_VALUE}(\d{10,14})|projects${SLASH}(\d{10,14})`,
    ],
    ["project", String.raw`(?:v\d\w{0,10}${SLASH}|googleapis\.com/|["=\[ ])projects${SLASH}(${PROJECT})`],
    // In a Pulumi engine request, `project` is the program's name, which is kept, like resource names.
    [
      "project",
      String.raw`project(?<!"request":\{"project)(?:_?id)?(?:\\{0,7}": ?\\{0,7}"| {1,80}= "|=)(${PROJECT})(?=["\\&\s])`,
    ],
    // AWS account ids and Google project numbers appear unlabelled in queue URLs, bucket names and policies.
    [
      "account",
      String.raw`(?<=[/">]|[a-z]-|%2F)(?<![\da-f]{4}-[\da-f]{4}-)(?!20[0-3]\d[01]\d[0-3]\d|\d{10}00)(\d{12})(?:-[a-z][\w-]{0,60}|(?=[/"\\<.@%]))|\b(\d{10,14})-compute@`,
    ],
    [
      "account",
      String.raw`(?:organizations|folders)${SLASH}(\d{8,14})|(?:org(?:anization)?|folder)_?id${KEY_TO_VALUE}(\d{8,14})`,
    ],
    ["billing", String.raw`billing_?accounts?(?:${SLASH}|(?:_?id)?${KEY_TO_VALUE})((?:[\dA-F]{6}-){2}[\dA-F]{6})`],
    [
      "project",
      String.raw`(?:gcr\.io|\.pkg\.dev)${SLASH}(${PROJECT})(?=${SLASH})|(?<=[/"@:.])(${PROJECT})(?=\.(?:appspot\.com|svc\.id\.goog|firebaseapp\.com|[a-z]{2}\.r\.appspot\.com))`,
    ],
    [
      "subscription",
      String.raw`(?:(?:microsoftonline\.(?:com|us)|windows\.net|chinacloudapi\.cn|tenants|directories)${SLASH}|\b(?:tid|tenant|subscription)${KEY_TO_VALUE})(${UUID_ID_SOURCE})`,
    ],
    ["domain", String.raw`(?<=[/"@ =]|%40)([a-z\d]{3,27}\.onmicrosoft\.com)`],
    ["account", String.raw`(?:project |amazonaws\.com/|"AWS${KEY_TO_VALUE})(\d{10,14})`],
    ["project", String.raw`x-goog-user-project${KEY_TO_VALUE}(${PROJECT})|(?<=["/])(${PROJECT})(?=:[a-z]+-[a-z]+\d:)`],
    [
      "subscription",
      `(?:organization_?id${KEY_TO_VALUE}|managementGroups${SLASH}|(?:directory|tenant) ')(${UUID_ID_SOURCE})`,
    ],
    ["organization", String.raw`\b(o-(?=[a-z]{0,9}\d)[a-z\d]{10})`],
    ["project", String.raw`@(${PROJECT})\.iam\.gserviceaccount`],
    [
      "subscription",
      `(?:subscriptions${SLASH}|(?:subscription|tenant|account|project)_?id${KEY_TO_VALUE})(${UUID_ID_SOURCE})`,
    ],
    ["subscription", String.raw`(?:accounts${SLASH}|account_?id${KEY_TO_VALUE})([\da-f]{32})`],
  ] satisfies [AliasKind, string][]
).map(([kind, source]) => [kind, new RegExp(`(?:${source})(?![\\w-])`, "gi")]);

/** A token starts after a non-token character, or after an escape sequence. */
const TOKEN_BOUNDARY = String.raw`(?:(?<![a-z\d\\%])|(?<=\\[nrt]|\\u00[\da-f]{2}|%[\dA-F]{2}|\[\d{1,2}m))`;
/** The product name before a version such as `1.2.3.4` in a user agent. Unlike a path segment, no slash precedes it. */
const PRODUCT = String.raw`(?:^|[^\w/.%-])[a-z][\w.-]{0,60}/`;
/** An IP address in a host name, as in `ec2-203-0-113-7.compute-1.amazonaws.com` or `203-0-113-7.nip.io`. */
const IN_HOST_NAME = String.raw`(?<![a-z\d]|(?<![a-z])\d-)(\d{1,3}(?:-\d{1,3}){3})(?=\.[a-z][\w-]*\.[a-z])`;
/** Lookalikes of e-mail addresses: Git's SSH user, OpenSSH algorithm names, OData annotations and file names. */
const EMAIL_LOOKALIKE = /^git(?:@|%40)|@(?:openssh\.com|libssh\.org|odata\.\w+)$|\.(?:service|timer|png|svg)$/;
const ADDRESSES = new RegExp(
  String.raw`${TOKEN_BOUNDARY}(?<![.+_-])(?:(?<!://)([\w.+-]{1,64}(?:#EXT#)?(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})|([23][\da-f]{3}(?::[\da-f]{0,4}){2,7})(?!:))(?![\w-])|${TOKEN_BOUNDARY}(?=\d)(?<!\d\.|${PRODUCT}|(?:version|oid)${KEY_TO_VALUE})(\d{1,3}(?:\.\d{1,3}){3})(?!\w|\.\d)|${IN_HOST_NAME}`,
  "gi",
);
const NOT_PUBLIC =
  /^(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|2(?:2[4-9]|[3-5]\d))\./;

/** Replaces the ids and addresses that identify an infrastructure's owner. Equal values get equal aliases. */
export class Anonymizer {
  /** Whether an id or address was found after the limit on aliases was reached. */
  overflowed = false;
  private readonly aliases = new Map<string, string>();
  /** The aliases issued so far. Text may be anonymized twice, and an alias must not be aliased again. */
  private readonly given = new Set<string>();
  private readonly counts = new Map<AliasKind, number>();
  private readonly ids = new Set<string>();
  private idPattern: RegExp | undefined;

  /** Learns the ids that a text reveals. */
  search(text: string): void {
    for (const [kind, pattern] of ID_CONTEXTS) {
      for (const match of text.matchAll(pattern)) {
        const id = (match[1] ?? match[2] ?? "").toLowerCase();
        if (this.overflowed || this.ids.has(id) || this.given.has(id) || /^(?:null|true|false|default|[0-]+)$/.test(id))
          continue;
        this.aliasOf(kind, id);
        this.ids.add(detach(id));
        this.idPattern = undefined;
      }
    }
  }

  /** Like `search`, for every string in a value, an exchange or other data. Each string is searched with its key. */
  searchData(data: unknown, key = ""): void {
    if (typeof data === "string" || typeof data === "number") this.search(`${key} = "${data}"`);
    else if (Array.isArray(data)) for (const item of data) this.searchData(item, key);
    else if (typeof data === "object" && data !== null)
      for (const [name, member] of data instanceof Map ? data : Object.entries(data)) this.searchData(member, name);
  }

  hide(text: string): string {
    const hidden = text.replace(ADDRESSES, (match: string, email?: string, ipv6?: string, ipv4?: string) => {
      if (email) return this.emailAlias(email);
      if (ipv6) return isIPv6(ipv6) ? this.aliasOf("ipv6", ipv6) : match;
      return ipv4 ? this.ipv4Alias(ipv4) : this.ipv4Alias(match.replaceAll("-", ".")).replaceAll(".", "-");
    });
    if (!this.ids.size) return hidden;
    this.idPattern ??= this.patternOfIds();
    return hidden.replace(this.idPattern, (id) => this.aliases.get(id.toLowerCase()) ?? id);
  }

  private ipv4Alias(address: string): string {
    return isIPv4(address) && !NOT_PUBLIC.test(address) ? this.aliasOf("ipv4", address) : address;
  }

  private emailAlias(email: string): string {
    // `REDACTED-1@host` in a URL is a hidden password, not an e-mail address.
    if (email.startsWith("REDACTED-") || EMAIL_LOOKALIKE.test(email)) return email;
    const alias = this.aliasOf("email", email.replace("%40", "@"));
    return email.includes("%40") ? alias.replace("@", "%40") : alias;
  }

  /** An id that is a plain word is left alone inside longer names, where it is more likely just that word. */
  private patternOfIds(): RegExp {
    const longestFirst = [...this.ids].sort((one, other) => other.length - one.length);
    const forms = longestFirst.map((id) =>
      /^[a-z]+$/.test(id) ? `(?<![._-])${id}(?![_-]|\\.\\w| version)` : literalPattern(id),
    );
    return new RegExp(`${TOKEN_BOUNDARY}(?:${forms.join("|")})(?![a-z\\d])`, "gi");
  }

  private aliasOf(kind: AliasKind, value: string): string {
    const key = value.toLowerCase();
    const known = this.aliases.get(key);
    if (known) return known;
    this.overflowed ||= this.aliases.size >= LIMITS.secrets;
    if (this.overflowed || this.given.has(key)) return value;
    const number = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, number);
    const alias = ALIASES[kind](number);
    this.aliases.set(detach(key), alias);
    this.given.add(alias);
    return alias;
  }
}
