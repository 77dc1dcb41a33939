import type { Finding } from "../model/finding.js";
import { type Difference, type FieldDifference, isUncertain } from "./difference.js";
import { isNullOrEmptyContainer, lastKeyOfField } from "./leaves.js";

const GROUPS = ["field", "call", "url", "status", "read", "finding", "time", "uncertain", "version", "noise"];
const FIELD_RANKS = ["in-finding", "changed", "one-sided", "api-version", "empty"] as const;
type FieldRank = (typeof FIELD_RANKS)[number];

function fieldRankOf(
  { address, field, before, after }: FieldDifference,
  fieldsInFindings: ReadonlySet<string>,
): FieldRank {
  if (fieldsInFindings.has(`${address} ${lastKeyOfField(field)}`)) return "in-finding";
  if ([before, after].every((value) => value === undefined || value === "" || isNullOrEmptyContainer(value)))
    return "empty";
  if (/^(?:\?|\(header\) ).*version$/i.test(field)) return "api-version";
  return before !== undefined && after !== undefined ? "changed" : "one-sided";
}

/** Sorts the likeliest cause first: by group, then fields whose response differs too, then by `FIELD_RANKS`. */
export function ranked(differences: readonly Difference[], findings: readonly Finding[]): Difference[] {
  const fieldsInFindings = new Set(
    findings.flatMap(({ address, evidence }) =>
      evidence.flatMap(({ field }) => (field ? `${address} ${lastKeyOfField(field)}` : [])),
    ),
  );
  return differences
    .map((difference) => ({
      difference,
      group: GROUPS.indexOf(isUncertain(difference) ? "uncertain" : difference.kind),
      effect: difference.kind === "field" && difference.read_back ? 0 : 1,
      rank:
        difference.kind === "field"
          ? FIELD_RANKS.indexOf(fieldRankOf(difference, fieldsInFindings))
          : FIELD_RANKS.length,
    }))
    .sort((one, other) => one.group - other.group || one.effect - other.effect || one.rank - other.rank)
    .map(({ difference }) => difference);
}
