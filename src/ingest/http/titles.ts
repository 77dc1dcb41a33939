import type { Call } from "../../model/exchange.js";
import { detach } from "../../model/text.js";

/** What the line before a wire dump says of it. */
export interface Title extends Partial<Call> {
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

export function readTitle(message: string): Title | undefined {
  const last = message.charCodeAt(message.length - 1);
  const endsInColon = last === 58 || (last === 32 && message.charCodeAt(message.length - 2) === 58);
  if (!endsInColon && (message.charCodeAt(0) !== 91 || !message.startsWith("[aws"))) return undefined;
  const own = detach(message);
  for (const [pattern, read] of FORMS) {
    const match = pattern.exec(own);
    if (match) return read(match);
  }
  return undefined;
}

/** The direction that a `---[ REQUEST ]---` line announces. */
export function readBanner(line: string): "request" | "response" | undefined {
  if (line.charCodeAt(0) !== 45) return undefined;
  const word = /^-+\[ (REQUEST|RESPONSE)/.exec(line)?.[1];
  return word ? partOf(word) : undefined;
}
