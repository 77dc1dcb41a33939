import type { Action, PlannedChange } from "./change.js";
import type { ProviderInfo } from "./coverage.js";
import type { Diagnostic, Inconsistency, Panic, Remark } from "./diagnostic.js";
import type { Exchange } from "./exchange.js";
import type { Moment, Position } from "./position.js";
import type { Command } from "./run.js";
import type { Value } from "./value.js";

/** What unfinished work is waiting for. */
export interface Wait {
  /** `retry`: a call keeps getting an error status. `unknown`: no request shows what it waits for. */
  readonly on: "response" | "retry" | "poll" | "unknown";
  /** The latest try of the awaited call. For `unknown`, the work's last request, if it has any. */
  readonly exchange?: Exchange;
  readonly tries: number;
  /** Milliseconds since the first try. */
  readonly lasted?: number;
  /** Milliseconds since the work began. */
  readonly elapsed?: number;
  /** The input is a debug log already, so advising to capture one would not help. */
  readonly isLogged?: boolean;
  /** The last line that shows the work going on. */
  readonly at: Moment;
}

/** A reason why an operation's exchanges may not be the whole story. */
export type Gap =
  /** The log is cut off, or has lost lines while the operation was open. */
  | "lines-missing"
  /** A write that was not attributed to this resource may still be its own. */
  | "write-unattributed"
  /** The operation failed only because its provider's process ended. */
  | "provider-lost"
  /** The log does not show the change starting, so its requests were chosen by their content. */
  | "requests-inferred";

interface OperationBase {
  /** Unique in a scan, among operations and plans. */
  readonly id: number;
  /**
   * Starts at 0. A late error sends the same `id` again with the next revision, whose findings replace the earlier
   * ones.
   */
  readonly revision: number;
  /** Counted from 1 within a unit. The errors in a given plan belong to run 0. */
  readonly run: number;
  readonly unit?: string;
  /** Missing for an error of the whole run, and for requests that were attributed to no resource. */
  readonly address?: string;
  readonly provider?: ProviderInfo;
  /** The run's command line, if the log has it. */
  readonly command?: Command;
  /** Empty unless it failed or was waiting. */
  readonly remarks: readonly Remark[];
  readonly warnings: readonly Inconsistency[];
  readonly errors: readonly Diagnostic[];
  /** In log order. A batch write or a listing may be in several operations. */
  readonly exchanges: readonly Exchange[];
  /** How many requests were not kept: the middle of a series of equal polls, and the earliest ones past the limit. */
  readonly skippedPolls: number;
  /** What it was waiting for when the log ended or the run was interrupted. */
  readonly wait?: Wait;
  /** The line of the interrupt, if this was in flight then. */
  readonly interruptedAt?: Moment;
}

interface ResourceWork extends OperationBase {
  /** The id of the remote object, as in `[id=...]` on the console. */
  readonly objectId?: string;
  /** What the plan says of the resource, if the inputs have a plan. A read has one only in a Pulumi import. */
  readonly change?: PlannedChange;
  readonly start?: Moment;
  readonly end?: Moment;
  /** The duration that the console last printed, in milliseconds. */
  readonly elapsed?: number;
  readonly gaps: ReadonlySet<Gap>;
}

/** A create, update or delete of one resource. */
export interface Apply extends ResourceWork {
  readonly kind: "apply";
  /** Missing if the log does not show the change starting, as when only its warning was pasted. */
  readonly action?: Action;
  /** The new state, if the inputs have it. */
  readonly stored?: { readonly value: Value; readonly at: Position };
  /**
   * The writes of up to eight other changes of the same type, a list for each. They show which attributes have a field.
   */
  readonly peerWrites: readonly (readonly Exchange[])[];
  /** For a change without a plan: other resources' recent writes to the paths that this one wrote. */
  readonly samePathWrites: readonly Exchange[];
}

/** The refresh of a managed resource (`refresh`), or the read of a data source (`read`). */
export interface Read extends ResourceWork {
  readonly kind: "refresh" | "read";
  readonly action: "Read";
}

/** Something reported apart from any work on a resource: an error of the run, a panic, a warning about a plan. */
export interface RunMessage extends OperationBase {
  readonly kind: "message";
  readonly panic?: Panic;
  /** The other resources that failed because of the panic. */
  readonly bystanders: readonly string[];
}

/** What `correlate` hands on once it has all the lines of a piece of work. Later stages only read it. */
export type Operation = Apply | Read | RunMessage;

/** One resource's planned change, with the run that planned it. A plan given with `--plan` belongs to run 0. */
export interface ResourcePlan extends Pick<OperationBase, "id" | "run" | "unit" | "provider"> {
  readonly kind: "plan";
  readonly address: string;
  readonly change: PlannedChange;
}

/** Work that has not finished. Nothing in it is redacted. */
export interface InFlight extends Pick<Operation, "kind" | "unit" | "address" | "exchanges"> {
  readonly action?: Action;
  readonly start?: Moment;
  readonly wait: Wait;
  /** The operation as it stands now. Requests that have no resource have none. */
  snapshot?(): Operation;
}

/** The operation, unless it is only a message. */
export function workOf(operation: Operation): Apply | Read | undefined {
  return operation.kind === "message" ? undefined : operation;
}

export function lostProvider(operation: Operation): boolean {
  return operation.kind !== "message" && operation.gaps.has("provider-lost");
}

/** Whether some of its requests may be missing, so that the absence of one proves nothing. */
export function mayLackRequests({ gaps }: Apply): boolean {
  return gaps.has("lines-missing") || gaps.has("write-unattributed") || gaps.has("provider-lost");
}

/** Terraform's consistency messages of one stage, whether it logged them as warnings or failed on them. */
export function inconsistenciesOf(
  { warnings, errors }: Pick<Operation, "warnings" | "errors">,
  stage: Inconsistency["stage"],
): Inconsistency[] {
  const found: Inconsistency[] = [];
  for (const warning of warnings) if (warning.stage === stage) found.push(warning);
  for (const { inconsistency } of errors) if (inconsistency?.stage === stage) found.push(inconsistency);
  return found;
}
