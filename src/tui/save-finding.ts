import type { Finding } from "../model/finding.js";
import { renderMarkdown } from "../report/markdown.js";
import type { Exploration } from "./data/exploration.js";

/** Writes text to a new file. Returns false if the file already exists. */
export type SaveFile = (name: string, text: string) => boolean;

/** Saves one finding as a bug report under an unused file name, and returns that name. */
export function saveFinding(finding: Finding, data: Exploration, saveFile: SaveFile): string {
  const shown = data.redactor.finding(finding);
  const { coverage } = data.report ?? data.scan.report();
  const text = [...renderMarkdown({ findings: [shown], coverage })].join("");
  data.redactor.refusePastLimit();
  const stem = [shown.rule, ...(shown.address?.match(/\w+/g) ?? [])].join("-").slice(0, 100);
  for (let copy = 1; ; copy++) {
    const name = `${stem}${copy > 1 ? `-${copy}` : ""}.md`;
    if (saveFile(name, text)) return name;
  }
}
