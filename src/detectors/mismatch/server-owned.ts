import type { Value } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";

const OWNED =
  /^(?:etag|fingerprint|generation|checksum|sha\d*|md5|hash|serial|revision|timestamp|nonce|status|modified|updated|created)$/;
const INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;

/**
 * Whether a value looks like one that the server changes on every write, such as `etag`, `lock_token` or `updated_at`.
 */
export function looksServerOwned(name: string, was: Value, now: Value): boolean {
  const words = wordsOf(name);
  if (words.some((word) => OWNED.test(word))) return true;
  if (words.at(-1) === "token" && words.some((word) => /^(?:lock|change|sync|update|concurrency)$/.test(word)))
    return true;
  if (typeof was === "string" && typeof now === "string" && INSTANT.test(was) && INSTANT.test(now)) {
    return words.some((word) => /^(?:update|last|creation|create|change|changed|modification|saved)$/.test(word));
  }
  const counts = [was, now].every((value) => /^\d+$/.test(String(value)));
  return words.includes("version") && (words.includes("id") || (counts && Number(now) > Number(was)));
}
