import { createHash } from "node:crypto";
import { isPoll } from "../api/conventions/long-running.js";
import { isHousekeeping, isWrite } from "../api/intent.js";
import { type Exchange, hasFailed } from "../model/exchange.js";
import type { Operation, ResourcePlan } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import { detach } from "../model/text.js";
import type { ScanHooks } from "../scan/scan.js";
import { forEachArgument, objectPathOf, type RecordedCall, recordedCallOf, resourceKeyOf } from "./call.js";
import { TIME_IN_TEXT } from "./clock.js";
import { HeaderUsage } from "./header-usage.js";
import { settingsOf } from "./headers.js";
import { Outcomes } from "./outcomes.js";
import { Provenance } from "./provenance.js";
import { Readings } from "./readings.js";
import { haveSameSkeleton, isPagingName, isRandomMix, isTokenName } from "./shapes.js";

export interface Duration {
  address: string;
  unit?: string;
  milliseconds: number;
}

function recordedCallKey(call: RecordedCall, content: string): string {
  const short = content.length > 200 ? createHash("sha256").update(content).digest("base64") : content;
  return [resourceKeyOf(call), call.verb, call.path, short].join("\n");
}

/** A read's arguments as text, without those that change with each page or poll. */
function stableArgumentsText(call: RecordedCall): string {
  let question = "";
  forEachArgument(call, (leaf, name) => {
    if (!isPagingName(name) && !isTokenName(name)) question += `${name}=${String(leaf).replace(TIME_IN_TEXT, "*")}&`;
  });
  return question;
}

function callArgumentPairs(call: RecordedCall): [name: string, value: string][] {
  const found: [string, string][] = [];
  forEachArgument(call, (leaf, name) => found.push([name, String(leaf)]));
  return found;
}

/** If `next` is a retry of the failed write, returns the fields that changed between the two attempts. */
function renewedFields(failed: RecordedCall, next: RecordedCall): string[] | undefined {
  const [earlier, later] = [callArgumentPairs(failed), callArgumentPairs(next)];
  if (earlier.length !== later.length || !later.length) return undefined;
  const [earlierPairs, earlierValues] = [new Set(earlier.map(String)), new Map(earlier)];
  const renewed = later.filter((pair) => !earlierPairs.has(String(pair)));
  const isRenewal = ([name, value]: [string, string]): boolean => {
    const old = earlierValues.get(name);
    if (old === undefined) return false;
    if (isTokenName(name) || old.replace(TIME_IN_TEXT, "") === value.replace(TIME_IN_TEXT, "")) return true;
    // Without a known resource, a different id is just as likely to belong to a different object.
    return (
      next.address !== undefined && (haveSameSkeleton(old, value) || isRandomMix(value) || /try|attempt/i.test(name))
    );
  };
  return renewed.every(isRenewal) ? renewed.map(([name]) => name) : undefined;
}

/** Records one log's run through a scan's hooks. It keeps each distinct call once, and only a few of the responses. */
export class Recording implements ScanHooks {
  readonly writes = new Map<string, RecordedCall>();
  readonly reads = new Map<string, RecordedCall>();
  readonly provenance = new Provenance();
  readonly readings = new Readings();
  readonly outcomes = new Outcomes();
  readonly headers = new HeaderUsage();
  /** Every resource that the log names, as a `resourceKeyOf` key. */
  readonly owners = new Set<string>();
  /** The fields that got a new value when a write was retried, each as the write's verb and the field's name. */
  readonly renewed = new Set<string>();
  /** Keyed by resource and action. */
  readonly durations = new Map<string, Duration>();
  /** The number of requests that are too garbled in the log to identify. */
  garbled = 0;
  firstTime = Number.POSITIVE_INFINITY;
  lastTime = Number.NEGATIVE_INFINITY;
  /** The key of the last failed write, for each resource, verb and path. */
  private readonly failedWrites = new Map<string, { key: string; isConflict: boolean }>();
  /**
   * Polls, sign-ins and state backend calls. They depend on timing, so they are not compared, and only show where
   * values came from.
   */
  private readonly routine = new Map<string, RecordedCall>();

  readonly exchange = (exchange: Exchange): void => {
    const { request, response } = exchange;
    this.firstTime = Math.min(this.firstTime, request.at.time ?? this.firstTime);
    this.lastTime = Math.max(this.lastTime, (response ?? request).at.time ?? this.lastTime);
    if (!request.method) {
      this.garbled++;
      return;
    }
    // Some APIs manage objects that are called operations, so only a GET or a POST counts as a poll.
    const isRoutine = isHousekeeping(request) || (isPoll(exchange) && /^(?:GET|POST)$/.test(request.method));
    const writes = !isRoutine && isWrite(request);
    const call = writes ? this.write(exchange) : this.read(exchange, isRoutine);
    if (call.address) this.owners.add(resourceKeyOf(call));
    const settings = request.unsure ? undefined : settingsOf(request);
    if (settings) this.headers.sent(request.headers, settings, !writes);
    if (request.at.line > call.line) {
      call.settings = settings;
      call.line = request.at.line;
      call.time = request.at.time;
      call.status = !exchange.isReliable ? undefined : response?.status;
    }
    if (response && !hasFailed(exchange)) {
      call.successes++;
      this.provenance.returned(call, exchange, writes);
      if (exchange.isReliable && !isRoutine) this.outcomes.recordResponse(call, response, writes);
    }
  };

  /** Also records resources that are only planned. */
  readonly findings = ({ address, unit }: Operation | ResourcePlan): void => {
    if (address) this.owners.add(detach(resourceKeyOf({ address, unit })));
  };

  readonly operation = (operation: Operation): void => {
    const { address, unit, exchanges } = operation;
    if (!address) return;
    const { action, objectId: id, start, end } = workOf(operation) ?? {};
    const owner = detach(resourceKeyOf({ address, unit }));
    if (id && action === "Create" && !exchanges.length) this.provenance.madeLocally(id);
    const since =
      action === "Create" ? (exchanges.find(({ request }) => isWrite(request))?.request.at.line ?? Infinity) : 0;
    if (id && action && operation.kind !== "read") this.provenance.heldBy(owner, id, since);
    const last = exchanges.at(-1);
    const began = start?.time ?? exchanges[0]?.request.at.time;
    const ended = Math.max(end?.time ?? 0, (last?.response ?? last?.request)?.at.time ?? 0);
    if (began === undefined || ended < began) return;
    this.durations.set(`${owner}\n${action}`, { address: detach(address), unit, milliseconds: ended - began });
  };

  private write(exchange: Exchange): RecordedCall {
    const fresh = recordedCallOf(exchange);
    const { request, response } = exchange;
    const key = recordedCallKey(fresh, `${fresh.query}\n${fresh.body.text}`);
    const place = recordedCallKey(fresh, "");
    const call = this.writes.get(key) ?? fresh;
    if (call === fresh) {
      this.dropEarlierAttempt(place, fresh, request.at.line);
      this.readings.wrote(objectPathOf(call));
      this.outcomes.wrote(call);
    }
    this.writes.set(key, call);
    this.provenance.sent(call, request.at.line, true);
    const isConflict = response?.status === 409 || response?.status === 412;
    if (!response || hasFailed(exchange)) this.failedWrites.set(place, { key, isConflict });
    else if (this.failedWrites.get(place)?.key === key) this.failedWrites.delete(place);
    return call;
  }

  /**
   * Only a write's last attempt is compared. After a conflict the client reads the object again, so any field of the
   * retry may differ.
   */
  private dropEarlierAttempt(place: string, next: RecordedCall, line: number): void {
    const failedWrites = this.failedWrites.get(place);
    const failed = failedWrites && this.writes.get(failedWrites.key);
    if (!failed || failed.successes || failed.line > line) return;
    const renewed = renewedFields(failed, next);
    if (!renewed && !(failedWrites.isConflict && next.address)) return;
    for (const name of renewed ?? []) this.renewed.add(`${next.verb}\n${name}`);
    this.writes.delete(failedWrites.key);
  }

  private read(exchange: Exchange, isRoutine: boolean): RecordedCall {
    const fresh = recordedCallOf(exchange);
    const { request, response } = exchange;
    const key = recordedCallKey(fresh, isRoutine ? "" : stableArgumentsText(fresh));
    const calls = isRoutine ? this.routine : this.reads;
    const call = calls.get(key) ?? fresh;
    calls.set(key, call);
    if (call === fresh || request.at.line < call.line) this.provenance.sent(call, request.at.line, false);
    if (response && !hasFailed(exchange) && !isRoutine)
      this.readings.read(objectPathOf(call), response.body, response.at.line);
    return call;
  }
}
