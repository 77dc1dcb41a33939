import { isSecretName } from "../../api/secret-name.js";
import { isWordCode, urlDecoded } from "../../model/text.js";
import {
  credentialBelow,
  credentialIn,
  credentialsInHeader,
  type Found,
  SCHEME,
  SHORTEST_SECRET,
} from "./credential.js";
import { isDescription } from "./names.js";
import { type LeafVisitor, readBrackets, readElement, readIndented } from "./nested.js";
import { NEXT_ITEM, readQuoted } from "./quoted.js";

/** What may follow a name: form steps such as `.member.1`, a closing quote, the operator, and `cty.StringVal(`. */
const SEPARATOR =
  /((?:\.[\w-]{1,40}){1,6}(?==))?(\\{0,7}["'])?\]?( {0,80})(=>|[:=>]|&gt;|\\{1,4}u003e)( {0,3})(?:(?:was )?cty\.StringVal\()?/y;
/** The separator between an old value and a new value. */
const NEXT_VALUE = / (?:->|=>) |\), but now cty\.StringVal\(/y;
/** The start of a list or an object: a bracket followed by a quote, another bracket, a line break or a key. */
const BRACKETS =
  /(?:\[\]\w{1,20}|(?:map\[string\](?:\[\])?|[&*])?[\w.]{1,60}(?: \{\})?(?=\{)|cty\.\w{1,12}\([\w.[\]]{1,30}|jsonencode\(\s{0,80})?(?=[[{] ?(?:\\{0,7}["\r\n]|\\{1,7}[rn]|[[{]\s*(?:\\{0,7}"|[\w-]+ ?[:=])|[\w-]+(?: =|:)|: timestamp=))/y;
const ELEMENT_START = /(?:<|&lt;|\\u003c)[\w:.-]+$/;
/** The end of an unquoted value: a space, a tag, or the next parameter of a form, connection string or Go dump. */
const PARAMETER_END =
  /[\s"']|\\(?!\\*u00(?:26|3c|3e))|(?:[&;]|&amp;|\\{1,4}u0026)[\w.%[\]-]{1,80}=|,[\w.-]{1,80}[=:]|[\])}]{1,8},|(?:<|&lt;|\\{1,4}u003c)\/|$/g;
const PUNCTUATION = /[&;<\\]/;
const REST_OF_LINE = /[^\r\n"\\]+/y;
const PHRASE = /[^\r\n"\\]{1,300}/y;
/** The end of a value that contains spaces: a comment, the next field, or hclog's fields. */
const AFTER_PHRASE = / #|:? [\w@.-]+=|[;&][\w .-]+=/;
/** A `name=` field that hclog appends to a message. */
const LOG_FIELD = /^(?:timestamp|@\w{1,20}|[a-z]{1,20}[_.][a-z_.]{1,60})=(?!=)/;
const UNQUOTED_WORD = /[^\s"\\]+/y;
/** What follows a quote that ends a string, as in `{"id":"a_token:"}` or `url="/?token=" next=1`. */
const AFTER_STRING = /^(?:[\s,]*$| |[}\]]+(?:[\s,"\\]|$)|,[\s"\\])/;
/** The characters that may precede a key in a map or struct printed by Go. */
const GO_OPENERS = " [{,\n";
/** In Go's `%+v`, an empty field is followed by the next one. */
const GO_FIELD = /^[A-Z][A-Za-z\d]*:(?!$)/;
const IN_BRACKETS = /\[[^\]\r\n"]+/y;
const HEREDOC = /<<[-~]?EOT\r?\n/y;
const URL_ENCODED = /%(?:22|3D)[\w%+.~*-]+/y;
/** The `type` of a pair. A type such as `password` describes the value beside it, but `aws_secret` names a resource. */
const PAIR_TYPE = /type\\{0,7}"? {0,80}[:=>] ?(?:\\{0,7}")?$/i;
const PAIR_NAME = /(?:name|key|path)(?:\\{0,7}")? {0,80}[:=>] ?(?:cty\.StringVal\()?(?:\\{0,7}")?[\w./-]{0,100}$/i;
/** The first `value` after a pair's name, unless its object ends or another name comes first. */
const PAIR_VALUE = /value(?=\\{0,7}"? {0,80}[:=>])|\}|\n\r?\n|(?:name|key)\\{0,7}"? {0,80}(?:[:=]|>[^<\s])/i;
/** The last `value` before a pair's name, with no object boundary or other name in between. */
const EARLIER_VALUE = /value(?=\\{0,7}"? {0,80}[:=](?:(?!(?:name|key|value)\\{0,7}"? {0,80}[:=])[^{}])*$)/i;
/** The largest distance between a pair's name and value in text. In a parsed body, pairs are found at any distance. */
const LONGEST_PAIR = 400;
const LONGEST_LEAD = 40;
const LINE_START = /(?:^|\n|\\n|terraform-provider-\S{1,200}: )[\s|+~-]{0,200}$/;
/** Contexts without secrets: `secret` in a `secretKeyRef` is a name, and `password` in `errors` is an error message. */
const IN_REFERENCE = /(?:[sS]ecret(?:Key|_key_)?[rR]ef|\berrors)\\{0,7}"?: ?\{[^{}]*$/;
/** The words between a name and its value in an error message: `var.token is "…"`, `of token to be …, got …`. */
const IN_SENTENCE = / is (?=\\{0,7}")|(?<=[pP]assword) (?=\\{0,7}")| to [^\n"]{1,100}, got (?=\S)/y;
/** What follows a name that is an argument, as in `define('DB_PASSWORD', '…')`, or a multipart form field. */
const AFTER_ARGUMENT =
  /(?<=\(\\{0,7}["'][\w-]{1,120})\\{0,7}["'], ?(?=\\{0,7}["'])|(?<=name=\\{0,7}"[\w-]{1,120})\\{0,7}"(?:\\{1,7}[rn]|\r?\n(?: {2}\| ?|[^\n]{0,120}terraform-provider-\S{1,200}: ?)?){2,4}/y;
const NEXT_ARGUMENT = new RegExp(String.raw`${NEXT_ITEM}(?=\\{0,7}"[^-])`, "y");
/** In Vault and Consul a "secret id" is a credential, and a UUID. Elsewhere it is the name of a secret. */
const SECRET_ID = /^secret_?id$/i;
/** `key` is a secret's name only as a URL parameter whose value is long and looks generated. */
const KEY_IN_URL = /(?<=[?&]key)=(?=[\w-]{0,200}\d[a-z]{1,20}\d)[\w-]{16,200}(?![\w%./-])/iy;
const SECRET_ID_UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

function parameterAt(text: string, at: number): string {
  PARAMETER_END.lastIndex = at;
  let end = PARAMETER_END.exec(text)?.index ?? at;
  // Keep the `>` of a placeholder such as `<token>`, which is recognised by its two brackets.
  const closers = text[at] === "<" ? ",:;&)]}" : ",:;&<)]}>";
  while (end > at && closers.includes(text.charAt(end - 1))) end--;
  return text.slice(at, end);
}

/** Reads the value after one secret's name. Methods that return a number return where the search resumes. */
class NamedValue {
  constructor(
    private readonly text: string,
    private readonly name: string,
    private readonly nameEnd: number,
    private readonly found: Found,
  ) {}

  private get before(): string {
    const start = this.nameEnd - this.name.length;
    return this.text.slice(Math.max(0, start - 200), start);
  }

  read(at = this.nameEnd): number | undefined {
    const { text } = this;
    SEPARATOR.lastIndex = at;
    const [whole, steps, closingQuote, padding, sign = "", gap] = SEPARATOR.exec(text) ?? [];
    if (!whole) return undefined;
    const start = at + whole.length;
    if (IN_REFERENCE.test(this.before)) return start;
    if (steps && isDescription(steps.replace(/\.(?:member|item|entry)\b/g, ""))) return start;
    if (!/^[:=]/.test(sign)) return this.element(at, start - (gap?.length ?? 0));
    // An empty hclog field is followed by the next field, not by its value.
    if (sign === "=" && !padding && gap) return start;
    if (matchAt(HEREDOC, text, start)) return this.heredoc(HEREDOC.lastIndex);
    if (this.nested(start, sign === ":" && !closingQuote)) return start;
    if (!closingQuote && !padding && this.endsString(start)) return start;
    const end = this.strings(start);
    if (end === start && closingQuote) this.number(start);
    if (end > start || closingQuote || (padding && sign === ":")) return end;
    if (padding)
      return LINE_START.test(this.before) && !/^[\w.]*[.([{]|^\d+\s/.test(text.slice(start, start + 80))
        ? this.phrase(start)
        : start;
    if (sign === "=") return this.assignment(start);
    return gap ? this.header(start) : this.mapEntry(start);
  }

  /** Handles a name that is not a key. It may be a flag, part of URL-encoded text, or the name in a name/value pair. */
  readOther(onPair: () => void, again: (text: string) => void): number {
    const { text, name, nameEnd } = this;
    const separator = this.separatorAfterName();
    if (separator) {
      const start = nameEnd + separator.length;
      const end = this.strings(start);
      return end > start ? end : this.parameter(start);
    }
    const encoded = matchAt(URL_ENCODED, text, nameEnd);
    if (encoded) {
      again(name + urlDecoded(encoded.replaceAll("+", " ")));
      return nameEnd + encoded.length;
    }
    if (!'"\\&<\r\n'.includes(text.charAt(nameEnd))) return nameEnd;
    const label =
      PAIR_NAME.exec(this.before) ?? (/_.*_|^[a-z]+_secret/.test(name) ? null : PAIR_TYPE.exec(this.before));
    if (!label) return nameEnd;
    onPair();
    const after = text.slice(nameEnd, nameEnd + LONGEST_PAIR).replace(/^<\/\w+>/, (tag) => " ".repeat(tag.length));
    const next = PAIR_VALUE.exec(after);
    if (next?.[0].toLowerCase() === "value") return this.read(nameEnd + next.index + "value".length) ?? nameEnd;
    const labelStart = nameEnd - name.length - label[0].length;
    const from = Math.max(0, labelStart - LONGEST_PAIR);
    const earlier = next?.[0] === "}" ? EARLIER_VALUE.exec(text.slice(from, labelStart)) : null;
    if (earlier) this.read(from + earlier.index + "value".length);
    return nameEnd;
  }

  /** The text between the name and its value, if the name is a flag, an argument or part of a sentence. */
  private separatorAfterName(): string {
    const { text, name, nameEnd } = this;
    const patterns = name.startsWith("-") ? [/ (?=[^-\s])/y, NEXT_ARGUMENT] : [IN_SENTENCE, AFTER_ARGUMENT];
    return patterns.map((pattern) => matchAt(pattern, text, nameEnd)).find(Boolean) ?? "";
  }

  /** Whether the quote at `at` closes a string that ends with the name, so that no value follows. */
  private endsString(at: number): boolean {
    const value = readQuoted(this.text, at)?.raw;
    return value !== undefined && value !== "" && AFTER_STRING.test(value);
  }

  private report(value: string, start: number, secret = credentialIn(value, this.name)): void {
    if (!secret || (SECRET_ID.test(this.name) && !SECRET_ID_UUID.test(secret))) return;
    const leadStart = Math.max(0, start - LONGEST_LEAD, start > this.nameEnd ? this.nameEnd - 6 : start - 12);
    const lead = this.text.slice(leadStart, start + value.lastIndexOf(secret));
    this.found(secret, lead.slice(lead.lastIndexOf("\n") + 1));
  }

  private readonly leaf: LeafVisitor = (value, start, key) =>
    this.report(value, start, credentialBelow(value, this.name, key));

  /** Reads a list, an object or a YAML block if one starts here. The names inside it are searched later. */
  private nested(start: number, mayBeYaml: boolean): boolean {
    const { text } = this;
    BRACKETS.lastIndex = start;
    if (!BRACKETS.test(text)) return mayBeYaml && readIndented(text, start, this.leaf);
    // Every key in a Kubernetes Secret's data holds a secret, even a descriptive key such as `host`.
    readBrackets(text, BRACKETS.lastIndex, this.leaf, /^string_?data$/i.test(this.name) ? () => false : undefined);
    return true;
  }

  private strings(at: number): number {
    let end = at;
    for (let quoted = readQuoted(this.text, at); quoted; ) {
      this.report(quoted.value, quoted.start);
      if (quoted.raw !== quoted.value) this.report(quoted.raw, quoted.start);
      end = quoted.end;
      const next = matchAt(NEXT_VALUE, this.text, end);
      quoted = next ? readQuoted(this.text, end + next.length) : undefined;
    }
    return end;
  }

  /** A password may be a number in JSON. Under other names a number is a count, as in `max_tokens`. */
  private number(start: number): void {
    if (/pass(?:word|wd|phrase)$/i.test(this.name)) this.report(matchAt(/\d{4,40}\b/y, this.text, start), start);
  }

  private element(nameEnd: number, start: number): number {
    const { text } = this;
    if (ELEMENT_START.test(text.slice(Math.max(0, nameEnd - 130), nameEnd))) readElement(text, start, this.leaf);
    return start;
  }

  private heredoc(start: number): number {
    const end = this.text.indexOf("EOT", start);
    const content = this.text.slice(start, end < 0 ? undefined : end);
    for (const line of content.split("\n")) {
      const text = line.replace(/^[\s+-]*/, "").trimEnd();
      if (/^[\w+/=.-]{16,}$/.test(text) || content.trim() === text) this.found(text);
    }
    return start;
  }

  private parameter(start: number): number {
    const value = parameterAt(this.text, start);
    if (SCHEME.test(`${value} `)) return this.header(start);
    // A bracket may open a Go value, such as `{0 <nil>}` or `[]`, as well as a password.
    if (/^[{[]/.test(value) && !/^.{6,}(?:$|["'\\\r\n])/.test(value + this.text.charAt(start + value.length)))
      return start;
    // Punctuation may have ended the value, as in `TOKEN=abc;echo done`, so also report the part before it.
    for (const form of new Set([value, value.split(PUNCTUATION, 1)[0] ?? ""])) {
      if (form !== value && form.length < SHORTEST_SECRET) continue;
      this.report(urlDecoded(form), start);
      if (form.includes("%")) this.report(form, start);
      if (form.includes("+") && form.includes("%")) this.report(urlDecoded(form.replaceAll("+", " ")), start);
    }
    return start + value.length;
  }

  /** Reads `NAME=value`. The value may contain spaces in a connection string, or in `"PASSPHRASE=correct horse"`. */
  private assignment(start: number): number {
    const isDelimited =
      /[";]$/.test(this.before) || /^;\w/.test(this.text.slice(start + this.phraseAt(start).length).slice(0, 2));
    return isDelimited ? this.phrase(start) : this.parameter(start);
  }

  /** Reports a value that may contain spaces, and also its first word, in case the value ends there. */
  private phrase(start: number, end = AFTER_PHRASE): number {
    const phrase = this.phraseAt(start, end);
    if (/[ ']/.test(phrase) && !/^['$(<{[]/.test(phrase)) this.report(phrase, start);
    return this.parameter(start);
  }

  private phraseAt(start: number, end = AFTER_PHRASE): string {
    return matchAt(PHRASE, this.text, start).split(end, 1)[0]?.trimEnd() ?? "";
  }

  /** Reads `name:value` in a Go map or struct. Ignores `:secret:name` in an ARN and `auth:List` in a policy. */
  private mapEntry(start: number): number {
    const { text, before } = this;
    // A shell variable's default, as in `${DB_PASSWORD:-value}`.
    if (before.endsWith("${") && /[-=]/.test(text.charAt(start))) return this.parameter(start + 1);
    if (!GO_OPENERS.includes(before.at(-1) ?? " ")) return start;
    if (text[start] === "[") return this.bracketed(start);
    return /map\[[^\]]*$/.test(before) ? this.phrase(start, / [\w./-]+:|\]/) : this.parameter(start);
  }

  /** Reads a header's values as Go prints them: `Name:[value]`. */
  private bracketed(start: number): number {
    const list = matchAt(IN_BRACKETS, this.text, start).slice(1);
    if (/cookie$/i.test(this.name)) for (const cookie of credentialsInHeader(this.name, list)) this.found(cookie);
    else if (!/^(?:map\[|\{)/.test(list)) this.report(list, start + 1);
    return start + list.length;
  }

  /** Reads `Name: value`, which may be a header, YAML, or just prose such as "reading secret: access denied". */
  private header(start: number): number {
    const { name, text } = this;
    const scheme = SCHEME.exec(text.slice(start, start + 40))?.[0];
    if (scheme) {
      const value = scheme + parameterAt(text, start + scheme.length);
      this.report(value, start);
      return start + value.length;
    }
    if (/cookie$/i.test(name)) {
      const line = matchAt(REST_OF_LINE, text, start);
      for (const cookie of credentialsInHeader(name, line.split(": ", 1)[0] ?? "")) this.found(cookie);
      return start + line.length;
    }
    if (text[start] === "[") return this.bracketed(start);
    // In a log message, the words after the name may be prose. In indented or escaped YAML they are the value.
    const phrase = /(?:\\n *|(?:\n|[:|] ) {2,})(?:- )?$/.test(this.before) ? this.phraseAt(start) : "";
    if (/^[^{&*!<(].* /.test(phrase) && !/: /.test(phrase)) this.report(phrase, start);
    const [word = ""] = matchAt(UNQUOTED_WORD, text, start).split("</", 1);
    if (LOG_FIELD.test(word) || word.includes("{")) return start;
    const [, wordBefore = "", isField] = /([A-Za-z]+)(:\S*)? $/.exec(this.before.slice(-80)) ?? [];
    if (isField && GO_FIELD.test(word) && !LINE_START.test(this.before)) return start;
    // The name may be the second of two words, as in "Next token", which is not a secret.
    if (!isField && /^token$/i.test(name) && !isSecretName(`${wordBefore}_${name}`)) return start;
    const rest = text.slice(start + word.length, start + word.length + 100);
    const isAlone = word.endsWith(":") ? LOG_FIELD.test(rest.slice(1)) : /^ *(?:$|[\r\n"\\#]|<\/)/.test(rest);
    const value = isAlone ? word.replace(/:$|(?<=^[A-Z]+)\)$/, "") : parameterAt(word, 0);
    const isInFlowMap = /[{,] $/.test(this.before) && /^\S+[,}]$/.test(word);
    const isCredential =
      isInFlowMap ||
      (isAlone
        ? /[^a-z.,]/i.test(value) || value.length > 15 || name.includes("-") || LINE_START.test(this.before)
        : value.length >= 16 && /^[\w+=-]+$/.test(value) && /\d/.test(value));
    if (isCredential) this.report(isInFlowMap ? word.slice(0, -1) : value, start);
    return start + word.length;
  }
}

export interface NameSearch {
  /** Matches a substring of every secret name, to find candidates quickly. */
  keywords: RegExp;
  isSecretName(name: string): boolean;
  found: Found;
}

/**
 * Finds values under a secret's name in JSON, XML, forms, headers, YAML, HCL and Go dumps, escaped or not. Returns
 * whether the text has a name/value pair with a secret's name.
 */
export function findNamedSecrets(text: string, search: NameSearch, depth = 0): boolean {
  const { keywords } = search;
  let sawPair = false;
  const again = (inner: string): void => void (depth < 2 && findNamedSecrets(inner, search, depth + 1));
  const found: Found = (secret, lead) => {
    search.found(secret, lead);
    // A secret may be a document or a connection string whose password also appears on its own.
    if (/[=:]./.test(secret)) again(secret);
  };
  for (let from = 0; ; ) {
    keywords.lastIndex = from;
    if (!keywords.test(text)) return sawPair;
    let end = keywords.lastIndex;
    let start = end;
    while (start > from && isWordCode(text.charCodeAt(start - 1))) start--;
    while (isWordCode(text.charCodeAt(end))) end++;
    const opener = text.charCodeAt(start - 1);
    // The name may follow an escape, as in `\n` or `%22`.
    const escaped = opener === 37 ? 2 : opener !== 92 ? 0 : text.startsWith("u00", start) ? 5 : 1;
    const name = text.slice(start + escaped, end);
    from = end;
    const key = name.length === 3 ? matchAt(KEY_IN_URL, text, end) : "";
    if (key) found(key.slice(1));
    if (name.length > 120 || !(search.isSecretName(name) || SECRET_ID.test(name))) continue;
    const value = new NamedValue(text, name, end, found);
    from = value.read() ?? value.readOther(() => (sawPair = true), again);
  }
}
