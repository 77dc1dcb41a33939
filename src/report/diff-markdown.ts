import type { Comparison, FieldDifference } from "../diff/difference.js";
import { formatDuration } from "../model/duration.js";
import { counted, withCommas } from "../model/text.js";
import type { Redacted } from "../redact/redactor.js";
import {
  type DiffEntry,
  diffPartsOf,
  type ListedDifference,
  lineNumbersText,
  movesOf,
  NOISE_LABELS,
  programsOf,
  READ_BACK,
  type Section,
  sentValueText,
  shownAddressesOf,
  talliesOf,
  trimToDifference,
  verdictOf,
} from "./diff-sections.js";
import { clipEnd } from "./layout.js";
import { code, markdownTable, prose } from "./markdown-syntax.js";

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
  return [`${code(difference.field)} reordered${remark}`, at("from"), at("to")];
}

function cellsOf(difference: ListedDifference): Cells {
  switch (difference.kind) {
    case "field":
    case "noise": {
      const { field, before, after } = difference;
      const readBack = difference.kind === "field" && difference.read_back ? ` (${READ_BACK})` : "";
      if (difference.kind === "field" && difference.moved) return moveCells(difference, readBack);
      const what =
        code(field) + (difference.kind === "noise" ? ` (noise: ${NOISE_LABELS[difference.reason]})` : readBack);
      if (before === undefined && after === undefined) return [what, "", ""];
      const [was, now] = trimToDifference(sentValueText(before), sentValueText(after), VALUE_WIDTH);
      return [what, before === undefined ? "not sent" : code(was), after === undefined ? "not sent" : code(now)];
    }
    case "status":
    case "url":
      return [difference.kind, code(String(difference.before)), code(String(difference.after))];
    case "call":
    case "read": {
      if (difference.call === "changed") {
        const [was, now] = trimToDifference(difference.before ?? "", difference.after ?? "", VALUE_WIDTH);
        if (difference.field)
          return [code(difference.field), was ? code(was) : "not sent", now ? code(now) : "not sent"];
        return ["read path or parameters", code(was), code(now)];
      }
      const what = `${difference.kind === "call" ? "write" : "read"} ${difference.call}`;
      return onOneSide(what, difference.call, difference.status ? `returned ${difference.status}` : "sent");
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

function callCellOf({ first, count }: DiffEntry): string {
  if (!("path" in first)) return "";
  const call = [first.method, first.action, first.path === "/" && first.action ? "" : first.path].filter(Boolean);
  return `${code(call.join(" "))} (${lineNumbersText(first)}${count > 1 ? `, and ${withCommas(count - 1)} more` : ""})`;
}

function headingOf(section: Section): string {
  const { shown, more } = shownAddressesOf(section);
  if (!shown.length) return "Not matched to a resource";
  return shown.map(code).join(", ") + (more ? ` and ${counted(more, "more resource")}` : "");
}

export function* renderDiffMarkdown(comparison: Redacted<Comparison>): Generator<string> {
  const { before, after, notes } = comparison;
  yield `## ${prose(programsOf(comparison).join(" · ") || "Two runs compared")}\n\n`;
  yield `${code(before.file)} → ${code(after.file)}\n\n`;
  for (const { title, explanation = "", sections } of diffPartsOf(comparison)) {
    if (title) yield `### ${title}\n\n${prose(explanation)}\n\n`;
    for (const section of sections) {
      const rows = section.entries.map((entry) => [...cellsOf(entry.first), callCellOf(entry)]);
      yield `${title ? "####" : "###"} ${headingOf(section)}\n\n${markdownTable(["What", "Before", "After", "Call"], rows)}\n\n`;
    }
  }
  yield `**${verdictOf(comparison)}.**\n\n`;
  for (const remark of [...talliesOf(comparison), ...notes]) yield `- ${prose(remark)}\n`;
}
