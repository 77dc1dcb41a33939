import type { Finding } from "../model/finding.js";
import type { Redacted } from "../redact/redactor.js";
import { clipEnd, type Style } from "./layout.js";
import { printable } from "./printable.js";

/** The rest are counted: each was shown whole when it was found. */
const MOST_LINES = 20;

function section(title: string, findings: readonly Redacted<Finding>[], style: Style): string[] {
  if (!findings.length) return [];
  const lines = findings.slice(0, MOST_LINES).map(({ severity, rule, address, attribute }) => {
    const line = [severity, rule, address, attribute].filter(Boolean).join("  ");
    return `  ${clipEnd(printable(line), style.width - 2)}`;
  });
  const more = findings.length - lines.length;
  return [style.bold(title), ...lines, ...(more ? [`  and ${more} more`] : []), ""];
}

/** A line for each finding that was printed during a run, and may have scrolled away since. */
export function recapText(
  shown: readonly Redacted<Finding>[],
  withdrawn: readonly Redacted<Finding>[],
  style: Style,
): string {
  return [
    ...section("Shown above:", shown, style),
    ...section("Shown above, but overruled by later lines:", withdrawn, style),
  ]
    .map((line) => `${line}\n`)
    .join("");
}
