// Compares the requests of a change that failed or is waiting with its plan.

import { parseBody } from "../../api/body/document.js";
import { forEachPrimitive } from "../../api/leaves.js";
import { isSecretName } from "../../api/secret-name.js";
import { type Exchange, hasFailed } from "../../model/exchange.js";
import { mayLackRequests, type Operation, type Wait } from "../../model/operation.js";
import { formatPath, lastName } from "../../model/path.js";
import { containsWhole } from "../../model/text.js";
import type { ApplyTraces, AttributeTrace } from "../../model/trace.js";
import { hasValue, isEmpty, isPrimitive, stringify, type Value } from "../../model/value.js";
import { reportAdvice, requestEvidence, shortened } from "../evidence.js";
import { compareWithPlan, inSameNotation, isChanged } from "../mismatch/comparison.js";
import { callText } from "../repeat-text.js";
import { type Gathered, NOTHING_GATHERED } from "./gathered.js";

/** If more planned values than these never come back, the polled object is not the planned one, or is not made yet. */
const MOST_AWAITED = 2;
const LEAST_EQUAL_POLLS = 5;
const MOST_NAMED_SETTINGS = 5;
const PENDING = /(?:stat(?:e|us)|phase)\W{1,4}\w{0,30}(?:ing|progress)["<]/i;

function printableValue({ path }: AttributeTrace, value: Value): string | undefined {
  return isPrimitive(value) && !isSecretName(lastName(path)) ? shortened(stringify(value), 80) : undefined;
}

/** Such as `size = 20`, or only the attribute if its value is secret or no plain value. */
function settingText(trace: AttributeTrace): string {
  const value = printableValue(trace, trace.planned);
  return `${formatPath(trace.path)}${value ? ` = ${value}` : ""}`;
}

/** Whether a poll returns most of the values that a write sent, which shows that both concern the same object. */
function repeatsWrite(poll: Exchange, write: Exchange): boolean {
  const written: string[] = [];
  forEachPrimitive(parseBody(write.request.body)?.json ?? null, (leaf) => {
    if (leaf) written.push(String(leaf));
  });
  const repeated = written.filter((value) => containsWhole(poll.response?.body.text ?? "", value));
  return repeated.length > Math.max(1, written.length / 2);
}

/** The planned values that were sent, and that a long series of equal polls never showed. */
function neverReturned(
  { exchanges }: Operation,
  traces: readonly AttributeTrace[],
  { tries, exchange }: Wait,
): Gathered {
  const first = exchanges.find(({ equalTries }) => equalTries);
  if (tries < LEAST_EQUAL_POLLS || !exchange?.isReliable || first?.response?.body.text !== exchange.response?.body.text)
    return NOTHING_GATHERED;
  const sent = traces.filter(
    (trace) =>
      trace.isSetByPlan &&
      trace.shape !== "blocks" &&
      !isEmpty(trace.planned) &&
      !isSecretName(lastName(trace.path)) &&
      trace.sent.isCertain &&
      compareWithPlan(trace.sent, trace) === "planned",
  );
  const awaited = sent.filter((trace) => ["left-out", "old", "other"].includes(compareWithPlan(trace.returned, trace)));
  const isObjectShown =
    traces.some((trace) => compareWithPlan(trace.returned, trace) === "planned") ||
    awaited.some(({ returned }) => returned.isCertain && hasValue(returned.value));
  // A state such as "creating" explains the wait better than a value that may come with its end.
  const isPending = PENDING.test(exchange.response?.body.text ?? "");
  const [{ sent: { exchange: write } = {} } = {}] = awaited;
  if (!write || awaited.length > MOST_AWAITED || isPending) return NOTHING_GATHERED;
  if (!isObjectShown && !repeatsWrite(exchange, write)) return NOTHING_GATHERED;
  return {
    facts: [
      `The polled response never changed. It shows the object, but not ${awaited.map(settingText).join(" or ")}, which was planned and sent.`,
    ],
    evidence: [{ ...requestEvidence("request", write), field: awaited[0]?.sent.field }],
    advice:
      "The provider is probably waiting for that value, which this API does not return, so more time will not help. Remove the value from the configuration if you can, or use a version of the provider that does not wait for it.",
  };
}

/** The last write of a failed change, if it holds other values than the plan, or none of those that the plan changes. */
function wrongWrite(operation: Operation, traces: readonly AttributeTrace[], write: Exchange): Gathered {
  const answer = write.response?.status ? `, which returned ${write.response.status},` : "";
  const evidence = hasFailed(write) ? [] : [requestEvidence("request", write)];
  const facts = traces.flatMap((trace) => {
    const { sent, planned } = trace;
    const value =
      trace.isSetByPlan &&
      sent.exchange?.request === write.request &&
      sent.isCertain &&
      printableValue(trace, sent.value);
    const result = compareWithPlan(sent, trace);
    const differs = result === "old" || (result === "other" && inSameNotation(planned, sent.value));
    return value && differs
      ? `The plan has ${settingText(trace)}, and ${callText(write.request)}${answer} sent ${value}.`
      : [];
  });
  if (facts.length) return { facts: facts.slice(0, MOST_NAMED_SETTINGS), evidence };
  const changed = traces.filter((trace) => trace.isSetByPlan && isChanged(trace));
  const isUpdate = operation.kind === "apply" && operation.action === "Update" && !mayLackRequests(operation);
  // A provider may send a change in several calls, so only a write of the whole object has left it out.
  const isWhole =
    write.request.method === "PUT" && operation.exchanges.filter(({ intent }) => intent !== "read").length === 1;
  if (
    !isUpdate ||
    !isWhole ||
    !changed.length ||
    changed.some((trace) => compareWithPlan(trace.sent, trace) !== "left-out")
  )
    return NOTHING_GATHERED;
  const settings = changed.slice(0, MOST_NAMED_SETTINGS).map(settingText).join(", ");
  return {
    facts: [`${callText(write.request)}${answer} does not contain the planned change: ${settings}.`],
    evidence,
    advice: hasFailed(write) ? undefined : `The change was not sent. ${reportAdvice(operation)}`,
  };
}

export function unmetPlan(
  operation: Operation,
  traces: ApplyTraces,
  refused: Exchange | undefined,
  wait: Wait | undefined,
): Gathered {
  if (operation.kind !== "apply" || !operation.change) return NOTHING_GATHERED;
  if (wait) return wait.on === "poll" ? neverReturned(operation, traces.traceUnfinished(), wait) : NOTHING_GATHERED;
  const write = refused ?? operation.exchanges.findLast(({ intent }) => intent === "write");
  // A refusal for permission or load has nothing to do with the values.
  const isAboutValues =
    write?.intent === "write" && write.isReliable && ![401, 403, 429].includes(write.response?.status ?? 0);
  return isAboutValues ? wrongWrite(operation, traces.traceUnfinished(), write) : NOTHING_GATHERED;
}
