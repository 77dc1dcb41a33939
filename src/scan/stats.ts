import { partsOf } from "../model/address.js";
import type { Action } from "../model/change.js";
import { durationOf, type Exchange, hasFailed, isThrottled, isTransient } from "../model/exchange.js";
import type { Operation } from "../model/operation.js";
import { detach } from "../model/text.js";

/** One resource's change in time. Times are the log's, in milliseconds, and missing where it has no clock. */
export interface Span {
  address: string;
  kind: Operation["kind"];
  action?: Action;
  unit?: string;
  run: number;
  file: string;
  line: number;
  /** The last line that is known to be its own. */
  endLine: number;
  start?: number;
  end?: number;
  requests: number;
  /** When each refusal came that was followed by another try. */
  retries: readonly (number | undefined)[];
  throttled: number;
  failed: boolean;
}

/** What the resources of one type took, with the keys that `stats --format json` gives it. */
export interface TypeStats {
  /** Null for requests that belong to no resource. */
  type: string | null;
  resources: number;
  resource_ms: number;
  requests: number;
  request_ms: number;
  failed_requests: number;
  throttled: number;
}

export interface ResourceStats {
  address: string;
  action: Action | null;
  unit?: string;
  run: number;
  start: string | null;
  duration_ms: number | null;
  requests: number;
  retries: number;
  throttled: number;
  failed: boolean;
  file: string;
  line: number;
}

export interface Stats {
  /** From the first start to the last end of each run's changes, summed. */
  elapsed_ms: number;
  requests: number;
  throttled: number;
  /** The slowest first. */
  resources: ResourceStats[];
  types: TypeStats[];
}

const NO_RETRIES: Span["retries"] = [];

export function durationOfSpan({ start, end }: Span): number | undefined {
  return start === undefined || end === undefined ? undefined : Math.max(0, end - start);
}

function spanOf(operation: Operation): Span | undefined {
  const { address, action, unit, run, start, end, exchanges, errors } = operation;
  const first = start ?? exchanges[0]?.request.at ?? end;
  if (!address || !first || !(action || exchanges.length || errors.length)) return undefined;
  const last = exchanges.at(-1)?.response ?? exchanges.at(-1)?.request;
  // A log file has no line for a change's end, and the console's line has no time of its own.
  const ends = [end?.time, last?.at.time].filter((time) => time !== undefined);
  const retried = exchanges.slice(0, -1).filter(({ response }) => response && isTransient(response));
  return {
    address: detach(address),
    kind: operation.kind,
    action,
    unit,
    run,
    file: first.file,
    line: first.line,
    endLine: Math.max(first.line, end?.file === first.file ? end.line : 0, last?.endLine ?? 0),
    start: first.time ?? exchanges[0]?.request.at.time,
    end: ends.length ? Math.max(...ends) : undefined,
    requests: exchanges.length,
    retries: retried.length ? retried.map(({ response }) => response?.at.time) : NO_RETRIES,
    throttled: exchanges.filter(({ response }) => response && isThrottled(response)).length,
    failed: errors.length > 0 || operation.lost,
  };
}

/** Collects where the time of a scan's runs went, from its hooks. */
export class Timeline {
  private readonly spans = new Map<number, Span>();
  private readonly types = new Map<string | null, TypeStats>();
  private readonly runs = new Map<number, [start: number, end: number]>();
  /** By resource, the lines of requests that came ahead of its operation, which holds only the last of equal polls. */
  private readonly polls = new Map<string, number[]>();
  /** Those of the last operation, which come right after it. */
  private counted = new Set<Exchange>();

  /** Returns the operation's span, if it is a new one. */
  readonly operation = (operation: Operation): Span | undefined => {
    const span = this.spans.has(operation.serial) ? undefined : spanOf(operation);
    if (!span) return undefined;
    this.spans.set(operation.serial, span);
    const key = `${span.unit} ${span.address}`;
    span.requests += this.polls.get(key)?.filter((line) => line >= span.line).length ?? 0;
    this.polls.delete(key);
    this.counted = new Set(operation.exchanges);
    const type = this.typeNamed(partsOf(span.address).type);
    type.resources++;
    type.resource_ms += durationOfSpan(span) ?? 0;
    if (span.start === undefined) return span;
    const [start, end] = this.runs.get(span.run) ?? [span.start, span.start];
    this.runs.set(span.run, [Math.min(start, span.start), Math.max(end, span.end ?? span.start)]);
    return span;
  };

  readonly exchange = (exchange: Exchange): void => {
    const { address, request, response, unit } = exchange;
    if (address && !this.counted.has(exchange)) {
      const key = `${unit} ${address}`;
      const lines = this.polls.get(key) ?? [];
      if (lines.push(request.at.line) === 1) this.polls.set(key, lines);
    }
    const type = this.typeNamed(address ? partsOf(address).type : (request.call.resourceType ?? null));
    type.requests++;
    type.request_ms += durationOf(exchange) ?? 0;
    if (hasFailed(exchange)) type.failed_requests++;
    if (response && isThrottled(response)) type.throttled++;
  };

  /** When a run's first change started and its last one ended. */
  boundsOf(run: number): readonly [start: number, end: number] | undefined {
    return this.runs.get(run);
  }

  totals(): Omit<Stats, "resources"> {
    const types = [...this.types.values()].sort(
      (one, other) => other.resource_ms - one.resource_ms || other.request_ms - one.request_ms,
    );
    return {
      elapsed_ms: [...this.runs.values()].reduce((sum, [start, end]) => sum + end - start, 0),
      requests: types.reduce((sum, type) => sum + type.requests, 0),
      throttled: types.reduce((sum, type) => sum + type.throttled, 0),
      types,
    };
  }

  stats(): Stats {
    const resources = [...this.spans.values()].map(
      (span): ResourceStats => ({
        address: span.address,
        action: span.action ?? null,
        unit: span.unit,
        run: span.run,
        start: span.start === undefined ? null : new Date(span.start).toISOString(),
        duration_ms: durationOfSpan(span) ?? null,
        requests: span.requests,
        retries: span.retries.length,
        throttled: span.throttled,
        failed: span.failed,
        file: span.file,
        line: span.line,
      }),
    );
    resources.sort((one, other) => (other.duration_ms ?? -1) - (one.duration_ms ?? -1) || one.line - other.line);
    return { ...this.totals(), resources };
  }

  private typeNamed(name: string | null): TypeStats {
    let stats = this.types.get(name);
    if (!stats) {
      const type = name && detach(name);
      stats = { type, resources: 0, resource_ms: 0, requests: 0, request_ms: 0, failed_requests: 0, throttled: 0 };
      this.types.set(type, stats);
    }
    return stats;
  }
}
