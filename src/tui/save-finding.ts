import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../model/errors.js";
import type { Finding } from "../model/finding.js";
import { renderMarkdown } from "../report/markdown.js";
import type { Exploration } from "./data/exploration.js";

/** Writes one finding as a bug report, under a name that no file has yet, and returns that name. */
export function saveFinding(finding: Finding, data: Exploration, folder: string): string {
  const shown = data.redactor.finding(finding);
  const { coverage } = data.report ?? data.scan.report();
  const text = [...renderMarkdown({ findings: [shown], coverage })].join("");
  const stem = [shown.rule, ...(shown.address?.match(/\w+/g) ?? [])].join("-").slice(0, 100);
  for (let copy = 1; ; copy++) {
    const name = `${stem}${copy > 1 ? `-${copy}` : ""}.md`;
    try {
      writeFileSync(join(folder, name), text, { flag: "wx" });
      return name;
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
}
