import { callPathSegments, forEachArgument, type RecordedCall, resourceKeyOf, siteOf } from "./call.js";
import { type Both, type CallSite, type Difference, onBoth, otherSide, RUN_SIDES, type RunSide } from "./difference.js";
import { type FieldChanges, fieldChanges } from "./fields.js";
import { lacksHeaders } from "./headers.js";
import { distanceOf, type LeafChange, ROOT } from "./leaves.js";
import { IN_PATH, type NoiseJudge } from "./noise.js";
import { type MatchedPair, Pairing } from "./pairing.js";
import { withReadBack } from "./read-back.js";
import type { Recording } from "./recording.js";
import { sharedEnds } from "./shared-ends.js";
import { SharedObjects, withoutCarriedOver } from "./shared-objects.js";

interface WriteMatch extends FieldChanges {
  distance: number;
  /** The paths differ in an id that the logs do not explain. */
  hasOtherId: boolean;
}

/**
 * Identical writes with no known resource may come from several resources, so they are listed once for each success.
 */
interface Write extends RecordedCall {
  isRepeat?: boolean;
}

export interface WriteComparison {
  differences: Difference[];
  compared: number;
  /** The number of pairs in which a body is truncated or not in the log. */
  partial: number;
  /** The number of pairs for which only one log shows the headers. */
  withoutHeaders: number;
}

function hasReadableBody({ body }: RecordedCall): boolean {
  return body.state === "whole" || body.state === "truncated";
}

function overlapOf({ before, after }: Both<RecordedCall>): number {
  const { head, tail } = sharedEnds(before.body.text, after.body.text);
  return head + tail + Number(before.address === after.address);
}

function writesOf({ writes }: Recording): Write[] {
  const calls = [...writes.values()].sort((one, other) => one.line - other.line);
  const repeatsOf = (call: RecordedCall): Write[] =>
    Array.from({ length: call.address ? 0 : call.successes - 1 }, () => ({ ...call, isRepeat: true }));
  return [...calls, ...calls.flatMap(repeatsOf)];
}

class WriteMatcher {
  private readonly shared: Both<SharedObjects>;

  constructor(
    private readonly runs: Both<Recording>,
    private readonly judge: NoiseJudge,
  ) {
    this.shared = onBoth((side) => new SharedObjects(runs[side]));
  }

  /**
   * Content takes priority over the resource, because either log may attribute a request to a similar resource, or to
   * none.
   */
  pair(): Pairing<Write, WriteMatch> {
    const pairing = new Pairing<Write, WriteMatch>(
      onBoth((side) => writesOf(this.runs[side])),
      (call, side) => this.featuresOf(call, side),
    );
    const hasUnreadable = RUN_SIDES.some((side) => ![...this.runs[side].writes.values()].every(hasReadableBody));
    const text = ({ unit, verb, path, query, body }: RecordedCall): string =>
      [unit, verb, path, query, body.text].join("\n");
    const kind = (call: RecordedCall): string => `${call.unit} ${call.verb} ${callPathSegments(call).length}`;
    const ownKind = (call: RecordedCall): string | undefined => call.address && `${call.address} ${kind(call)}`;
    const alike = (calls: Both<RecordedCall>): WriteMatch | undefined => this.match(calls);
    const equal = (calls: Both<RecordedCall>): WriteMatch | undefined => {
      const match = this.match(calls);
      return match && match.distance < 1 && hasReadableBody(calls.before) === hasReadableBody(calls.after)
        ? match
        : undefined;
    };
    // An unreadable body would match anything, so it is paired with the remaining write that shares the most text with
    // it.
    const unreadable = (calls: Both<RecordedCall>): WriteMatch | undefined => {
      const match =
        RUN_SIDES.every((side) => hasReadableBody(calls[side])) || !this.mayBeConfused(calls)
          ? undefined
          : alike(calls);
      return match && { ...match, distance: 1 / (1 + overlapOf(calls)) };
    };
    pairing.round((call, side) => this.shared[side].ownPartOf(call), equal);
    pairing.round((call) => `${call.address} ${text(call)}`, alike);
    pairing.round(ownKind, equal);
    pairing.round(text, alike);
    pairing.round(
      (call, side) => `${kind(call)} ${this.outlineOf(call, side)}`,
      (calls) => (this.mayBeConfused(calls) ? equal(calls) : undefined),
    );

    if (hasUnreadable) pairing.round(kind, unreadable);
    pairing.round(ownKind, alike);
    pairing.round(kind, (calls) => (calls.before.address && calls.after.address ? undefined : alike(calls)));
    const object = ({ unit, method, verb, path }: RecordedCall): string | undefined =>
      method === "POST" ? undefined : `${unit} ${verb} ${path}`;
    pairing.round(object, (calls) => (this.mayBeConfused(calls) ? alike(calls) : undefined));
    for (const side of RUN_SIDES) this.dropUncertain(pairing, side);
    return pairing;
  }

  /** A key that two writes with no real difference share. It limits how many pairs are compared in full. */
  private outlineOf(call: RecordedCall, side: RunSide): string {
    if (call.body.state !== "whole" || this.shared[side].basisOf(call)) return "";
    const leaves = new Set<string>();
    forEachArgument(call, (leaf, name) => leaves.add(typeof leaf === "boolean" ? `${name}=${leaf}` : name));
    return [...leaves].sort().join();
  }

  /** Drops an unpaired write if it was only sent again, or if its counterpart may be garbled in the other log. */
  private dropUncertain({ pairs, unpaired }: Pairing<Write, WriteMatch>, side: RunSide): void {
    const other = otherSide(side);
    const placeOf = (call: RecordedCall): string => `${resourceKeyOf(call)} ${call.verb} ${call.path}`;
    const counterparts = new Map(pairs.map((pair) => [placeOf(pair[side]), pair[other]]));
    const verbs = new Set(pairs.map((pair) => pair[other].verb));
    for (const call of unpaired[side]) {
      const counterpart = call.address ? counterparts.get(placeOf(call)) : undefined;
      const match = counterpart && this.match(onBoth((own) => (own === side ? call : counterpart)));
      const isResent =
        match?.distance === 0 && match.changes.every(({ noise }) => noise !== "supplied" && noise !== "generated");
      if (call.isRepeat || isResent) unpaired[side].delete(call);
    }
    const doubtful = [...unpaired[side]].filter(({ verb }) => verbs.has(verb));
    // Two garbled bodies match each other, although they may belong to different writes.
    const garbledPairs = pairs.filter((pair) =>
      RUN_SIDES.every((own) => !hasReadableBody(pair[own]) && pair[own].body.text),
    ).length;
    if (doubtful.length <= this.runs[other].garbled + garbledPairs)
      for (const call of doubtful) unpaired[side].delete(call);
  }

  /**
   * Whether the two calls could be from the same resource. A resource that only one log names did not make the other
   * log's call.
   */
  private mayBeConfused(calls: Both<RecordedCall>): boolean {
    if (!calls.before.address || !calls.after.address) return true;
    return RUN_SIDES.every((side) => this.runs[otherSide(side)].owners.has(resourceKeyOf(calls[side])));
  }

  private match(calls: Both<RecordedCall>): WriteMatch | undefined {
    const segments = onBoth((side) => callPathSegments(calls[side]));
    let hasOtherId = false;
    for (const [index, before] of segments.before.entries()) {
      const after = segments.after[index] ?? "";
      if (before.toLowerCase() === after.toLowerCase()) continue;
      const reason = this.judge.reasonFor(IN_PATH, { before, after }, calls);
      if (!reason) return undefined;
      hasOtherId ||= reason === "unexplained";
    }
    const found = fieldChanges(calls, this.judge);
    const { before, after } = onBoth((side) => distanceOf(found.changes) && this.shared[side].basisOf(calls[side]));
    const changes = before && after ? withoutCarriedOver(found.changes, { before, after }) : found.changes;
    const inPath = hasOtherId ? [{ ...ROOT, isUncertain: true }] : [];
    return { ...found, changes, hasOtherId, distance: distanceOf([...changes, ...inPath]) };
  }

  private featuresOf(call: RecordedCall, side: RunSide): string[] {
    const features = call.address ? [call.address] : [];
    const add = (leaf: unknown, name: string): number =>
      features.push(`${name}=${this.judge.creatorContentOf(side, String(leaf)) ?? leaf}`);
    for (const segment of callPathSegments(call)) add(segment, "");
    forEachArgument(call, add);
    return features;
  }
}

function fieldDifference(change: LeafChange, site: CallSite): Difference {
  const { field, before, after, noise, reordering } = change;
  if (noise) return { kind: "noise", ...site, field, ...(!reordering && { before, after }), reason: noise };
  return {
    kind: "field",
    ...site,
    field,
    before,
    after,
    moved: reordering?.moves,
    read_back: change.isReadBack || undefined,
    uncertain: change.isUncertain || undefined,
  };
}

function differencesOf(pair: MatchedPair<Write, WriteMatch>, runs: Both<Recording>, judge: NoiseJudge): Difference[] {
  const site = siteOf(pair);
  const responses = onBoth((side) => runs[side].outcomes.after(pair[side]));
  const differences = withReadBack(pair.match.changes, responses).map((change) => fieldDifference(change, site));
  const { before, after } = onBoth((side) => pair[side].status);
  if (before && after && before !== after) differences.push({ kind: "status", ...site, before, after });
  const hosts = onBoth((side) => pair[side].host);
  if (hosts.before && hosts.after && hosts.before !== hosts.after) {
    const reason = judge.reasonFor(IN_PATH, hosts, pair);
    if (!reason || reason === "unexplained")
      differences.push({ kind: "url", ...site, ...hosts, uncertain: reason && true });
  }
  const paths = onBoth((side) => pair[side].path);
  if (pair.match.hasOtherId) differences.push({ kind: "url", ...site, ...paths, uncertain: true });
  else if (paths.before !== paths.after && paths.before.toLowerCase() === paths.after.toLowerCase())
    differences.push({ kind: "url", ...site, ...paths });
  return differences;
}

export function compareWrites(runs: Both<Recording>, judge: NoiseJudge): WriteComparison {
  const { pairs, unpaired } = new WriteMatcher(runs, judge).pair();
  const distinct = pairs.filter(({ before, after }) => !before.isRepeat || !after.isRepeat);
  const calls = RUN_SIDES.flatMap((side) =>
    [...unpaired[side]].map(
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
    differences: [...distinct.flatMap((pair) => differencesOf(pair, runs, judge)), ...calls],
    compared: distinct.length,
    partial: distinct.filter(({ match }) => match.isPartial).length,
    withoutHeaders: distinct.filter(lacksHeaders).length,
  };
}
