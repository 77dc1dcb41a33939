import type { Cause, Severity } from "../model/finding.js";
import type { Operation } from "../model/operation.js";
import { formatPath, nameOf, type Path, startsWith } from "../model/path.js";
import type { Trace } from "../model/trace.js";
import { errorsOf } from "./errors.js";
import { lineEvidence, shortened } from "./evidence.js";
import { causeOf } from "./mismatch/cause.js";
import { adviceFor, describeBlock, messageFor, valuesOf } from "./mismatch/describe.js";
import { reordered, whyHarmless } from "./mismatch/harmless.js";
import { judgeSilent } from "./mismatch/silent.js";
import type { Rule, Verdict } from "./rule.js";

interface Judged {
  trace: Trace;
  /** Where it is reported, which may be the set around the trace. */
  path: Path;
  cause: Cause;
  severity: Severity;
  harmless?: string;
}

const INFERRED =
  "The request is inferred: it is the only write that holds this field, and nothing else ties it to the resource.";

/** The attribute that a provider's computed copy of a map, with its defaults merged in, is a copy of. */
function originalOf([first, ...rest]: Path): string {
  return formatPath([nameOf(first ?? "").replace(/_all$|All$|^(?:effective|terraform)_/, ""), ...rest]);
}

function judgeAll(operation: Operation): Judged[] {
  const { traces } = operation.followed;
  const permuted = reordered(traces);
  const silent = traces.flatMap((trace): Judged[] => {
    const judgement = trace.problem ? undefined : judgeSilent(trace);
    return judgement ? [{ trace, path: trace.path, ...judgement }] : [];
  });
  const told = traces.flatMap((trace): Judged[] => {
    if (!trace.problem) return [];
    const { path, fatal } = trace;
    // Where Terraform names only the set or block, the traffic may show the field inside it.
    const inside =
      trace.problem.kind === "value"
        ? undefined
        : silent.find((other) => other.severity !== "info" && startsWith(other.trace.path, path));
    const isVague = trace.problem.kind === "set-element" || trace.problem.kind === "sensitive";
    const harmless = fatal
      ? undefined
      : permuted.has(trace)
        ? "the elements are only in another order"
        : whyHarmless(operation, trace);
    if (inside && isVague)
      return [{ ...inside, path, trace: { ...inside.trace, fatal, problem: trace.problem, storedAt: trace.storedAt } }];
    if (harmless) return [{ trace, path, cause: "unknown", severity: "info", harmless }];
    const cause = causeOf(trace);
    return [{ trace, path, cause, severity: fatal || cause !== "unknown" ? "error" : "warning" }];
  });
  const faults = told.filter(({ severity }) => severity !== "info");
  return [...told, ...silent.filter(({ path }) => !faults.some((fault) => startsWith(path, fault.path)))];
}

/** One finding for each attribute: the worst of those at one path, and none for what follows from another. */
function distinct(judged: Judged[]): Judged[] {
  const byPath = new Map<string, Judged>();
  const resized = judged.filter(
    ({ trace, severity }) => severity !== "info" && (trace.problem?.kind === "fewer" || trace.problem?.kind === "more"),
  );
  for (const one of judged.toSorted(
    (first, second) => nameOf(first.path[0] ?? "").length - nameOf(second.path[0] ?? "").length,
  )) {
    // When a list loses or gains an element, the later ones shift and seem to have changed.
    if (resized.some(({ path }) => path.length < one.path.length && startsWith(one.path, path))) continue;
    const key = originalOf(one.path);
    const earlier = byPath.get(key);
    if (!earlier || (earlier.severity === "info" && one.severity !== "info")) byPath.set(key, one);
  }
  return [...byPath.values()];
}

function verdictOf({ trace, path, cause, severity, harmless }: Judged, operation: Operation): Verdict {
  const attribute = formatPath(path);
  const values = valuesOf(trace);
  if (severity === "info") {
    const reason = harmless ?? "the API returned another value, which the provider seems to take for the same";
    return {
      severity,
      attribute,
      message: `harmless: ${reason}`,
      advice: "Nothing to do, unless the next plan shows this change again.",
      ...values,
    };
  }
  const { problem } = trace;
  const isInside = path.length < trace.path.length;
  const details = [
    ...(isInside ? [`The values are those of ${formatPath(trace.path)}.`] : []),
    ...(trace.strays ?? [])
      .slice(0, 5)
      .map((block) => `${trace.blocks === "kept" ? "Still there" : "Missing"}: ${describeBlock(block)}`),
    ...(problem && problem.kind !== "value" ? [`Terraform says: ${shortened(problem.text)}`] : []),
    ...(trace.sent.inverted || trace.returned.inverted
      ? ["The field means the opposite of the attribute, so its values are shown inverted."]
      : []),
    ...(operation.inferred ? [INFERRED] : []),
  ];
  return {
    severity,
    attribute,
    cause,
    message: messageFor(cause, trace),
    advice: adviceFor(cause, trace, operation),
    ...values,
    details: details.length ? details : undefined,
    inferred: operation.inferred || undefined,
  };
}

export const valueMismatch: Rule = {
  name: "value-mismatch",
  summary: "A planned value did not end up in the API or in the state.",
  check(operation) {
    const verdicts = operation.followed.traces.length
      ? distinct(judgeAll(operation)).map((judged) => verdictOf(judged, operation))
      : [];
    const [error] = errorsOf(operation, "result");
    if (!error || verdicts.some(({ severity }) => severity !== "info")) return verdicts;
    const unnamed: Verdict = {
      severity: "error",
      cause: "unknown",
      message: "the result differs from the plan, and the log does not say in which attribute",
      advice:
        "Terraform names the attribute on the console only. Add that output as a second file, or capture with 2>&1.",
      evidence: [lineEvidence("error", error.at)],
    };
    return [...verdicts, unnamed];
  },
};
