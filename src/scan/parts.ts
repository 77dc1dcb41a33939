import { readLines } from "../ingest/input/lines.js";
import type { Source } from "../ingest/input/source.js";
import type { PulumiResources } from "../ingest/pulumi/resources.js";
import { LogReader } from "../ingest/reader.js";
import type { SecretFinder } from "../ingest/secrets/finder.js";
import { isUrn } from "../model/address.js";
import type { PlannedChange } from "../model/change.js";

export interface Parts {
  /** The files, in the order in which to read them. */
  sources: Source[];
  /** The planned changes from the files that are read last. They are needed before the other files are read. */
  planned: PlannedChange[];
}

interface SidePart {
  planned: PlannedChange[];
  onlyPlans: boolean;
}

/** Reads a file until it turns out to be a debug log. If it is console output instead, returns its plan. */
async function planOfSidePart(
  source: Source,
  finder: SecretFinder,
  resources: PulumiResources,
): Promise<SidePart | undefined> {
  const planned: PlannedChange[] = [];
  const side = { planned, onlyPlans: true };
  const stop = new AbortController();
  const reader = new LogReader(
    (event) => {
      if (event.type === "planned") planned.push(event.change);
      else if (event.type === "request" || event.type === "phase") stop.abort();
      else if (event.type === "error" || (event.type === "apply-start" && event.action !== "Read"))
        side.onlyPlans = false;
    },
    finder,
    resources,
  );
  reader.begin(source.name);
  try {
    await readLines(source, {
      onLine: (line) => reader.read(line),
      onOverlong: () => reader.skip(),
      signal: stop.signal,
    });
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
  reader.end();
  return stop.signal.aborted ? undefined : side;
}

/**
 * Several files are one run's parts, in any order: a log file and the console's output, or Pulumi's gRPC log and its
 * display. The plan has to come before the requests, and the console's errors after them.
 */
export async function orderParts(
  sources: readonly Source[],
  finder: SecretFinder,
  resources: PulumiResources,
): Promise<Parts> {
  if (sources.length < 2) return { sources: [...sources], planned: [] };
  const [logs, sides, planned]: [Source[], Source[], PlannedChange[][]] = [[], [], []];
  let sawLog = false;
  for (const source of sources) {
    const plan = source.size === undefined ? undefined : await planOfSidePart(source, finder, resources);
    sawLog ||= !plan;
    // A plan that was passed before its apply keeps that position. After the apply it would look like a perpetual diff.
    const isPlanFirst =
      plan?.onlyPlans &&
      !logs.length &&
      !sides.length &&
      plan.planned.some(({ source }) => source === "console") &&
      !plan.planned.some(({ address }) => isUrn(address));
    (plan && !isPlanFirst ? sides : logs).push(source);
    planned.push(plan?.planned ?? []);
  }
  // Several files of console output with no debug log are separate runs, in the given order.
  if (!sawLog && !planned.flat().some(({ address }) => isUrn(address))) return { sources: [...sources], planned: [] };
  return { sources: [...logs, ...sides], planned: planned.flat() };
}
