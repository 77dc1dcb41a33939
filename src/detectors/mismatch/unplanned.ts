// With no plan nothing says what the user meant, so only the plainest differences between a write and its read count.

import { isSecretName } from "../../api/secret-name.js";
import { mayBeSame } from "../../compare/equivalence.js";
import { lastName } from "../../model/path.js";
import type { AttributeTrace } from "../../model/trace.js";
import { hasValue, type Value } from "../../model/value.js";
import { wordsOf } from "../../model/words.js";
import { isOpenChoice, kindOf, onlyLost } from "./comparison.js";
import { isResolvedForm } from "./resolved.js";
import { looksServerOwned } from "./server-owned.js";

/** A name or an id comes back completed, or as that of what it stands for. */
const REFERENCE = /^(?:id|name|arn|ref|kind|date|time|at|location|region|zone)$/;

/** A flag that asks for something to be done once, and is not kept. */
const COMMAND = /^(?:force|send|notify|regenerate|rotate|reset|restart|reboot|refresh|trigger|validate|apply|skip)$/;
const PASSING = /^(?:state|power|phase)$/;
const COUNTER = /^(?:rev|seq|sequence|counter|index)$/;

/** A state on its way, a countdown, a counter or a command moves without anybody's fault. */
function movesByItself(name: string, sent: Value, returned: Value): boolean {
  const words = wordsOf(name);
  const fall = Number(sent) - Number(returned);
  if (typeof sent === "boolean") return sent && COMMAND.test(words[0] ?? "");
  if (Number.isNaN(fall))
    return PASSING.test(words.at(-1) ?? "") || (/ing$/i.test(String(returned)) && !/ing$/i.test(String(sent)));
  return (fall > 0 && fall <= 5 && fall <= Number(sent) / 100) || (fall < 0 && COUNTER.test(words.at(-1) ?? ""));
}

function bare(name: string): string {
  return name
    .slice(name.lastIndexOf(".") + 1)
    .replace(/[_-]/g, "")
    .toLowerCase();
}

export function isChangedByApi(trace: AttributeTrace): boolean {
  const { path, shape, planned: sent, returned, before } = trace;
  const name = lastName(path);
  if (isSecretName(name) || bare(name) !== bare(returned.field ?? "")) return false;
  if (shape !== "value") return shape === "blocks" ? !!returned.missing?.length : onlyLost(trace, returned);
  const kind = kindOf(sent);
  if (!kind || kind !== kindOf(returned.value)) return false;
  // Among parallel creates a word may be all that tells the objects apart, and then the response is another's.
  const { exchange } = returned;
  if (kind === "word" && exchange?.request.method === "POST" && !trace.wasReadBack && exchange.pairing !== "id")
    return false;
  if (isOpenChoice(sent) || movesByItself(name, sent, returned.value) || REFERENCE.test(wordsOf(name).at(-1) ?? ""))
    return false;
  if (looksServerOwned(name, sent, returned.value) || isResolvedForm(name, String(sent), String(returned.value)))
    return false;
  // A provider that writes back what it has read also repeats what is the server's to change.
  const wasCopied = hasValue(before.value) && mayBeSame(before.value, sent);
  return !wasCopied;
}
