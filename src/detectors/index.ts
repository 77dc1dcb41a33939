import { apiError } from "./api-error.js";
import { crash } from "./crash.js";
import { drift } from "./drift.js";
import { forcedReplacement } from "./forced-replacement.js";
import { inconsistentPlan } from "./inconsistent-plan.js";
import { invalidPlan } from "./invalid-plan.js";
import { invalidResult } from "./invalid-result.js";
import { nullValue } from "./null-value.js";
import { phantomDiff } from "./phantom-diff.js";
import { retry } from "./retry.js";
import type { Rule } from "./rule.js";
import { runFailed } from "./run-failed.js";
import { stuck } from "./stuck.js";
import { unplannedChange } from "./unplanned-change.js";
import { valueMismatch } from "./value-mismatch.js";
import { vanished } from "./vanished.js";

export const RULES: readonly Rule[] = [
  valueMismatch,
  unplannedChange,
  phantomDiff,
  inconsistentPlan,
  invalidPlan,
  invalidResult,
  vanished,
  forcedReplacement,
  nullValue,
  crash,
  apiError,
  stuck,
  runFailed,
  drift,
  retry,
];

export function ruleNamed(name: string): Rule | undefined {
  return RULES.find((rule) => rule.name === name);
}
