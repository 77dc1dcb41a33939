import type { Diagnostic } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";

const ASSERTION =
  /[Ee]xpected diff to not require deletion or replacement during Update of (urn:pulumi:.{1,2000}?)(?:\. Found delete=|\s*$)/m;

/** Reads how Pulumi's Terraform bridge reports an inconsistent plan: a panic before 3.66, and an error since. */
export function bridgeAssertion(message: string, at: Moment): Diagnostic | undefined {
  const match = ASSERTION.exec(message);
  const address = match?.[1];
  if (!address) return undefined;
  const summary = "Expected diff to not require deletion or replacement during Update";
  return {
    summary,
    detail: "",
    address,
    inconsistency: {
      stage: "final-plan",
      tolerated: false,
      address,
      problems: [],
      actions: { from: "Update" },
      text: message,
      at,
    },
    source: "console",
    at,
  };
}
