import type { Note } from "../../model/coverage.js";
import type { Position } from "../../model/position.js";
import { splitAtArrow } from "../terraform/scanner.js";

const DIFF_MEMBER_LINE = /^(\s{1,200})([-+~]) (\[\d+\]|[^\s:]{1,200}) *: (.*)$/;
const MAX_SAME_VALUE_PATHS = 3;

/** Tracks one update in the `--diff` display, to detect that every "changed" value is the same before and after. */
export class SameValues {
  private readonly open: { indent: number; name: string }[] = [];
  private readonly paths = new Set<string>();
  private hasDifference = false;

  add(line: string): void {
    const [, { length: indent } = "", mark, name = "", rest = ""] = DIFF_MEMBER_LINE.exec(line) ?? [];
    if (!mark) return;
    while ((this.open.at(-1)?.indent ?? -1) >= indent) this.open.pop();
    const step = name.startsWith("[") ? "[*]" : `.${name}`;
    const [before, after] = splitAtArrow(rest.trim(), " => ");
    if (mark === "~" && (before === "{" || before === "[")) this.open.push({ indent, name: step });
    // Two secrets, or two unknown values, are printed identically even if they differ.
    else if (mark !== "~" || before !== after || /^(?:\[|output<)/.test(before)) this.hasDifference = true;
    else if (this.paths.size < MAX_SAME_VALUE_PATHS)
      this.paths.add([...this.open.map((one) => one.name), step].join("").slice(1));
  }

  noteOn(urn: string, { file, line }: Position): Note | undefined {
    if (this.hasDifference || !this.paths.size) return undefined;
    const message = `The update of ${urn} shows the same old and new value for ${[...this.paths].join(", ")}. The provider reports a difference that does not exist, so it will probably appear in every preview. Try a newer provider, or add the property to ignoreChanges.`;
    return { code: "same-value", message, file, line };
  }
}
