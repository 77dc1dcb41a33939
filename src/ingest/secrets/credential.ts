import { isSecretName } from "../../api/secret-name.js";
import { mentionsSecret } from "./names.js";
import { isMadeOfWords } from "./randomness.js";

/** Takes a secret. `lead` is the text just before it, by which one too short to look for alone is found again. */
export type Found = (secret: string, lead?: string) => void;

/** No text shorter than this is rare enough to be hidden wherever it occurs. */
export const SHORTEST_SECRET = 6;

export const SCHEME =
  /^(?:[Bb]earer|Basic|[Tt]oken|SSWS|Api[Kk]ey|Splunk|GenieKey|Bot|OAuth|Negotiate|NTLM|SharedKey(?:Lite)?) {1,8}(?:token=)?/;
/** A pointer to a secret. */
const POINTER =
  /^(?:arn:|@Microsoft\.KeyVault\(|method\.request\.|alias\/|projects\/|\/subscriptions\/|https:\/\/[\w-]{1,63}\.vault\.|AWS4-|hmac-sha256:)/;
/** A key in base64 may start with a slash and hold more, so a path needs a better sign: its start, or a dot. */
const PATH =
  /^(?:(?:~|\.\.?|\/(?:home|Users|root|etc|var|tmp|opt|run|mnt|usr|srv))\/|[A-Z]:\\{1,4}\w+\\|\/[\w./-]{0,300}\/[\w-]*\.[\w./-]+$)/;
/** A file's name, or a secret's in a store. No generator writes one, but a person may choose it as a password. */
const LIKELY_PATH =
  /^[\w./-]+\.(?:json|pem|key|ya?ml|conf|txt|p12|pfx)$|^\/?[a-z][a-z\d_-]*(?:\/[a-z][a-z\d_-]*){2,9}$/;
/** A variable of a shell or a template. */
const VARIABLE =
  /^(?:\$[{(][A-Za-z_][\w.-]*(?:[ }):[]|$)|\$?\{\{(?:$|[ .-]|.*\}\})|\$(?:[A-Z]+(?:_[A-Z\d]+)+|PASSWORD|SECRET|TOKEN)$)/;
const SHELL_DEFAULT = /^\$\{\w+:[-=](.+)\}$/;
/** What a formatter, Terraform or Pulumi puts where there is no value, or none yet. */
const PLACEHOLDER =
  /^(?:\((?:sensitive|known|write-only|not set|\*)|map\[|cty\.|(?:0x[\da-f]{6,12}|<[a-z _-]+>|<[A-Z _-]+>|%[#+]?[svq]|74D93920-ED28-[\dA-F-]{22}|04da6b54-80e4-46f7-96ec-b56ff0331ba9)$)/;
/** What providers and CI systems leave where they have hidden a secret themselves. */
export const ALREADY_HIDDEN =
  /^[<[(]?(?:[*x•]*|(?:redacted|sensitive|hidden|masked)(?: value)?)[>\])]?$|^[<[(]secret.$/i;
const SETTING =
  /^(?:true|false|[01]|null|nil|none|undefined|unknown|yes|no|on|off|was|required|optional|enabled|disabled|allow|deny|read|write|seconds|minutes|hours|days|\[secret\]|\[\]|\{\}?|[|>][-+]?)$/i;
const NO_SECRETS = [POINTER, VARIABLE, PLACEHOLDER, SETTING];
/** These names also stand for a choice among methods, such as `authorization = "AWS_IAM"`. */
const MAY_BE_SETTING = /(?:auth|authorization|credentials?|signature|cookies?)$/i;
const CHOICE = /^(?:[A-Z][A-Z_]{0,30}\d{0,3}|[A-Z]?[a-z]{1,10})$/;

/** These also stand for the name of something: a column in `primaryKey`, an algorithm in `signature`, a Secret object. */
const MAY_BE_NAME =
  /signature$|(?:primary|secondary|routing|account|customer|storage|function|raw)[_-]?keys?$|^existing|(?:pull|tls|config|cert)[_-]?secrets?$/i;
/** A small number, a duration, a date or a plain link. */
const PROPERTY = /^(?:[\d.]{1,5}[a-z]{0,2}|\d{4}-\d\d-\d\d[\dT:.Z +-]*|(?:https?|urn):[^?@]*)$/;
const PASSWORD_NAME = /pass|pw/i;

function isPath(value: string, name: string): boolean {
  if (name === "pwd") return /^\/\w+\//.test(value);
  return !PASSWORD_NAME.test(name) && (PATH.test(value) || LIKELY_PATH.test(value));
}

function isSetting(value: string, name: string): boolean {
  if (MAY_BE_NAME.test(name) ? isMadeOfWords(value) : MAY_BE_SETTING.test(name) && CHOICE.test(value)) return true;
  // A key that only mentions a secret, as `token_leeway` does, may as well hold one of its properties.
  return mentionsSecret(name) && !isSecretName(name) && isProperty(value, name);
}

/** Whether a value near a secret's name, as opposed to right under it, reads as a property of the secret. */
function isProperty(value: string, name: string): boolean {
  return (
    PROPERTY.test(value) ||
    (!/pass|pwd|secret|secure|sensitive|stringdata|protected|confidential|plain/i.test(name) && CHOICE.test(value))
  );
}

/** The secret in a value that stands under a secret's name: "" if it is none, and without a scheme such as `Bearer`. */
export function credentialIn(value: string, name: string): string {
  const secret = SHELL_DEFAULT.exec(value)?.[1] ?? value.replace(SCHEME, "");
  // After a key's id, a signed request names its day, region and service.
  if (secret.endsWith("/aws4_request")) return secret.slice(0, secret.indexOf("/"));
  if (NO_SECRETS.some((pattern) => pattern.test(secret)) || isPath(secret, name)) return "";
  return secret === value && isSetting(secret, name) ? "" : secret;
}

/** The same for a value further below a secret's name, under `key`. A list's item has none. */
export function credentialBelow(value: string, name: string, key: string): string {
  if (key && mentionsSecret(key)) return credentialIn(value, key);
  // An object under one of these names holds a test's checks or a signing method.
  if (key && /(?:assertion|signature)s?$/i.test(name)) return "";
  // A list of words under `secrets` names secrets, or permissions on them.
  if (!key && /secrets$/i.test(name) && isMadeOfWords(value)) return "";
  if (/^(?:|value|data|(?:constant|string)_?value)$/i.test(key)) return credentialIn(value, name);
  return isProperty(value, name) || /^(?:[A-Z]+_)+[A-Z]+$/.test(value) ? "" : credentialIn(value, name);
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
