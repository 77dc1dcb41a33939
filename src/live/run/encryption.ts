import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { objectOf } from "../../model/value.js";

const CONFIGURATION_FILE = /^[^.].*\.(?:tf|tofu)(?:\.json)?$/;
/**
 * Nothing is encrypted without a block such as `method "aes_gcm" "main" {`, or `key_provider` beside it. Unlike the
 * `encryption` block around them, no resource has these.
 */
const ENCRYPTION_PART = /\b(?:method|key_provider)(?:\s*"[^"\n]*"|[ \t]+[\w-]+){2}\s*\{/;

function encryptsIn(file: string): boolean {
  const text = readFileSync(file, "utf8");
  if (!file.endsWith(".json")) return ENCRYPTION_PART.test(text);
  if (!text.includes('"encryption"')) return false;
  // HCL's JSON form allows a list of objects wherever it allows an object.
  const settings = [JSON.parse(text)].flat().flatMap((root) => objectOf(root).terraform);
  return settings.some((block) => "encryption" in objectOf(block));
}

/** Whether OpenTofu may encrypt the state or the plans of a root module. It may if a file cannot be read. */
export function mayEncrypt(folder: string, env: NodeJS.ProcessEnv): boolean {
  if (env.TF_ENCRYPTION?.trim()) return true;
  try {
    return readdirSync(folder).some((name) => CONFIGURATION_FILE.test(name) && encryptsIn(join(folder, name)));
  } catch {
    return true;
  }
}
