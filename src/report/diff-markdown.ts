import type { Comparison, FieldDifference } from "../diff/difference.js";
import { formatDuration } from "../model/duration.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import {
  arranged,
  type Entry,
  focused,
  type Listed,
  linesOf,
  movesOf,
  namesOf,
  programsOf,
  READ_BACK,
  REASONS,
  type Section,
  talliesOf,
  valueText,
  verdictOf,
} from "./diff-sections.js";
import { clipEnd } from "./layout.js";
import { code, prose, table } from "./markdown-syntax.js";

const VALUE_WIDTH = 240;

type Cells = [what: string, before: string, after: string];

function onOneSide(what: string, change: string, text: string): Cells {
  return change === "added" ? [what, "", text] : [what, text, ""];
}

function moveCells(difference: FieldDifference, remark: string): Cells {
  const { shown, more } = movesOf(difference);
  const at = (index: "from" | "to"): string =>
    shown.map((move) => `${code(clipEnd(move.element, VALUE_WIDTH))} at ${code(move[index])}`).join(", ") +
    (more ? `, and ${withCommas(more)} more` : "");
  return [`${code(difference.field)} in another order${remark}`, at("from"), at("to")];
}

function cellsOf(difference: Listed): Cells {
  switch (difference.kind) {
    case "field":
    case "noise": {
      const { field, before, after } = difference;
      const readBack = difference.kind === "field" && difference.read_back ? ` (${READ_BACK})` : "";
      if (difference.kind === "field" && difference.moved) return moveCells(difference, readBack);
      const what = code(field) + (difference.kind === "noise" ? ` (noise: ${REASONS[difference.reason]})` : readBack);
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
        if (difference.field)
          return [code(difference.field), was ? code(was) : "not sent", now ? code(now) : "not sent"];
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
  for (const { title, explanation = "", sections } of arranged(comparison)) {
    if (title) yield `### ${title}\n\n${prose(explanation)}\n\n`;
    for (const section of sections) {
      const rows = section.entries.map((entry) => [...cellsOf(entry.first), callOf(entry)]);
      yield `${title ? "####" : "###"} ${headingOf(section)}\n\n${table(["What", "Before", "After", "Call"], rows)}\n\n`;
    }
  }
  yield `**${verdictOf(comparison)}.**\n\n`;
  for (const remark of [...talliesOf(comparison), ...notes]) yield `- ${prose(remark)}\n`;
}
