import { equivalent, identical } from "../../model/equivalence.js";
import type { Cause } from "../../model/finding.js";
import { Fit, type Observation, type Trace } from "../../model/trace.js";
import { is, isEmpty, isShown, type Value } from "../../model/value.js";

type Holds = "planned" | "other" | "nothing" | "unseen";

function lengthOf(value: Value): number | undefined {
  return is(value, "list") && !value.partial ? value.items.length : is(value, "object") ? 1 : undefined;
}

/** What an observation holds, next to the plan. */
function holds({ value }: Observation, { planned, stored, problem }: Trace): Holds {
  if (is(value, "absent")) return "nothing";
  if (!isShown(value)) return "unseen";
  if (problem?.kind !== "value") {
    const count =
      problem?.counts?.[0] ??
      lengthOf(planned) ??
      (problem?.kind === "vanished" ? 1 : problem?.kind === "appeared" ? 0 : undefined);
    if (count === undefined || problem?.kind === "set-element" || problem?.kind === "sensitive") return "unseen";
    return lengthOf(value) === count ? "planned" : "other";
  }
  // Without the plan, a map's entry that vanished is known only to have been there.
  if (!isShown(planned) && !is(planned, "absent")) return is(stored, "absent") ? "planned" : "unseen";
  // When the run failed on a mere spelling, only the exact one tells the steps apart.
  const isStored = identical(value, stored) && !identical(value, planned);
  return !isStored && equivalent(planned, value) ? "planned" : "other";
}

/** The step at which a value that Terraform complained of changed. */
export function causeOf(trace: Trace): Cause {
  const { sent, returned, planned, stored, prior, problem } = trace;
  const [wasSent, cameBack] = [holds(sent, trace), holds(returned, trace)];
  if (wasSent === "other") {
    // A provider may convert a value on its way, so a different one is wrong only if it is also the one that resulted.
    const resulted =
      problem?.kind !== "value" || [stored, prior].some((value) => isShown(value) && equivalent(value, sent.value));
    return resulted && cameBack !== "planned" ? "sent-wrong" : "unknown";
  }
  if (cameBack === "planned" && returned.fit >= (wasSent === "planned" ? Fit.loose : Fit.near)) return "misread";
  if (wasSent === "planned")
    return cameBack === "other" || (cameBack === "nothing" && !isEmpty(planned)) ? "api-changed" : "unknown";
  if (wasSent !== "nothing") return "unknown";
  // If the response is readable and does not show the field either, it may simply have another name.
  const isKnownField =
    cameBack === "other" || sent.reason !== undefined || (cameBack === "unseen" && sent.fit >= Fit.near);
  const wasLost = cameBack === "nothing" && !isEmpty(planned) && typeof planned !== "boolean" && isEmpty(stored);
  return isKnownField || wasLost ? "not-sent" : "unknown";
}
