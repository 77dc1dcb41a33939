import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { VERIFICATION_ENTRY } from "../ingest/terraform/outcome.js";
import type { Chunks } from "../live/read-live.js";
import { ApplyEnding } from "../live/run/apply-ending.js";
import { canWriteTo } from "../live/run/disk.js";
import { mayEncrypt } from "../live/run/encryption.js";
import { firstError } from "../live/run/first-error.js";
import type { launch } from "../live/run/launch.js";
import type { LogCopy } from "../live/run/log-copy.js";
import { type Invocation, isVerifiable, PlanCommand, UnverifiableError } from "../live/run/plan-command.js";
import type { SavedInputs } from "../live/run/saved-inputs.js";
import { folderOf, type SavedPlan } from "../live/run/saved-plan.js";
import { setUp } from "../live/run/setup.js";
import { variablesFile } from "../live/run/variables-file.js";
import { onStopSignal } from "../live/stop-signals.js";
import type { Coverage } from "../model/coverage.js";
import { messageOf } from "../model/errors.js";
import { counted, oneLine } from "../model/text.js";
import type { Redactor } from "../redact/redactor.js";
import { listsAll, summaryLines } from "../report/summary.js";
import type { Report } from "../scan/scan.js";
import { notice, styleFor } from "./output.js";
import type { RunPlans } from "./run-plans.js";

const UNSET_VARIABLE = "No value for required variable";

interface AppliedPlan {
  plan: SavedPlan;
  inputs: SavedInputs;
}

export interface VerificationContext {
  apply: Invocation;
  /** The plan file that the apply names, if any. */
  saved: AppliedPlan | undefined;
  /** The run's private folder. */
  folder: string;
  plans: RunPlans;
  redactor: Redactor;
  copy: LogCopy | undefined;
  launch: typeof launch;
  /** Called when the plan has started. `title` is the command's name, such as `tofu plan`. */
  onStart(title: string): void;
}

/** Implements `--verify`: runs one plan after a successful apply, and yields the plan's log only if it succeeds too. */
export class Verification {
  readonly ending = new ApplyEnding();
  private isInterrupted = false;
  private failureReason: string | undefined;

  constructor(private readonly context: VerificationContext) {
    onStopSignal(() => {
      this.isInterrupted = true;
    });
  }

  /** Runs the plan and yields the parts of its log, for `Watchers.followUp`. */
  async *after(applyExitCode: number): AsyncGenerator<Chunks> {
    try {
      const plan = new PlanCommand(this.context.apply);
      if (this.isInterrupted) throw new UnverifiableError("the apply was interrupted.");
      if (applyExitCode || !this.ending.isComplete) throw new UnverifiableError("the apply did not complete.");
      const { saved } = this.context;
      yield* saved ? this.planFromSavedInputs(saved, plan) : this.plan(plan, plan.invocation());
    } catch (error) {
      this.failureReason = messageOf(error);
    }
  }

  /** Describes the outcome in one line. */
  result({ plan }: Coverage): string {
    if (this.failureReason) return this.context.redactor.text(`the run was not verified: ${this.failureReason}`);
    // A plan that changes only outputs lists no actions, and does not say "No changes" either.
    if (!plan) return "the plan after the apply lists no resource changes.";
    return `the plan after the apply ${plan.changes ? `still has ${counted(plan.changes, "change")}` : "is empty"}.`;
  }

  /** Plans with the inputs of a saved plan. */
  private async *planFromSavedInputs(
    { plan: { path, file, variables: given }, inputs }: AppliedPlan,
    plan: PlanCommand,
  ): AsyncGenerator<Chunks> {
    const { apply, folder } = this.context;
    if (!inputs.isWhole) throw new UnverifiableError("the variables of the saved plan could not be read.");
    if (!inputs.changed.size) throw new UnverifiableError("the apply changed no resources.");
    const values = inputs.variables(apply.env, given);
    // Terragrunt keeps the configuration in its cache, which is not searched for encryption settings.
    const mayWriteToDisk = file !== undefined && !mayEncrypt(folderOf(apply.command), apply.env);
    const variables = Object.keys(values).length ? variablesFile(values, folder, mayWriteToDisk) : undefined;
    const flags = [
      ...(variables ? [`-var-file=${variables.path}`] : []),
      ...(inputs.destroysAll ? ["-destroy"] : []),
      ...(this.ending.isTargeted ? [...inputs.changed].map((address) => `-target=${address}`) : []),
    ];
    try {
      yield* this.plan(plan, plan.invocation({ path, flags }));
    } finally {
      variables?.remove();
    }
  }

  private async *plan({ title }: PlanCommand, { command, env }: Invocation): AsyncGenerator<Chunks> {
    const { plans, copy, launch, onStart } = this.context;
    const folder = join(this.context.folder, "verify");
    mkdirSync(folder);
    const setup = setUp(command, env, folder);
    const expected = plans.expect(setup);
    let printed = "";
    const listener = {
      console: (text: string): string => {
        printed += text;
        return "";
      },
      log: copy?.write,
    };
    const { chunks, exitCode } = await launch(setup, folder, listener, "ignore");
    onStart(title);
    if (await exitCode) {
      const all = async function* (): AsyncGenerator<Buffer> {
        yield* chunks;
        yield Buffer.from(printed);
      };
      throw new UnverifiableError(await this.failure(title, await exitCode, all()));
    }
    if (!canWriteTo(folder)) throw new UnverifiableError("the disk filled up. Set TMPDIR to another disk.");
    yield [Buffer.from(`${new Date().toISOString()} [INFO]  ${VERIFICATION_ENTRY}\n`)];
    yield chunks;
    // At this point the apply has ended and the plan has printed nothing, so the scan attributes the JSON to the plan.
    yield (await expected?.load()) ?? [];
    yield [Buffer.from(expected?.console(printed) ?? printed)];
  }

  private async failure(title: string, exitCode: number, chunks: AsyncIterable<Buffer>): Promise<string> {
    const error = await firstError(chunks, this.context.redactor.finder);
    if (this.isInterrupted) return `\`${title}\` was interrupted. The apply itself succeeded.`;
    if (error?.summary.includes(UNSET_VARIABLE))
      return "a variable that was typed at a prompt cannot be reused for the plan. Set it with -var-file or TF_VAR_name.";
    const reason = error ? `: ${oneLine(this.context.redactor.text(error.summary)).replace(/\.$/, "")}` : "";
    return `the apply succeeded, but \`${title}\` then failed with exit code ${exitCode}${reason}.`;
  }
}

/** Suggests `--verify` after a successful apply that could not be checked, unless the summary already suggests it. */
export function suggestVerifying(apply: Invocation, report: Report): void {
  const { verdict, changed_resources: changed } = report.coverage;
  if (verdict !== "inconclusive" || !changed || !isVerifiable(apply)) return;
  if (!summaryLines(report, styleFor(process.stdout), listsAll(report)).some((line) => line.includes("--verify")))
    notice("to check changes like these with a plan after the apply, use `tflog-scan run --verify`.");
}
