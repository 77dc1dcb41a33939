import { isThrottled } from "../api/retries.js";
import { partsOf } from "../model/address.js";
import type { Action } from "../model/change.js";
import { durationOf, type Exchange, hasFailed } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import type { RunSummary } from "../model/run.js";
import { detach } from "../model/text.js";
import { type RunStats, runStatsOf } from "./run.js";
import { durationOfSpan, type OperationSpan, spanOf } from "./span.js";

export { durationOfSpan, type OperationSpan, type RunStats };

/** The totals for one resource type, with the keys that `stats --format json` prints. */
export interface TypeStats {
  /** Null for requests that belong to no resource. */
  type: string | null;
  /** The number of changes. */
  resources: number;
  resource_ms: number;
  /** The number of refreshes and data source reads. */
  reads: number;
  read_ms: number;
  requests: number;
  request_ms: number;
  backoff_ms: number;
  failed_requests: number;
  throttled: number;
}

export interface ResourceStats {
  address: string;
  kind: OperationSpan["kind"];
  action: Action | null;
  unit?: string;
  run: number;
  start: string | null;
  duration_ms: number | null;
  api_ms: number;
  backoff_ms: number;
  polling_ms: number;
  requests: number;
  retries: number;
  throttled: number;
  failed: boolean;
  file: string;
  line: number;
}

export interface Stats {
  /**
   * The sum, over all runs, of the time from the first change's start to the last one's end. Reads are used for a run
   * with no changes.
   */
  elapsed_ms: number;
  requests: number;
  throttled: number;
  runs: RunStats[];
  /** `resources` lists the changes and `reads` the reads, both slowest first. */
  resources: ResourceStats[];
  reads: ResourceStats[];
  /** Operations for which only the resource type is known. */
  unassigned: ResourceStats[];
  types: TypeStats[];
}

type Bounds = readonly [start: number, end: number];

function resourceStatsOf(span: OperationSpan): ResourceStats {
  const { address, kind, action = null, unit, run, start, requests, throttled, failed, file, line } = span;
  return {
    address,
    kind,
    action,
    unit,
    run,
    start: start === undefined ? null : new Date(start).toISOString(),
    duration_ms: durationOfSpan(span) ?? null,
    api_ms: span.api,
    backoff_ms: span.backoff,
    polling_ms: span.polling,
    requests,
    retries: span.retries.length,
    throttled,
    failed,
    file,
    line,
  };
}

export function slowestResourceFirst(one: ResourceStats, other: ResourceStats): number {
  return (other.duration_ms ?? -1) - (one.duration_ms ?? -1) || one.line - other.line;
}

function widen(bounds: Map<number, Bounds>, { run, start, end }: OperationSpan): void {
  if (start === undefined) return;
  const [first, last] = bounds.get(run) ?? [start, start];
  bounds.set(run, [Math.min(first, start), Math.max(last, end ?? start)]);
}

/** Collects the timings of a scan's runs through its hooks. */
export class Timeline {
  private readonly spans = new Map<number, OperationSpan>();
  private readonly types = new Map<string | null, TypeStats>();
  private readonly bounds = new Map<number, Bounds>();
  private readonly boundsOfChanges = new Map<number, Bounds>();
  private readonly summaries: RunSummary[] = [];

  /** Records an operation. Returns its span, unless it was already recorded or has no resource. */
  readonly operation = (operation: Operation): OperationSpan | undefined => {
    const span = this.spans.has(operation.id) ? undefined : spanOf(operation);
    if (!span) return undefined;
    this.spans.set(operation.id, span);
    const type = this.typeNamed(partsOf(span.address).type);
    const isRead = span.action === "Read";
    if (operation.address) type[isRead ? "reads" : "resources"]++;
    type[isRead ? "read_ms" : "resource_ms"] += durationOfSpan(span) ?? 0;
    type.backoff_ms += span.backoff;
    widen(this.bounds, span);
    if (!isRead) widen(this.boundsOfChanges, span);
    return operation.address ? span : undefined;
  };

  readonly exchange = (exchange: Exchange): void => {
    const { address, request, response } = exchange;
    const type = this.typeNamed(address ? partsOf(address).type : (request.call.resourceType ?? null));
    type.requests++;
    type.request_ms += durationOf(exchange) ?? 0;
    if (hasFailed(exchange)) type.failed_requests++;
    if (response && isThrottled(response)) type.throttled++;
  };

  readonly run = (summary: RunSummary): void => {
    this.summaries.push(summary);
  };

  /** When a run's first read or change started and its last one ended. */
  boundsOf(run: number): Bounds | undefined {
    return this.bounds.get(run);
  }

  totals(): Omit<Stats, "runs" | "resources" | "reads" | "unassigned"> {
    const timeOf = (type: TypeStats): number => type.resource_ms + type.read_ms;
    const types = [...this.types.values()].sort(
      (one, other) => timeOf(other) - timeOf(one) || other.request_ms - one.request_ms,
    );
    const bounds = [...new Map([...this.bounds, ...this.boundsOfChanges]).values()];
    return {
      elapsed_ms: bounds.reduce((sum, [start, end]) => sum + end - start, 0),
      requests: types.reduce((sum, type) => sum + type.requests, 0),
      throttled: types.reduce((sum, type) => sum + type.throttled, 0),
      types,
    };
  }

  stats(): Stats {
    const byRun = new Map<string, OperationSpan[]>();
    for (const span of this.spans.values()) {
      const key = `${span.run} ${span.unit}`;
      if (!byRun.get(key)?.push(span)) byRun.set(key, [span]);
    }
    const runs = this.summaries.map(({ number, unit, times }) =>
      runStatsOf(number, unit, byRun.get(`${number} ${unit}`) ?? [], times),
    );
    const all = [...this.spans.values()].map(resourceStatsOf).sort(slowestResourceFirst);
    const assigned = all.filter(({ address }) => !address.endsWith(".?"));
    const totals = this.totals();
    return {
      ...totals,
      elapsed_ms: runs.reduce(
        (sum, { estimated, wall_ms }) => sum + (estimated ? (wall_ms ?? 0) : 0),
        totals.elapsed_ms,
      ),
      runs,
      resources: assigned.filter(({ action }) => action !== "Read"),
      reads: assigned.filter(({ action }) => action === "Read"),
      unassigned: all.filter(({ address }) => address.endsWith(".?")),
    };
  }

  private typeNamed(name: string | null): TypeStats {
    let stats = this.types.get(name);
    if (!stats) {
      const type = name && detach(name);
      stats = {
        type,
        resources: 0,
        resource_ms: 0,
        reads: 0,
        read_ms: 0,
        requests: 0,
        request_ms: 0,
        backoff_ms: 0,
        failed_requests: 0,
        throttled: 0,
      };
      this.types.set(type, stats);
    }
    return stats;
  }
}
