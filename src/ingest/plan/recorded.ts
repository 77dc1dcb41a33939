// A log saved by `run --save` embeds each JSON plan, without its secrets, as log entries.
import { LIMITS } from "../../model/limits.js";
import { type LineOptions, readLines } from "../input/lines.js";
import type { Source } from "../input/source.js";

/** Comes after an entry's timestamp and before one line of the JSON. It is TRACE so that other readers skip it. */
export const PLAN_ENTRY = " [TRACE] tflog-scan plan: ";
const TIME_LENGTH = "2026-01-01T00:00:00.000Z".length;

/** Placeholders for omitted values: the first for a secret that changes, the second for any unchanged value. */
export const SECRET_VALUE = "(tflog-scan: secret)";
export const UNSAVED_VALUE = "(tflog-scan: not saved)";

/** A plan with more characters than this is neither recorded nor read. Twice this many must fit in one line. */
export const LONGEST_RECORD = LIMITS.line / 2;

const DASH_AT = TIME_LENGTH + PLAN_ENTRY.indexOf("-");

/** Runs on every line, so it compares a single character first. */
function isPlanEntry(line: string): boolean {
  return line.length > DASH_AT && line.charCodeAt(DASH_AT) === 45 && line.startsWith(PLAN_ENTRY, TIME_LENGTH);
}

interface Options extends LineOptions {
  onPlan(lines: string[]): Promise<void>;
}

/**
 * Reads lines as `readLines` does, and calls `onPlan` after the last line of each recorded plan. Later lines are queued
 * until its promise settles, because a plan's position in the log decides which run it belongs to.
 */
export async function readLinesAndPlans(source: Source, { onPlan, ...options }: Options): Promise<void> {
  let record: string[] = [];
  let length = 0;
  let loading: Promise<void> | undefined;
  /** `undefined` stands for an overlong line. */
  const waiting: (string | undefined)[] = [];

  /** Errors are thrown only after the source has ended, since the source may be the pipe of a running apply. */
  const failures: unknown[] = [];
  const fail = (error: unknown): void => void failures.push(error);

  function collect(json: string): void {
    if (json === "{") [record, length] = [[], 0];
    length += json.length;
    if (length <= LONGEST_RECORD) record.push(json);
    if (json !== "}" || length > LONGEST_RECORD) return;
    loading = onPlan(record.splice(0)).catch(fail).then(resume).catch(fail);
  }

  function resume(): void {
    loading = undefined;
    for (const line of waiting.splice(0)) take(line);
  }

  function take(line?: string): void {
    if (loading) waiting.push(line);
    else if (line === undefined) options.onOverlong();
    else {
      options.onLine(line);
      if (isPlanEntry(line)) collect(line.slice(TIME_LENGTH + PLAN_ENTRY.length).trimEnd());
    }
  }

  await readLines(source, { ...options, onLine: take, onOverlong: take });
  while (loading) await loading;
  if (failures.length) throw failures[0];
}
