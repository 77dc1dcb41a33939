import { memoized } from "../model/text.js";
import { wordsOf } from "../model/words.js";

const SECRET_NOUN =
  /(?:password|passwd|passphrase|secret|token|apikey|authkey|accesskey|secretkey|privatekey|kubeconfig|(?:bind|db|admin|root|user|key|store)(?:pass|pwd?))$|^(?:pwd?|pass|passcode|psk|jwt|cred|credential|auth|authorization|cookie|signature|sig|assertion)$/;
const SECRET_KEY_KIND =
  /^(?:api|access|secret|private|shared|preshared|account|primary|secondary|master|license|auth|authorization|authentication|client|customer|signing|deploy|subscription|admin|session|app|application|integration|instrumentation|encryption|raw|storage|function|readonly|routing|hmac|write|tsig|wpa|wep)$/;
const PUBLIC_KEY_KIND = /^(?:public|partition|sort|hash|range|idempotency|cache|tag|label|object|s3|kms|websocket)$/;
const PUBLIC_TOKEN_KIND =
  /^(?:next|page|continuation|pagination|idempotency|request|creation|sync|change|lock|http|help)$/;
/** Words that only say how the secret before them is stored. */
const FORM = /^(?:value|string|binary|data|wo|hash|base64|b64|pem|json|plaintext|text|raw|material|base|\d+)$/;
/** An environment variable or a header, where a key is nearly always a credential. */
const SETTING_KEY = /^[A-Z][A-Z0-9_]*_KEY$|^[A-Z][\w-]*-Key$/;

/** Whether a header, key or parameter of this name holds a secret. */
export const isSecretName: (name: string) => boolean = memoized((name) => {
  // AWS's idempotency token (Vault's `client_token` is a credential), the working directory, sudo's tag and commands.
  if (/^(?:[cC]lientToken|PWD|OLDPWD|PASS|NOPASSWD|chpasswd)$/.test(name)) return false;
  const words = [...wordsOf(name)];
  if (words.slice(-2).join("") === "connectionstring") return true;
  while (words.length > 1 && FORM.test(words.at(-1) ?? "")) words.pop();
  const last = (words.at(-1) ?? "").replace(/\d{1,3}$/, "");
  const before = words.at(-2) ?? "";
  if (last === "key") return SECRET_KEY_KIND.test(before) || (SETTING_KEY.test(name) && !PUBLIC_KEY_KIND.test(before));
  if (last === "token" && PUBLIC_TOKEN_KIND.test(before)) return false;
  if (last === "pass" && before === "proxy") return false;
  return SECRET_NOUN.test(last);
});
