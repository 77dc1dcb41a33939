import { printable } from "./printable.js";

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>&|~$#]/g, (char) => (char === "|" ? "&#124;" : `\\${char}`));
}

/**
 * Formats log text as a code span. Renderers disagree about a pipe in a table's code span, so the span is split at each
 * pipe.
 */
export function code(text: string): string {
  const span = (piece: string): string => {
    const ticks = "`".repeat(longestBacktickRun(piece) + 1);
    const pad = ticks.length > 1 ? " " : "";
    return piece && `${ticks}${pad}${piece}${pad}${ticks}`;
  };
  return printable(text).split("|").map(span).join("&#124;");
}

/**
 * Escapes log text for use in a sentence. A word that an issue tracker would turn into a link or a mention becomes
 * code.
 */
export function prose(text: string): string {
  return printable(text)
    .split(" ")
    .map((word) => (/@|:\/\/|www\.|#\d|\w_\w/.test(word) ? code(word) : escapeMarkdown(word)))
    .join(" ");
}

/** Wraps text in a code block, with a fence too long for any line of the text to close. */
export function fenced(text: string, language = "text"): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text.split(/\r?\n/).map(printable).join("\n")}\n${fence}`;
}

export function markdownTable(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
