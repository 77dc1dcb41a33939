import type { Detection } from "../detectors/detect.js";
import { ruleNamed } from "../detectors/index.js";
import type { Config } from "../model/config.js";
import { type Finding, SEVERITIES, wordingOf } from "../model/finding.js";
import { globMatches } from "../model/glob.js";
import type { Operation, ResourcePlan } from "../model/operation.js";
import { workOf } from "../model/operation.js";
import type { RunSummary } from "../model/run.js";
import { stringify } from "../model/value.js";
import { reasonOf } from "./fold.js";
import { reasonsBehind } from "./reasons.js";
import { withEventsJoined } from "./same-event.js";

interface KeptFinding {
  finding: Finding;
  run: number;
  /** When the change started. This tells a second run from the same run printed twice. */
  started?: number;
  /** The finding depends on the `--plan` file alone, which may turn out to belong to another run. */
  restsOnGivenPlan: boolean;
  /** The finding says only that a command failed. It is dropped if any other error explains the failure. */
  isBareFailure: boolean;
}

/** A key that is equal for duplicates of one finding. */
export function identityOf(finding: Finding): string {
  const { unit, rule, address, attribute, field, message, planned, sent, cause } = finding;
  const distinguishing = cause ? stringify(field ? sent : planned) : reasonOf(finding) || (address ? "" : message);
  return `${unit} ${rule} ${address} ${attribute ?? field} ${distinguishing}`;
}

/** Harmless findings of one kind differ only in what they are about, and in their counts. */
export function harmlessKindOf(finding: Detection): string {
  return `${finding.rule} ${("build" in finding ? finding : wordingOf(finding)).messageId}`;
}

function built(detection: Detection): Finding {
  return "build" in detection ? detection.build() : detection;
}

function severityRank({ severity }: Finding): number {
  return SEVERITIES.indexOf(severity);
}

function firstLine({ evidence }: Finding): number {
  return evidence.at(-1)?.line ?? 0;
}

/**
 * Keeps a scan's findings: applies the configuration, and merges duplicates and findings that recur in several runs.
 */
export class Findings {
  hidden = 0;
  /** Whether there was an error that says more than that a command failed. */
  sawError = false;
  readonly hiddenKinds = new Set<string>();
  private readonly entries = new Map<number, KeptFinding[]>();
  private readonly ignoredKeys = new Set<string>();
  /**
   * Keys of the run's hidden findings. Terraform logs some warnings in both the plan and the apply, and those count
   * once.
   */
  private readonly hiddenKeys = new Set<string>();
  private readonly lastApply = new Map<string | undefined, RunSummary>();
  private readonly runsWithOtherPlan = new Set<string>();
  private manyRuns = false;

  constructor(
    private readonly config: Config,
    private readonly all: boolean,
  ) {}

  get ignored(): number {
    return this.ignoredKeys.size;
  }

  /**
   * Replaces the findings of an operation or a plan. Returns those to show, and a function that builds the hidden ones.
   */
  take(
    source: Operation | ResourcePlan,
    detections: readonly Detection[],
  ): { shown: Finding[]; harmless: () => Finding[] } {
    if (source.kind !== "plan")
      this.sawError ||=
        (source.kind === "message" && !!source.panic) || source.errors.some((error) => error.source !== "wrapper");
    const entries: KeptFinding[] = [];
    const hidden: Detection[] = [];
    for (const detection of detections) {
      if (!("build" in detection)) this.configureSeverity(detection);
      if (!this.all && ("build" in detection || (detection.severity === "info" && !detection.doubtful))) {
        this.countHidden(detection);
        hidden.push(detection);
        continue;
      }
      const finding = built(detection);
      if (this.isIgnored(finding)) this.ignoredKeys.add(identityOf(finding));
      else entries.push(this.entryOf(finding, source));
    }
    if (entries.length) this.entries.set(source.id, entries);
    else this.entries.delete(source.id);
    return {
      shown: entries.map(({ finding }) => finding),
      harmless: () => hidden.filter((detection) => !this.isIgnored(detection)).map(built),
    };
  }

  endRun(run: RunSummary): void {
    this.hiddenKeys.clear();
    this.manyRuns ||= run.number > 1;
    if (run.changed) this.lastApply.set(run.unit, run);
    if (run.planMismatch) this.runsWithOtherPlan.add(`${run.unit} ${run.number}`);
  }

  /** The worst first, and otherwise in the order of the log. */
  list(): Finding[] {
    const groups = new Map<string, KeptFinding[]>();
    const entries = [...this.entries.values()].flat();
    // The `--plan` file names no unit, so its finding is dropped if a unit's own plan gives the same finding.
    const firstBareFailure = entries.find(({ isBareFailure }) => isBareFailure);
    const inUnits = new Set(
      entries.flatMap(({ finding }) => (finding.unit ? identityOf({ ...finding, unit: undefined }) : [])),
    );
    for (const entry of entries) {
      const key = identityOf(entry.finding);
      if (
        (entry.run === 0 && inUnits.has(key)) ||
        (entry.isBareFailure && (this.sawError || entry !== firstBareFailure))
      )
        continue;
      const group = groups.get(key);
      if (group) group.push(entry);
      else groups.set(key, [entry]);
    }
    const merged = [...groups.values()]
      .filter((group) => group.some((entry) => this.isValid(entry)))
      .flatMap((group) => this.merge(group) ?? []);
    return withEventsJoined(merged).sort(
      (one, other) => severityRank(one) - severityRank(other) || firstLine(one) - firstLine(other),
    );
  }

  private configureSeverity(finding: Finding): void {
    if (finding.severity !== "info" || ruleNamed(finding.rule)?.onlyInforms)
      finding.severity = this.config.severities?.[finding.rule] ?? finding.severity;
  }

  private countHidden(detection: Detection): void {
    const key = `${detection.rule} ${detection.address} ${detection.attribute}`;
    if (!this.hiddenKeys.has(key)) this.hidden++;
    this.hiddenKeys.add(key);
    this.hiddenKinds.add(harmlessKindOf(detection));
  }

  private entryOf(finding: Finding, source: Operation | ResourcePlan): KeptFinding {
    const operation = source.kind === "plan" ? undefined : source;
    const change = source.kind === "message" ? undefined : source.change;
    const reasons = this.all && finding.severity !== "info" ? reasonsBehind(finding, operation?.exchanges ?? []) : [];
    if (reasons.length) finding.details = [...(finding.details ?? []), ...reasons];
    const cites = (role: string): boolean => finding.evidence.some((evidence) => evidence.role === role);
    const isOwnClaim = cites("planned") && !cites("stored") && !operation?.errors.length;
    // A plan that failed an acceptance test fully explains the test's `--- FAIL`.
    this.sawError ||= change?.test !== undefined;
    return {
      finding,
      run: source.run,
      started: operation && workOf(operation)?.start?.time,
      restsOnGivenPlan: isOwnClaim && change?.source === "given",
      isBareFailure: operation?.errors[0]?.source === "wrapper",
    };
  }

  private isIgnored({ rule, address = "", attribute = "" }: Detection): boolean {
    return (this.config.ignore ?? []).some(
      (ignore) =>
        (ignore.rule ?? rule) === rule &&
        globMatches(ignore.address ?? "*", address) &&
        globMatches(ignore.attribute ?? "*", attribute),
    );
  }

  /** The `--plan` file is assumed to belong to the last run that changed anything. */
  private isValid({ finding: { unit }, run, restsOnGivenPlan }: KeptFinding): boolean {
    if (!restsOnGivenPlan) return true;
    const last = this.lastApply.get(unit)?.number;
    return run === 0
      ? !this.runsWithOtherPlan.has(`${unit} ${last ?? 1}`)
      : run === last && !this.runsWithOtherPlan.has(`${unit} ${run}`);
  }

  private merge(group: KeptFinding[]): Finding | undefined {
    const worst = group.reduce((best, entry) =>
      severityRank(entry.finding) <= severityRank(best.finding) ? entry : best,
    );
    const { finding } = worst;
    if (!this.manyRuns) return finding;
    const runs = [...new Set(group.map(({ run }) => run).filter(Boolean))].sort((one, other) => one - other);
    const recurs = runs.length > 1 && new Set(group.map(({ started }) => started)).size > 1;
    if (!recurs || !finding.cause || ruleNamed(finding.rule)?.recurs || finding.severity === "info")
      return { ...finding, runs: runs.length ? runs : undefined };
    const detail = `This is a perpetual diff: it came back in ${runs.length} runs, and applying again will not fix it.`;
    return { ...finding, runs, perpetual: true, details: [detail, ...(finding.details ?? [])] };
  }
}
