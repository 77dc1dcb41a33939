import { statSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { streamSource } from "../ingest/input/source.js";
import { RESERVE, roomIn } from "../live/run/disk.js";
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
  /** The command's console as it would be without an `-out` of ours. */
  console(text: string): string;
  /** Call it once the command has succeeded. Returns the entries that record the plan in a saved log. */
  load(): Promise<Buffer[]>;
}

function writtenAt({ file }: SavedPlan): number | undefined {
  return file ? statSync(file, { throwIfNoEntry: false })?.mtimeMs : undefined;
}

/** Gives a scan the JSON of the plans that the commands of a `run` apply or write. */
export class RunPlans {
  constructor(
    private readonly scan: Scan,
    private readonly folder: string,
    private readonly stop: AbortSignal,
    /** With `--plan`, the scan takes no other. */
    private readonly hasGivenPlan: boolean,
    /** Those of the saved log, if there is one. */
    private readonly words: SeenWords | undefined,
  ) {}

  /** Returns the plan's record, if there is a saved log for it. It fills `inputs`, if they are given. */
  async load(plan: SavedPlan, inputs?: SavedInputs): Promise<PlanRecord | undefined> {
    if (this.hasGivenPlan && !inputs) return undefined;
    const isOurs = plan.path.startsWith(this.folder);
    let record: PlanRecord | undefined;
    const read = async (json: Readable): Promise<void> => {
      const source = streamSource(json, isOurs ? "<plan>" : plan.path);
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
      const show = isOurs ? `${plan.show[0]} show -json` : plan.show.join(" ");
      if (!this.stop.aborted) notice(`\`${show}\` gave no plan, so less can be checked. Give its JSON as --plan.`);
      return undefined;
    }
  }

  /** Adds an `-out` to the command, if it is a plan that has none. */
  expect({ command, env, manyUnits, tool }: Setup): ExpectedPlan | undefined {
    if (this.hasGivenPlan || manyUnits || tool === "pulumi") return undefined;
    // A plan that cannot be saved fails.
    const ours = roomIn(this.folder) > 4 * RESERVE ? join(this.folder, "tfplan") : undefined;
    const plan = writtenPlanOf(command, env, ours);
    if (!plan) return undefined;
    const earlier = writtenAt(plan);
    return {
      console: (text) => (plan.path === ours ? asIfUnsaved(text) : text),
      load: async () => {
        const record = !plan.file || writtenAt(plan) !== earlier ? await this.load(plan) : undefined;
        return record ? [record.entries()] : [];
      },
    };
  }
}
