import type { FieldReason, FieldValue } from "../../model/trace.js";

/** Each completes "the field was chosen because ...". The JSON report has these texts in an evidence's `signals`. */
const FIELD_REASONS: Record<FieldReason, string> = {
  taken: "it is another attribute's",
  "other-object": "it is in another object",
  alias: "the configuration gives it as an alias",
  "same-name": "it has the same name",
  "like-name": "it has a like name",
  "part-name": "one name is part of the other",
  "block-name": "it is where the block's name points",
  "earlier-field": "it carried the attribute in an earlier message",
  "earlier-value": "it held the attribute's value in an earlier message",
  "known-value": "it holds a value of the attribute",
  "other-unit": "it holds a value of the attribute in another unit",
  "rare-elements": "it shares rare elements with the attribute",
  pending: "it holds the planned value as pending",
};

export function describeReasons({ reasons }: FieldValue): string[] | undefined {
  return reasons.length ? reasons.map((reason) => FIELD_REASONS[reason]) : undefined;
}
