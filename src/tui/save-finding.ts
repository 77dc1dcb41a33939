import type { Finding } from "../model/finding.js";
import { renderMarkdown } from "../report/markdown.js";
import type { Exploration } from "./data/exploration.js";

/** Writes text to a file that does not exist yet, and returns false if it does. */
export type SaveFile = (name: string, text: string) => boolean;

/** Writes one finding as a bug report, under a name that no file has yet, and returns that name. */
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
