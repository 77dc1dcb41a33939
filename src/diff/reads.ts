import { type Call, forEachArgument, ownerOf, segmentsOf, siteOf } from "./call.js";
import { type Both, type Difference, isUncertain, onBoth, otherSide, SIDES, type Side } from "./difference.js";
import { headerChanges } from "./headers.js";
import { IN_PATH, type NoiseJudge } from "./noise.js";
import { Pairing } from "./pairing.js";
import type { Recording } from "./recording.js";
import { isPagingName, isTokenName } from "./shapes.js";

interface Read {
  call: Call;
  /** The path segments, with ids masked. */
  segments: string[];
  /** Identifies the read: its verb, path and arguments, with the ids that only this run has masked. */
  question: string;
  /** The arguments, keyed by `name=value` with ids masked. */
  asked: Map<string, { name: string; value: string }>;
}

function readOf(call: Call, side: Side, judge: NoiseJudge): Read {
  const segments = (broadly: boolean): string[] =>
    segmentsOf(call).map((segment) => judge.masked(side, segment, broadly));
  const exact = new Set<string>();
  const asked: Read["asked"] = new Map();
  forEachArgument(call, (leaf, name) => {
    if (isPagingName(name) || isTokenName(name)) return;
    // An API version may look like a date, and must not be masked as one.
    const masked = (broadly: boolean): string =>
      `${name}=${/^\??(?:api.?)?version$/i.test(name) ? leaf : judge.masked(side, String(leaf), broadly)}`;
    exact.add(masked(false));
    asked.set(masked(true), { name: name.replace(/^\?/, ""), value: String(leaf) });
  });
  const question = [call.unit, call.verb, ...segments(false), ...[...exact].sort()].join("\n");
  return { call, segments: segments(true), question, asked };
}

function indexed(reads: readonly Read[], keyOf: (read: Read) => string): Map<string, Read[]> {
  const index = new Map<string, Read[]>();
  for (const read of reads) {
    const key = keyOf(read);
    if (!index.get(key)?.push(read)) index.set(key, [read]);
  }
  return index;
}

function ownQuestion({ call, segments, asked }: Read): string {
  return [ownerOf(call), call.verb, ...segments, ...[...asked.keys()].sort()].join("\n");
}

/**
 * Reports a status change only if no read in the group ended with a status that the other run's group also ended with.
 */
function statusChanges(groups: Both<Map<string, Read[]>>, reported: Set<Call>): Difference[] {
  return [...groups.after].flatMap(([key, afters]): Difference[] => {
    const answered = (reads: Read[] = []): Call[] => reads.map(({ call }) => call).filter(({ status }) => status);
    const calls = { before: answered(groups.before.get(key)), after: answered(afters) };
    // A conditional read returns 304 or 200 depending on the cache, so all statuses below 400 count as the same.
    const outcomeOf = ({ status = 0 }: Call): number => (status < 400 ? 200 : status);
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

function askedOnlyBy(own: Read, other: Read): string | undefined {
  const segments = own.segments.flatMap((segment, index) =>
    segment === other.segments[index] ? [] : `/${segmentsOf(own.call)[index]}`,
  );
  const asked = [...own.asked].flatMap(([key, { name, value }]) => (other.asked.has(key) ? [] : `${name}=${value}`));
  return [segments.join(""), asked.join("&")].filter(Boolean).join(" ") || undefined;
}

/**
 * The distance between two reads, if they can be the same read. The last path segment must match unless the action
 * does, because it says what is read. Any other segment may be a name or a version.
 */
function nearness({ before, after }: Both<Read>): { distance: number } | undefined {
  const differing = before.segments.flatMap((segment, index) =>
    segment.toLowerCase() === after.segments[index]?.toLowerCase() ? [] : index,
  );
  const isNamed = before.call.action !== undefined && before.call.action === after.call.action;
  if (differing.length > (after.call.address ? 1 : 0) || (differing[0] === after.segments.length - 1 && !isNamed))
    return undefined;
  return { distance: differing.length * 100 + [...before.asked.keys()].filter((key) => !after.asked.has(key)).length };
}

function changesOf({ before, after }: Both<Read>, reported: Set<Call>): Difference[] {
  const site = siteOf({ before: before.call, after: after.call });
  const asked = { before: askedOnlyBy(before, after), after: askedOnlyBy(after, before) };
  const changes: Difference[] =
    asked.before || asked.after ? [{ kind: "read", ...site, call: "changed", ...asked }] : [];
  const [was, now] = [before.call.status, after.call.status];
  if (was && now && was !== now && Math.max(was, now) >= 400 && !reported.has(after.call))
    changes.push({ kind: "status", ...site, before: was, after: now });
  return changes;
}

function headerDifferences(calls: Both<Call>, judge: NoiseJudge): Difference[] {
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
function idDifferences(reads: Both<Read>, judge: NoiseJudge): Difference[] {
  const calls = onBoth((side) => reads[side].call);
  const shown = onBoth((): string[] => []);
  const compare = (name: string, values: Both<string>, lead: string): void => {
    if (judge.reasonFor(name, values, calls) !== "unexplained") return;
    for (const side of SIDES) shown[side].push(lead + values[side]);
  };
  const segments = onBoth((side) => segmentsOf(calls[side]));
  for (const [index, before] of segments.before.entries())
    compare(IN_PATH, { before, after: segments.after[index] ?? before }, "/");
  for (const [key, { name, value }] of reads.before.asked)
    compare(name, { before: value, after: reads.after.asked.get(key)?.value ?? value }, `${name}=`);
  if (!shown.before.length) return [];
  return [
    { kind: "read", ...siteOf(calls), call: "changed", ...onBoth((side) => shown[side].join(" ")), uncertain: true },
  ];
}

/**
 * Compares the headers and ids of equivalent reads. Ids are compared only if each run has one such read, because
 * otherwise the log does not show which reads correspond.
 */
function changesAmongAlike(indexes: Both<Map<string, Read[]>>[], judge: NoiseJudge): Difference[] {
  const compared = new Set<Read>();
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
  const byQuestion = onBoth((side) => indexed(reads[side], ({ question }) => question));
  const byOwnQuestion = onBoth((side) =>
    indexed(
      reads[side].filter(({ call }) => call.address),
      ownQuestion,
    ),
  );
  const isInOther = (read: Read, other: Side): boolean =>
    byQuestion[other].has(read.question) || byOwnQuestion[other].has(ownQuestion(read));
  const lone = onBoth((side) => reads[side].filter((read) => !isInOther(read, otherSide(side))));
  const pairing = new Pairing(lone, ({ segments, asked }) => [...segments, ...asked.keys()]);
  const kindOf = ({ call, segments }: Read): string => `${call.unit} ${call.verb} ${segments.length}`;
  pairing.round((read) => `${read.call.address} ${kindOf(read)}`, nearness);
  pairing.round(kindOf, (pair) => (pair.before.call.address && pair.after.call.address ? undefined : nearness(pair)));
  const reported = new Set<Call>();
  return [
    ...statusChanges(byOwnQuestion, reported),
    ...statusChanges(byQuestion, reported),
    ...pairing.pairs.flatMap((pair) => changesOf(pair, reported)),
    ...pairing.pairs.flatMap(({ before, after }) =>
      headerDifferences({ before: before.call, after: after.call }, judge),
    ),
    ...changesAmongAlike([byOwnQuestion, byQuestion], judge),
    ...SIDES.flatMap((side) =>
      [...pairing.unpaired[side]].map(({ call }): Difference => {
        const change = side === "before" ? "gone" : "added";
        return { kind: "read", ...siteOf({ [side]: call }), call: change, status: call.status };
      }),
    ),
  ];
}
