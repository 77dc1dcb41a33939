import type { CallSite, Comparison, FieldDifference } from "../diff/difference.js";
import { formatDuration } from "../model/duration.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import {
  type DiffEntry,
  diffPartsOf,
  lineNumbersText,
  movesOf,
  NOISE_LABELS,
  programsOf,
  READ_BACK,
  type Section,
  sentValueText,
  shownAddressesOf,
  siteKeyOf,
  talliesOf,
  trimToDifference,
  verdictOf,
} from "./diff-sections.js";
import { clipEnd, clipPath, type Style, widthOf, wrap } from "./layout.js";
import { printable } from "./printable.js";

const DIFF_INDENT = "    ";

function wrapped(text: string, indent: string, { width }: Style): string[] {
  return wrap(printable(text), width - indent.length).map((line) => indent + line);
}

/** `lead` says whether the call was added or removed, and `outcome` gives its response status. */
function callLine(site: CallSite, count: number, style: Style, lead = "", outcome = ""): string {
  const call = printable([site.method, site.action].filter(Boolean).join(" "));
  const where = `${lineNumbersText(site)}${count > 1 ? `, and ${withCommas(count - 1)} more` : ""}`;
  const room = style.width - widthOf(`  ${lead}${call} ${outcome}  ${where}`);
  const path = site.path === "/" && site.action ? "" : ` ${clipPath(printable(site.path), Math.max(room, 36))}`;
  const paint = lead.startsWith("+") ? style.green : lead.startsWith("-") ? style.red : String;
  return `  ${paint(lead)}${call}${path}${outcome}  ${style.dim(where)}`;
}

/** Shows a change on one line if it fits, or else with the old value above the new one. */
function beforeAfterLines(label: string, texts: [string, string], style: Style, remark = ""): string[] {
  const [name = "", before = "", after = ""] = [label, ...texts].map(printable);
  if (widthOf(`${DIFF_INDENT}${name}  ${before} → ${after}${remark}`) <= style.width)
    return [`${DIFF_INDENT}${style.bold(name)}  ${style.red(before)} → ${style.green(after)}${style.dim(remark)}`];
  const [was, now] = trimToDifference(before, after, style.width - DIFF_INDENT.length - 4);
  return [
    DIFF_INDENT + style.bold(name) + style.dim(remark),
    style.red(`${DIFF_INDENT}  - ${was}`),
    style.green(`${DIFF_INDENT}  + ${now}`),
  ];
}

function fieldLines(difference: FieldDifference, style: Style): string[] {
  const { field, before, after, moved } = difference;
  const remark = difference.read_back ? `  (${READ_BACK})` : "";
  if (!moved) return beforeAfterLines(field, [sentValueText(before), sentValueText(after)], style, remark);
  const { shown, more } = movesOf(difference);
  return [
    `${DIFF_INDENT}${style.bold(printable(field))}  reordered${style.dim(remark)}`,
    ...shown.map(({ from, to, element }) => {
      const room = Math.max(20, style.width - widthOf(`${DIFF_INDENT}  moved ${from} → ${to}  `));
      return `${DIFF_INDENT}  moved ${style.red(from)} → ${style.green(to)}  ${clipEnd(printable(element), room)}`;
    }),
    ...(more ? [`${DIFF_INDENT}  and ${withCommas(more)} more`] : []),
  ];
}

function diffEntryLines({ first, count }: DiffEntry, startsCall: boolean, style: Style): string[] {
  const inCall = (site: CallSite, lines: string[], lead = ""): string[] =>
    startsCall ? [callLine(site, count, style, lead), ...lines] : lines;
  switch (first.kind) {
    case "field":
      return inCall(first, fieldLines(first, style));
    case "noise": {
      const remark = `  noise: ${NOISE_LABELS[first.reason]}`;
      if (first.before === undefined && first.after === undefined)
        return inCall(first, [DIFF_INDENT + style.dim(printable(first.field) + remark)]);
      return inCall(
        first,
        beforeAfterLines(first.field, [sentValueText(first.before), sentValueText(first.after)], style, remark),
      );
    }
    case "status":
    case "url":
      return inCall(first, beforeAfterLines(`(${first.kind})`, [String(first.before), String(first.after)], style));
    case "call":
    case "read": {
      if (first.call === "changed") {
        const absent = first.field ? "not sent" : "none";
        return inCall(
          first,
          beforeAfterLines(
            first.field ?? "(path or parameters)",
            [first.before ?? absent, first.after ?? absent],
            style,
          ),
        );
      }
      const lead = `${first.call === "added" ? "+" : "-"} ${first.kind === "call" ? "write" : "read"} ${first.call}: `;
      return [callLine(first, count, style, lead, (first.status ?? 0) >= 400 ? ` (${first.status})` : "")];
    }
    case "finding": {
      const lead = first.finding === "added" ? style.red("+ finding added:") : style.green("- finding gone:");
      const caption = printable([first.rule, first.attribute].filter(Boolean).join(" in "));
      return [`  ${lead} ${caption}`, ...wrapped(first.message, DIFF_INDENT, style)];
    }
    case "time": {
      const what = first.address ? "took" : "the whole run took";
      const times = `${formatDuration(first.before)} → ${formatDuration(first.after)}`;
      return [`  ${what} ${style.yellow(times)}${count > 1 ? style.dim("  (the largest change in this group)") : ""}`];
    }
  }
}

function headingLines(section: Section, style: Style): string[] {
  const { shown, more } = shownAddressesOf(section);
  if (!shown.length) return [style.bold("Not matched to a resource")];
  return [
    ...shown.map((address) => style.bold(printable(address))),
    ...(more ? [`and ${counted(more, "more resource")}`] : []),
  ];
}

export function* renderDiffText(comparison: Redacted<Comparison>, style: Style): Generator<string> {
  const programs = programsOf(comparison).join(" · ");
  const heading = [
    ...(programs ? wrapped(programs, "", style).map(style.bold) : []),
    style.dim(printable(`${comparison.before.file} → ${comparison.after.file}`)),
  ];
  yield `${heading.join("\n")}\n\n`;
  for (const { title, explanation = "", sections } of diffPartsOf(comparison)) {
    if (title) yield `${[style.bold(style.yellow(title)), ...wrapped(explanation, "", style)].join("\n")}\n\n`;
    for (const section of sections) {
      const sites = section.entries.map(({ first }) => siteKeyOf(first));
      const lines = section.entries.flatMap((entry, index) =>
        diffEntryLines(entry, sites[index] !== sites[index - 1], style),
      );
      yield `${[...headingLines(section, style), ...lines].join("\n")}\n\n`;
    }
  }
  const paint = comparison.verdict === "same" ? style.green : style.yellow;
  const remarks = [...talliesOf(comparison), ...comparison.notes].flatMap((remark) => wrapped(remark, "", style));
  yield `${[style.bold(paint(verdictOf(comparison))), ...remarks.map(style.dim)].join("\n")}\n`;
}
