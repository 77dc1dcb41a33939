import { ownFrames } from "../correlate/errors/panic.js";
import { lineEvidence, providerOf, shortened } from "./evidence.js";
import type { Rule } from "./rule.js";

function lastPart(text: string): string {
  return text.slice(text.lastIndexOf("/") + 1);
}

export const crash: Rule = {
  name: "crash",
  summary: "A provider or the engine panicked.",
  check(operation) {
    const { panic, bystanders, address } = operation;
    if (!panic) return [];
    const [frame = panic.frames[0]] = ownFrames(panic);
    const program = panic.plugin || (operation.provider ? providerOf(operation) : "the program in the trace");
    const others = address ? "Failed with it, through no fault of their own" : "One of these set it off";
    return [
      {
        severity: "error",
        message: shortened(panic.message),
        advice: `Changes in flight may have been made and not saved: check them before you apply again. A panic is always a bug in ${program}: try a newer version, or report it with \`--format markdown\`.`,
        details: [
          ...(frame ? [`In ${lastPart(frame.function)} at ${lastPart(frame.location)}.`] : []),
          ...(bystanders.length ? [`${others}: ${bystanders.join(", ")}.`] : []),
        ],
        evidence: [lineEvidence("panic", panic.at), ...(frame ? [lineEvidence("frame", frame.at)] : [])],
      },
    ];
  },
};
