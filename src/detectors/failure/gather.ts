// The one gatherer of evidence for a failure or a wait. It quotes only what the error does not already say.

import { failureInResponse, troubleIn } from "../../api/failure.js";
import type { Remark } from "../../model/diagnostic.js";
import type { Exchange } from "../../model/exchange.js";
import type { Evidence } from "../../model/finding.js";
import type { Operation, Wait } from "../../model/operation.js";
import { oneLine } from "../../model/text.js";
import type { ApplyTraces } from "../../model/trace.js";
import { lineEvidence, responseEvidence, shortened } from "../evidence.js";
import { callText, refusalText } from "../repeat-text.js";
import { type Gathered, NOTHING_GATHERED } from "./gathered.js";
import { unmetPlan } from "./unmet-plan.js";
import { sentence } from "./words.js";

/** Of each kind of evidence, only the latest few are quoted. */
const MOST_QUOTED = 3;

const LEADS: Record<Remark["source"], string> = {
  provider: "The provider logged: ",
  rpc: "Terraform's call to the provider failed: ",
  output: "The provisioner's last output: ",
  exit: "The provisioner connected to the host, and ",
};

/** Whether a text says the same as another. The console wraps lines even inside a word. */
function isWithin(text: string, other: string): boolean {
  const bare = (words: string): string => words.replace(/[\s"\\]+/g, "");
  return bare(other).includes(bare(text));
}

function fromRemarks({ remarks }: Operation, said: string): Gathered[] {
  const distinct = new Map(remarks.map((remark) => [oneLine(remark.text), remark]));
  // Many providers log an error in nearly the words in which they return it.
  const isNew = ([text]: [string, Remark]): boolean => !isWithin(text.slice(text.indexOf(": ") + 1), said);
  const fresh = [...distinct].filter(isNew);
  return Object.entries(LEADS).flatMap(([source, lead]) => {
    const own = fresh.filter(([, remark]) => remark.source === source).slice(-MOST_QUOTED);
    const last = own.at(-1)?.[1];
    const text = own.map(([words]) => shortened(words)).join(" / ");
    return last
      ? { facts: [sentence(lead + text)], evidence: [lineEvidence("log", last.at, "source of the detail below")] }
      : [];
  });
}

/** What the last successful response says is wrong with the object. */
function fromLastResponse({ exchanges }: Operation, said: string, wait: Wait | undefined): Gathered {
  const last = exchanges.findLast(({ response }) => response);
  const trouble = last?.response && last.isReliable ? troubleIn(last.response) : [];
  const fresh = trouble.filter(
    (text) => !isWithin(shortened(text), said) && !isWithin(text.slice(text.indexOf(": ") + 1), said),
  );
  if (!last || !fresh.length) return NOTHING_GATHERED;
  const facts = fresh
    .slice(0, MOST_QUOTED)
    .map((text) => sentence(`${callText(last.request)} says: ${shortened(text)}`));
  const evidence: Evidence[] = last === wait?.exchange ? [] : [responseEvidence("response", last)];
  return { facts, evidence };
}

/** The API's own reason for a refusal that an error only sums up. */
function fromRefusal({ errors }: Operation, said: string): Gathered {
  const response = errors.map(({ exchange, refusal }) => exchange?.response ?? refusal).find(Boolean);
  const [message] = response ? failureInResponse(response).messages : [];
  if (!response || !message || isWithin(message, said)) return NOTHING_GATHERED;
  const isCited = errors.some(({ exchange }) => exchange);
  return {
    facts: [sentence(`The API returned ${shortened(refusalText({ response }))}`)],
    evidence: isCited ? [] : [lineEvidence("response", response.at, `status ${response.status}`)],
  };
}

/**
 * What the log adds to an operation's failure. `said` is what the finding says already, `refused` the request that
 * failed, and `wait` what the operation was last waiting for.
 */
export function gather(
  operation: Operation,
  traces: ApplyTraces,
  said: string,
  refused?: Exchange,
  wait?: Wait,
): Gathered {
  const parts = [
    ...fromRemarks(operation, said),
    operation.address || refused ? NOTHING_GATHERED : fromRefusal(operation, said),
    refused ? NOTHING_GATHERED : fromLastResponse(operation, said, wait),
    unmetPlan(operation, traces, refused, wait),
  ];
  return {
    facts: parts.flatMap(({ facts }) => facts),
    evidence: parts.flatMap(({ evidence }) => evidence),
    advice: parts.find(({ advice }) => advice)?.advice,
  };
}
