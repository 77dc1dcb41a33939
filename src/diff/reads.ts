import { type Call, forEachArgument, ownerOf, segmentsOf, siteOf } from "./call.js";
import { type Both, type Difference, onBoth, otherSide, SIDES, type Side } from "./difference.js";
import type { NoiseJudge } from "./noise.js";
import { Pairing } from "./pairing.js";
import type { Recording } from "./recording.js";
import { isPagingName, isTokenName } from "./shapes.js";

interface Read {
  call: Call;
  /** Of its path, without any id. */
  segments: string[];
  /** Its verb, path and arguments, without the ids that only this run has. */
  question: string;
  /** Each argument as `name=value`, by the same without any id. */
  asked: Map<string, string>;
}

function readOf(call: Call, side: Side, judge: NoiseJudge): Read {
  const segments = (broadly: boolean): string[] =>
    segmentsOf(call).map((segment) => judge.masked(side, segment, broadly));
  const exact = new Set<string>();
  const asked = new Map<string, string>();
  forEachArgument(call, (leaf, name) => {
    if (isPagingName(name) || isTokenName(name)) return;
    // An API's version may look like a date.
    const masked = (broadly: boolean): string =>
      `${name}=${/^\??(?:api.?)?version$/i.test(name) ? leaf : judge.masked(side, String(leaf), broadly)}`;
    exact.add(masked(false));
    asked.set(masked(true), `${name.replace(/^\?/, "")}=${leaf}`);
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

/** The status of the last try of each read must be one that the other run's like reads never ended with. */
function statusChanges(groups: Both<Map<string, Read[]>>, reported: Set<Call>): Difference[] {
  return [...groups.after].flatMap(([key, afters]): Difference[] => {
    const answered = (reads: Read[] = []): Call[] => reads.map(({ call }) => call).filter(({ status }) => status);
    const calls = { before: answered(groups.before.get(key)), after: answered(afters) };
    // A conditional read is answered with 304 or with 200, as the cache has it.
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
  const asked = [...own.asked].flatMap(([key, text]) => (other.asked.has(key) ? [] : text));
  return [segments.join(""), asked.join("&")].filter(Boolean).join(" ") || undefined;
}

/** The last segment of a path says what is read, unless an action does. Any other may be a name or a version. */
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

/** Reads are compared as sets: how often one is made, and in what order, depends on timing. */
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
    ...SIDES.flatMap((side) =>
      [...pairing.unpaired[side]].map(({ call }): Difference => {
        const change = side === "before" ? "gone" : "added";
        return { kind: "read", ...siteOf({ [side]: call }), call: change, status: call.status };
      }),
    ),
  ];
}
