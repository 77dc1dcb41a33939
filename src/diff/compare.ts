import type { NoteCode } from "../model/coverage.js";
import type { Finding } from "../model/finding.js";
import { counted } from "../model/text.js";
import type { Redacted, Redactor } from "../redact/redactor.js";
import type { Report, Scan } from "../scan/scan.js";
import { ownerOf } from "./call.js";
import {
  type Both,
  type Comparison,
  type Difference,
  type LogSummary,
  matters,
  onBoth,
  otherSide,
  SIDES,
  type Side,
} from "./difference.js";
import { NoiseJudge } from "./noise.js";
import { ranked } from "./ranking.js";
import { compareReads } from "./reads.js";
import { Recording } from "./recording.js";
import { redactedDifferences } from "./secrets.js";
import { compareWrites } from "./writes.js";

/** Scans one of the logs to its end with these hooks. The second scan is given the first scan's redactor. */
export type ScanSide = (side: Side, hooks: Recording, redactor?: Redactor) => Promise<Scan>;

/** A smaller change in duration could come from just one more poll or retry. */
const LARGE_CHANGE = { milliseconds: 30_000, factor: 2 };

/** The coverage notes which mean that some requests are missing. */
const GAPS = new Set<NoteCode>(["cut-off", "limit", "dropped-lines", "unread-traffic"]);

const PASSING = new Set([429, 502, 503, 504]);

/** The log that lacks a plan to check values against, if the other log's values were checked. */
function lessTellingOf(reports: Both<Report>): Side | undefined {
  const hasNoPlan = (side: Side): boolean => reports[side].coverage.notes.some(({ code }) => code === "no-plan");
  const isTelling = (side: Side): boolean => reports[side].coverage.compared_resources > 0;
  return SIDES.find((side) => hasNoPlan(side) && !isTelling(side) && isTelling(otherSide(side)));
}

/** Findings that only one run has. If only one log has a plan, findings that need a plan are left out. */
function findingChanges(reports: Both<Report>, areComparable: boolean): Difference[] {
  const keyOf = (finding: Finding): string => [ownerOf(finding), finding.rule, finding.attribute].join("\n");
  const known = onBoth((side) => new Set(reports[side].findings.map(keyOf)));
  return SIDES.flatMap((side) =>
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
  if (SIDES.every((side) => reports[side].coverage.runs <= 1 && runs[side].lastTime >= runs[side].firstTime))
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
function isOvercome(difference: Difference, reports: Both<Report>): boolean {
  if (difference.kind !== "status") return false;
  return SIDES.some((side) => PASSING.has(difference[side]) && !reports[side].findings.length);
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

function gapsOf({ coverage }: Report, { torn }: Recording, file: string): string[] {
  const gaps = coverage.notes.filter(({ code }) => GAPS.has(code));
  return [
    ...(coverage.requests
      ? []
      : [`${file} shows no requests, so none were compared. \`tflog-scan ${file}\` says how to log them.`]),
    ...(torn ? [`${file} has ${counted(torn, "torn request")} that could not be compared.`] : []),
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
  const writes = hasTraffic ? compareWrites(runs, judge) : { differences: [], compared: 0, partial: 0, headless: 0 };
  const traffic = [
    ...writes.differences,
    ...(hasTraffic ? compareReads(runs, judge) : []),
    ...timeChanges(runs, reports),
  ];
  const shown = traffic.filter(
    (difference) => (all || difference.kind !== "noise") && !isOvercome(difference, reports),
  );
  redactor.refusePastLimit();
  const notes = SIDES.flatMap((side) => gapsOf(reports[side], runs[side], logs[side].file));
  if (writes.partial)
    notes.push(
      `The body of ${counted(writes.partial, "write")} is cut off, torn or not in the log, so more may differ.`,
    );
  if (writes.headless)
    notes.push(`Only one log shows the headers of ${counted(writes.headless, "write")}, so more may differ.`);
  const lessTelling = lessTellingOf(reports);
  if (lessTelling)
    notes.push(
      `${logs[lessTelling].file} shows no planned values, so findings about values were not compared. Give its plan with --${lessTelling}-plan.`,
    );
  // Findings and versions come from the reports and are already redacted. A second pass would alias their aliases.
  const differences = [
    ...redactedDifferences(shown, redactor),
    ...findingChanges(reports, !lessTelling),
    ...versionChanges(logs),
  ];
  const comparison: Comparison = {
    verdict: differences.some(matters) ? "different" : notes.length ? "inconclusive" : "same",
    ...logs,
    differences: ranked(differences, [...reports.before.findings, ...reports.after.findings]),
    compared_writes: writes.compared,
    noise: traffic.filter(({ kind }) => kind === "noise").length,
    notes,
  };
  return comparison as Redacted<Comparison>;
}
