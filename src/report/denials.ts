import type { Finding } from "../model/finding.js";
import { counted } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import { type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

/**
 * Lists a report's denied permissions by principal. A single denial gets no list, because its finding says the same.
 */
export function* denialsText(findings: readonly Redacted<Finding>[], style: Style): Generator<string> {
  const denials = findings.flatMap(({ denial }) => denial ?? []);
  if (denials.length < 2) return;
  const principals = new Map<string | undefined, Map<string, number>>();
  for (const { principal, action, policy } of denials) {
    const rows = principals.get(principal) ?? new Map<string, number>();
    const row = policy ? `${action}: ${policy}` : action;
    principals.set(principal, rows.set(row, (rows.get(row) ?? 0) + 1));
  }
  for (const [principal, rows] of [...principals].sort(([one], [other]) => Number(!one) - Number(!other))) {
    const heading = principal
      ? `Permissions denied to ${principal}:`
      : "Denied permissions (the API does not name the caller):";
    const items = [...rows]
      .sort()
      .flatMap(([row, count]) =>
        wrap(printable(count > 1 ? `${row} (${counted(count, "time")})` : row), style.width - 4).map(
          (line, index) => (index ? "    " : "  ") + line,
        ),
      );
    yield `${[...wrap(printable(heading), style.width).map(style.bold), ...items].join("\n")}\n\n`;
  }
}
