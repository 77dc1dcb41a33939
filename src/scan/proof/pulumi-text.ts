import type { PlannedChange } from "../../model/change.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { formatPath } from "../../model/path.js";
import { isPrimitive, type Json, type JsonObject, stringify, toJson, type Value } from "../../model/value.js";

const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/** Replaces a value that is secret as a whole. */
export type Mask = (json: Json) => Json;

function propertyOf(value: Value | undefined, mask: Mask): Json {
  if (value === undefined) return {};
  if (isPrimitive(value)) return value;
  if (value.kind === "list") return value.items.map((item) => propertyOf(item, mask));
  if (value.kind === "sensitive") return mask(toJson(value) ?? UNKNOWN);
  if (value.kind !== "object") return value.kind === "absent" ? null : UNKNOWN;
  return Object.fromEntries([...value.entries].map(([key, entry]) => [key, propertyOf(entry, mask)]));
}

function record(method: string, request: JsonObject, rest: JsonObject = {}): string {
  return stringify({ method: `/pulumirpc.${method}`, request, ...rest });
}

/** A change as the records of `PULUMI_DEBUG_GRPC` that would give it. */
export function recordsText(change: PlannedChange, mask: Mask): string {
  const { address: urn, action, replacePaths, component } = change;
  const [olds = {}, news = {}, properties = {}, inputs = {}, object = {}] = [
    change.prior,
    change.planned,
    change.stored,
    change.imported,
    component?.inputs,
  ].map((value) => propertyOf(value, mask));
  if (change.imported) return record("ResourceProvider/Read", { urn }, { response: { inputs } });
  if (change.stored) return record(`ResourceProvider/${action}`, { urn, olds, news }, { response: { properties } });
  const response = { changes: "DIFF_SOME", replaces: replacePaths.map(formatPath) };
  const diff = record("ResourceProvider/Diff", { urn, olds, news }, { response });
  return component ? `${diff}\n${record("ResourceMonitor/RegisterResource", { type: component.type, object })}` : diff;
}

export function failedCallText(urn: string, call: string, message: string): string {
  return record(`ResourceProvider/${call}`, { urn }, { errors: [message] });
}

export function messageOfError({ summary, detail, inconsistency }: Diagnostic): string {
  return inconsistency?.text ?? `${summary}\n${detail}`.trim();
}

/** An error as the display prints it. Its resource is known by type and name, or not at all. */
export function displayedErrorText(error: Diagnostic, address = "pulumi:pulumi:Stack stack"): string {
  const section = `  ${address.replace(" ", " (")}):`;
  return ["Diagnostics:", section, `    error: ${messageOfError(error).replaceAll("\n", "\n      ")}`].join("\n");
}
