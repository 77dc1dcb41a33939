import { isIPv4, isIPv6 } from "node:net";
import { LIMITS } from "../model/limits.js";
import { detach } from "../model/text.js";

type Kind = "account" | "project" | "subscription" | "email" | "ipv4" | "ipv6";

/** An alias has the form of what it stands for, so that the log still parses, and is in a range that nobody holds. */
const ALIASES: Record<Kind, (number: number) => string> = {
  account: (number) => String(100_000_000_000 + number),
  project: (number) => `project-${number}`,
  subscription: (number) => `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`,
  email: (number) => `user${number}@example.com`,
  ipv4: (number) => `240.${number >> 16}.${(number >> 8) & 255}.${number & 255}`,
  ipv6: (number) => `2001:db8:${(number >> 16).toString(16)}:${(number & 0xffff).toString(16)}::`,
};

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const IS = String.raw`(?:\\{0,7}")? {0,80}[:=>] ?(?:\{"constant_value":)?(?:\\{0,7}")?`;
const PROJECT = String.raw`[a-z][a-z\d-]{2,28}[a-z\d]`;
const COLON = "(?::|%3A)";
const SLASH = "(?:/|%2F)";
/** Where an id shows what it is. From then on it is replaced wherever it occurs. */
const REVEALED: [Kind, RegExp][] = (
  [
    ["account", String.raw`arn${COLON}(?:[a-z\d-]{0,40}${COLON}){3}(\d{12})|(\d{12})\.dkr\.ecr`],
    [
      "account",
      String.raw`(?:account|owner|project|registry)_?(?:id|number)?${IS}(\d{10,14})|projects${SLASH}(\d{10,14})`,
    ],
    ["project", String.raw`(?:v\d\w{0,10}${SLASH}|googleapis\.com/|["=\[ ])projects${SLASH}(${PROJECT})`],
    ["project", String.raw`project(?:_?id)?(?:\\{0,7}": ?\\{0,7}"| {1,80}= "|=)(${PROJECT})(?=["\\&\s])`],
    ["project", String.raw`@(${PROJECT})\.iam\.gserviceaccount`],
    ["subscription", `(?:subscriptions${SLASH}|(?:subscription|tenant|account|project)_?id${IS})(${UUID})`],
    ["subscription", String.raw`(?:accounts${SLASH}|account_?id${IS})([\da-f]{32})`],
  ] satisfies [Kind, string][]
).map(([kind, source]) => [kind, new RegExp(`(?:${source})(?![\\w-])`, "gi")]);

/** A token starts after anything that is not part of one, or after an escape. */
const START = String.raw`(?:(?<![a-z\d\\%])|(?<=\\[nrt]|%[\dA-F]{2}|\[\d{1,2}m))`;
const ADDRESSES = new RegExp(
  String.raw`${START}(?<![.+_-])(?:([\w.+-]{1,64}(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24})|([23][\da-f]{3}(?::[\da-f]{0,4}){2,7})(?!:))(?![\w-])|${START}(?<!\d\.|[a-z]/)(\d{1,3}(?:\.\d{1,3}){3})(?!\w|\.\d)`,
  "gi",
);
const NOT_PUBLIC =
  /^(?:0|10|127|169\.254|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])|2(?:2[4-9]|[3-5]\d))\./;

/** Gives aliases to what says whose infrastructure a log is of. Equal values get equal aliases. */
export class Anonymizer {
  /** An id or address was found that there was no room for. */
  overflowed = false;
  private readonly aliases = new Map<string, string>();
  /** Text may pass here twice, and an alias must not get one of its own. */
  private readonly given = new Set<string>();
  private readonly counts = new Map<Kind, number>();
  private readonly ids = new Set<string>();
  private idPattern: RegExp | undefined;

  /** Learns the ids that a text reveals. */
  search(text: string): void {
    for (const [kind, pattern] of REVEALED) {
      for (const match of text.matchAll(pattern)) {
        const id = (match[1] ?? match[2] ?? "").toLowerCase();
        if (this.overflowed || this.ids.has(id) || this.given.has(id) || /^(?:null|true|false|[0-]+)$/.test(id))
          continue;
        this.aliasOf(kind, id);
        this.ids.add(detach(id));
        this.idPattern = undefined;
      }
    }
  }

  /** The same for every string of a value, an exchange or other data, each under its key. */
  searchData(data: unknown, key = ""): void {
    if (typeof data === "string" || typeof data === "number") this.search(`${key} = "${data}"`);
    else if (Array.isArray(data)) for (const item of data) this.searchData(item, key);
    else if (typeof data === "object" && data !== null)
      for (const [name, member] of data instanceof Map ? data : Object.entries(data)) this.searchData(member, name);
  }

  hide(text: string): string {
    const hidden = text.replace(ADDRESSES, (match: string, email?: string, ipv6?: string) => {
      if (email) return this.emailAlias(email);
      if (ipv6) return isIPv6(ipv6) ? this.aliasOf("ipv6", ipv6) : match;
      return isIPv4(match) && !NOT_PUBLIC.test(match) ? this.aliasOf("ipv4", match) : match;
    });
    if (!this.ids.size) return hidden;
    this.idPattern ??= this.patternOfIds();
    return hidden.replace(this.idPattern, (id) => this.aliases.get(id.toLowerCase()) ?? id);
  }

  private emailAlias(email: string): string {
    // A URL's hidden password before its host is no address.
    if (email.startsWith("REDACTED-")) return email;
    const alias = this.aliasOf("email", email.replace("%40", "@"));
    return email.includes("%40") ? alias.replace("@", "%40") : alias;
  }

  /** An id that is a plain word is left alone inside longer names, where it is more likely just that word. */
  private patternOfIds(): RegExp {
    const longestFirst = [...this.ids].sort((one, other) => other.length - one.length);
    const forms = longestFirst.map((id) => (/^[a-z]+$/.test(id) ? `(?<![._-])${id}(?![_-]|\\.\\w| version)` : id));
    return new RegExp(`${START}(?:${forms.join("|")})(?![a-z\\d])`, "gi");
  }

  private aliasOf(kind: Kind, value: string): string {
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
