import type { Coverage } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import type { Json } from "../model/value.js";

export const SIDES = ["before", "after"] as const;
export type Side = (typeof SIDES)[number];
export type Both<T> = Record<Side, T>;

/** Why a value that differs says nothing about the two runs. */
export type Noise = "token" | "supplied" | "generated" | "time" | "retried" | "order" | "spelling" | "carried";

/** Why two values differ. `unexplained`: they look like generated ids, but the logs do not show where they came from. */
export type Reason = Noise | "unexplained";

/** The call that a difference is in. Where both logs have it, it is named as in the later one. */
export interface CallSite {
  /** Missing where neither log shows whose call it is. */
  address?: string;
  unit?: string;
  method: string;
  path: string;
  action?: string;
  before_line?: number;
  after_line?: number;
}

/** An element of a list, by its index in each run. */
export interface Move {
  from: number;
  to: number;
}

interface MayBeUncertain {
  /** It may come only from generated ids. The logs do not show whether the ids were generated or chosen. */
  uncertain?: true;
}

interface SentValues extends CallSite {
  /** Dotted, `?name` for a query parameter, or `(header) name`. */
  field: string;
  before?: Json;
  after?: Json;
}

/** One leaf or header of a write, or a list in another order. A side that did not send it is left out. */
export interface FieldDifference extends SentValues, MayBeUncertain {
  kind: "field";
  /** For a list in another order, which `before` and `after` then hold: the fewest elements whose moving explains it. */
  moved?: Move[];
  /** What the API returned afterwards differs in this field too. */
  read_back?: true;
}

/** A leaf that differs, and was set aside. */
export interface NoiseDifference extends SentValues {
  kind: "noise";
  reason: Noise;
}

/** A write that only one run made. */
export interface CallDifference extends CallSite {
  kind: "call";
  call: "added" | "gone";
  status?: number;
}

/** A read that only one run made, or that asks in another way. */
export interface ReadDifference extends CallSite, MayBeUncertain {
  kind: "read";
  call: "added" | "gone" | "changed";
  status?: number;
  /** `(header) name`, if the read differs in that header. */
  field?: string;
  /** The segment of the path and the parameters that only this side has, or the header's value. */
  before?: string;
  after?: string;
}

/** The answers to the last try of a call. */
export interface StatusDifference extends CallSite {
  kind: "status";
  before: number;
  after: number;
}

/** The hosts of a write that went to another server, or its paths where they differ in case or in an id. */
export interface UrlDifference extends CallSite, MayBeUncertain {
  kind: "url";
  before: string;
  after: string;
}

export interface FindingDifference
  extends Pick<Finding, "rule" | "severity" | "message" | "address" | "unit" | "attribute" | "cause"> {
  kind: "finding";
  finding: "added" | "gone";
}

/** In milliseconds: a resource's change, or with no address, the run from its first request to its last. */
export interface TimeDifference {
  kind: "time";
  address?: string;
  unit?: string;
  before: number;
  after: number;
}

export interface VersionDifference {
  kind: "version";
  name: string;
  before: string;
  after: string;
}

export type Difference =
  | FieldDifference
  | CallDifference
  | StatusDifference
  | UrlDifference
  | ReadDifference
  | FindingDifference
  | TimeDifference
  | VersionDifference
  | NoiseDifference;

export interface LogSummary extends Pick<Coverage, "tool" | "providers" | "requests"> {
  file: string;
}

/** Two runs compared, with the keys that `diff --format json` gives it. */
export interface Comparison extends Both<LogSummary> {
  /** `inconclusive`: nothing that matters differs in what could be compared, and `notes` says what could not. */
  verdict: "different" | "same" | "inconclusive";
  /** The likeliest cause of a change in behaviour first. */
  differences: Difference[];
  /** Writes that both runs made. */
  compared_writes: number;
  /** Values that differ and were set aside. */
  noise: number;
  notes: string[];
}

/** Versions are the premise of a comparison, and time varies with the API's load, so neither decides it. */
export function matters({ kind }: Difference): boolean {
  return kind !== "version" && kind !== "time" && kind !== "noise";
}

export function isUncertain(difference: Difference): boolean {
  return "uncertain" in difference && difference.uncertain === true;
}

export function otherSide(side: Side): Side {
  return side === "before" ? "after" : "before";
}

export function onBoth<T>(make: (side: Side) => T): Both<T> {
  return { before: make("before"), after: make("after") };
}
