import type { FieldReason, FieldValue } from "../../model/trace.js";

/** Each completes "the field was chosen because ...". The JSON report has these texts in an evidence's `signals`. */
const FIELD_REASONS: Record<FieldReason, string> = {
  taken: "the field belongs to another attribute",
  "other-object": "the field is in another object",
  alias: "an alias in the tflog-scan configuration names the field",
  "same-name": "the field has the attribute's name",
  "like-name": "the field has a similar name",
  "part-name": "one name is part of the other",
  "block-name": "the field's parent has the block's name",
  "earlier-field": "the field matched the attribute in an earlier request or response",
  "earlier-value": "the field held the attribute's value in an earlier request or response",
  "known-value": "the field holds the attribute's old or new value",
  "other-unit": "the field holds the attribute's old or new value in another unit",
  "rare-elements": "the field and the attribute share distinctive list elements",
  pending: "the field lists the planned value as a pending change",
};

export function describeReasons({ reasons }: FieldValue): string[] | undefined {
  return reasons.length ? reasons.map((reason) => FIELD_REASONS[reason]) : undefined;
}
