import { isResourceAddress } from "../../model/address.js";

/** What a bug reporter or a CI system writes in place of a name: `<name>`, `[REDACTED]`, `{name}` or `***`. */
const MASK = String.raw`<[^<>.]{1,60}>|\[[A-Za-z*<][\w *>-]{0,60}\]|\$?\{[\w -]{1,60}\}|\*`;
const MASKED_NAME = String.raw`(?:[\w\u00aa-\u1fff\u3040-\ud7ff-]|${MASK}){1,500}`;
const INSTANCE_KEY_SOURCE = String.raw`(?:\[(?:\d+|"(?:[^"\\]|\\.){0,2000}")\])?`;
const INSTANCE = String.raw`(?:module\.${MASKED_NAME}${INSTANCE_KEY_SOURCE}\.){0,50}(?:data\.|ephemeral\.)?${MASKED_NAME}\.${MASKED_NAME}${INSTANCE_KEY_SOURCE}`;

/**
 * Regex source (for the `u` flag) that matches an address in which any name, or the whole address, may be masked. It is
 * looser than `ADDRESS`, so use it only where the surrounding words show that an address is expected.
 */
export const MASKED_ADDRESS = `(?:${INSTANCE}|(?:${MASK}){1,60})`;

const MASKED_VERTEX = new RegExp(`^(${INSTANCE})(?: \\(\\w+\\))?$`, "u");
const MASKS = new RegExp(MASK, "gu");

/** The resource address in a graph vertex name that contains a mask. */
export function maskedResourceOf(vertex: string): string | undefined {
  const address = MASKED_VERTEX.exec(vertex)?.[1];
  return address && isResourceAddress(address.replace(MASKS, "x")) ? address : undefined;
}
