import type { ProviderInfo } from "./coverage.js";
import type { Position } from "./position.js";
import type { Json } from "./value.js";

export const SEVERITIES = ["error", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

export type MismatchCause = "sent-wrong" | "not-sent" | "api-changed" | "misread" | "unknown";
export type PhantomCause = "normalised" | "api-default" | "not-returned" | "misread" | "contested" | "unknown";
export type Cause = MismatchCause | PhantomCause;

/** The four points that a value passes. */
export const POINTS = ["planned", "sent", "returned", "stored"] as const;
export type Point = (typeof POINTS)[number];

/** The point at which each cause changes the value. */
export const FAULTY_POINT: Record<Cause, Point | undefined> = {
  "sent-wrong": "sent",
  "not-sent": "sent",
  "api-changed": "returned",
  normalised: "returned",
  "api-default": "returned",
  "not-returned": "returned",
  contested: undefined,
  misread: "stored",
  unknown: undefined,
};

/** What code needs to know about a finding's text, so that none has to parse it. */
export interface Wording {
  /** Equal for findings of one rule that say the same thing, perhaps with other counts or of other instances. */
  messageId: string;
  /** For a message that has a count: the same without it, to head a group of such findings. */
  groupMessage?: string;
  /** The evidence gives the number of a list's elements in place of its values. */
  showsCounts?: boolean;
  /** It only repeats an error of Terraform's, so a view that has just relayed that error leaves it out. */
  addsNothing?: boolean;
}

/** A symbol, so that it survives every copy of a finding and stays out of JSON. */
export const WORDING = Symbol("wording");

export type WordedFinding = Finding & { [WORDING]?: Wording };

/** A finding that was read back from JSON has lost its id, and is then alike only with one of the same message. */
export function wordingOf(finding: WordedFinding): Wording {
  return finding[WORDING] ?? { messageId: finding.message };
}

/** A line that proves part of a finding. */
export interface Evidence {
  role: Point | "before" | "request" | "response" | "warning" | "error" | "plan" | "apply" | "panic" | "frame" | "log";
  file: string;
  line: number;
  /** For an HTTP message: the request's method, path and action, and the response's status. */
  method?: string;
  path?: string;
  action?: string;
  status?: number;
  /** The wire field that carries the attribute. */
  field?: string;
  /** Why that field was taken for the attribute. */
  signals?: string[];
  /** What stands there when it is not a plain value, such as "left out". */
  note?: string;
}

/** A finding, with the keys that the JSON report gives it. A value's key is missing unless the inputs show it. */
export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  /** What to do next. It is empty if the log supports no advice. */
  advice: string;
  /** Configuration to paste into the resource, as HCL. */
  remedy?: string;
  address?: string;
  attribute?: string;
  /** In place of the attribute, where only the traffic shows the value: its field in the request. */
  field?: string;
  cause?: Cause;
  prior?: Json;
  planned?: Json;
  sent?: Json;
  returned?: Json;
  stored?: Json;
  /** The values are secret, and are replaced whole. */
  sensitive?: boolean;
  from_action?: string;
  to_action?: string;
  /** The attributes that may have set off an inconsistent plan. */
  triggers?: string[];
  removed?: Json[];
  status?: number;
  /** The API's name for the failure, such as `AccessDenied`. */
  code?: string;
  /** What the API denied, as it named it. */
  denial?: { action: string; principal?: string; resource?: string; policy?: string };
  /** Further facts, a line each: consequences, bystanders, Terraform's own words. */
  details?: string[];
  /** The request was matched with the resource by its content alone. */
  inferred?: boolean;
  /** The runs, counted from 1, in which it occurs, where the log holds several. */
  runs?: number[];
  /** For a failure: the later run that did the same work without it. */
  resolved_in?: number;
  /** Of severity `info`, and listed all the same: the inputs cannot tell whether it is a fault. */
  doubtful?: boolean;
  /** Another finding on the same attribute tells of the same event, and stands for both in a text report. */
  restated?: boolean;
  /** The same mismatch came back in a later run, or the change in a later plan. */
  perpetual?: boolean;
  /** The line of the configuration, where Terraform printed it. */
  source?: Position;
  unit?: string;
  provider?: ProviderInfo;
  evidence: Evidence[];
}
