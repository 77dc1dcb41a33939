import { failureInResponse, troubleIn } from "../api/failure.js";
import { isNotFound } from "../api/repeats.js";
import { keepsFailing } from "../api/waits.js";
import { isExpression } from "../model/address.js";
import type { Exchange } from "../model/exchange.js";
import type { Evidence } from "../model/finding.js";
import type { Operation, Wait } from "../model/operation.js";
import { lostProvider, workOf } from "../model/operation.js";
import { lineEvidence, requestEvidence, responseEvidence } from "./evidence.js";
import { gather } from "./failure/gather.js";
import { knownAdvice } from "./failure/known.js";
import { idQuoting, withoutInstanceNames } from "./message-id.js";
import { callText } from "./repeat-text.js";
import type { Rule, RuleFinding } from "./rule.js";
import { doingText, hasReason, lastAnswerText, senderPhrase, waitText } from "./wait-text.js";

const STOPPED =
  "The log shows no sign of a hang. If nobody stopped the run by hand, look for a timeout or a cancelled job in CI. Then run the command again.";

/** Work that had run for less than this when it was interrupted was not stuck. */
const BRIEF_MS = 30_000;

function isBrief(wait: Wait, { exchanges }: Operation): boolean {
  const wrote = exchanges.some(({ intent }) => intent !== "read");
  return !wrote && !keepsFailing(wait) && (wait.elapsed ?? wait.lasted ?? BRIEF_MS) < BRIEF_MS;
}

function waitAdvice(wait: Wait, { address = "", command }: Operation): string {
  const { on, exchange, isLogged } = wait;
  const response = exchange?.response;
  if (isExpression(address))
    return "Look for what makes the expression slow, such as a fileset() or a hash over a large folder, or nested for expressions.";
  if (on === "response")
    return "The API did not respond. From the machine that runs Terraform, check the endpoint and any proxy or firewall.";
  if (!response)
    return isLogged
      ? "Read the log just before that line. The resource may be waiting for a provisioner, for work inside the provider, or for calls that the provider does not log."
      : "Run again with TF_LOG=DEBUG, to see what the provider is retrying or polling.";
  if (on === "unknown")
    return "The provider was waiting without calling the API. Read the provider's log lines after that request.";
  const { state, stateReason, code, messages } = failureInResponse(response);
  if (exchange && isNotFound(exchange))
    return "The provider is waiting for an object that the API cannot find. Check that the object exists at the path in the request.";
  if (on === "poll" && !hasReason(wait))
    return "The operation was still in progress. Check the object's status, and let the run continue if the operation is just slow.";
  const text = on === "poll" ? (stateReason ?? troubleIn(response).join(" ")) : (messages[0] ?? "");
  const known = knownAdvice({
    text,
    status: on === "poll" ? undefined : response.status,
    code: on === "poll" ? undefined : code,
    command,
  });
  if (known) return known;
  if (on === "poll" && !state)
    return "The object cannot become ready. Fix the problem that the API reports, then run again.";
  return `The provider goes on ${state ? "polling the failed object" : "trying"} until its timeout, so waiting does not help. Fix the problem that the API reports, then run again.`;
}

function waitEvidence({ exchange, at }: Wait): Evidence[] {
  if (!exchange) return [lineEvidence("warning", at, "still running")];
  return [requestEvidence("request", exchange), ...(exchange.response ? [responseEvidence("response", exchange)] : [])];
}

/** Details on writes that may have taken effect without being recorded in the state. */
function leftBehind(operation: Operation): string[] {
  const writes = operation.exchanges.filter(({ intent }) => intent !== "read");
  const describe = ({ request }: Exchange): string => `${callText(request)} (line ${request.at.line})`;
  const unanswered = writes.filter(({ response }) => !response).map(describe);
  if (unanswered.length)
    return [
      `No response was logged for ${unanswered.join(", ")}. The change may have been made, so check before you apply again.`,
    ];
  const made = workOf(operation)?.action === "Create" && writes.find(({ response }) => (response?.status ?? 400) < 400);
  return made
    ? [`The API accepted ${describe(made)}, so the object may exist. If it is not in the state, import it.`]
    : [];
}

function interruptedAlone({ interruptedAt, remarks: [call] }: Operation): RuleFinding[] {
  if (!interruptedAt) return [];
  const evidence = [lineEvidence("error", interruptedAt, "interrupted")];
  if (!call) {
    const message = "the run was interrupted, and the log shows no resource in progress";
    return [{ severity: "warning", messageId: "interrupted-idle", message, advice: STOPPED, evidence }];
  }
  const [name] = call.text.split(":");
  return [
    {
      severity: "warning",
      messageId: `interrupted-call ${name}`,
      message: `the run was interrupted while Terraform was waiting for a provider to return from its ${name} call`,
      advice: "Read the provider's last entries before the interrupt: they show what it was doing.",
      evidence: [...evidence, lineEvidence("log", call.at, "the call that was open")],
    },
  ];
}

export const stuck: Rule = {
  name: "stuck",
  summary:
    "The run was interrupted while a resource was waiting, or the log ends while one of its calls keeps failing.",
  expected: "The change ends, with a result or an error.",
  unfinished(operation, traces) {
    const { wait, interruptedAt, errors, address } = operation;
    if (!wait) return interruptedAlone(operation);
    if (errors.length || lostProvider(operation) || !(interruptedAt || keepsFailing(wait))) return [];
    const when = interruptedAt ? "the run was interrupted" : "the log ends";
    const who = !address ? senderPhrase(operation) : isExpression(address) ? "the expression" : "the resource";
    const call = wait.exchange ? callText(wait.exchange.request) : "";
    const gathered = gather(operation, traces, lastAnswerText(wait), undefined, wait);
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
        message: `${when} while ${who} was still ${doingText(operation, wait)}: ${waitText(wait, address)}`,
        advice: isBrief(wait, operation) ? STOPPED : (gathered.advice ?? waitAdvice(wait, operation)),
        status: wait.on === "retry" ? wait.exchange?.response?.status : undefined,
        details: [...gathered.facts, ...leftBehind(operation)],
        evidence: [
          ...gathered.evidence,
          ...waitEvidence(wait),
          ...(interruptedAt ? [lineEvidence("error", interruptedAt, "interrupted")] : []),
        ],
      },
    ];
  },
};
