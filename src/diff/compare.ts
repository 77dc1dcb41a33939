import type { NoteCode } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { counted } from "../model/text.js";
import type { Redacted, Redactor } from "../redact/redactor.js";
import type { Report, Scan } from "../scan/scan.js";
import { resourceKeyOf } from "./call.js";
import {
  affectsVerdict,
  type Both,
  type Comparison,
  type Difference,
  type LogSummary,
  onBoth,
  otherSide,
  RUN_SIDES,
  type RunSide,
} from "./difference.js";
import { NoiseJudge } from "./noise.js";
import { ranked } from "./ranking.js";
import { compareReads } from "./reads.js";
import { Recording } from "./recording.js";
import { redactedDifferences } from "./secrets.js";
import { compareWrites } from "./writes.js";

/** Scans one of the logs to its end with these hooks. The second scan is given the first scan's redactor. */
export type ScanSide = (side: RunSide, hooks: Recording, redactor?: Redactor) => Promise<Scan>;

/** A smaller change in duration could come from just one more poll or retry. */
const LARGE_CHANGE = { milliseconds: 30_000, factor: 2 };

/** The coverage notes which mean that some requests are missing. */
const MISSING_REQUEST_NOTES = new Set<NoteCode>(["cut-off", "limit", "dropped-lines", "unread-traffic"]);

const TRANSIENT_STATUS_CODES = new Set([429, 502, 503, 504]);

/** The log that lacks a plan to check values against, if the other log's values were checked. */
function sideWithoutPlanOf(reports: Both<Report>): RunSide | undefined {
  const hasNoPlan = (side: RunSide): boolean => reports[side].coverage.notes.some(({ code }) => code === "no-plan");
  const hasCheckedValues = (side: RunSide): boolean => reports[side].coverage.compared_resources > 0;
  return RUN_SIDES.find((side) => hasNoPlan(side) && !hasCheckedValues(side) && hasCheckedValues(otherSide(side)));
}

/** Findings that only one run has. If only one log has a plan, findings that need a plan are left out. */
function findingChanges(reports: Both<Report>, areComparable: boolean): Difference[] {
  const keyOf = (finding: Finding): string => [resourceKeyOf(finding), finding.rule, finding.attribute].join("\n");
  const known = onBoth((side) => new Set(reports[side].findings.map(keyOf)));
  return RUN_SIDES.flatMap((side) =>
    reports[side].findings
      .filter(({ cause }) => areComparable || !cause)
      .filter((finding) => finding.severity !== "info" && !known[otherSide(side)].has(keyOf(finding)))
      .map(({ rule, severity, message, address, unit, attribute, cause }): Difference => {
        const finding = side === "before" ? "gone" : "added";
        return { kind: "finding", finding, rule, severity, address, unit, attribute, cause, message };
      }),
  );
}

function timeChanges(runs: Both<Recording>, reports: Both<Report>): Difference[] {
  const times = [...runs.after.durations].map(([key, { address, unit, milliseconds: after }]) => ({
    address: address as string | undefined,
    unit,
    before: runs.before.durations.get(key)?.milliseconds ?? after,
    after,
  }));
  // Total time is compared only for single-run logs, because any amount of idle time may lie between two runs.
  if (RUN_SIDES.every((side) => reports[side].coverage.runs <= 1 && runs[side].lastTime >= runs[side].firstTime))
    times.push({
      address: undefined,
      unit: undefined,
      ...onBoth((side) => runs[side].lastTime - runs[side].firstTime),
    });
  const changeOf = ({ before, after }: Both<number>): number => Math.abs(after - before);
  return times
    .filter(
      (time) =>
        changeOf(time) >=
        Math.max(LARGE_CHANGE.milliseconds, Math.min(time.before, time.after) * (LARGE_CHANGE.factor - 1)),
    )
    .sort((one, other) => changeOf(other) - changeOf(one))
    .map((time) => ({ kind: "time", ...time }));
}

/**
 * Whether a status difference is a transient error that caused no finding. A retry must have succeeded, even if the log
 * does not show which of several parallel calls it was.
 */
function isRecoveredFailure(difference: Difference, reports: Both<Report>): boolean {
  if (difference.kind !== "status") return false;
  return RUN_SIDES.some((side) => TRANSIENT_STATUS_CODES.has(difference[side]) && !reports[side].findings.length);
}

function versionChanges(logs: Both<LogSummary>): Difference[] {
  const versions = onBoth((side) => {
    const { tool, providers } = logs[side];
    return new Map(
      [...providers, ...(tool ? [tool] : [])].map(({ name, version }) => [name.replace(/.*\//, ""), version]),
    );
  });
  return [...versions.after].flatMap(([name, after]): Difference[] => {
    const before = versions.before.get(name);
    return before && after && before !== after ? [{ kind: "version", name, before, after }] : [];
  });
}

function gapsOf({ coverage }: Report, { garbled }: Recording, file: string): string[] {
  const gaps = coverage.notes.filter(({ code }) => MISSING_REQUEST_NOTES.has(code));
  return [
    ...(coverage.requests
      ? []
      : [`${file} shows no requests, so none were compared. Run \`tflog-scan ${file}\` to see how to log them.`]),
    ...(garbled ? [`${file} has ${counted(garbled, "garbled request")} that could not be compared.`] : []),
    ...new Set(gaps.map(({ message }) => `${file}: ${message}`)),
  ];
}

/** Scans two logs, one after the other, and returns how their runs differ. `all` also lists the noise. */
export async function compareLogs(scanSide: ScanSide, all = false): Promise<Redacted<Comparison>> {
  const runs = onBoth(() => new Recording());
  const before = await scanSide("before", runs.before);
  const { redactor } = before;
  const after = await scanSide("after", runs.after, redactor);
  // The reports are built after both scans, so that each hides the secrets found in either log.
  const reports = { before: before.report(), after: after.report() };
  const logs = onBoth((side): LogSummary => {
    const { files, tool, providers, requests } = reports[side].coverage;
    return { file: files[0]?.file ?? "", tool, providers, requests };
  });
  const judge = new NoiseJudge(runs, (value) => redactor.registry.holdsKnownSecret(value));
  const hasTraffic = logs.before.requests > 0 && logs.after.requests > 0;
  const writes = hasTraffic
    ? compareWrites(runs, judge)
    : { differences: [], compared: 0, partial: 0, withoutHeaders: 0 };
  const traffic = [
    ...writes.differences,
    ...(hasTraffic ? compareReads(runs, judge) : []),
    ...timeChanges(runs, reports),
  ];
  const shown = traffic.filter(
    (difference) => (all || difference.kind !== "noise") && !isRecoveredFailure(difference, reports),
  );
  redactor.refusePastLimit();
  const notes = RUN_SIDES.flatMap((side) => gapsOf(reports[side], runs[side], logs[side].file));
  if (writes.partial)
    notes.push(
      `For ${counted(writes.partial, "write")}, the body is truncated, garbled or not in the log, so there may be more differences.`,
    );
  if (writes.withoutHeaders)
    notes.push(
      `Only one log shows the headers of ${counted(writes.withoutHeaders, "write")}, so there may be more differences.`,
    );
  const sideWithoutPlan = sideWithoutPlanOf(reports);
  if (sideWithoutPlan)
    notes.push(
      `${logs[sideWithoutPlan].file} shows no planned values, so findings about values were not compared. Add that run's plan with --${sideWithoutPlan}-plan.`,
    );
  // Findings and versions come from the reports and are already redacted. A second pass would alias their aliases.
  const differences = [
    ...redactedDifferences(shown, redactor),
    ...findingChanges(reports, !sideWithoutPlan),
    ...versionChanges(logs),
  ];
  const comparison: Comparison = {
    verdict: differences.some(affectsVerdict) ? "different" : notes.length ? "inconclusive" : "same",
    ...logs,
    differences: ranked(differences, [...reports.before.findings, ...reports.after.findings]),
    compared_writes: writes.compared,
    noise: traffic.filter(({ kind }) => kind === "noise").length,
    notes,
  };
  return comparison as Redacted<Comparison>;
}
