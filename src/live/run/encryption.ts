import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { objectOf } from "../../model/value.js";

const ROOT_MODULE_FILE_NAME = /^[^.].*\.(?:tf|tofu)(?:\.json)?$/;
/**
 * Encryption needs a block such as `method "aes_gcm" "main" {`, or a `key_provider` block beside it. This matches those
 * rather than the enclosing `encryption` block, because resources can have an `encryption` block too.
 */
const ENCRYPTION_PART = /\b(?:method|key_provider)(?:\s*"[^"\n]*"|[ \t]+[\w-]+){2}\s*\{/;

function configuresEncryption(file: string): boolean {
  const text = readFileSync(file, "utf8");
  if (!file.endsWith(".json")) return ENCRYPTION_PART.test(text);
  if (!text.includes('"encryption"')) return false;
  // HCL's JSON form allows a list of objects wherever it allows an object.
  const settings = [JSON.parse(text)].flat().flatMap((root) => objectOf(root).terraform);
  return settings.some((block) => "encryption" in objectOf(block));
}

/** Whether OpenTofu may encrypt the state or plans of a root module. Returns true if a file cannot be read. */
export function mayEncrypt(folder: string, env: NodeJS.ProcessEnv): boolean {
  if (env.TF_ENCRYPTION?.trim()) return true;
  try {
    return readdirSync(folder).some(
      (name) => ROOT_MODULE_FILE_NAME.test(name) && configuresEncryption(join(folder, name)),
    );
  } catch {
    return true;
  }
}
