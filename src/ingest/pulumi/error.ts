import type { Diagnostic } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { oneLine } from "../../model/text.js";
import { bridgeAssertion } from "./assertion.js";
import type { PulumiResources } from "./resources.js";

/** What the bridge adds around a logged error: its source location before it, and the provider's name after it. */
const BRIDGE_LOG = /^sdk-v2\/\S+: sdk\.helper_schema: |: provider=[\w-]+@[\w.+-]+$/g;
const STEP_FAILED = /^(?:preview|update|import|refresh|destroy) failed$|^an unhandled error occurred: program exited/i;
/** How the engine names a resource whose inputs are invalid. */
const INVALID_INPUT = /^([\w-]+:[\w/.-]*:\w+) resource '(.+?)'(?: has a problem|: property )/;

/** An engine error, as printed by the display or in the engine's log. */
export interface PulumiError {
  lines: string[];
  address?: string;
  at: Moment;
}

export function diagnosticOfError({ lines, address, at }: PulumiError, resources: PulumiResources): Diagnostic {
  const [first = "", ...rest] =
    /^\d+ errors? occurred:$/.test(lines[0] ?? "") && lines.length > 1 ? lines.slice(1) : lines;
  const summary = oneLine(first).replace(/^\* /, "").replace(BRIDGE_LOG, "");
  const diagnostic: Diagnostic = bridgeAssertion(lines.join("\n"), at) ?? {
    summary,
    detail: rest.join("\n"),
    address,
    source: STEP_FAILED.test(summary) ? "wrapper" : "console",
    at,
  };
  const [, type, name = ""] = INVALID_INPUT.exec(summary) ?? [];
  if (type) diagnostic.address ??= resources.addressOf(type, name);
  if (summary.startsWith("anonymous.pp"))
    diagnostic.address ??= resources.importOf(/for resource "([^"]+)"/.exec(lines.join(" "))?.[1]);
  return diagnostic;
}
