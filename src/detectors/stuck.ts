import { failureInResponse } from "../api/failure.js";
import { keepsFailing } from "../api/waits.js";
import type { Exchange } from "../model/exchange.js";
import type { Evidence } from "../model/finding.js";
import type { Operation, Wait } from "../model/operation.js";
import { lostProvider, workOf } from "../model/operation.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { knownAdvice } from "./failure/known.js";
import { idQuoting, withoutInstanceNames } from "./message-id.js";
import type { Rule, RuleFinding } from "./rule.js";
import { callText, doingText, lastAnswerText, senderPhrase, waitText } from "./wait-text.js";

const STOPPED =
  "Nothing shows a hang. If nobody stopped the run, as at a prompt, look for a timeout or a cancelled job in CI. Then run it again.";

/** Work that had run for less than this when it was interrupted was not stuck. */
const BRIEF_MS = 30_000;

function isBrief(wait: Wait, { exchanges }: Operation): boolean {
  const wrote = exchanges.some(({ intent }) => intent !== "read");
  return !wrote && !keepsFailing(wait) && (wait.elapsed ?? wait.lasted ?? BRIEF_MS) < BRIEF_MS;
}

function adviceFor({ on, exchange, isLogged }: Wait): string {
  const response = exchange?.response;
  if (on === "response")
    return "The API did not answer: check the endpoint, and any proxy or firewall on the way, from where Terraform runs.";
  if (!response)
    return isLogged
      ? "Read the entries just before that line: it may wait in a provisioner, in the provider's own work, or on calls that the provider does not log."
      : "Run again with TF_LOG=DEBUG, to see what it retries or polls.";
  if (on === "unknown")
    return "The provider was waiting without calling the API: look at its lines after that request.";
  const { state, stateReason, code, messages } = failureInResponse(response);
  if (on === "poll" && !state)
    return "The object was still changing: look at it in the API, and let the run go on if it is only slow.";
  const text = stateReason ?? messages[0] ?? "";
  return (
    knownAdvice({ text, status: state ? undefined : response.status, code }) ??
    `The provider goes on ${state ? "polling an object that has failed" : "trying"} until its timeout, so waiting does not help. Mend what the API names, then run again.`
  );
}

function evidenceOf({ exchange, at }: Wait): Evidence[] {
  if (!exchange) return [lineEvidence("warning", at, "still at work")];
  return [requestEvidence("request", exchange), ...(exchange.response ? [responseEvidence("response", exchange)] : [])];
}

/** Details on writes that may have taken effect without being recorded in the state. */
function leftBehind(operation: Operation): string[] {
  const writes = operation.exchanges.filter(({ intent }) => intent !== "read");
  const describe = ({ request }: Exchange): string => `${callText(request)} (line ${request.at.line})`;
  const unanswered = writes.filter(({ response }) => !response).map(describe);
  if (unanswered.length)
    return [`Unanswered, and may have landed: ${unanswered.join(", ")}. Look for the change before you apply again.`];
  const made = workOf(operation)?.action === "Create" && writes.find(({ response }) => (response?.status ?? 400) < 400);
  return made ? [`The API accepted ${describe(made)}, so the object may exist. If the state lacks it, import it.`] : [];
}

function interruptedAlone({ interruptedAt }: Operation): RuleFinding[] {
  if (!interruptedAt) return [];
  const message = "the run was interrupted, and the log shows no resource at work";
  return [
    {
      severity: "warning",
      messageId: "interrupted-idle",
      message,
      advice: STOPPED,
      evidence: [lineEvidence("error", interruptedAt, "interrupted")],
    },
  ];
}

export const stuck: Rule = {
  name: "stuck",
  summary:
    "The run was interrupted while a resource was waiting, or the log ends while one of its calls keeps failing.",
  expected: "The change ends, with a result or an error.",
  unfinished(operation) {
    const { wait, interruptedAt, errors, address } = operation;
    if (!wait) return interruptedAlone(operation);
    if (errors.length || lostProvider(operation) || !(interruptedAt || keepsFailing(wait))) return [];
    const when = interruptedAt ? "the run was interrupted" : "the log ends";
    const who = address ? "it" : senderPhrase(operation);
    const call = wait.exchange ? callText(wait.exchange.request) : "";
    const situation = [
      interruptedAt ? "interrupted" : "ended",
      operation.kind,
      workOf(operation)?.action,
      wait.on,
    ].join(" ");
    return [
      {
        severity: isBrief(wait, operation) ? "warning" : "error",
        messageId: idQuoting(situation, withoutInstanceNames(call + lastAnswerText(wait))),
        message: `${when} while ${who} was still ${doingText(operation, wait)}: ${waitText(wait)}`,
        advice: isBrief(wait, operation) ? STOPPED : adviceFor(wait),
        status: wait.on === "retry" ? wait.exchange?.response?.status : undefined,
        details: leftBehind(operation),
        evidence: [
          ...evidenceOf(wait),
          ...(interruptedAt ? [lineEvidence("error", interruptedAt, "interrupted")] : []),
        ],
      },
    ];
  },
};
