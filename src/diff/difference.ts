import type { Coverage } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import type { Json } from "../model/value.js";

export const RUN_SIDES = ["before", "after"] as const;
export type RunSide = (typeof RUN_SIDES)[number];
export type Both<T> = Record<RunSide, T>;

/** Why a differing value is expected to vary between runs, and can be ignored. */
export type Noise = "token" | "supplied" | "generated" | "time" | "retried" | "order" | "spelling" | "carried";

/** Why two values differ. `unexplained`: they look like generated ids, but the logs do not show where they came from. */
export type Reason = Noise | "unexplained";

/** The call that contains a difference. If both logs have the call, its details come from the later log. */
export interface CallSite {
  /** Missing if neither log shows which resource made the call. */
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
  /** The difference may be due only to generated ids. The logs do not show whether the ids were generated or chosen. */
  uncertain?: true;
}

interface SentValues extends CallSite {
  /** A dotted path in the body, `?name` for a query parameter, or `(header) name`. */
  field: string;
  before?: Json;
  after?: Json;
}

/** A differing value or header of a write, or a reordered list. A side that did not send it is left out. */
export interface FieldDifference extends SentValues, MayBeUncertain {
  kind: "field";
  /** For a reordered list: the fewest moves that turn the list in `before` into the list in `after`. */
  moved?: Move[];
  /** What the API returned afterwards differs in this field too. */
  read_back?: true;
}

/** A differing value that was ignored as noise. */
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

/** A read that only one run made, or whose path, parameters or headers changed. */
export interface ReadDifference extends CallSite, MayBeUncertain {
  kind: "read";
  call: "added" | "gone" | "changed";
  status?: number;
  /** `(header) name`, if the read differs in that header. */
  field?: string;
  /** The path segment and the parameters that only this side has, or the header's value. */
  before?: string;
  after?: string;
}

/** The response statuses of a call's last attempt. */
export interface StatusDifference extends CallSite {
  kind: "status";
  before: number;
  after: number;
}

/** The hosts of a write that went to a different server, or its paths if they differ in case or in an id. */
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

/** Durations in milliseconds: of a resource's change or, without an address, of the run from first to last request. */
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

/** The result of comparing two runs, with the keys that `diff --format json` prints. */
export interface Comparison extends Both<LogSummary> {
  /** `inconclusive`: no significant difference was found, but `notes` lists what could not be compared. */
  verdict: "different" | "same" | "inconclusive";
  /** Sorted with the likeliest cause of a change in behaviour first. */
  differences: Difference[];
  /** The number of writes that both runs made. */
  compared_writes: number;
  /** The number of differing values that were ignored as noise. */
  noise: number;
  notes: string[];
}

/**
 * Whether a difference affects the verdict. Versions are expected to differ, and durations vary with the API's load.
 */
export function affectsVerdict({ kind }: Difference): boolean {
  return kind !== "version" && kind !== "time" && kind !== "noise";
}

export function isUncertain(difference: Difference): boolean {
  return "uncertain" in difference && difference.uncertain === true;
}

export function otherSide(side: RunSide): RunSide {
  return side === "before" ? "after" : "before";
}

export function onBoth<T>(make: (side: RunSide) => T): Both<T> {
  return { before: make("before"), after: make("after") };
}
