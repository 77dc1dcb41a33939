import { UNKNOWN_STRING } from "../ingest/pulumi/values.js";
import type { PlannedChange } from "../model/change.js";
import type { Diagnostic } from "../model/diagnostic.js";
import { formatPath } from "../model/path.js";
import { isPrimitive, type Json, type JsonObject, stringify, toJson, type Value } from "../model/value.js";

/** Replaces a value that is secret as a whole. */
export type Mask = (json: Json) => Json;

function propertyOf(value: Value | undefined, mask: Mask): Json {
  if (value === undefined) return {};
  if (isPrimitive(value)) return value;
  if (value.kind === "list") return value.items.map((item) => propertyOf(item, mask));
  if (value.kind === "sensitive") return mask(toJson(value) ?? UNKNOWN_STRING);
  if (value.kind !== "object") return value.kind === "absent" ? null : UNKNOWN_STRING;
  return Object.fromEntries([...value.entries].map(([key, entry]) => [key, propertyOf(entry, mask)]));
}

function record(method: string, request: JsonObject, rest: JsonObject = {}): string {
  return stringify({ method: `/pulumirpc.${method}`, request, ...rest });
}

/** Formats a change as the `PULUMI_DEBUG_GRPC` records that would produce it. */
export function recordsText(change: PlannedChange, mask: Mask): string {
  const { address: urn, action, prior, planned, stored, imported, replacePaths, component } = change;
  const json = (value: Value | undefined): Json => propertyOf(value, mask);
  if (imported) return record("ResourceProvider/Read", { urn }, { response: { inputs: json(imported) } });
  const request = { urn, olds: json(prior), news: json(planned) };
  if (stored) return record(`ResourceProvider/${action}`, request, { response: { properties: json(stored) } });
  const response = { changes: "DIFF_SOME", replaces: replacePaths.map(formatPath) };
  const diff = record("ResourceProvider/Diff", request, { response });
  if (!component) return diff;
  const registration = { type: component.type, object: json(component.inputs) };
  return `${diff}\n${record("ResourceMonitor/RegisterResource", registration)}`;
}

export function failedCallText(urn: string, call: string, message: string): string {
  return record(`ResourceProvider/${call}`, { urn }, { errors: [message] });
}

export function messageOfError({ summary, detail, inconsistency }: Diagnostic): string {
  return inconsistency?.text ?? `${summary}\n${detail}`.trim();
}

/** Formats an error as Pulumi's display prints it. `address` is `type name`; without one, the stack is named. */
export function displayedErrorText(error: Diagnostic, address = "pulumi:pulumi:Stack stack"): string {
  const section = `  ${address.replace(" ", " (")}):`;
  return ["Diagnostics:", section, `    error: ${messageOfError(error).replaceAll("\n", "\n      ")}`].join("\n");
}
