import type { Call } from "../../model/exchange.js";
import { memoized } from "../../model/text.js";

/** What the line before a wire dump says of it. */
export interface Title extends Pick<Call, "pairId" | "service" | "action"> {
  /** `body`: a response's body, logged apart from its headers. */
  part: "request" | "response" | "body";
  url?: string;
  /** The response's body follows in an entry of its own. */
  bodyFollows?: boolean;
  /** The start of the dump, where it shares the title's line. */
  rest?: string;
}

function partOf(word: string | undefined): "request" | "response" {
  return word?.toLowerCase() === "request" ? "request" : "response";
}

type TitleForm = [pattern: RegExp, read: (match: RegExpExecArray) => Title];

/** One entry for each dialect of wire dump. The first that matches wins. */
const FORMS: TitleForm[] = [
  [
    /^\[aws-sdk-go\] DEBUG: (Request|Response) ([^/]{1,80})\/(\w+) Details:$/,
    ([, part, service, action]) => ({ part: partOf(part), service, action, bodyFollows: part === "Response" }),
  ],
  [/^\[aws-sdk-go\](?: (?!DEBUG)(.*))?$/, ([, rest = ""]) => ({ part: "body", rest })],
  [/^\[aws-sdk-go-v2\] (Request|Response)$/, ([, part]) => ({ part: partOf(part) })],
  [/^(?:Azure\w{0,10}|GoAutorest) Request: ?$/, () => ({ part: "request" })],
  [/^(?:Azure\w{0,10}|GoAutorest) Response for (\S+): ?$/, ([, url]) => ({ part: "response", url })],
  [
    /^(?:\[([\w-]{8,64})\] )?[\w ./-]{0,60}(Request|Response) Details:$/,
    ([, pairId, part]) => ({ part: partOf(part), pairId }),
  ],
];

/** With every key, in one order, since objects of one shape are quicker to use. */
export function titleOf({ part, pairId, service, action, url, bodyFollows, rest }: Title): Title {
  return { part, pairId, service, action, url, bodyFollows, rest };
}

/** Nearly all the dumps of a provider have one of two titles. */
const titleIn = memoized((message): Title | null => {
  for (const [pattern, read] of FORMS) {
    const match = pattern.exec(message);
    if (match) return titleOf(read(match));
  }
  return null;
});

export function readTitle(message: string): Readonly<Title> | undefined {
  const mayBeOne = message.endsWith(":") || message.endsWith(": ") || message.startsWith("[aws");
  return (mayBeOne && titleIn(message)) || undefined;
}

/** The direction that a `---[ REQUEST ]---` line announces. */
export function readBanner(line: string): "request" | "response" | undefined {
  if (!line.startsWith("-")) return undefined;
  return /^-+\[ REQUEST/.test(line) ? "request" : /^-+\[ RESPONSE/.test(line) ? "response" : undefined;
}
