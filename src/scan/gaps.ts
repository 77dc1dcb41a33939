// Notes on why a change could not be compared with the API's responses, and on how to capture a better log.

import { type Lack, loggingAdviceFor } from "../detectors/provider-logging.js";
import { isUrn, partsOf } from "../model/address.js";
import type { Note, NoteCode, ProviderInfo } from "../model/coverage.js";
import type { Exchange } from "../model/exchange.js";
import type { Apply } from "../model/operation.js";
import { mayLackRequests } from "../model/operation.js";
import type { ApplyTraces } from "../model/trace.js";

export type CoverageGap = "no-plan" | "no-traffic" | "no-bodies" | "unattributed";

/** What the log is known to contain, so that no advice asks for it again. */
export interface Capture {
  isDebug: boolean;
  hasGivenPlan: boolean;
  /** The last run that changed anything had -parallelism=1. */
  wasSerial: boolean;
  /** A whole plan follows the last change. */
  hasNextPlan: boolean;
  /** The providers by short name, such as `aws`. */
  versions: ReadonlyMap<string, ProviderInfo>;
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

export function addToGap(affected: ChangesWithGap | undefined, address: string, times: number): ChangesWithGap {
  const { count, providers, isPulumi } = affected ?? { count: 0, providers: new Set<string>(), isPulumi: false };
  providers.add(partsOf(address).provider);
  // Pulumi's display names a resource by its type and name.
  return { count: count + times, providers, isPulumi: isPulumi || isUrn(address) || /^[^"]* /.test(address) };
}

/** Suggests checking with the next plan, which works for any provider, unless the inputs already have that plan. */
export function nextPlanStep({ hasNextPlan }: Capture): string | undefined {
  return hasNextPlan
    ? undefined
    : "To check that the changes took effect, scan this log together with the log of the next plan, or apply with `tflog-scan run --verify`.";
}

/** A note that says what could not be checked, and then the one step that would show more. */
export function noteWithStep(code: NoteCode, lack: string, step: string | undefined): Note {
  return { code, message: step ? `${lack} ${step}` : lack, step };
}

export function gapNote(gap: CoverageGap, affected: ChangesWithGap, changes: string, capture: Capture): Note {
  const { isDebug, hasGivenPlan, versions } = capture;
  const switchesFor = (lacks: Lack): string[] =>
    [...affected.providers].flatMap(
      (provider) => loggingAdviceFor(provider, lacks, versions.get(provider)?.version) ?? [],
    );
  const otherwise = affected.isPulumi ? undefined : nextPlanStep(capture);
  switch (gap) {
    case "no-plan":
      if (affected.isPulumi)
        return noteWithStep(
          gap,
          `The log has no inputs for ${changes}, so only errors could be checked.`,
          "To check the values, capture with PULUMI_DEBUG_GRPC=grpc.json and scan that file too.",
        );
      return noteWithStep(
        gap,
        `The log has no plan for ${changes}, so planned values that were never sent cannot be found.`,
        hasGivenPlan
          ? otherwise
          : "To check every planned value, add `--plan plan.json` (from `terraform show -json`), or capture the log together with the console output (2>&1).",
      );
    case "no-traffic": {
      const lack = `The log shows no requests for ${changes}, so the values in the API could not be checked.`;
      const steps = isDebug
        ? [...switchesFor("requests"), otherwise]
        : ["To see the requests, capture with TF_LOG=DEBUG.", ...switchesFor("requests")];
      return noteWithStep(gap, lack, steps.filter(Boolean).join(" ") || undefined);
    }
    case "no-bodies":
      return noteWithStep(
        gap,
        `No response could be read for ${changes}: the bodies are binary, cut short or not logged.`,
        [...switchesFor("bodies"), otherwise].filter(Boolean).join(" ") || undefined,
      );
    case "unattributed":
      return noteWithStep(
        gap,
        `The requests of ${changes} are incomplete or could not be separated from other resources' requests, so only Terraform's warnings were checked.`,
        capture.wasSerial
          ? otherwise
          : "To separate each resource's requests, capture a whole run with -parallelism=1.",
      );
  }
}
