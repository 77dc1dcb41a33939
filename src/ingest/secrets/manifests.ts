import type { Found } from "./credential.js";
import { type LeafVisitor, readIndented } from "./nested.js";

const KIND = /(?:\b|(?<=\\n))kind\\{0,7}"?: \\{0,7}"?Secret\b(?!\\{0,7}",)/g;
/** A manifest ends at a `---` separator or at the end of a heredoc. */
const BOUNDARY = /---(?=\s|\\|: timestamp=)|\bEOT\b/;
const DATA = /(?<! )( *)\\{0,7}"?(?:\b|(?<=\\n))(?:data|stringData)\\{0,7}"?:(?=\\{1,7}[rn]|\r?\n|: timestamp=)/g;
/** How far to search on both sides of `kind: Secret`. Keys are often sorted, so `data` may come before `kind`. */
const MANIFEST_SEARCH_DISTANCE = 20_000;

/** Finds the data of a Kubernetes Secret in YAML, for example in Helm values or a `yaml_body` attribute. */
export function findInManifests(text: string, found: Found): void {
  if (!text.includes("Secret")) return;
  const leaf: LeafVisitor = (value, start) => found(value, text.slice(Math.max(0, start - 8), start));
  let searched = 0;
  for (const { index } of text.matchAll(KIND)) {
    if (index < searched) continue;
    const before =
      text
        .slice(Math.max(searched, index - MANIFEST_SEARCH_DISTANCE), index)
        .split(BOUNDARY)
        .at(-1) ?? "";
    const [after = ""] = text.slice(index, index + MANIFEST_SEARCH_DISTANCE).split(BOUNDARY, 1);
    const indent = /( *)\\{0,7}"?$/.exec(before.slice(-200))?.[1];
    for (const data of (before + after).matchAll(DATA))
      if (data[1] === indent)
        readIndented(text, index - before.length + data.index + data[0].length, leaf, () => false);
    searched = index + after.length;
  }
}
