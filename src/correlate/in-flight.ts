import { withoutKeys } from "../model/address.js";
import type { Note } from "../model/coverage.js";
import { sameRequest } from "../model/exchange.js";
import type { Operation, Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { counted } from "../model/text.js";
import type { OpenOperation, RequestGroup } from "./attribution/owner.js";
import { doingText, keepsFailing, senderText, waitOf, waitText } from "./waits.js";

/** The notes name this many, and count the rest. */
const MOST_NAMED = 5;
/** Core logs what each vertex waits for every five seconds. */
const GRAPH_ROUND_MS = 4_000;

/** A piece of work that has not finished. Nothing in it is redacted. */
export interface InFlight extends Pick<Operation, "kind" | "unit" | "address" | "action" | "start" | "exchanges"> {
  wait: Wait;
  /** What it waits for and why, as a clause: "GET /v1/a has no answer after 40.0s". */
  why: string;
}

/** Whether requests show by themselves that their sender is still at work, where nothing would mark its end. */
function isLive({ on, exchange, tries, lasted = 0 }: Wait, now: number | undefined): boolean {
  if (on === "response" || on === "unknown") return on === "response";
  const quiet = (now ?? 0) - (exchange?.response?.at.time ?? now ?? 0);
  const busy = lasted - quiet;
  // A back-off doubles, so its next pause may be as long as all before it. A poll keeps its pace.
  if (on === "retry") return quiet <= 10_000 + 2 * busy;
  return tries > 2 && busy >= 2_000 && quiet <= 5_000 + (3 * busy) / tries;
}

/** What an open operation waits for, if the log shows that it has not finished. */
export function waitOfOpen(open: OpenOperation, now: number | undefined): Wait | undefined {
  const { operation, exchanges } = open;
  const start = operation.start ?? exchanges[0]?.request.at;
  if (open.ended || !start) return undefined;
  const wait = waitOf(exchanges, operation.skippedPolls, now, open.progressAt ?? start);
  const elapsed = Math.max(operation.elapsed ?? 0, (now ?? 0) - (start.time ?? now ?? 0));
  // The console marks the end of all but a refresh.
  const isOnConsole = open.progressAt !== undefined || (open.onConsole && operation.kind !== "refresh");
  return isOnConsole || isLive(wait, now) ? { ...wait, elapsed: elapsed || undefined } : undefined;
}

/** The same for requests that have no resource. Nothing ties the tries of such a call together but their likeness. */
export function waitsOfGroups(groups: Iterable<RequestGroup>, now: number | undefined): Map<RequestGroup, Wait> {
  const series: RequestGroup[][] = [];
  for (const group of groups) {
    const { request } = group.facts;
    const isAlike = ([first]: RequestGroup[]): boolean =>
      !first?.rpcId && !!first && sameRequest(first.facts.request, request);
    const earlier = group.rpcId ? undefined : series.find(isAlike);
    if (earlier) earlier.push(group);
    else series.push([group]);
  }
  const waits = new Map<RequestGroup, Wait>();
  for (const tries of series) {
    const last = tries.at(-1);
    const wait =
      last &&
      waitOf(
        tries.flatMap(({ exchanges }) => exchanges),
        last.skippedPolls,
        now,
        last.facts.request.at,
      );
    // Several resources may well make the same read, and a few of those are no poll.
    if (wait && isLive(wait, now) && (wait.on !== "poll" || tries.length === 1 || wait.tries >= 10))
      waits.set(last, wait);
  }
  return waits;
}

export function inFlightOf(work: Omit<InFlight, "wait" | "why">, wait: Wait): InFlight {
  const { kind, unit, address, action, start, exchanges } = work;
  return { kind, unit, address, action, start, exchanges, wait, why: waitText(wait) };
}

/** The resources that the graph's walk waits for, as a TRACE log shows them. */
export class GraphWaits {
  private readonly awaited = new Map<string, { first: Moment; last: Moment }>();
  private readonly blocked = new Map<string, number>();

  add(address: string, waiter: string | undefined, at: Moment): void {
    this.awaited.set(address, { first: this.awaited.get(address)?.first ?? at, last: at });
    if (waiter) this.blocked.set(waiter, at.time ?? 0);
  }

  ended(address: string): void {
    this.awaited.delete(address);
  }

  clear(): void {
    this.awaited.clear();
  }

  /** Those of the latest round that wait for no other, each with the first and the last line that says so. */
  latest(): [address: string, first: Moment, last: Moment][] {
    const round =
      [...this.awaited.values()].reduce((most, { last }) => Math.max(most, last.time ?? 0), 0) - GRAPH_ROUND_MS;
    const expanded = new Set([...this.awaited.keys()].filter((address) => address.endsWith("]")).map(withoutKeys));
    return [...this.awaited]
      .filter(([address]) => !expanded.has(address))
      .filter(([address, { last }]) => (last.time ?? 0) >= round && (this.blocked.get(address) ?? round - 1) < round)
      .map(([address, { first, last }]) => [address, first, last]);
  }
}

/** Says what was in flight when a log ended, the longest wait first. What keeps failing is a finding instead. */
export function inFlightNotes(all: InFlight[]): Note[] {
  const inFlight = all.filter(({ wait }) => !keepsFailing(wait));
  const named = inFlight.toSorted(
    (one, other) => (other.wait.elapsed ?? other.wait.lasted ?? 0) - (one.wait.elapsed ?? one.wait.lasted ?? 0),
  );
  const notes = named.slice(0, MOST_NAMED).map((work, at): Note => {
    const { wait, why } = work;
    const hint =
      wait.exchange || wait.isLogged || at
        ? ""
        : " A debug log that holds its requests would show what is being retried or polled.";
    const message = `${senderText(work)} was still ${doingText(work, wait)}: ${why.replace(/\.$/, "")}.${hint}`;
    return { code: "in-flight", message, file: wait.at.file, line: wait.at.line };
  });
  const more = inFlight.length - MOST_NAMED;
  return more > 0
    ? [...notes, { code: "in-flight", message: `${counted(more, "more was", "more were")} in flight too.` }]
    : notes;
}
