// Why a whole change could not be compared with what the API holds, and what would help.

import { loggingAdviceFor } from "../detectors/provider-logging.js";
import { isUrn, partsOf } from "../model/address.js";
import type { Exchange } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { mayLackRequests } from "../model/operation.js";
import type { ApplyTraces } from "../model/trace.js";

export type CoverageGap = "no-plan" | "no-traffic" | "no-bodies" | "unattributed";

/** What the capture is known to hold, so that no advice asks for it again. */
export interface Capture {
  isDebug: boolean;
  hasGivenPlan: boolean;
}

/** The changes that have one kind of gap. */
export interface ChangesWithGap {
  count: number;
  providers: Set<string>;
  isPulumi: boolean;
}

function isReadable(exchange: Exchange): boolean {
  const body = exchange.response?.body;
  return body?.state === "whole" && body.text !== "" && exchange.isReliable;
}

export function gapOf(
  apply: Apply,
  { confirmed, wasObjectSeen }: ApplyTraces,
  sawRequests: boolean,
): CoverageGap | undefined {
  const { change, exchanges } = apply;
  if (!change) return "no-plan";
  if (confirmed.length || wasObjectSeen || change.stored) return undefined;
  if (mayLackRequests(apply) && (sawRequests || exchanges.length)) return "unattributed";
  if (!exchanges.length) return "no-traffic";
  return exchanges.some(isReadable) ? undefined : "no-bodies";
}

export function addToGap(affected: ChangesWithGap | undefined, { address = "" }: Apply): ChangesWithGap {
  const { count, providers, isPulumi } = affected ?? { count: 0, providers: new Set<string>(), isPulumi: false };
  providers.add(partsOf(address).provider);
  // Pulumi's display names a resource by its type and name.
  return { count: count + 1, providers, isPulumi: isPulumi || isUrn(address) || /^[^"]* /.test(address) };
}

function switchesFor({ providers }: ChangesWithGap, lacks: "requests" | "bodies"): string[] {
  return [...providers].flatMap((provider) => loggingAdviceFor(provider, lacks) ?? []);
}

function sentencesOn(
  gap: CoverageGap,
  affected: ChangesWithGap,
  changes: string,
  { isDebug, hasGivenPlan }: Capture,
): string[] {
  switch (gap) {
    case "no-plan":
      if (affected.isPulumi)
        return [
          `No inputs are at hand for ${changes}, so only errors could be checked. Capture with PULUMI_DEBUG_GRPC=grpc.json and scan that file too.`,
        ];
      return [
        `No plan is at hand for ${changes}, so only Terraform's warnings, and writes against the reads after them, could be checked.`,
        ...(hasGivenPlan ? [] : ["Add --plan, or capture with 2>&1."]),
      ];
    case "no-traffic": {
      const switches = switchesFor(affected, "requests");
      return [
        `The log shows no requests for ${changes}, so what the API holds could not be checked.`,
        ...(isDebug
          ? switches.length
            ? switches
            : ["Some providers log none."]
          : ["Capture with TF_LOG=DEBUG.", ...switches]),
      ];
    }
    case "no-bodies":
      return [
        `No response could be read for ${changes}: the bodies are binary, cut short or not logged.`,
        ...switchesFor(affected, "bodies"),
      ];
    case "unattributed":
      return [
        `The requests of ${changes} are incomplete or could not be told from others', so only Terraform's warnings were checked.`,
        "A whole log of a run with -parallelism=1 leaves no doubt.",
      ];
  }
}

export function describeGap(gap: CoverageGap, affected: ChangesWithGap, changes: string, capture: Capture): string {
  return sentencesOn(gap, affected, changes, capture).join(" ");
}
