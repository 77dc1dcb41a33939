import type { Exchange, Response } from "./exchange.js";
import type { Path } from "./path.js";
import type { Moment, Position } from "./position.js";
import type { Value } from "./value.js";

export type ProblemKind =
  /** `was` became `now`; a map's entry that came or went has `absent` on one side. */
  | "value"
  /** The object or block at the path came or went. */
  | "vanished"
  | "appeared"
  /** The number of blocks or elements changed, by `counts` where the message gives them. */
  | "fewer"
  | "more"
  /** A set's element, `was` or `now`, has no counterpart. */
  | "set-element"
  | "sensitive"
  /** The planned value `now` is not what the configuration, `was`, allows. */
  | "not-configured"
  | "still-unknown"
  /** A form that is kept as text alone. */
  | "other";

/** One thing that Terraform found wrong with what a provider gave it. */
export interface Problem {
  path: Path;
  kind: ProblemKind;
  was: Value;
  now: Value;
  counts?: [was: number, now: number];
  /** Parsing its value was given up at the nesting limit. */
  tooDeep?: boolean;
  /** As Terraform wrote it, with the path. */
  text: string;
  at: Position;
}

/** Terraform's warning or error that a provider broke the rules of planning or applying. */
export interface Inconsistency {
  stage: "refresh" | "plan" | "final-plan" | "result" | "invalid-result";
  /** Logged as a warning only, because the provider uses the legacy SDK. */
  tolerated: boolean;
  address: string;
  provider?: string;
  problems: Problem[];
  actions?: ActionChange;
  /** The message as Terraform wrote it, without a warning's list. */
  text: string;
  at: Moment;
}

interface ActionChange {
  from?: string;
  to?: string;
}

/** An error of the run. */
export interface Diagnostic {
  summary: string;
  detail: string;
  address?: string;
  /** The address lacks its modules and key. */
  partialAddress?: boolean;
  inconsistency?: Inconsistency;
  /** From the entry before an inconsistent plan's error. */
  actions?: ActionChange & { at: Position };
  /** It was raised as a panic, which explains the errors of every other call in flight. */
  panicked?: boolean;
  /** It has no box, no resource and no source line, so it may be another program's. */
  bare?: boolean;
  /** The line of the configuration that it was printed with. */
  configuredAt?: Position;
  /** The call to the provider that returned it. Parts that the log does not give are empty. */
  rpc?: { id: string; name: string; resourceType: string };
  /** The vertex of the graph that core logged it for, which may be a provider, a variable or an output. */
  vertex?: string;
  /** How the provider's process ended, where the error says only that it is gone. */
  pluginExit?: string;
  /** The `dev_overrides` entry of the provider that it names. */
  override?: { provider: string; folder: string };
  /** The refused request that it quotes, which attribution may have given to no resource. */
  exchange?: Exchange;
  /** The refusal that it quotes, where several requests got that same answer and none is known to be the error's. */
  refusal?: Response;
  /**
   * `log` is core's entry, `provider` a provider's, `plan` what a saved plan records, and `backend` the refusal that
   * ended the run. Two give no reason: `walk` is a sign in core's log that a step failed, and `wrapper` says that a
   * command did.
   */
  source: "log" | "console" | "provider" | "plan" | "backend" | "walk" | "wrapper";
  at: Moment;
}

/** A line that is no error by itself, and may say why one happened. */
export interface Remark {
  /**
   * `provider`: a provider's entry at the level ERROR. `rpc`: a call of core that did not reach a provider. `output`: a
   * line that a provisioner printed. `exit`: a provisioner's remote command that failed.
   */
  source: "provider" | "rpc" | "output" | "exit";
  text: string;
  address?: string;
  /** The provider's short name. */
  provider?: string;
  rpcId?: string;
  resourceType?: string;
  at: Moment;
}

interface StackFrame {
  function: string;
  location: string;
  at: Position;
}

export interface Panic {
  message: string;
  /** The provider's binary, where the log names it. */
  plugin?: string;
  frames: StackFrame[];
  /** The log has only the CLI's crash banner, so `message` is ours and not the panic's. */
  isBannerOnly?: boolean;
  /** Changes were being applied at the time. */
  duringApply?: boolean;
  at: Moment;
}

const RUNTIME = /^(?:panic|runtime[./]|reflect\.|testing\.|internal\/runtime)|\/(?:terraform-plugin-|grpc|contract\.)/;

/** The frames of a panic that are not Go's or the plugin SDK's own, innermost first. */
export function ownFrames(panic: Panic): Panic["frames"] {
  return panic.frames.filter((frame) => !RUNTIME.test(frame.function));
}
