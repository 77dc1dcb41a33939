import { ADDRESS } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import { limitNote } from "../../model/coverage.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Sink } from "../sink.js";
import { PlanBody } from "./text-body.js";

const HEADING = new RegExp(
  `^\\s{0,8}# (${ADDRESS})(?: \\(deposed object \\w+\\))? (will .*|must .*|is tainted.*|has .*)`,
  "u",
);
const OPENING = /^\s{0,8}(?:(\S{1,3}) +)?(?:resource|data|ephemeral) "[^"]+" "[^"]+" \{$/;

function actionOf(phrase: string): Action | undefined {
  if (phrase.includes("replaced")) return "Replace";
  if (phrase.startsWith("will be created")) return "Create";
  if (phrase.startsWith("will be updated")) return "Update";
  return phrase.startsWith("will be destroyed") ? "Delete" : undefined;
}

interface OpenResource {
  address: string;
  /** None for what changes nothing: drift, a move, a read. */
  action?: Action;
  at: Moment;
  body?: PlanBody;
  lines: number;
}

/** Reads the plan that the CLI prints. */
export class PlanTextReader {
  private open: OpenResource | undefined;

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Takes the `# ADDRESS will be ...` line above a resource. */
  begin(line: string): boolean {
    if (!line.includes("# ") || !HEADING.test(line)) return false;
    const [, address = "", phrase = ""] = HEADING.exec(detach(line)) ?? [];
    const action = line.includes("(deposed object ") ? undefined : actionOf(phrase);
    this.open = { address, action, at: this.now(), lines: 0 };
    return true;
  }

  add(line: string, lineNumber: number): boolean {
    const open = this.open;
    if (!open) return false;
    if (!open.body) {
      const opening = OPENING.exec(line.trimEnd());
      if (opening) open.body = new PlanBody(opening[1] ?? "");
      return opening !== null || /^\s*#/.test(line);
    }
    try {
      if (++open.lines > LIMITS.recordLines) throw new RangeError("a plan is too long");
      if (!open.body.add(line, lineNumber)) return false;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const limit = open.lines > LIMITS.recordLines ? LIMITS.recordLines : LIMITS.nesting;
      this.sink.emit({ type: "note", note: limitNote("a resource's plan", limit, open.at) });
      this.abandon();
      return true;
    }
    if (open.body.change) this.finish(open, open.body);
    return true;
  }

  /** A resource whose text broke off is not used: what it lacks would look removed. */
  abandon(): void {
    this.open = undefined;
  }

  private finish({ address, action, at }: OpenResource, { change, replacePaths, lines }: PlanBody): void {
    this.open = undefined;
    if (!change) return;
    const { prior, planned } = change;
    if (!action) {
      for (const value of [prior, planned]) this.sink.secrets.inValue(value);
      return;
    }
    const planLine = { file: at.file, line: at.line };
    this.sink.emit({
      type: "planned",
      change: { address, action, prior, planned, replacePaths, source: "console", at: planLine, lines },
    });
  }
}
