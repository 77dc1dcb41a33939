/** The id of a message that quotes the log. The quotation is hashed (FNV-1a), because an id is never redacted. */
export function idQuoting(name: string, quoted: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < quoted.length; at++) hash = Math.imul(hash ^ quoted.charCodeAt(at), 0x01000193);
  return `${name} ${hash >>> 0}`;
}

/**
 * Text from the log without what differs among the instances of a resource: numbers, and names in quotes or brackets.
 */
export function withoutInstanceNames(quoted: string): string {
  return quoted.replace(/\([^()]{0,200}\)|'[^']{0,200}'|\d+/g, "");
}
