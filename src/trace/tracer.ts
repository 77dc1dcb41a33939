import { isRead } from "../api/intent.js";
import { mayBeSame } from "../compare/equivalence.js";
import { partsOf } from "../model/address.js";
import type { Aliases } from "../model/config.js";
import type { Exchange } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Operation } from "../model/operation.js";
import { type Followed, NOTHING_FOLLOWED } from "../model/trace.js";
import { hasValue } from "../model/value.js";
import { ApplyTracer } from "./apply.js";
import { OperationCalls } from "./calls.js";
import { Finder } from "./finder.js";
import { Siblings } from "./siblings.js";
import { traceUnplanned } from "./unplanned.js";
import { subjectOfChange } from "./warnings.js";

/** Far more than run at once, so every change that may have written between another's write and read is among them. */
const RECENT_WRITERS = 128;

/** About what a list of exchanges keeps in memory. */
function sizeOf(exchanges: readonly Exchange[]): number {
  return exchanges.reduce(
    (sum, { request, response }) => sum + 2000 + request.body.text.length + (response?.body.text.length ?? 0),
    0,
  );
}

/** Follows the values of a run's changes, and keeps what each teaches about its type. */
export class Tracer {
  private readonly refreshes = new Map<string, Exchange[]>();
  private readonly types = new Map<string, Siblings>();
  private readonly unplanned = new Set<Operation>();
  private readonly kept = { refreshes: 0, siblings: 0 };

  constructor(private readonly aliases: Aliases) {}

  /** Takes a refresh that has ended. */
  refreshed({ address = "", exchanges }: Operation): void {
    const reads = exchanges.filter(({ request }) => isRead(request)).reverse();
    this.kept.refreshes += sizeOf(reads);
    if (reads.length && this.kept.refreshes < LIMITS.examples) this.refreshes.set(address, reads);
  }

  /** Takes a change that has written something, and may still be open. */
  wrote(operation: Operation): void {
    if (this.kept.siblings < LIMITS.examples) this.siblingsOf(operation).add(operation);
    if (operation.change || this.unplanned.add(operation).size <= RECENT_WRITERS) return;
    for (const oldest of this.unplanned) if (this.unplanned.delete(oldest)) break;
  }

  /** Takes a change that has ended. */
  follow(operation: Operation): Followed {
    const { action, change, exchanges, incomplete, errors } = operation;
    const siblings = this.siblingsOf(operation);
    if (siblings.changes.has(operation)) this.kept.siblings += sizeOf(exchanges);
    if (action === "Delete" || this.kept.siblings > LIMITS.examples) siblings.changes.delete(operation);
    if (action === "Delete") return NOTHING_FOLLOWED;
    const subject = subjectOfChange(operation, this.aliases);
    const followed = new ApplyTracer(operation, subject, siblings, this.refreshOf(operation)).follow();
    const fields =
      change || incomplete || errors.length
        ? []
        : traceUnplanned(operation, (write, read) => this.isRewritten(operation, write, read));
    return { ...followed, fields };
  }

  private refreshOf({ address = "" }: Operation): Exchange[] {
    return this.refreshes.get(address) ?? [];
  }

  private siblingsOf({ address = "" }: Operation): Siblings {
    const { type } = partsOf(address);
    const siblings = this.types.get(type) ?? new Siblings();
    this.types.set(type, siblings);
    return siblings;
  }

  /** Resources that are parts of one object each write the whole of it. */
  private isRewritten(own: Operation, { request: write }: Exchange, read: Exchange): boolean {
    const until = read.response?.at.line ?? 0;
    const intervenes = ({ request, response }: Exchange): boolean =>
      !isRead(request) &&
      !request.call.action &&
      request.method + request.path === write.method + write.path &&
      (request.method !== "POST" || request.path.includes(":")) &&
      request.at.line < until &&
      (response?.at.line ?? until) > write.at.line;
    return [...this.unplanned].some((other) => other !== own && other.exchanges.some(intervenes));
  }
}

/** Whether one of these requests writes a field for an attribute that Terraform warned of. */
export function holdsWarnedField(operation: Operation, exchanges: Exchange[]): boolean {
  const subject = subjectOfChange(operation);
  const warned = subject.root.all().filter(({ warning, planned, stored }) => warning && !mayBeSame(planned, stored));
  const finder = new Finder(new OperationCalls(exchanges, subject), new Set(warned));
  return warned
    .map((attribute) => finder.sent(attribute))
    .some(({ isCertain, value, whyAbsent }) => isCertain && (hasValue(value) || whyAbsent === "outside-mask"));
}
