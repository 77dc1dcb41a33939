import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { VERIFICATION_ENTRY } from "../ingest/terraform/outcome.js";
import type { Chunks } from "../live/read-live.js";
import { ApplyEnding } from "../live/run/apply-ending.js";
import { takesWrites } from "../live/run/disk.js";
import { mayEncrypt } from "../live/run/encryption.js";
import { firstError } from "../live/run/first-error.js";
import type { launch } from "../live/run/launch.js";
import type { LogCopy } from "../live/run/log-copy.js";
import { type Invocation, isVerifiable, PlanCommand, Unverifiable } from "../live/run/plan-command.js";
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

export interface VerificationSetting {
  apply: Invocation;
  /** The plan file that the apply names, if any. */
  saved: AppliedPlan | undefined;
  /** The run's private folder. */
  folder: string;
  plans: RunPlans;
  redactor: Redactor;
  copy: LogCopy | undefined;
  launch: typeof launch;
  /** The plan has started. `title` is such as `tofu plan`. */
  onStart(title: string): void;
}

/** `--verify`: runs one plan after a successful apply, and gives its log only if it succeeded too. */
export class Verification {
  readonly ending = new ApplyEnding();
  private isInterrupted = false;
  private obstacle: string | undefined;

  constructor(private readonly setting: VerificationSetting) {
    onStopSignal(() => {
      this.isInterrupted = true;
    });
  }

  /** The parts of the plan's log, for `Watchers.sequel`. */
  async *after(applyExitCode: number): AsyncGenerator<Chunks> {
    try {
      const plan = new PlanCommand(this.setting.apply);
      if (this.isInterrupted) throw new Unverifiable("it was interrupted.");
      if (applyExitCode || !this.ending.isComplete) throw new Unverifiable("it did not complete.");
      const { saved } = this.setting;
      yield* saved ? this.planLike(saved, plan) : this.plan(plan, plan.invocation());
    } catch (error) {
      this.obstacle = messageOf(error);
    }
  }

  /** One line on what came of it. */
  result({ plan }: Coverage): string {
    if (this.obstacle) return this.setting.redactor.text(`the run was not verified: ${this.obstacle}`);
    // A plan that changes only outputs lists no actions, and does not say "No changes" either.
    if (!plan) return "the plan after the apply lists no change of a resource.";
    return `the plan after the apply ${plan.changes ? `still has ${counted(plan.changes, "change")}` : "is empty"}.`;
  }

  /** Plans with the inputs of a saved plan. */
  private async *planLike(
    { plan: { path, file, variables: given }, inputs }: AppliedPlan,
    plan: PlanCommand,
  ): AsyncGenerator<Chunks> {
    const { apply, folder } = this.setting;
    if (!inputs.isWhole) throw new Unverifiable("the variables of its saved plan could not be read.");
    if (!inputs.changed.size) throw new Unverifiable("it changed no resource.");
    const values = inputs.variables(apply.env, given);
    // Terragrunt keeps the configuration in its cache, where it is not searched.
    const mayTouchDisk = file !== undefined && !mayEncrypt(folderOf(apply.command), apply.env);
    const variables = Object.keys(values).length ? variablesFile(values, folder, mayTouchDisk) : undefined;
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
    const { plans, copy, launch, onStart } = this.setting;
    const folder = join(this.setting.folder, "verify");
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
      throw new Unverifiable(await this.failure(title, await exitCode, all()));
    }
    if (!takesWrites(folder)) throw new Unverifiable("the disk ran full. Set TMPDIR to another disk.");
    yield [Buffer.from(`${new Date().toISOString()} [INFO]  ${VERIFICATION_ENTRY}\n`)];
    yield chunks;
    // Here the apply's run has ended and this one has printed nothing, so the JSON is taken for this one's.
    yield (await expected?.load()) ?? [];
    yield [Buffer.from(expected?.console(printed) ?? printed)];
  }

  private async failure(title: string, exitCode: number, chunks: AsyncIterable<Buffer>): Promise<string> {
    const error = await firstError(chunks, this.setting.redactor.finder);
    if (this.isInterrupted) return `\`${title}\` was interrupted. The apply itself succeeded.`;
    if (error?.summary.includes(UNSET_VARIABLE))
      return "a variable that was typed at a prompt cannot be repeated. Give it with -var-file or TF_VAR_name.";
    const reason = error ? `: ${oneLine(this.setting.redactor.text(error.summary)).replace(/\.$/, "")}` : "";
    return `the apply succeeded, but \`${title}\` then failed with exit code ${exitCode}${reason}.`;
  }
}

/** Suggests `--verify` after a successful apply that could not be checked, unless its summary has done so. */
export function suggestVerifying(apply: Invocation, report: Report): void {
  const { verdict, changed_resources: changed } = report.coverage;
  if (verdict !== "inconclusive" || !changed || !isVerifiable(apply)) return;
  if (!summaryLines(report, styleFor(process.stdout), listsAll(report)).some((line) => line.includes("--verify")))
    notice("`tflog-scan run --verify` would check these changes with a plan after the apply.");
}
