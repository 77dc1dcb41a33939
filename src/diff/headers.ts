// Decides which request headers carry a setting, and compares those headers between two calls.
import { ALREADY_HIDDEN } from "../ingest/secrets/credential.js";
import { mentionsSecret } from "../ingest/secrets/names.js";
import type { Request } from "../model/exchange.js";
import { memoized, sharedCopy } from "../model/text.js";
import { wordsOf } from "../model/words.js";
import type { RecordedCall } from "./call.js";
import { type Both, onBoth, RUN_SIDES } from "./difference.js";
import { type LeafChange, leafChange, ROOT } from "./leaves.js";
import type { NoiseJudge } from "./noise.js";
import { isTokenName } from "./shapes.js";

/** Header values, keyed by lower-case header name. */
export type HeaderSettings = Readonly<Record<string, string>>;

const FIELD_PREFIX = "(header) ";
const EMPTY_SETTINGS: HeaderSettings = Object.freeze(Object.create(null));

/**
 * Headers that are not settings. The patterns are tested against a name's words, in the singular and joined by spaces.
 */
const NON_SETTING_HEADERS = [
  // The connection, and the framing of the body.
  /^(?:host|connection|keep alive|te|upgrade|expect|via|origin|referer|pragma|range|content range|x amz target|odata \w+)$/,
  /^(?:proxy|sec|grpc|x forwarded|forwarded)(?: |$)|(?:accept|transfer) encoding$|content length$|(?:^| )trailer$/,
  // Digests of the body.
  /(?:^| )(?:checksum|digest|hash|md5|sha\d+|crc\d+)(?: |$)/,
  // Credentials and signatures.
  /(?:^| )(?:authorization|authentication|cookie|session|signature|hmac|csrf|xsrf|jwt|dpop|otp)(?: |$)|(?:^| )auth(?: |$)/,
  // Tracing, retries and the time of sending.
  /(?:^| )(?:trace|traceparent|tracestate|tracing|span|baggage|b3|correlation|telemetry|retry|attempt)(?: |$)/,
  /(?:invocation|operation|transaction|activity) id$|^(?:x )?(?:amz |ms |goog )?date$|timestamp$/,
  // The client's name and version.
  /(?:^| )(?:user ?agent|sdk|stainless)(?: |$)|(?:api client|client (?:info|name|version))$|(?:terraform|provider) version$/,
];

/** An object's own metadata, whose keys the user chooses. */
const METADATA = /^x-(?:\w+-)?meta-/;
/** The timestamp of a request signature, in a header of any name. */
const SIGNING_TIME = /^\d{8}T\d{6}Z$/;

const isSettingName = memoized((name: string): boolean => {
  // `Acme-Key` is recognised as a credential only when capitalised, and some logs write header names in lower case.
  const capitalised = name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  if (!/^[\w.-]+$/.test(name) || mentionsSecret(capitalised)) return false;
  const words = wordsOf(name).join(" ");
  return METADATA.test(name) || !(isTokenName(name) || NON_SETTING_HEADERS.some((pattern) => pattern.test(words)));
});

/** Whether a media type is generic, such as `application/json`, and names no version or profile. */
function isGenericMediaType(type: string): boolean {
  return /^(?:\*\/\*|\w+\/(?:json|xml))(?:;|$)/.test(type.trim()) && !/; *(?:v|[\w-]*version|profile)=/i.test(type);
}

/** The significant part of a header's value, or "" if the value means the same as omitting the header. */
function significantPartOf(name: string, value: string): string {
  if (SIGNING_TIME.test(value)) return "";
  if (name === "content-type") return value.replace(/; *(?:charset=utf-8|boundary=[^;]*)/gi, "");
  if (name === "accept")
    return value
      .split(",")
      .filter((type) => !isGenericMediaType(type))
      .join();
  if (name === "content-encoding") return value.replace(/,? *(?:aws-chunked|identity)/, "");
  return value;
}

/**
 * The headers that may change what the API does, except those named like credentials. Undefined if the log shows no
 * headers.
 */
export function settingsOf({ headers }: Request): HeaderSettings | undefined {
  if (!headers.length) return undefined;
  let settings: Record<string, string> | undefined;
  for (const [written, value] of headers) {
    const name = written.toLowerCase();
    const choice = isSettingName(name)
      ? significantPartOf(name, value)
          .replace(/^[, ]+/, "")
          .trim()
      : "";
    if (!choice) continue;
    settings ??= Object.create(null) as Record<string, string>;
    settings[name] = sharedCopy(name in settings ? `${settings[name]}, ${choice}` : choice);
  }
  return settings ?? EMPTY_SETTINGS;
}

/** The header name in a difference's `field`, if the field is a header. */
export function headerIn(field: string): string | undefined {
  return field.startsWith(FIELD_PREFIX) ? field.slice(FIELD_PREFIX.length) : undefined;
}

/** Whether one call has settings in its headers, and the other's log shows no headers. */
export function lacksHeaders({ before, after }: Both<RecordedCall>): boolean {
  const shown = before.settings ?? after.settings ?? EMPTY_SETTINGS;
  return !(before.settings && after.settings) && Object.keys(shown).some((name) => name !== "content-type");
}

export function headerChanges(calls: Both<RecordedCall>, judge: NoiseJudge): LeafChange[] {
  const { before, after } = onBoth((side) => calls[side].settings);
  if (!before || !after || before === after || judge.hasGarbledHeader(calls)) return [];
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].sort().flatMap((name): LeafChange[] => {
    const place = { ...ROOT, field: FIELD_PREFIX + name, name };
    const [was, now] = [before[name], after[name]];
    if (was === now) return [];
    if (was === undefined || now === undefined) {
      // Some SDKs send Content-Type and others do not, so its absence is not a difference.
      const isSetting = name !== "content-type" && !judge.isNewOnEachRequest(name);
      return isSetting ? [{ ...place, before: was, after: now }] : [];
    }
    const values = { before: was, after: now };
    if (RUN_SIDES.some((side) => ALREADY_HIDDEN.test(values[side]))) return [];
    return [leafChange(place, values, judge.reasonForHeader(name, values, calls))];
  });
}
