import { statSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { streamSource } from "../ingest/input/source.js";
import { freeSpaceIn, RESERVED_DISK_BYTES } from "../live/run/disk.js";
import { PlanRecord } from "../live/run/plan-record.js";
import type { SavedInputs } from "../live/run/saved-inputs.js";
import { asIfUnsaved, type SavedPlan, writtenPlanOf } from "../live/run/saved-plan.js";
import type { SeenWords } from "../live/run/seen-words.js";
import type { Setup } from "../live/run/setup.js";
import { showPlan } from "../live/run/show-plan.js";
import type { Json } from "../model/value.js";
import type { Scan } from "../scan/scan.js";
import { notice } from "./output.js";

/** The plan file that a command is about to write. */
export interface ExpectedPlan {
  /** Rewrites the command's console output to what it would be without the `-out` flag that we added. */
  console(text: string): string;
  /** Call after the command has succeeded. Returns the log entries that record the plan in a saved log. */
  load(): Promise<Buffer[]>;
}

function writtenAt({ file }: SavedPlan): number | undefined {
  return file ? statSync(file, { throwIfNoEntry: false })?.mtimeMs : undefined;
}

/** Loads into a scan the JSON of each plan that a command under `run` applies or writes. */
export class RunPlans {
  constructor(
    private readonly scan: Scan,
    private readonly folder: string,
    private readonly stop: AbortSignal,
    /** The user passed `--plan`, so the scan uses no other plan. */
    private readonly hasGivenPlan: boolean,
    /** The words seen in the saved log, if `--save` is used. */
    private readonly words: SeenWords | undefined,
  ) {}

  /** Loads the plan, and fills `inputs` if given. Returns the plan's record if a log is being saved. */
  async load(plan: SavedPlan, inputs?: SavedInputs): Promise<PlanRecord | undefined> {
    if (this.hasGivenPlan && !inputs) return undefined;
    const isTempPlan = plan.path.startsWith(this.folder);
    let record: PlanRecord | undefined;
    const read = async (json: Readable): Promise<void> => {
      const source = streamSource(json, isTempPlan ? "<plan>" : plan.path);
      record = this.words && !this.hasGivenPlan ? new PlanRecord(this.words, this.scan.redactor.registry) : undefined;
      const onMember = (key: string, member: Json): void => {
        record?.add(key, member);
        inputs?.add(key, member);
      };
      if (this.hasGivenPlan) {
        const { readPlanJson } = await import("../ingest/plan/json.js");
        await readPlanJson(source, this.scan.redactor.finder, { onMember });
      } else await this.scan.loadPlan(source, { onMember });
      if (inputs) inputs.isWhole = true;
    };
    try {
      await showPlan(plan, read, this.stop);
      return record;
    } catch {
      const show = isTempPlan ? `${plan.show[0]} show -json` : plan.show.join(" ");
      if (!this.stop.aborted)
        notice(`\`${show}\` did not return a plan, so some checks are skipped. Pass the plan's JSON with --plan.`);
      return undefined;
    }
  }

  /** Adds `-out` to the command if it is a `plan` without that flag. */
  expect({ command, env, manyUnits, tool }: Setup): ExpectedPlan | undefined {
    if (this.hasGivenPlan || manyUnits || tool === "pulumi") return undefined;
    // `terraform plan` fails if it cannot save the plan, so add `-out` only if there is enough disk space.
    const tempPlanPath = freeSpaceIn(this.folder) > 4 * RESERVED_DISK_BYTES ? join(this.folder, "tfplan") : undefined;
    const plan = writtenPlanOf(command, env, tempPlanPath);
    if (!plan) return undefined;
    const earlier = writtenAt(plan);
    return {
      console: (text) => (plan.path === tempPlanPath ? asIfUnsaved(text) : text),
      load: async () => {
        const record = !plan.file || writtenAt(plan) !== earlier ? await this.load(plan) : undefined;
        return record ? [record.entries()] : [];
      },
    };
  }
}
