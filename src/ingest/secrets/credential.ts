/** Takes a secret. `lead` is the text just before it, by which one too short to look for alone is found again. */
export type Found = (secret: string, lead?: string) => void;

/** No text shorter than this is rare enough to be hidden wherever it occurs. */
export const SHORTEST_SECRET = 6;

export const SCHEME =
  /^(?:[Bb]earer|Basic|[Tt]oken|SSWS|Api[Kk]ey|Splunk|GenieKey|Bot|OAuth|Negotiate|NTLM|SharedKey(?:Lite)?) {1,8}(?:token=)?/;
/** A pointer to a secret. */
const POINTER = /^(?:arn:|alias\/|projects\/|\/subscriptions\/|https:\/\/[\w-]{1,63}\.vault\.|AWS4-|hmac-sha256:)/;
/** A key in base64 may start with a slash and hold more, so a path needs a better sign: its start, or a dot. */
const PATH =
  /^(?:(?:~|\.\.?|\/(?:home|Users|root|etc|var|tmp|opt|run|mnt|usr|srv))\/|[A-Z]:\\{1,4}\w+\\|\/[\w./-]{0,300}\/[\w-]*\.[\w./-]+$)/;
/** A file's name, or a secret's in a store. No generator writes one, but a person may choose it as a password. */
const LIKELY_PATH =
  /^[\w./-]+\.(?:json|pem|key|ya?ml|conf|txt|p12|pfx)$|^\/?[a-z][a-z\d_-]*(?:\/[a-z][a-z\d_-]*){2,9}$/;
/** A variable of a shell or a template. */
const VARIABLE = /^(?:\$[{(][A-Za-z_][\w.-]*(?:[ }):[]|$)|\{\{|\$(?:[A-Z]+(?:_[A-Z\d]+)+|PASSWORD|SECRET|TOKEN)$)/;
/** What a formatter, Terraform or Pulumi puts where there is no value, or none yet. */
const PLACEHOLDER =
  /^(?:\((?:sensitive|known|write-only|not set|\*)|map\[|cty\.|(?:0x[\da-f]{6,12}|<[a-z _-]+>|<[A-Z _-]+>|%[#+]?[svq]|74D93920-ED28-[\dA-F-]{22}|04da6b54-80e4-46f7-96ec-b56ff0331ba9)$)/;
/** What providers and CI systems leave where they have hidden a secret themselves. */
export const ALREADY_HIDDEN =
  /^[<[(]?(?:[*x•]*|(?:redacted|sensitive|hidden|masked)(?: value)?)[>\])]?$|^[<[(]secret.$/i;
const SETTING =
  /^(?:true|false|[01]|null|nil|none|undefined|unknown|yes|no|on|off|was|required|optional|enabled|disabled|seconds|minutes|hours|days|\[secret\]|\[\]|\{\}?|[|>][-+]?)$/i;
const NO_SECRETS = [POINTER, PATH, VARIABLE, PLACEHOLDER, SETTING];
/** These names also stand for a choice among methods, such as `authorization = "AWS_IAM"`. */
const MAY_BE_SETTING = /(?:auth|authorization|credentials?|signature|cookies?)$/i;
const CHOICE = /^(?:[A-Z][A-Z_]{0,30}\d{0,3}|[A-Z]?[a-z]{1,10})$/;

/** The secret in a value that stands under a secret's name: "" if it is none, and without a scheme such as `Bearer`. */
export function credentialIn(value: string, name: string): string {
  const secret = value.replace(SCHEME, "");
  const isChoice = secret === value && CHOICE.test(secret) && MAY_BE_SETTING.test(name);
  // After a key's id, a signed request names its day, region and service.
  if (secret.endsWith("/aws4_request")) return secret.slice(0, secret.indexOf("/"));
  const isPath = name === "pwd" ? /^\/\w+\//.test(secret) : !/pass|pwd/i.test(name) && LIKELY_PATH.test(secret);
  return isChoice || isPath || NO_SECRETS.some((pattern) => pattern.test(secret)) ? "" : secret;
}

/** The secrets in the value of a header that has a secret's name. */
export function credentialsInHeader(name: string, value: string): string[] {
  if (value.startsWith("AWS4-")) return [];
  if (!/cookie$/i.test(name)) return [credentialIn(value, name)];
  const cookies = value.split(/; ?/).slice(0, /^set/i.test(name) ? 1 : undefined);
  // A short cookie is a preference, such as a language.
  const values = cookies.map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
  return values.filter((text) => text.length >= SHORTEST_SECRET && /[^a-z]/.test(text));
}
