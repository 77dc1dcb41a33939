import { isSecretName } from "../../api/secret-name.js";
import { mentionsSecret } from "./names.js";
import { isMadeOfWords } from "./randomness.js";

/** Receives a secret. `lead` is the text just before it, used to find a secret too short to search for on its own. */
export type Found = (secret: string, lead?: string) => void;

/** Shorter text is too common to be hidden everywhere it occurs. */
export const SHORTEST_SECRET = 6;

export const SCHEME =
  /^(?:[Bb]earer|Basic|[Tt]oken|SSWS|Api[Kk]ey|Splunk|GenieKey|Bot|OAuth|Negotiate|NTLM|SharedKey(?:Lite)?) {1,8}(?:token=)?/;
/** A reference to a secret, such as an ARN or a Key Vault URL. */
const SECRET_REFERENCE =
  /^(?:arn:|@Microsoft\.KeyVault\(|method\.request\.|alias\/|projects\/|\/subscriptions\/|https:\/\/[\w-]{1,63}\.vault\.|AWS4-|hmac-sha256:)/;
/** A file path. A base64 key may also contain slashes, so a path needs a well-known prefix or a dot. */
const PATH =
  /^(?:(?:~|\.\.?|\/(?:home|Users|root|etc|var|tmp|opt|run|mnt|usr|srv))\/|[A-Z]:\\{1,4}\w+\\|\/[\w./-]{0,300}\/[\w-]*\.[\w./-]+$)/;
/** A file name, or a secret's path in a store. No generated key looks like this, but a chosen password might. */
const LIKELY_PATH =
  /^[\w./-]+\.(?:json|pem|key|ya?ml|conf|txt|p12|pfx)$|^\/?[a-z][a-z\d_-]*(?:\/[a-z][a-z\d_-]*){2,9}$/;
/** A shell or template variable. */
const VARIABLE =
  /^(?:\$[{(][A-Za-z_][\w.-]*(?:[ }):[]|$)|\$?\{\{(?:$|[ .-]|.*\}\})|\$(?:[A-Z]+(?:_[A-Z\d]+)+|PASSWORD|SECRET|TOKEN)$)/;
const SHELL_DEFAULT = /^\$\{\w+:[-=](.+)\}$/;
/** What a formatter, Terraform or Pulumi prints for a value that is missing or not yet known. */
const NO_VALUE_PLACEHOLDER =
  /^(?:\((?:sensitive|known|write-only|not set|\*)|map\[|cty\.|(?:0x[\da-f]{6,12}|<[a-z _-]+>|<[A-Z _-]+>|%[#+]?[svq]|74D93920-ED28-[\dA-F-]{22}|04da6b54-80e4-46f7-96ec-b56ff0331ba9)$)/;
/** The masks that providers and CI systems print for a secret that they have hidden themselves. */
export const ALREADY_HIDDEN =
  /^[<[(]?(?:[*x•]*|(?:redacted|sensitive|hidden|masked)(?: value)?)[>\])]?$|^[<[(]secret.$/i;
const SETTING =
  /^(?:true|false|[01]|null|nil|none|undefined|unknown|yes|no|on|off|was|required|optional|enabled|disabled|allow|deny|read|write|seconds|minutes|hours|days|\[secret\]|\[\]|\{\}?|[|>][-+]?)$/i;
const NON_SECRET_PATTERNS = [SECRET_REFERENCE, VARIABLE, NO_VALUE_PLACEHOLDER, SETTING];
/** Names that may also select a method, as in `authorization = "AWS_IAM"`. */
const MAY_BE_SETTING = /(?:auth|authorization|credentials?|signature|cookies?)$/i;
const CHOICE = /^(?:[A-Z][A-Z_]{0,30}\d{0,3}|[A-Z]?[a-z]{1,10})$/;

/** Names whose value may be just a name: a column in `primaryKey`, an algorithm in `signature`, a Kubernetes Secret. */
const MAY_BE_NAME =
  /signature$|(?:primary|secondary|routing|account|customer|storage|function|raw)[_-]?keys?$|^existing|(?:pull|tls|config|cert)[_-]?secrets?$/i;
/** A small number, a duration, a date or a plain link. */
const SECRET_PROPERTY_VALUE = /^(?:[\d.]{1,5}[a-z]{0,2}|\d{4}-\d\d-\d\d[\dT:.Z +-]*|(?:https?|urn):[^?@]*)$/;
const PASSWORD_NAME = /pass|pw/i;

function isPath(value: string, name: string): boolean {
  if (name === "pwd") return /^\/\w+\//.test(value);
  return !PASSWORD_NAME.test(name) && (PATH.test(value) || LIKELY_PATH.test(value));
}

function isNonSecretSetting(value: string, name: string): boolean {
  if (MAY_BE_NAME.test(name) ? isMadeOfWords(value) : MAY_BE_SETTING.test(name) && CHOICE.test(value)) return true;
  // A key that only mentions a secret, such as `token_leeway`, may hold a property of the secret instead.
  return mentionsSecret(name) && !isSecretName(name) && isProperty(value, name);
}

/** Whether a value that is near a secret's name, but not directly under it, looks like a property of the secret. */
function isProperty(value: string, name: string): boolean {
  return (
    SECRET_PROPERTY_VALUE.test(value) ||
    (!/pass|pwd|secret|secure|sensitive|stringdata|protected|confidential|plain/i.test(name) && CHOICE.test(value))
  );
}

/** Extracts the secret from a value under a secret's name, without a scheme such as `Bearer`. "" if it is not one. */
export function credentialIn(value: string, name: string): string {
  const secret = SHELL_DEFAULT.exec(value)?.[1] ?? value.replace(SCHEME, "");
  // In an AWS credential scope, the key id is followed by the date, region and service, which are not secret.
  if (secret.endsWith("/aws4_request")) return secret.slice(0, secret.indexOf("/"));
  if (NON_SECRET_PATTERNS.some((pattern) => pattern.test(secret)) || isPath(secret, name)) return "";
  return secret === value && isNonSecretSetting(secret, name) ? "" : secret;
}

/** Like `credentialIn`, for a value nested below a secret's name under `key`. The key is "" for a list item. */
export function credentialBelow(value: string, name: string, key: string): string {
  if (key && mentionsSecret(key)) return credentialIn(value, key);
  // An object under one of these names holds a test's checks or a signing method.
  if (key && /(?:assertion|signature)s?$/i.test(name)) return "";
  // A list of words under `secrets` holds the names of secrets, or permissions on them.
  if (!key && /secrets$/i.test(name) && isMadeOfWords(value)) return "";
  if (/^(?:|value|data|(?:constant|string)_?value)$/i.test(key)) return credentialIn(value, name);
  return isProperty(value, name) || /^(?:[A-Z]+_)+[A-Z]+$/.test(value) ? "" : credentialIn(value, name);
}

/** The secrets in the value of a credential header, such as `Authorization` or `Cookie`. */
export function credentialsInHeader(name: string, value: string): string[] {
  if (value.startsWith("AWS4-")) return [];
  if (!/cookie$/i.test(name)) return [credentialIn(value, name)];
  const cookies = value.split(/; ?/).slice(0, /^set/i.test(name) ? 1 : undefined);
  // A short cookie is a preference, such as a language.
  const values = cookies.map((cookie) => cookie.slice(cookie.indexOf("=") + 1));
  return values.filter((text) => text.length >= SHORTEST_SECRET && /[^a-z]/.test(text));
}
