import type { Config } from "../model/config.js";
import type { Coverage } from "../model/coverage.js";
import type { Exchange } from "../model/exchange.js";
import type { Finding } from "../model/finding.js";
import type { Operation, ResourcePlan } from "../model/operation.js";
import type { Position } from "../model/position.js";
import type { RunSummary } from "../model/run.js";
import type { ApplyTraces } from "../model/trace.js";
import type { Redacted } from "../redact/redactor.js";

export interface ScanOptions {
  /** The path of the output of `terraform show -json PLANFILE`. */
  plan?: string;
  /** The folder that `TF_LOG_SDK_PROTO_DATA_DIR` named. */
  protoDir?: string;
  /** Keep findings of severity `info`. */
  all?: boolean;
  showSecrets?: boolean;
  /** Give aliases to account, project and subscription ids, e-mail addresses and public IP addresses. */
  anonymize?: boolean;
  config?: Config;
  /** Keep with each finding the excerpt that proves it, which a Markdown report shows. */
  proof?: boolean;
  /** Finds a resource's block in the configuration, for a finding on an attribute that has no `source` from Terraform. */
  locate?(finding: Pick<Finding, "address" | "unit">): Position | undefined;
}

/** For views that show more than the report, or show it sooner. Nothing that a hook gets is redacted yet. */
export interface ScanHooks {
  /** Called for each exchange once it is final. The order may differ from the order in the log. */
  exchange?(exchange: Exchange): void;
  /**
   * Each closed operation, with its traces and its shown findings. One that failed may come again as a new revision.
   */
  operation?(operation: Operation, traces: ApplyTraces, findings: Finding[]): void;
  /**
   * Each operation and each planned change once the rules have run, even if they found nothing. These findings replace
   * any earlier ones of the same `id`. `harmless` builds the hidden ones.
   */
  findings?(source: Operation | ResourcePlan, shown: Finding[], harmless: () => Finding[]): void;
  /** Each run, once it has ended. */
  run?(summary: RunSummary): void;
  /** The size of each chunk of input, as stored. */
  bytes?(count: number): void;
}

export interface Report {
  findings: Redacted<Finding>[];
  coverage: Redacted<Coverage>;
}
