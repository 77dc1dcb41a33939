import type { Comparison } from "../diff/difference.js";
import { formatDuration } from "../model/duration.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import {
  type Entry,
  focused,
  type Listed,
  linesOf,
  namesOf,
  programsOf,
  REASONS,
  type Section,
  sectionsOf,
  talliesOf,
  valueText,
  verdictOf,
} from "./diff-sections.js";
import { code, prose, table } from "./markdown-syntax.js";

const VALUE_WIDTH = 240;

type Cells = [what: string, before: string, after: string];

function onOneSide(what: string, change: string, text: string): Cells {
  return change === "added" ? [what, "", text] : [what, text, ""];
}

function cellsOf(difference: Listed): Cells {
  switch (difference.kind) {
    case "field":
    case "noise": {
      const { field, before, after } = difference;
      const what = code(field) + (difference.kind === "noise" ? ` (noise: ${REASONS[difference.reason]})` : "");
      if (before === undefined && after === undefined) return [what, "", ""];
      const [was, now] = focused(valueText(before), valueText(after), VALUE_WIDTH);
      return [what, before === undefined ? "not sent" : code(was), after === undefined ? "not sent" : code(now)];
    }
    case "status":
    case "url":
      return [difference.kind, code(String(difference.before)), code(String(difference.after))];
    case "call":
    case "read": {
      if (difference.call === "changed") {
        const [was, now] = focused(difference.before ?? "", difference.after ?? "", VALUE_WIDTH);
        return ["read with", code(was), code(now)];
      }
      const what = `${difference.kind === "call" ? "write" : "read"} ${difference.call}`;
      return onOneSide(what, difference.call, difference.status ? `answered ${difference.status}` : "sent");
    }
    case "finding": {
      const caption = [difference.rule, difference.attribute ?? []].flat().map(code).join(" in ");
      return onOneSide(`finding ${difference.finding}: ${caption}`, difference.finding, prose(difference.message));
    }
    case "time":
      return [
        difference.address ? "time" : "time of the whole run",
        formatDuration(difference.before),
        formatDuration(difference.after),
      ];
  }
}

function callOf({ first, count }: Entry): string {
  if (!("path" in first)) return "";
  const call = [first.method, first.action, first.path === "/" && first.action ? "" : first.path].filter(Boolean);
  return `${code(call.join(" "))} (${linesOf(first)}${count > 1 ? `, and ${withCommas(count - 1)} more` : ""})`;
}

function headingOf(section: Section): string {
  const { shown, more } = namesOf(section);
  if (!shown.length) return "Without a resource";
  return shown.map(code).join(", ") + (more ? ` and ${counted(more, "more resource")}` : "");
}

export function* renderDiffMarkdown(comparison: Redacted<Comparison>): Generator<string> {
  const { before, after, notes } = comparison;
  yield `## ${prose(programsOf(comparison).join(" · ") || "Two runs compared")}\n\n`;
  yield `${code(before.file)} → ${code(after.file)}\n\n`;
  for (const section of sectionsOf(comparison)) {
    const rows = section.entries.map((entry) => [...cellsOf(entry.first), callOf(entry)]);
    yield `### ${headingOf(section)}\n\n${table(["What", "Before", "After", "Call"], rows)}\n\n`;
  }
  yield `**${verdictOf(comparison)}.**\n\n`;
  for (const remark of [...talliesOf(comparison), ...notes]) yield `- ${prose(remark)}\n`;
}
