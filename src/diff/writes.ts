import { type Call, forEachArgument, objectPathOf, ownerOf, segmentsOf, siteOf } from "./call.js";
import { type Both, type Difference, onBoth, otherSide, SIDES, type Side } from "./difference.js";
import { type FieldChanges, fieldChanges, withoutCarriedOver } from "./fields.js";
import { realCount } from "./leaves.js";
import { IN_PATH, type NoiseJudge } from "./noise.js";
import { type Pair, Pairing } from "./pair-up.js";
import type { Recording } from "./recording.js";

interface Match extends FieldChanges {
  distance: number;
}

/** A distinct write with no resource may be that of several alike, so it stands here once for each success. */
interface Write extends Call {
  isRepeat?: boolean;
}

export interface WriteComparison {
  differences: Difference[];
  compared: number;
  /** Pairs of which a body is cut off or not in the log. */
  partial: number;
}

function writesOf({ writes }: Recording): Write[] {
  const calls = [...writes.values()].sort((one, other) => one.line - other.line);
  const repeatsOf = (call: Call): Write[] =>
    Array.from({ length: call.address ? 0 : call.successes - 1 }, () => ({ ...call, isRepeat: true }));
  return [...calls, ...calls.flatMap(repeatsOf)];
}

/** The objects that more than one resource writes to. */
function sharedObjectsOf({ writes }: Recording): Set<string> {
  const writers = new Map<string, Call>();
  const shared = new Set<string>();
  for (const call of writes.values()) {
    if (!call.basis) continue;
    const object = objectPathOf(call);
    const other = writers.get(object);
    if (other && (!call.address || other.address !== call.address)) shared.add(object);
    writers.set(object, call);
  }
  return shared;
}

class WriteMatcher {
  private readonly shared: Both<Set<string>>;

  constructor(
    private readonly runs: Both<Recording>,
    private readonly judge: NoiseJudge,
  ) {
    this.shared = onBoth((side) => sharedObjectsOf(runs[side]));
  }

  /** Content goes before the resource, since either log may give a request to a look-alike, or to none. */
  pair(): Pairing<Write, Match> {
    const pairing = new Pairing<Write, Match>(
      onBoth((side) => writesOf(this.runs[side])),
      (call, side) => this.featuresOf(call, side),
    );
    const text = ({ unit, verb, path, query, body }: Call): string => [unit, verb, path, query, body.text].join("\n");
    const kind = (call: Call): string => `${call.unit} ${call.verb} ${segmentsOf(call).length}`;
    const ownKind = (call: Call): string | undefined => call.address && `${call.address} ${kind(call)}`;
    const alike = (calls: Both<Call>): Match | undefined => this.match(calls);
    const equal = (calls: Both<Call>): Match | undefined => {
      const match = this.match(calls);
      return match?.distance === 0 ? match : undefined;
    };
    pairing.round((call) => `${call.address} ${text(call)}`, alike);
    pairing.round(ownKind, equal);
    pairing.round(text, alike);
    pairing.round(kind, (calls) => (this.mayBeConfused(calls) ? equal(calls) : undefined));
    pairing.round(ownKind, alike);
    pairing.round(kind, (calls) => (calls.before.address && calls.after.address ? undefined : alike(calls)));
    return pairing;
  }

  /** A resource that only one log names did not make the other log's call. */
  private mayBeConfused(calls: Both<Call>): boolean {
    if (!calls.before.address || !calls.after.address) return true;
    return SIDES.every((side) => this.runs[otherSide(side)].owners.has(ownerOf(calls[side])));
  }

  private match(calls: Both<Call>): Match | undefined {
    const segments = onBoth((side) => segmentsOf(calls[side]));
    const isOnePath = segments.before.every((before, index) => {
      const after = segments.after[index] ?? "";
      return before === after || this.judge.reasonFor(IN_PATH, { before, after }, calls);
    });
    if (!isOnePath) return undefined;
    const found = fieldChanges(calls, this.judge);
    const isShared = SIDES.every((side) => this.shared[side].has(objectPathOf(calls[side])));
    const changes = isShared && realCount(found.changes) ? withoutCarriedOver(found.changes, calls) : found.changes;
    return { ...found, changes, distance: realCount(changes) };
  }

  private featuresOf(call: Call, side: Side): string[] {
    const features = call.address ? [call.address] : [];
    const add = (leaf: unknown, name: string): number =>
      features.push(`${name}=${this.judge.makerOf(side, String(leaf)) ?? leaf}`);
    for (const segment of segmentsOf(call)) add(segment, "");
    forEachArgument(call, add);
    return features;
  }
}

function differencesOf(pair: Pair<Write, Match>, judge: NoiseJudge): Difference[] {
  const site = siteOf(pair);
  const differences = pair.match.changes.map(
    ({ field, before, after, noise }): Difference =>
      noise
        ? { kind: "noise", ...site, field, before, after, reason: noise }
        : { kind: "field", ...site, field, before, after },
  );
  const { before, after } = onBoth((side) => pair[side].status);
  if (before && after && before !== after) differences.push({ kind: "status", ...site, before, after });
  const hosts = onBoth((side) => pair[side].host);
  if (hosts.before && hosts.after && hosts.before !== hosts.after && !judge.reasonFor(IN_PATH, hosts, pair))
    differences.push({ kind: "host", ...site, ...hosts });
  return differences;
}

export function compareWrites(runs: Both<Recording>, judge: NoiseJudge): WriteComparison {
  const { pairs, unpaired } = new WriteMatcher(runs, judge).pair();
  const distinct = pairs.filter(({ before, after }) => !before.isRepeat || !after.isRepeat);
  const calls = SIDES.flatMap((side) =>
    [...unpaired[side]]
      .filter(({ isRepeat }) => !isRepeat)
      .map(
        (call): Difference => ({
          kind: "call",
          ...siteOf({ [side]: call }),
          call: side === "before" ? "gone" : "added",
          status: call.status,
        }),
      ),
  );
  distinct.sort((one, other) => one.after.line - other.after.line);
  return {
    differences: [...distinct.flatMap((pair) => differencesOf(pair, judge)), ...calls],
    compared: distinct.length,
    partial: distinct.filter(({ match }) => match.isPartial).length,
  };
}
