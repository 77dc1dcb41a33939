import type { SecretFinder } from "../secrets/finder.js";
import { SECRET } from "./values.js";

/** At `-v=9` the engine logs each property that it sends to a plugin or gets from one. */
const MARSHALED_PROPERTY = /^(?:Unm|M)arshaling property for RPC\[.{0,3000}?\]: ([^=\s]{1,200})=(.*)/s;
/** A secret as Go prints it: either the engine's own value, or the map that `pulumi logs decrypt` converts it to. */
const PRINTED_SECRET = new RegExp(String.raw`&\{\{([^}]+)\}\}|${SECRET} (?:value|plaintext):([^\]]+)\]`, "g");

/** The strings in a printed value, which may be a list or a map. Go does not quote them. */
function stringsInGoValue(printed: string): string[] {
  if (!/^(?:map)?\[/.test(printed)) return [printed];
  return printed
    .split(/(?:^| |map\[)[\w.-]+:|^\[|[{}]/)
    .flatMap((leaf) => leaf.replace(/^(?:map)?\[/, "").trim() || []);
}

/** Reports the secrets in an engine log message. Most messages produce no event, so nothing else searches them. */
export function findSecretsInEngineMessage(message: string, finder: SecretFinder): void {
  const [, name, value = ""] = MARSHALED_PROPERTY.exec(message) ?? [];
  const plain = value.replace(/^\{(.*)\}$/s, "$1");
  if (name && !/^(?:map\[|\[|&\{|<nil>|true$|false$)/.test(plain)) finder.inValue(plain, name);
  if (!message.includes("&{{") && !message.includes(SECRET)) return;
  for (const [, own, decrypted] of message.matchAll(PRINTED_SECRET))
    for (const leaf of stringsInGoValue(own ?? decrypted ?? "")) if (leaf !== "[secret") finder.marked(leaf, name);
}
