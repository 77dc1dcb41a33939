// The extra items of `--all` are many and similar, so they are grouped by reason and by resource type.

import { partsOf } from "../model/address.js";
import type { ChangeKind, Coverage } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { wordingOf } from "../model/finding.js";
import { withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import { harmlessKindOf } from "../scan/findings.js";
import { findingLines } from "./finding-text.js";
import { type Style, wrap } from "./layout.js";
import { printable } from "./printable.js";

function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups];
}

function hanging(text: string, style: Style): string[] {
  return wrap(printable(text), style.width - 6).map((line, index) => (index ? "      " : "    ") + line);
}

/** One line for each resource type: the address or the number of resources, and their attributes. */
function linesByType(items: readonly { address?: string; attribute?: string }[], style: Style): string[] {
  return groupedBy(items, ({ address = "" }) => partsOf(address).type).flatMap(([type, own]) => {
    const addresses = [...new Set(own.map(({ address }) => address ?? "the run"))];
    const attributes = [...new Set(own.flatMap(({ attribute }) => attribute ?? []))].join(", ");
    const who = addresses.length === 1 ? addresses[0] : `${type} (${withCommas(addresses.length)} resources)`;
    return hanging(attributes ? `${who}: ${attributes}` : `${who}`, style);
  });
}

export function* harmlessText(findings: readonly Redacted<Finding>[], style: Style): Generator<string> {
  for (const [, [first, ...others]] of groupedBy(findings, harmlessKindOf)) {
    if (!first) continue;
    const message = others.every((other) => other.message === first.message)
      ? first.message
      : (wordingOf(first).groupMessage ?? first.message);
    const lines = others.length
      ? [
          `${style.bold(style.cyan("info"))}  ${first.rule}  ${withCommas(others.length + 1)} times`,
          ...wrap(printable(message), style.width - 2).map((line) => `  ${line}`),
          ...linesByType([first, ...others], style),
        ]
      : findingLines(first, style);
    yield `${lines.join("\n")}\n\n`;
  }
}

export function* uncheckedText({ unchecked_values: values = [] }: Redacted<Coverage>, style: Style): Generator<string> {
  if (!values.length) return;
  const lines = groupedBy(values, ({ reason }) => reason).flatMap(([reason, own]) => [
    ...wrap(printable(reason), style.width - 2).map((line) => `  ${line}`),
    ...linesByType(own, style),
  ]);
  yield `${[style.bold("Planned values that were not found in any response"), ...lines].join("\n")}\n\n`;
}

const KIND_WORDS: Record<ChangeKind, string> = {
  phantom: "phantom",
  unknown: "not known",
  drift: "drift",
  edit: "edit",
  follows: "follows",
};

export function* planText({ plan }: Redacted<Coverage>, style: Style): Generator<string> {
  if (!plan?.explained?.length) return;
  const lines = plan.explained.flatMap(({ kind, unit, address, attribute, reason }) => {
    const text = `${unit ? `[${unit}] ` : ""}${address}${attribute ? ` ${attribute}` : ""}: ${reason}`;
    return wrap(printable(text), style.width - 13).map(
      (line, index) => `  ${(index ? "" : KIND_WORDS[kind]).padEnd(11)}${line}`,
    );
  });
  yield `${[style.bold("Where the planned changes come from"), ...lines].join("\n")}\n\n`;
}
