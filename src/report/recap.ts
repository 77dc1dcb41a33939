// The parts of a live report that refer to earlier output: the console's errors, and findings printed during the run.
import type { Finding } from "../model/finding.js";
import { counted } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import { clipEnd, type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

/** The rest are counted. */
const MOST_LINES = 20;

/** Names the findings that were printed during the run, and that the summary leaves out. */
export function withdrawnText(withdrawn: readonly Redacted<Finding>[], style: Style): string {
  if (!withdrawn.length) return "";
  const lines = withdrawn.slice(0, MOST_LINES).map(({ rule, address, attribute }) => {
    const line = [rule, address, attribute].filter(Boolean).join("  ");
    return `  ${clipEnd(printable(line), style.width - 2)}\n`;
  });
  const more = withdrawn.length - lines.length;
  return `${style.bold("These earlier findings were disproved by later lines of the log:")}\n${lines.join("")}${more ? `  and ${more} more\n` : ""}\n`;
}

/** One sentence that replaces the findings which would only repeat the console's errors. */
export function repeatsText(repeats: readonly Redacted<Finding>[], style: Style): string {
  const [first, second] = repeats;
  if (!first) return "";
  const errors = second ? counted(repeats.length, "error") : `the error${first.address ? ` of ${first.address}` : ""}`;
  return `${wrap(printable(`The log has no further information about ${errors} above.`), style.width).join("\n")}\n\n`;
}
