import { type Call, forEachArgument, ownerOf, segmentsOf, siteOf } from "./call.js";
import { type Both, type Difference, onBoth, otherSide, SIDES, type Side } from "./difference.js";
import type { NoiseJudge } from "./noise.js";
import type { Recording } from "./recording.js";
import { isPagingName, isTokenName } from "./shapes.js";

interface Read {
  call: Call;
  /** Its verb and path, without any id. */
  endpoint: string;
  /** Its verb, path and arguments, without the ids that only this run has. */
  question: string;
  /** Each argument as `name=value`, by the same without any id. */
  asked: Map<string, string>;
}

function readOf(call: Call, side: Side, judge: NoiseJudge): Read {
  const pathOf = (broadly: boolean): string =>
    [call.unit, call.verb, ...segmentsOf(call).map((segment) => judge.masked(side, segment, broadly))].join("/");
  const exact = new Set<string>();
  const asked = new Map<string, string>();
  forEachArgument(call, (leaf, name) => {
    if (isPagingName(name) || isTokenName(name)) return;
    exact.add(`${name}=${judge.masked(side, String(leaf), false)}`);
    // A date here is an API's version, and the mask would hide it.
    const value =
      /^\d{4}-\d\d-\d\d(?:-\w+)?$/.test(String(leaf)) && /version/i.test(name)
        ? leaf
        : judge.masked(side, String(leaf), true);
    if (value === leaf) exact.add(`${name}=${leaf}`);
    asked.set(`${name}=${value}`, `${name.replace(/^\?/, "")}=${leaf}`);
  });
  return { call, endpoint: pathOf(true), question: [pathOf(false), ...[...exact].sort()].join("\n"), asked };
}

function indexed(reads: readonly Read[], keyOf: (read: Read) => string): Map<string, Read[]> {
  const index = new Map<string, Read[]>();
  for (const read of reads) {
    const key = keyOf(read);
    if (!index.get(key)?.push(read)) index.set(key, [read]);
  }
  return index;
}

const ownEndpoint = ({ call, endpoint }: Read): string => `${ownerOf(call)}\n${endpoint}`;
const ownQuestion = (read: Read): string => [ownEndpoint(read), ...[...read.asked.keys()].sort()].join("\n");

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
  return [...own.asked].flatMap(([key, text]) => (other.asked.has(key) ? [] : text)).join("&") || undefined;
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
  const lone = onBoth((side) => {
    const other = otherSide(side);
    const isInOther = (read: Read): boolean =>
      byQuestion[other].has(read.question) || byOwnQuestion[other].has(ownQuestion(read));
    return indexed(
      reads[side].filter((read) => !isInOther(read)),
      ownEndpoint,
    );
  });
  const reported = new Set<Call>();
  const differences = [...statusChanges(byOwnQuestion, reported), ...statusChanges(byQuestion, reported)];
  for (const [key, afters] of lone.after) {
    const befores = lone.before.get(key) ?? [];
    const count = Math.min(befores.length, afters.length);
    const earlier = befores.splice(0, count);
    for (const [index, after] of afters.splice(0, count).entries()) {
      const before = earlier[index] ?? after;
      const site = siteOf({ before: before.call, after: after.call });
      const asked = { before: askedOnlyBy(before, after), after: askedOnlyBy(after, before) };
      if (asked.before || asked.after) differences.push({ kind: "read", ...site, call: "changed", ...asked });
      const [was, now] = [before.call.status, after.call.status];
      if (was && now && was !== now && Math.max(was, now) >= 400 && !reported.has(after.call))
        differences.push({ kind: "status", ...site, before: was, after: now });
    }
  }
  for (const side of SIDES) {
    for (const { call } of [...lone[side].values()].flat()) {
      const change = side === "before" ? "gone" : "added";
      differences.push({ kind: "read", ...siteOf({ [side]: call }), call: change, status: call.status });
    }
  }
  return differences;
}
