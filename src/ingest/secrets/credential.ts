/** Takes a secret. `lead` is the text just before it, by which one too short to look for alone is found again. */
export type Found = (secret: string, lead?: string) => void;

/** No text shorter than this is rare enough to be hidden wherever it occurs. */
export const SHORTEST_SECRET = 6;
export const LONGEST_SECRET = 20_000;

export const SCHEME =
  /^(?:[Bb]earer|Basic|[Tt]oken|SSWS|Api[Kk]ey|Splunk|GenieKey|Bot|OAuth|Negotiate|NTLM|SharedKey(?:Lite)?) {1,8}(?:token=)?/;
/** A pointer to a secret, or what stands where there is none. */
const POINTER =
  /^(?:arn:|alias\/|projects\/|\/subscriptions\/|https:\/\/[\w-]{1,63}\.vault\.|\$\{|\{\{|\((?:sensitive|known|write-only|\*)|<nil>|map\[|cty\.|AWS4-|hmac-sha256:|0x[\da-f]{6,12}$|[.~]?\/[\w./-]{1,300}\.(?:json|pem|key)$)/;
const SETTING =
  /^(?:true|false|null|nil|none|yes|no|on|off|was|required|optional|enabled|disabled|seconds|minutes|hours|days|\[secret\]|\[\]|\{\}?|[|>][-+]?)$/i;
/** These names also stand for a choice among methods, such as `authorization = "AWS_IAM"`. */
const MAY_BE_SETTING = /(?:auth|authorization|credentials?|signature|cookies?)$/i;
const CHOICE = /^(?:[A-Z][A-Z_]{0,30}\d{0,3}|[A-Z]?[a-z]{1,10})$/;

/** The secret in a value that stands under a secret's name: "" if it is none, and without a scheme such as `Bearer`. */
export function credentialIn(value: string, name: string): string {
  const secret = value.replace(SCHEME, "");
  const isChoice = secret === value && CHOICE.test(secret) && MAY_BE_SETTING.test(name);
  const isFolder = name === "pwd" && /^(?:\/\w+\/|[A-Z]:\\)/.test(secret);
  return isChoice || isFolder || POINTER.test(secret) || SETTING.test(secret) ? "" : secret;
}

/** The secrets in the value of a header that has a secret's name. */
export function credentialsInHeader(name: string, value: string): string[] {
  if (value.startsWith("AWS4-")) return [];
  if (!/cookie$/i.test(name)) return [credentialIn(value, name)];
  const cookies = value.split("; ").slice(0, /^set/i.test(name) ? 1 : undefined);
  // A short cookie is a preference, such as a language.
  const values = cookies.map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
  return values.filter((text) => text.length >= SHORTEST_SECRET && /[^a-z]/.test(text));
}
