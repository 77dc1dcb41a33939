import { fileSource, type Source } from "../ingest/input/source.js";
import { openText } from "../ingest/input/text.js";
import { startsAsPlanJson } from "../ingest/plan/sniff.js";

/** Whether a source starts as the output of `terraform show -json` does. One that cannot be read does not. */
export async function startsAsPlan(source: Source): Promise<boolean> {
  try {
    for await (const text of openText(source)) return startsAsPlanJson(text);
  } catch {}
  return false;
}

export async function isPlanFile(path: string): Promise<boolean> {
  const source = await fileSource(path).catch(() => undefined);
  return source?.size !== undefined && startsAsPlan(source);
}
