// The two ways to end a diff in the configuration, each with what pasting it would do besides.

import { isSecretName } from "../../api/secret-name.js";
import { magnitudesOf } from "../../compare/quantity.js";
import { withoutKeys } from "../../model/address.js";
import type { PlannedChange } from "../../model/change.js";
import { type Configuration, nodeAt, referencesOf } from "../../model/configuration.js";
import type { Finding } from "../../model/finding.js";
import { formatPath, lastName, type Path, valueAt } from "../../model/path.js";
import { hasValue, isEmpty, isPrimitive, stringify, type Value } from "../../model/value.js";
import { ignoring, type Setting, settingOf } from "./hcl.js";
import { ignorablePart } from "./shape.js";

export type Remedy = Pick<Finding, "advice" | "remedy">;

/** The resource's block. `instances` is missing if the inputs do not show how many instances it has. */
export interface ResourceBlock {
  readonly change: PlannedChange;
  readonly instances?: number;
}

/** A shorter value that starts another is more likely an edit, as from "web" to "web-2". */
const LEAST_CUT = 20;
const LONGEST_INLINE = 70;

/** How an API altered a value that it could not keep whole, such as "cut at 63 characters". */
export function alterationOf(planned: Value, stored: Value): string | undefined {
  if (!isPrimitive(planned) || !isPrimitive(stored) || isEmpty(planned) || isEmpty(stored)) return undefined;
  const [wanted, kept] = [String(planned), String(stored)];
  if (kept.length >= LEAST_CUT && wanted.length > kept.length && wanted.startsWith(kept))
    return `cut at ${kept.length} characters`;
  const areQuantities = magnitudesOf(wanted).length > 0 && magnitudesOf(kept).length > 0;
  return areQuantities && wanted !== kept ? "rounded or capped" : undefined;
}

/** Who else a change of the block reaches, as the start of a sentence. */
function sharersOf({ change: { address }, instances }: ResourceBlock): string | undefined {
  if (instances === undefined)
    return address === withoutKeys(address) ? undefined : "Other instances may share this block";
  return instances > 1 ? `${instances} instances share this block` : undefined;
}

/** Such as "var.app.port, which module.app gets from var.apps". */
function sourceOf(configuration: Configuration, path: Path): string | undefined {
  const references = referencesOf(nodeAt(configuration, path)).slice(0, 3);
  const [call] = configuration.calls;
  const variable = references.length === 1 ? /^var\.([\w-]+)/.exec(references[0] ?? "")?.[1] : undefined;
  if (!call || !variable) return references.join(" and ") || undefined;
  const given = referencesOf(call.expressions[variable]).flatMap((one) =>
    one.startsWith("each.") ? referencesOf(call.forEach) : one,
  );
  const origin = [...new Set(given)].slice(0, 3).join(" and ");
  return `${references[0]}, which module.${call.name} ${origin ? `gets from ${origin}` : "is given in its call"}`;
}

/**
 * Advice to write values into the configuration. `lead` is the sentence that asks for it, without its full stop. Returns
 * nothing if no valid HCL can be given.
 */
export function writing(block: ResourceBlock, settings: readonly Setting[], lead: string): Remedy | undefined {
  const { change } = block;
  const [{ path, value } = { path: [], value: null }] = settings;
  const sharers = sharersOf(block);
  const hcl = settingOf(change, settings);
  if (!hcl) return undefined;
  const planned = valueAt(change.planned, path);
  const source =
    change.configuration && hasValue(planned) && !isEmpty(planned) ? sourceOf(change.configuration, path) : undefined;
  if (!source)
    return { advice: `${sharers ? `${sharers}, so this edit changes all of them. ` : ""}${lead}:`, remedy: hcl };
  const text = isPrimitive(value) && settings.length === 1 && !isSecretName(lastName(path)) ? stringify(value) : "";
  const wanted =
    text && text.length <= LONGEST_INLINE && !/[`\\]|[$%]\{/.test(text) ? `\`${text}\`` : "the stored value";
  const caution = sharers ? ` ${sharers}, so a literal value in the block would change all of them.` : "";
  // Another resource's attribute cannot be edited, but that resource often has the other form too, as `arn` beside `id`.
  const step = /^(?:var|local|each|count)\./.test(source)
    ? `Change the value where it is set, so that this instance gets ${wanted}.`
    : `Refer to an attribute that gives ${wanted} instead.`;
  return { advice: `${lead}. The value comes from ${source}. ${step}${caution}`, remedy: undefined };
}

/** Advice to ignore attributes. `lead` is whole sentences. `warned` is the path in Terraform's own warning, if any. */
export function ignoringOf(block: ResourceBlock, paths: readonly Path[], lead: string, warned?: Path): Remedy {
  const parts = paths.map((path) => ignorablePart(block.change, path, warned));
  const [whole = []] = parts;
  const sharers = sharersOf(block);
  const cost =
    whole.length < (paths[0]?.length ?? 0)
      ? `Terraform will then ignore your own edits to any part of \`${formatPath(whole)}\` too. The whole block is listed because it may be a set, whose elements cannot be indexed.`
      : "Terraform will then ignore your own edits to it too.";
  return {
    advice: `${lead} ${cost}${sharers ? ` ${sharers}, so this affects all of them.` : ""}`,
    remedy: ignoring(parts),
  };
}
