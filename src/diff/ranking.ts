import type { Finding } from "../model/finding.js";
import { type Difference, type FieldDifference, isUncertain } from "./difference.js";
import { isHollow, lastName } from "./leaves.js";

const GROUPS = ["field", "call", "url", "status", "read", "finding", "time", "uncertain", "version", "noise"];
const FIELD_RANKS = ["accused", "changed", "one-sided", "api-version", "empty"] as const;
type FieldRank = (typeof FIELD_RANKS)[number];

function fieldRankOf({ address, field, before, after }: FieldDifference, accused: ReadonlySet<string>): FieldRank {
  if (accused.has(`${address} ${lastName(field)}`)) return "accused";
  if ([before, after].every((value) => value === undefined || value === "" || isHollow(value))) return "empty";
  if (/^(?:\?|\(header\) ).*version$/i.test(field)) return "api-version";
  return before !== undefined && after !== undefined ? "changed" : "one-sided";
}

/** Sorts the likeliest cause to the top: by group, then fields that were read back differently, then by `FIELD_RANKS`. */
export function ranked(differences: readonly Difference[], findings: readonly Finding[]): Difference[] {
  const accused = new Set(
    findings.flatMap(({ address, evidence }) =>
      evidence.flatMap(({ field }) => (field ? `${address} ${lastName(field)}` : [])),
    ),
  );
  return differences
    .map((difference) => ({
      difference,
      group: GROUPS.indexOf(isUncertain(difference) ? "uncertain" : difference.kind),
      effect: difference.kind === "field" && difference.read_back ? 0 : 1,
      rank: difference.kind === "field" ? FIELD_RANKS.indexOf(fieldRankOf(difference, accused)) : FIELD_RANKS.length,
    }))
    .sort((one, other) => one.group - other.group || one.effect - other.effect || one.rank - other.rank)
    .map(({ difference }) => difference);
}
