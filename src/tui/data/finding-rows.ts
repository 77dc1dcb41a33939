import { type Finding, SEVERITIES } from "../../model/finding.js";
import type { Operation, ResourcePlan } from "../../model/operation.js";
import type { Redactor } from "../../redact/redactor.js";
import { plainLines } from "../../report/finding-plain.js";
import { identityOf } from "../../scan/findings.js";
import type { OperationSpan } from "../../stats/stats.js";
import { Listing, searchingLines } from "../state/listing.js";

/** The last row of the findings list, which shows the verdict and what could not be checked. */
export const SUMMARY = "summary";
export type FindingRow = Finding | typeof SUMMARY;

function rankOf(row: FindingRow): number {
  return row === SUMMARY ? SEVERITIES.length : SEVERITIES.indexOf(row.severity);
}

/** The findings so far, most severe first. When the input ends, the report's findings replace them. */
export class FindingRows {
  readonly listing: Listing<FindingRow>;
  private readonly listed = new Set<string>();
  /** The findings of failed operations, which may be revised later. */
  private readonly provisional = new Map<number, Finding[]>();
  /** For each resource, the rules that reported something outside its apply, such as in a refresh. */
  private readonly foundOutside = new Map<string, Set<string>>();
  private byResource: Map<string, Finding[]> | undefined;

  constructor(private readonly redactor: Redactor) {
    const linesOf = (row: FindingRow): string[] => {
      if (row === SUMMARY) return [row];
      const shown = redactor.finding(row);
      return [shown.severity, shown.rule, shown.unit ?? "", shown.cause ?? "", ...plainLines(shown)];
    };
    this.listing = new Listing((one, other) => rankOf(one) - rankOf(other), searchingLines(linesOf));
    this.listing.add(SUMMARY);
  }

  add(source: Operation | ResourcePlan, findings: Finding[]): void {
    const earlier = this.provisional.get(source.id) ?? [];
    for (const finding of earlier) {
      this.listing.remove(finding);
      this.listed.delete(identityOf(finding));
    }
    const fresh = findings.filter((finding) => this.listed.size < this.listed.add(identityOf(finding)).size);
    for (const finding of fresh) this.listing.add(finding);
    for (const { rule, severity } of source.kind === "apply" ? [] : fresh) {
      const key = `${source.unit} ${source.address}`;
      if (severity !== "info") this.foundOutside.set(key, (this.foundOutside.get(key) ?? new Set()).add(rule));
    }
    if (source.kind !== "plan" && source.errors.length) this.provisional.set(source.id, fresh);
    if ([...earlier, ...fresh].some(({ severity }) => severity !== "info")) this.byResource = undefined;
  }

  /** Replaces the rows with the report's findings. Harmless findings are kept if the report does not include them. */
  finish(reported: Finding[], hasHarmless: boolean): void {
    const { selected, all } = this.listing;
    const key = selected && selected !== SUMMARY ? identityOf(this.redactor.finding(selected)) : undefined;
    const same = reported.find((finding) => identityOf(finding) === key);
    const kept = all.filter((row) => row === SUMMARY || (row.severity === "info" && !hasHarmless));
    this.listing.replace([...reported, ...kept], same ?? selected);
    this.byResource = undefined;
  }

  /**
   * A resource's errors and warnings, most severe first. For a read, findings about the resource's apply are left out.
   */
  of(resource: Pick<OperationSpan, "unit" | "address" | "kind">): Finding[] {
    // The report's findings are already redacted and earlier findings are not, so keys are compared in redacted form.
    const keyOf = ({ unit = "", address = "" }: Partial<typeof resource>): string =>
      this.redactor.hide(`${unit} ${address}`);
    if (!this.byResource) {
      this.byResource = new Map();
      for (const row of this.listing.all) {
        if (row === SUMMARY || row.severity === "info") continue;
        const own = this.byResource.get(keyOf(row)) ?? [];
        if (own.push(row) === 1) this.byResource.set(keyOf(row), own);
      }
    }
    const all = this.byResource.get(keyOf(resource)) ?? [];
    const rules = this.foundOutside.get(`${resource.unit} ${resource.address}`);
    return resource.kind === "apply" ? all : all.filter(({ rule }) => rules?.has(rule));
  }
}
