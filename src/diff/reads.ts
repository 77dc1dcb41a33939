import { callPathSegments, forEachArgument, type RecordedCall, resourceKeyOf, siteOf } from "./call.js";
import { type Both, type Difference, isUncertain, onBoth, otherSide, RUN_SIDES, type RunSide } from "./difference.js";
import { headerChanges } from "./headers.js";
import { IN_PATH, type NoiseJudge } from "./noise.js";
import { Pairing } from "./pairing.js";
import type { Recording } from "./recording.js";
import { isPagingName, isTokenName } from "./shapes.js";

interface ComparableRead {
  call: RecordedCall;
  /** The path segments, with ids masked. */
  segments: string[];
  /** Identifies the read: its verb, path and arguments, with the ids that only this run has masked. */
  key: string;
  /** The arguments, keyed by `name=value` with ids masked. */
  args: Map<string, { name: string; value: string }>;
}

function readOf(call: RecordedCall, side: RunSide, judge: NoiseJudge): ComparableRead {
  const segments = (broadly: boolean): string[] =>
    callPathSegments(call).map((segment) => judge.masked(side, segment, broadly));
  const exact = new Set<string>();
  const args: ComparableRead["args"] = new Map();
  forEachArgument(call, (leaf, name) => {
    if (isPagingName(name) || isTokenName(name)) return;
    // An API version may look like a date, and must not be masked as one.
    const masked = (broadly: boolean): string =>
      `${name}=${/^\??(?:api.?)?version$/i.test(name) ? leaf : judge.masked(side, String(leaf), broadly)}`;
    exact.add(masked(false));
    args.set(masked(true), { name: name.replace(/^\?/, ""), value: String(leaf) });
  });
  const key = [call.unit, call.verb, ...segments(false), ...[...exact].sort()].join("\n");
  return { call, segments: segments(true), key, args };
}

function indexed(
  reads: readonly ComparableRead[],
  keyOf: (read: ComparableRead) => string,
): Map<string, ComparableRead[]> {
  const index = new Map<string, ComparableRead[]>();
  for (const read of reads) {
    const key = keyOf(read);
    if (!index.get(key)?.push(read)) index.set(key, [read]);
  }
  return index;
}

function resourceReadKey({ call, segments, args }: ComparableRead): string {
  return [resourceKeyOf(call), call.verb, ...segments, ...[...args.keys()].sort()].join("\n");
}

/**
 * Reports a status change only if no read in the group ended with a status that the other run's group also ended with.
 */
function statusChanges(groups: Both<Map<string, ComparableRead[]>>, reported: Set<RecordedCall>): Difference[] {
  return [...groups.after].flatMap(([key, afters]): Difference[] => {
    const withStatus = (reads: ComparableRead[] = []): RecordedCall[] =>
      reads.map(({ call }) => call).filter(({ status }) => status);
    const calls = { before: withStatus(groups.before.get(key)), after: withStatus(afters) };
    // A conditional read returns 304 or 200 depending on the cache, so all statuses below 400 count as the same.
    const outcomeOf = ({ status = 0 }: RecordedCall): number => (status < 400 ? 200 : status);
    const earlier = new Set(calls.before.map(outcomeOf));
    const [before, after] = [calls.before.at(-1), calls.after.at(-1)];
    if (
      !before?.status ||
      !after?.status ||
      calls.after.some((call) => earlier.has(outcomeOf(call)) || reported.has(call))
    )
      return [];
    for (const call of calls.after) reported.add(call);
    return [{ kind: "status", ...siteOf({ before, after }), before: before.status, after: after.status }];
  });
}

function partsOnlyIn(own: ComparableRead, other: ComparableRead): string | undefined {
  const segments = own.segments.flatMap((segment, index) =>
    segment === other.segments[index] ? [] : `/${callPathSegments(own.call)[index]}`,
  );
  const args = [...own.args].flatMap(([key, { name, value }]) => (other.args.has(key) ? [] : `${name}=${value}`));
  return [segments.join(""), args.join("&")].filter(Boolean).join(" ") || undefined;
}

/**
 * The distance between two reads, if they can be the same read. The last path segment must match unless the action
 * does, because it says what is read. Any other segment may be a name or a version.
 */
function readDistance({ before, after }: Both<ComparableRead>): { distance: number } | undefined {
  const differing = before.segments.flatMap((segment, index) =>
    segment.toLowerCase() === after.segments[index]?.toLowerCase() ? [] : index,
  );
  const isNamed = before.call.action !== undefined && before.call.action === after.call.action;
  if (differing.length > (after.call.address ? 1 : 0) || (differing[0] === after.segments.length - 1 && !isNamed))
    return undefined;
  return { distance: differing.length * 100 + [...before.args.keys()].filter((key) => !after.args.has(key)).length };
}

function changesOf({ before, after }: Both<ComparableRead>, reported: Set<RecordedCall>): Difference[] {
  const site = siteOf({ before: before.call, after: after.call });
  const args = { before: partsOnlyIn(before, after), after: partsOnlyIn(after, before) };
  const changes: Difference[] = args.before || args.after ? [{ kind: "read", ...site, call: "changed", ...args }] : [];
  const [was, now] = [before.call.status, after.call.status];
  if (was && now && was !== now && Math.max(was, now) >= 400 && !reported.has(after.call))
    changes.push({ kind: "status", ...site, before: was, after: now });
  return changes;
}

function headerDifferences(calls: Both<RecordedCall>, judge: NoiseJudge): Difference[] {
  // Whether a read is conditional depends on the client's cache.
  const changes = headerChanges(calls, judge).filter(({ noise, name }) => !noise && !name.startsWith("if-"));
  return changes.map(({ field, before, after, isUncertain }) => ({
    kind: "read",
    ...siteOf(calls),
    call: "changed",
    field,
    before: before?.toString(),
    after: after?.toString(),
    uncertain: isUncertain || undefined,
  }));
}

/** Reports two reads that are equal apart from their ids, if the logs do not show where those ids came from. */
function idDifferences(reads: Both<ComparableRead>, judge: NoiseJudge): Difference[] {
  const calls = onBoth((side) => reads[side].call);
  const shown = onBoth((): string[] => []);
  const compare = (name: string, values: Both<string>, lead: string): void => {
    if (judge.reasonFor(name, values, calls) !== "unexplained") return;
    for (const side of RUN_SIDES) shown[side].push(lead + values[side]);
  };
  const segments = onBoth((side) => callPathSegments(calls[side]));
  for (const [index, before] of segments.before.entries())
    compare(IN_PATH, { before, after: segments.after[index] ?? before }, "/");
  for (const [key, { name, value }] of reads.before.args)
    compare(name, { before: value, after: reads.after.args.get(key)?.value ?? value }, `${name}=`);
  if (!shown.before.length) return [];
  return [
    { kind: "read", ...siteOf(calls), call: "changed", ...onBoth((side) => shown[side].join(" ")), uncertain: true },
  ];
}

/**
 * Compares the headers and ids of equivalent reads. Ids are compared only if each run has one such read, because
 * otherwise the log does not show which reads correspond.
 */
function changesAmongEquivalent(indexes: Both<Map<string, ComparableRead[]>>[], judge: NoiseJudge): Difference[] {
  const compared = new Set<ComparableRead>();
  return indexes.flatMap((groups) =>
    [...groups.after].flatMap(([key, afters]) => {
      const befores = groups.before.get(key) ?? [];
      const [before, after] = [befores.at(-1), afters.at(-1)];
      if (!before || !after || afters.some((read) => compared.has(read))) return [];
      for (const read of afters) compared.add(read);
      const areSole = befores.length === 1 && afters.length === 1;
      return [
        ...headerDifferences({ before: before.call, after: after.call }, judge).filter(
          (one) => areSole || !isUncertain(one),
        ),
        ...(areSole ? idDifferences({ before, after }, judge) : []),
      ];
    }),
  );
}

/** Compares reads as sets, because their number and order depend on timing. */
export function compareReads(runs: Both<Recording>, judge: NoiseJudge): Difference[] {
  const reads = onBoth((side) =>
    [...runs[side].reads.values()].sort((one, other) => one.line - other.line).map((call) => readOf(call, side, judge)),
  );
  const byKey = onBoth((side) => indexed(reads[side], ({ key }) => key));
  const byResourceKey = onBoth((side) =>
    indexed(
      reads[side].filter(({ call }) => call.address),
      resourceReadKey,
    ),
  );
  const isInOther = (read: ComparableRead, other: RunSide): boolean =>
    byKey[other].has(read.key) || byResourceKey[other].has(resourceReadKey(read));
  const unmatched = onBoth((side) => reads[side].filter((read) => !isInOther(read, otherSide(side))));
  const pairing = new Pairing(unmatched, ({ segments, args }) => [...segments, ...args.keys()]);
  const kindOf = ({ call, segments }: ComparableRead): string => `${call.unit} ${call.verb} ${segments.length}`;
  pairing.round((read) => `${read.call.address} ${kindOf(read)}`, readDistance);
  pairing.round(kindOf, (pair) =>
    pair.before.call.address && pair.after.call.address ? undefined : readDistance(pair),
  );
  const reported = new Set<RecordedCall>();
  return [
    ...statusChanges(byResourceKey, reported),
    ...statusChanges(byKey, reported),
    ...pairing.pairs.flatMap((pair) => changesOf(pair, reported)),
    ...pairing.pairs.flatMap(({ before, after }) =>
      headerDifferences({ before: before.call, after: after.call }, judge),
    ),
    ...changesAmongEquivalent([byResourceKey, byKey], judge),
    ...RUN_SIDES.flatMap((side) =>
      [...pairing.unpaired[side]].map(({ call }): Difference => {
        const change = side === "before" ? "gone" : "added";
        return { kind: "read", ...siteOf({ [side]: call }), call: change, status: call.status };
      }),
    ),
  ];
}
