import { literalPattern } from "../../model/text.js";
import type { Wrapper } from "./wrapper.js";

const BOXED_ERROR_START = "│ Error: ";
const MAX_UNKNOWN_PREFIX_LENGTH = 200;
/**
 * Prefixes that mean the error box is only quoted: in a log entry, a field, another box, provisioner output, a string
 * or a planned value.
 */
const QUOTING = /\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\] |[│╷]|^\s*[-+~|]? *$|\((?:local|remote)-exec\):|debug:|\\n/;

function isPrefix(text: string): boolean {
  return text.length <= MAX_UNKNOWN_PREFIX_LENGTH && !QUOTING.test(text) && text.split('"').length % 2 === 1;
}

/** Strips a prefix that no other wrapper recognizes from an error box. Only its digits may differ between lines. */
export const unknownPrefix: Wrapper = () => {
  let prefix: RegExp | undefined;
  return (text) => {
    const headingAt = text.indexOf(BOXED_ERROR_START);
    if (headingAt > 0 && isPrefix(text.slice(0, headingAt))) {
      const parts = text.slice(0, headingAt).split(/\d+/);
      prefix = new RegExp(`^${parts.map(literalPattern).join(String.raw`\d+`)}(?=[╷│╵])`);
    }
    return prefix ? text.replace(prefix, "") : text;
  };
};
