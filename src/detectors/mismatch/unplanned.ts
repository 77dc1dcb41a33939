// Without a plan nothing shows what the user meant, so only the clearest differences between a write and its read
// count.

import { isSecretName } from "../../api/secret-name.js";
import { isMasked, mayBeSame } from "../../compare/equivalence.js";
import { formatPath, lastName, type Path, valueAt } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, identical, is, isDistinctive, isEmpty, type Value } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";
import { isOpenChoice, kindOf, onlyLacksElements } from "./comparison.js";
import { isResolvedForm } from "./resolved.js";
import { looksServerOwned } from "./server-owned.js";

/** A reference comes back completed or resolved: `imageId: "base"` as "img1". */
const REFERENCE = /^(?:id|name|arn|ref|kind|date|time|at|location|region|zone)$/;

/** A flag such as `sendMail: true` asks for something to be done once, and comes back false. */
const COMMAND_FLAG =
  /^(?:force|send|notify|regenerate|rotate|reset|restart|reboot|refresh|trigger|validate|apply|skip)$/;
const TRANSIENT_STATE = /^(?:state|power|phase)$/;
/** Words for work in progress. Others that end in "ing", such as "testing" and "string", are ordinary values. */
const IN_PROGRESS =
  /^(?:pend|creat|updat|delet|start|stopp|provision|deploy|modify|initiali[sz]|enabl|disabl|attach|detach|restart|upgrad|configur|process|wait)ing$/i;
const COUNTER = /^(?:rev|seq|sequence|counter|index)$/;

/**
 * Whether a value changes without any fault: `power` "on" to "off", "up" to "starting", `lease` 3600 to 3599, `rev` 4
 * to 5.
 */
function changesByItself(name: string, sent: Value, returned: Value): boolean {
  const words = wordsOf(name);
  const fall = Number(sent) - Number(returned);
  if (typeof sent === "boolean") return sent && COMMAND_FLAG.test(words[0] ?? "");
  if (Number.isNaN(fall)) return TRANSIENT_STATE.test(words.at(-1) ?? "") || IN_PROGRESS.test(String(returned));
  return (fall > 0 && fall <= 5 && fall <= Number(sent) / 100) || (fall < 0 && COUNTER.test(words.at(-1) ?? ""));
}

/** JSON:API's `data.type` names the envelope's kind, which a response may give in another number or wording. */
function isEnvelopeType(path: Path): boolean {
  return formatPath(path.filter((step) => typeof step !== "number").slice(-2)) === "data.type";
}

/** Whether a list lost blocks, or an object came back as null. A pair whose `value` is null asks for its removal. */
function lostBlocks({ planned, returned: { value, missing = [] } }: AttributeTrace): boolean {
  if (is(planned, "object"))
    return (
      isEmpty(value) &&
      !is(value, "object") &&
      [...planned.entries].some(([key, entry]) => isDistinctive(entry) && !isSecretName(key))
    );
  return missing.some((block) => valueAt(block, ["value"]) !== null);
}

function bare(name: string): string {
  return name
    .slice(name.lastIndexOf(".") + 1)
    .replace(/[_-]/g, "")
    .toLowerCase();
}

/** Whether a text came back as the object had it before the write, so that the update was ignored. */
function keptOldText({ path, planned: sent, prior, returned }: AttributeTrace): boolean {
  // The previous write may have had another element at that place in a list.
  if (path.some(Number.isInteger)) return false;
  return (
    typeof sent === "string" &&
    hasValue(prior) &&
    identical(prior, returned.value) &&
    !isMasked(prior) &&
    !isEmpty(prior)
  );
}

/** Whether a written field came back so clearly different that the API must have changed it. */
export function isChangedByApi(trace: AttributeTrace): boolean {
  const { path, shape, planned: sent, returned, before } = trace;
  const name = lastName(path);
  // A `password` comes back hashed, and `size` sent against `sizeGb` returned may be two fields.
  if ((typeof sent !== "boolean" && isSecretName(name)) || bare(name) !== bare(returned.field ?? "")) return false;
  // A list counts only if it lost elements. `["a1"]` returned as `["a1", "c3"]` has gained a default.
  if (shape !== "value") return shape === "blocks" ? lostBlocks(trace) : onlyLacksElements(trace, returned);
  if (isOpenChoice(sent) || isEnvelopeType(path)) return false;
  if (changesByItself(name, sent, returned.value) || looksServerOwned(name, sent, returned.value)) return false;
  if (keptOldText(trace)) return true;
  // A value of another kind, such as "unlimited" for 400, is the API's notation.
  const kind = kindOf(sent);
  if (!kind || kind !== kindOf(returned.value) || REFERENCE.test(wordsOf(name).at(-1) ?? "")) return false;
  if (isResolvedForm(name, String(sent), String(returned.value))) return false;
  // A provider that writes back what it read also sends values that the server owns: `load: 3` is read, sent, and comes
  // back as 7.
  const wasCopied = hasValue(before.value) && mayBeSame(before.value, sent);
  return !wasCopied;
}
