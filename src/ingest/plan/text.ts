import type { Action } from "../../model/change.js";
import { limitNote } from "../../model/coverage.js";
import { LIMITS } from "../../model/limits.js";
import type { Moment } from "../../model/position.js";
import { detach } from "../../model/text.js";
import type { Value } from "../../model/value.js";
import type { Sink } from "../sink.js";
import { MASKED_ADDRESS } from "../terraform/masked-address.js";
import { FailedTests } from "./failed-tests.js";
import { deferredNote } from "./notes.js";
import { PlanBody } from "./text-body.js";
import type { Sides } from "./text-line.js";

const RESOURCE_HEADING = new RegExp(
  `^\\s{0,40}# (${MASKED_ADDRESS})(?: \\(deposed object \\w+\\))? (will .*|must .*|is tainted.*|has .*)`,
  "u",
);
const RESOURCE_OPENING = /^\s{0,40}(?:(\S{1,3}) +)?(resource|data|ephemeral) "([^"]+)" "([^"]+)" \{$/;
/** A deferred resource's address may end in `[*]`, when its instances are not known yet. */
const DEFERRED = /^\s{0,40}# (\S.{0,2000}) was deferred$/;
const IMPORTED =
  /^\s*# (?:\(imported from |\(will be imported first\)|Warning: this will destroy the imported resource)/;
const MARKERS = new Map<string, Action>(
  Object.entries({ "+": "Create", "~": "Update", "-": "Delete", "-/+": "Replace", "+/-": "Replace" } as const),
);

function actionOfHeading(phrase: string): Action | undefined {
  if (phrase === "has not changed") return "Read";
  if (phrase.includes("replaced")) return "Replace";
  if (phrase.startsWith("will be created")) return "Create";
  if (phrase.startsWith("will be updated")) return "Update";
  return phrase.startsWith("will be destroyed") ? "Delete" : undefined;
}

interface OpenResource {
  address: string;
  /** Undefined if the plan changes nothing here, as for drift, a move or a read. */
  action?: Action;
  /** Whether the resource is listed under "Objects have changed outside of Terraform". */
  isDrift?: boolean;
  isImport?: boolean;
  /** Whether the resource was pasted without its heading. If it has no marker either, it may just be configuration. */
  isBare?: boolean;
  at: Moment;
  body?: PlanBody;
  lines: number;
}

/** Reads the plan that the CLI prints. */
export class PlanTextReader {
  private open: OpenResource | undefined;
  private readonly saved = new Map<string, Value>();
  private readonly tests = new FailedTests();

  constructor(
    private readonly sink: Sink,
    private readonly now: () => Moment,
  ) {}

  /** Starts a resource at its `# ADDRESS will be ...` heading, or at its first line if it has no heading. */
  begin(line: string): boolean {
    if (!this.open?.body) this.tests.read(line, this.now);
    if (line.endsWith(" was deferred") && this.beginDeferred(line)) return true;
    if (!line.includes("# ") || !RESOURCE_HEADING.test(line)) return this.beginBare(line);
    this.idle();
    const [, address = "", phrase = ""] = RESOURCE_HEADING.exec(detach(line)) ?? [];
    const action = line.includes("(deposed object ") ? undefined : actionOfHeading(phrase);
    this.open = { address, action, isDrift: phrase === "has changed", at: this.now(), lines: 0 };
    return true;
  }

  /** A deferred change is printed like any other, but this plan does not make it. */
  private beginDeferred(line: string): boolean {
    const address = DEFERRED.exec(detach(line))?.[1];
    if (!address) return false;
    this.idle();
    this.open = { address, at: this.now(), lines: 0 };
    this.sink.emit({ type: "note", note: deferredNote(address, this.open.at) });
    return true;
  }

  private beginBare(line: string): boolean {
    if ((this.open && !this.open.body) || !line.includes('resource "')) return false;
    const [, marker = "", kind, type, name] = RESOURCE_OPENING.exec(detach(line).trimEnd()) ?? [];
    if (kind !== "resource" || (marker ? !MARKERS.has(marker) : this.open)) return false;
    this.idle();
    const body = new PlanBody(marker);
    this.open = {
      address: `${type}.${name}`,
      action: MARKERS.get(marker),
      isBare: true,
      at: this.now(),
      body,
      lines: 0,
    };
    return true;
  }

  add(line: string, lineNumber: number): boolean {
    const open = this.open;
    if (!open) return false;
    if (!open.body) {
      const opening = RESOURCE_OPENING.exec(line.trimEnd());
      if (opening) open.body = new PlanBody(opening[1] ?? "");
      else if (IMPORTED.test(line)) open.isImport = true;
      return opening !== null || /^\s*#/.test(line);
    }
    try {
      if (++open.lines > LIMITS.recordLines) throw new RangeError("a plan is too long");
      if (!open.body.add(line, lineNumber)) {
        if (open.isBare && !open.body.lines.size) this.abandon();
        return false;
      }
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      const limit = open.lines > LIMITS.recordLines ? LIMITS.recordLines : LIMITS.nesting;
      this.sink.emit({ type: "note", note: limitNote("a resource's plan", limit, open.at) });
      this.abandon();
      return true;
    }
    if (!open.body.change) return true;
    this.open = undefined;
    this.emit(open, open.body, open.body.change);
    return true;
  }

  /** Called when the input has gone quiet. Emits what is known of a resource whose text is incomplete. */
  idle(): void {
    const { open } = this;
    if (open?.body?.lines.size) this.emit(open, open.body, open.body.soFar());
  }

  /** Discards the open resource, because output from another stream interrupted its text. */
  abandon(): void {
    this.open = undefined;
  }

  private emit(
    open: OpenResource,
    { replacePaths, respaced, lines, shapes }: PlanBody,
    { prior, planned }: Sides,
  ): void {
    const { address, at, isBare, isImport } = open;
    const action = open.action ?? (isBare && lines.size ? (replacePaths.length ? "Replace" : "Update") : undefined);
    if (open.isDrift) this.saved.set(address, prior);
    if (!action) {
      for (const value of [prior, planned]) this.sink.secrets.inValue(value);
      return;
    }
    const saved = this.saved.get(address);
    this.saved.delete(address);
    const planLine = { file: at.file, line: at.line };
    this.sink.emit({
      type: "planned",
      change: {
        address,
        action,
        prior,
        planned,
        replacePaths,
        isImport,
        source: "console",
        at: planLine,
        lines,
        shapes,
        respaced,
        saved,
        test: this.tests.failing,
      },
    });
  }
}
