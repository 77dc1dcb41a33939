// What is kept of closed operations, for the applies and plans that follow them.

import { isUrn } from "../model/address.js";
import type { PlannedChange } from "../model/change.js";
import type { Inconsistency, Problem } from "../model/diagnostic.js";
import type { Exchange, HttpMessage } from "../model/exchange.js";
import { LIMITS } from "../model/limits.js";
import type { Apply, Operation, Read } from "../model/operation.js";
import { inconsistenciesOf, lostProvider, mayLackRequests } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { isEmpty } from "../model/value.js";
import { Routes } from "./routes.js";

/** What is kept of a closed operation. */
export interface PastOperation {
  run: number;
  id: string | undefined;
  change: PlannedChange | undefined;
  at: Moment;
  problems: Problem[];
  exchanges: Exchange[];
  size: number;
}

/** A copy without the parsed body, and normally without the headers. */
function slim<Message extends HttpMessage>(message: Message, keepsHeaders = false): Message {
  const { headers, body } = message;
  return { ...message, headers: keepsHeaders ? headers : [], body: { text: body.text, state: body.state } };
}

/** A read that returns no body, such as a HEAD, has its values in the response's headers. */
function slimExchange(exchange: Exchange): Exchange {
  const { request, response, intent } = exchange;
  const isHeadersOnly = intent === "read" && response?.body.state === "whole" && !response.body.text;
  return { ...exchange, request: slim(request), response: response && slim(response, isHeadersOnly) };
}

/** Whether a problem is more than null against empty, which is most of what Terraform warns of. */
function isRealDifference({ kind, was, now }: Problem): boolean {
  return kind !== "value" || !isEmpty(was) || !isEmpty(now);
}

/** The last operation of each address. Past its limit in characters, it keeps operations without their exchanges. */
export class OperationStore extends Map<string, PastOperation> {
  private characters = 0;

  constructor(private readonly limit: number) {
    super();
  }

  override clear(): void {
    this.characters = 0;
    super.clear();
  }

  override delete(address: string): boolean {
    this.characters -= this.get(address)?.size ?? 0;
    return super.delete(address);
  }

  add(
    { address = "", run, objectId: id, change, start, end, exchanges }: Apply | Read,
    problems: Problem[] = [],
  ): void {
    const at = start ?? end ?? exchanges[0]?.request.at;
    if (!at) return;
    this.characters -= this.get(address)?.size ?? 0;
    let size = exchanges.reduce(
      (sum, { request, response }) => sum + 600 + request.body.text.length + (response?.body.text.length ?? 0),
      0,
    );
    if (this.characters + size > this.limit) size = 0;
    this.characters += size;
    const kept = size ? exchanges.map(slimExchange) : [];
    this.set(address, {
      run,
      id,
      change: change && { ...change, lines: undefined },
      at,
      problems,
      exchanges: kept,
      size,
    });
  }

  /** Keeps the latest `most` operations from before `run`, deletes the older ones, and returns their addresses. */
  trim(run: number, most: number): string[] {
    const earlier = [...this].filter(([, one]) => one.run < run).sort(([, one], [, other]) => one.run - other.run);
    const older = earlier.slice(0, -most).map(([address]) => address);
    for (const address of older) this.delete(address);
    return older;
  }
}

function realProblems(operation: Operation, stage: Inconsistency["stage"]): Problem[] {
  return inconsistenciesOf(operation, stage).flatMap(({ problems }) => problems.filter(isRealDifference));
}

/** A change that failed, or whose end the log does not show, may never have been made. */
function wasMade(apply: Apply): boolean {
  const { action, errors, wait, end } = apply;
  return (
    action !== "Delete" &&
    !errors.length &&
    !wait &&
    !lostProvider(apply) &&
    (!mayLackRequests(apply) || end !== undefined)
  );
}

/** One unit's earlier operations. Applies and plans are both traced with its help. */
export class History {
  /** The number of the latest run that has named a resource. */
  run = 0;
  /** The last refresh of each address in the current run. */
  readonly refreshes = new OperationStore(LIMITS.refreshes);
  /** Terraform's warnings about what those refreshes changed. */
  readonly drift = new Map<string, Problem[]>();
  /** The last apply of each address, in any run. */
  readonly applies = new OperationStore(LIMITS.keptCalls);
  /** Earlier runs' applies of the addresses that the current run has applied again. */
  readonly displaced = new Map<string, PastOperation>();
  /** The addresses whose last apply was dropped at the limit. */
  readonly forgotten = new Set<string>();
  private readonly routes = new Map<string, Routes>();

  add(operation: Operation): void {
    const { address } = operation;
    if (!address) return;
    this.run = operation.run;
    if (operation.kind === "refresh") this.refreshes.add(operation);
    // Only Terraform's plans are reviewed, so Pulumi's applies would never be read.
    else if (operation.kind === "apply" && !isUrn(address)) this.addApply(address, operation);
    else if (operation.kind === "message") {
      const problems = realProblems(operation, "refresh");
      if (problems.length) this.drift.set(address, problems);
    }
  }

  /** Where the current run has found the attributes of a resource type. */
  routesOf(type: string): Routes {
    const routes = this.routes.get(type) ?? new Routes();
    this.routes.set(type, routes);
    return routes;
  }

  /**
   * Forgets everything but the applies. `applied`: the run changed something, so older applies may be over the limit.
   */
  endRun(applied: boolean): void {
    if (applied) for (const address of this.applies.trim(this.run, LIMITS.earlierChanges)) this.forgotten.add(address);
    for (const store of [this.refreshes, this.drift, this.displaced, this.routes]) store.clear();
  }

  private addApply(address: string, apply: Apply): void {
    const earlier = this.applies.get(address);
    if (earlier && earlier.run < apply.run) this.displaced.set(address, earlier);
    if (wasMade(apply)) this.applies.add(apply, realProblems(apply, "result"));
    // A replacement may create the new object before it deletes the old one.
    else if (apply.action !== "Delete" || earlier?.run !== apply.run) this.applies.delete(address);
  }
}
