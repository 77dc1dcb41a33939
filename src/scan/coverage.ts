import type { RunSummary } from "../correlate/observer.js";
import { isUrn, partsOf } from "../model/address.js";
import type { Coverage, Note, NoteCode } from "../model/coverage.js";
import { limitNote } from "../model/coverage.js";
import { type Exchange, type HttpMessage, isWrite } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { formatPath } from "../model/path.js";
import { counted } from "../model/text.js";

const MOST_UNSEEN = 1_000;
const MOST_NAMED = 5;

/** Why a change's planned values could not be compared with the API's. */
type Gap = "no-plan" | "no-traffic" | "no-bodies" | "unattributed";

function gapOf({ change, exchanges, incomplete, errors, stored }: Operation): Gap | undefined {
  if (!change) return "no-plan";
  if (stored) return undefined;
  if (!exchanges.length) return incomplete && !errors.length ? "unattributed" : "no-traffic";
  const isReadable = ({ response, pairing }: Exchange): boolean =>
    response?.body.state === "whole" && response.body.text !== "" && pairing !== "guessed";
  if (incomplete) return "unattributed";
  return exchanges.some(isReadable) ? undefined : "no-bodies";
}

function describe(gap: Gap, count: string, isPulumi: boolean, sawRequests: boolean): string {
  switch (gap) {
    case "no-plan":
      return isPulumi
        ? `No inputs are at hand for ${count}, so only errors could be checked. Capture with PULUMI_DEBUG_GRPC=grpc.json and scan that file too.`
        : `No plan is at hand for ${count}, so only mismatches that Terraform warned of could be checked. Add --plan, or capture with 2>&1.`;
    case "no-traffic":
      return `The log shows no requests for ${count}, so what the API holds could not be checked.${sawRequests ? "" : " Capture with TF_LOG=DEBUG; some providers log none."}`;
    case "no-bodies":
      return `No response could be read for ${count}: the bodies are binary, cut short or not logged.`;
    case "unattributed":
      return `The requests of ${count} are incomplete or could not be told from others', so only Terraform's warnings were checked. Add --plan, or apply with -parallelism=1.`;
  }
}

/** Counts what a scan saw, and says what it could not check. */
export class CoverageTally {
  private requests = 0;
  private changed = 0;
  private compared = 0;
  private runs = 0;
  private looseWrites = 0;
  private sawWarnings = false;
  private isPulumi = false;
  private foreignPlan: string | undefined;
  private readonly gaps = new Map<Gap, number>();
  private readonly unseen = new Set<string>();
  private readonly notes: Note[] = [];
  private readonly noted = new Map<NoteCode, number>();
  /** Operations that failed are judged again, and are counted once. */
  private readonly failed = new Set<number>();

  exchange(exchange: Exchange): void {
    this.requests++;
    this.body(exchange.request);
    if (exchange.response) this.body(exchange.response);
    if (!exchange.address && isWrite(exchange.request)) this.looseWrites++;
  }

  private body({ body, at }: HttpMessage): void {
    if (body.document?.tooDeep) this.note(limitNote("the deepest levels of a body", LIMITS.nesting, at));
  }

  operation(operation: Operation): void {
    const { action, serial, errors, address = "", start } = operation;
    for (const { problem } of operation.followed.traces)
      if (problem?.tooDeep) this.note(limitNote("a deeply nested value", LIMITS.nesting, problem.at));
    if (operation.followed.oversized && start)
      this.note(limitNote("the elements of a large set", LIMITS.setElements, start));
    this.sawWarnings ||=
      !action &&
      (errors.some((error) => error.inconsistency?.stage === "result") ||
        operation.warnings.some(({ stage }) => stage === "result"));
    if ((action !== "Create" && action !== "Update") || this.failed.has(serial)) return;
    if (errors.length) this.failed.add(serial);
    this.isPulumi ||= isUrn(address) || (address.includes(" ") && !address.includes('"'));
    const gap = gapOf(operation);
    for (const path of gap ? [] : operation.followed.unseen) {
      if (this.unseen.size < MOST_UNSEEN) this.unseen.add(`${partsOf(address).type}.${formatPath(path)}`);
    }
    if (!gap) this.compared++;
    else if (!errors.length && !operation.lost) this.gaps.set(gap, (this.gaps.get(gap) ?? 0) + 1);
  }

  note(note: Note): void {
    const count = (this.noted.get(note.code) ?? 0) + 1;
    this.noted.set(note.code, count);
    if (count <= LIMITS.notes) this.notes.push(note);
  }

  run({ changed, foreignPlan }: RunSummary): void {
    this.runs++;
    this.changed += changed;
    if (changed || !this.changed) this.foreignPlan = foreignPlan;
  }

  summary(): Pick<Coverage, "runs" | "changed_resources" | "compared_resources" | "requests" | "notes"> {
    const notes = [...this.notes];
    const unlisted = (this.noted.get("limit") ?? 0) - LIMITS.notes;
    if (unlisted > 0)
      notes.push({
        code: "limit",
        message: `${counted(unlisted, "more item was", "more items were")} skipped for being past a limit.`,
      });
    if (this.foreignPlan) {
      notes.push({
        code: "foreign-plan",
        message: `The given plan does not belong to this log (${this.foreignPlan}), so it was not used. Give the plan that this run applied.`,
      });
    }
    for (const [code, count] of this.gaps) {
      notes.push({
        code,
        message: describe(
          code,
          count === this.changed && count === 1 ? "the change" : counted(count, "change"),
          this.isPulumi,
          this.requests > 0,
        ),
      });
    }
    if (this.unseen.size) {
      const more = this.unseen.size > MOST_NAMED ? ` and ${this.unseen.size - MOST_NAMED} more` : "";
      const names = `${[...this.unseen].slice(0, MOST_NAMED).join(", ")}${more}`;
      const message = `No response shows ${names}, so these changes were not checked. They may never be returned, or need an alias in the configuration.`;
      notes.push({ code: "no-field", message });
    }
    if (!this.changed && (this.looseWrites || this.sawWarnings)) {
      notes.push({
        code: "no-windows",
        message:
          "The log does not show which resources were changed, so only its warnings and errors were checked. Capture the whole run with TF_LOG=DEBUG and 2>&1.",
      });
    } else if (!this.changed) {
      notes.push({
        code: "no-apply",
        message: "The log shows no change being applied, so no value could be followed. Capture the apply to check it.",
      });
    }
    return {
      runs: this.runs,
      changed_resources: this.changed,
      compared_resources: this.compared,
      requests: this.requests,
      notes,
    };
  }
}
