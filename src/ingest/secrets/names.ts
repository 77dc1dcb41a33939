import { isSecretName } from "../../api/secret-name.js";
import { memoized } from "../../model/text.js";
import { wordsOf } from "../../model/words.js";

/** Words for a property of a secret, as in `password_length`, or of the object that holds it, such as `region`. */
const DESCRIPTIONS = new Set(
  `account action address alg algorithm alias allowed arn attribute audience authentication backend behavior
  behaviour catalog cert certificate checksum cidr claim class complexity condition count created creation date
  day deleted description dialect dictionary dir directory disabled display domain duration email enable enabled
  encoding encryption endpoint engine error event exp expiration expire expired expiry expression field file
  filename fingerprint flow format grant group header hint history host hostname hour href html id identifier
  index interval ip issued issuer kind label last length lifespan lifetime limit link location manager mapping max
  message meta metadata method min minute mode modified mount name namespace operation option owner path period
  permission policy port prefix project property protocol provider purpose quota reason ref reference region
  replication required requirement reset resource role rotation rule scanning schema scheme scope second sha256
  size source state status store strategy subject suffix supported tag target template tenant threshold thumbprint
  time timeout timestamp title ttl type uid unit updated uri url usage used user username uuid validity version
  window zone`.split(/\s+/),
);
/** Words that mean a secret only at the end of a name. In `AUTH_MODE` or `cookie_domain` they are just a topic. */
const TOPIC = /^(?:auth|cookie|signature|sig|assertion|pass|jwt|cred)\d*$/;
/** Helm's `set_sensitive`, Azure's `secureValue` and `protectedSettings`, Grafana's `secureJsonData`, KMS's `Plaintext`. */
const CONFIDENTIAL =
  /^(?:setsensitive|(?:secure|sensitive|protected|confidential)(?:value|string|data|jsondata|setting|parameter|(?:env|environment)(?:var|variable)?|config|property|content|body)|plaintext(?:value)?|stringdata|securityanswer|keystring|keymaterial)$/;

/** Whether the last word of a key shows that the key describes its enclosing secret, as `expiry_date` does. */
export const isDescription: (name: string) => boolean = memoized((name) => {
  const words = wordsOf(name).filter((word) => !/^(?:\d+|at|on)$/.test(word));
  return DESCRIPTIONS.has(words.at(-1) ?? "");
});

/**
 * Whether a key contains a secret's name that is not followed by a descriptive word: `DB_PASSWORD_PROD` counts, and
 * `password_policy` does not.
 */
export const mentionsSecret: (name: string) => boolean = memoized((name) => {
  if (isSecretName(name)) return true;
  const words = wordsOf(name);
  if (CONFIDENTIAL.test(words.join(""))) return true;
  for (let count = words.length - 1; count > 0 && !DESCRIPTIONS.has(words[count] ?? ""); count--) {
    if (!TOPIC.test(words[count - 1] ?? "") && isSecretName(words.slice(0, count).join("_"))) return true;
  }
  return false;
});
