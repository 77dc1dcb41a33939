import { waitOf } from "../api/waits.js";
import { partsOf } from "../model/address.js";
import { hasFailed, type Request, sameRequest } from "../model/exchange.js";
import type { InFlight, Operation, Wait } from "../model/operation.js";
import type { Moment } from "../model/position.js";
import { serves } from "./attribution/candidates.js";
import type { RequestGroup } from "./attribution/request-group.js";
import { GraphWaits } from "./graph-waits.js";
import type { OpenExchange } from "./open-exchange.js";
import type { OpenOperation } from "./open-operation.js";
import type { OpenOperations } from "./open-operations.js";
import type { RunErrors } from "./run-errors.js";
import type { RunTiming } from "./timing.js";
import type { Traffic } from "./traffic.js";

/**
 * Whether the requests alone show that their sender is still running. This is needed where no line would mark its end.
 */
function isOngoing({ on, exchange, tries, lasted = 0 }: Wait, now: number | undefined): boolean {
  if (on === "response" || on === "unknown") return on === "response";
  const quiet = (now ?? 0) - (exchange?.response?.at.time ?? now ?? 0);
  const busy = lasted - quiet;
  // A back-off doubles, so its next pause may be as long as all earlier ones together. A poll has a steady interval.
  if (on === "retry") return quiet <= 10_000 + 2 * busy;
  return tries > 2 && busy >= 2_000 && quiet <= 5_000 + (3 * busy) / tries;
}

/** What an open operation waits for, if the log shows that it has not finished. */
function waitOfOpen(open: OpenOperation, now: number | undefined): Wait | undefined {
  const { state, exchanges } = open;
  const start = state.start ?? exchanges[0]?.request.at;
  if (open.ended || !start) return undefined;
  const wait = waitOf(exchanges, now, open.progressAt ?? start);
  const elapsed = Math.max(state.elapsed ?? 0, (now ?? 0) - (start.time ?? now ?? 0));
  // The console prints a completion line for everything but a refresh.
  const isOnConsole = open.progressAt !== undefined || (open.onConsole && state.kind !== "refresh");
  return isOnConsole || isOngoing(wait, now) ? { ...wait, elapsed: elapsed || undefined } : undefined;
}

/**
 * The last requests that may be one operation's. With neither times nor an RPC's id, only adjacency shows that: a probe
 * that fails once in every refresh has other calls that succeed between its tries.
 */
function consecutive(exchanges: readonly OpenExchange[], successes: number): readonly OpenExchange[] {
  const last = exchanges.at(-1);
  if (!last || last.request.call.rpcId || last.request.at.time !== undefined || !hasFailed(last)) return exchanges;
  return exchanges.filter(({ successesBefore }) => successesBefore === successes);
}

/** What unattributed requests are waiting for. Groups with equal requests are taken to be tries of one call. */
function waitsOfGroups(traffic: Traffic, now: number | undefined): Map<RequestGroup, Wait> {
  const series: RequestGroup[][] = [];
  for (const group of traffic.attributor.groups) {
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
        consecutive(
          tries.flatMap(({ exchanges }) => exchanges),
          traffic.successes,
        ),
        now,
        last.facts.request.at,
      );
    // Several resources may make the same read, so a few equal reads in separate groups are not a poll.
    if (wait && isOngoing(wait, now) && (wait.on !== "poll" || tries.length === 1 || wait.tries >= 10))
      waits.set(last, wait);
  }
  return waits;
}

function mayBeOf({ facts, candidates }: RequestGroup, address: string): boolean {
  const { provider, resourceType } = facts.request.call;
  if (!resourceType) return serves(provider, partsOf(address).provider);
  return candidates.some(({ state }) => state.address === address);
}

export interface WatchedRun {
  /** Whether the input is a few pasted lines, in which a request may lack its response for no other reason. */
  isExcerpt(request: Request): boolean;
  snapshotOf(open: OpenOperation): Operation;
}

/** Works out what a run has in flight. It reads the run's parts, and changes no operation. */
export class Watch {
  readonly graph = new GraphWaits();
  /** What unattributed requests were waiting for when the run stopped. */
  private groupWaits = new Map<RequestGroup, Wait>();

  constructor(
    private readonly operations: OpenOperations,
    private readonly traffic: Traffic,
    private readonly timing: RunTiming,
    private readonly errors: RunErrors,
    private readonly run: WatchedRun,
  ) {}

  /** Whether the input has debug entries, and not only console output. */
  get isLogged(): boolean {
    return this.timing.isLogged || this.graph.latest().length > 0;
  }

  /** `ahead` is the time since the last line came, in milliseconds. */
  inFlight(unit: string | undefined, ahead = 0): InFlight[] {
    const [ofOperations, ofGroups] = this.waits(ahead);
    return [
      ...[...ofOperations].map(([open, wait]): InFlight => {
        const { kind, address, action, start } = open.state;
        return {
          kind,
          unit,
          address,
          action,
          start,
          exchanges: open.exchanges,
          wait,
          snapshot: () => this.run.snapshotOf(open),
        };
      }),
      ...[...ofGroups].map(([{ exchanges }, wait]): InFlight => ({ kind: "message", unit, exchanges, wait })),
    ];
  }

  /** The run has stopped. Returns what each operation was waiting for, and remembers the same for the groups. */
  stop(): Map<OpenOperation, Wait> {
    const [ofOperations, ofGroups] = this.waits(0);
    this.groupWaits = ofGroups;
    return ofOperations;
  }

  waitOfGroup(group: RequestGroup): Wait | undefined {
    return this.groupWaits.get(group);
  }

  /** The wait of an operation that only its own error, such as "context canceled", shows to have been interrupted. */
  waitOfHalted({ state, exchanges }: OpenOperation, interruptedAt: Moment): Wait | undefined {
    const { halted } = this.errors;
    const { address = "", start = interruptedAt } = state;
    // A replacement is two operations at one address, and the error belongs to the later one.
    if (!halted.has(address) || this.operations.at(address)) return undefined;
    const [group, ...others] = [...this.groupWaits.keys()].filter((candidate) => mayBeOf(candidate, address));
    if (group && !others.length && [...halted].filter((other) => mayBeOf(group, other)).length === 1) {
      const wait = this.groupWaits.get(group);
      this.groupWaits.delete(group);
      return wait;
    }
    const elapsed = (interruptedAt.time ?? 0) - (start.time ?? interruptedAt.time ?? 0);
    return { ...waitOf(exchanges, interruptedAt.time, start), elapsed: Math.max(0, elapsed) };
  }

  private waits(ahead: number): [Map<OpenOperation, Wait>, Map<RequestGroup, Wait>] {
    const { operations, traffic, timing, errors } = this;
    const now = timing.end === undefined ? undefined : timing.end + ahead;
    const isStillWaiting = ({ on, exchange }: Wait): boolean => on !== "response" || !traffic.mayBeAnswered(exchange);
    const { isLogged } = this;
    const ofOperations = new Map<OpenOperation, Wait>();
    for (const open of operations.active) {
      const wait = errors.hasLost(open.state.address) ? undefined : waitOfOpen(open, now);
      if (wait && isStillWaiting(wait)) ofOperations.set(open, { ...wait, isLogged });
      else if (wait && open.onConsole) ofOperations.set(open, { ...wait, on: "unknown" });
    }
    // An unattributed call without an id is not hanging if later calls were answered. Its response was only not
    // recognised.
    const hasLostResponse = ({ candidates }: RequestGroup, { on, tries, exchange }: Wait): boolean =>
      on === "response" &&
      tries < 3 &&
      !!exchange &&
      (this.run.isExcerpt(exchange.request) ||
        (!candidates.length &&
          !exchange.request.call.rpcId &&
          !exchange.request.call.pairId &&
          traffic.lastAnswered > exchange.request.at.line));
    const ofGroups = [...waitsOfGroups(traffic, now)].filter(
      ([group, wait]) =>
        isStillWaiting(wait) && !timing.hasSenderExited(group.facts.request) && !hasLostResponse(group, wait),
    );
    return [ofOperations, new Map(ofGroups)];
  }
}
