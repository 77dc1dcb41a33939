import type { Panic } from "../model/diagnostic.js";
import { ownFrames } from "../model/diagnostic.js";
import type { Operation } from "../model/operation.js";
import { lineEvidence, providerOf } from "./evidence.js";
import { outOfMemoryAdvice } from "./failure/known-cli.js";
import { idQuoting, withoutInstanceNames } from "./message-id.js";
import type { Rule } from "./rule.js";

const MEMORY = /^fatal error: .*(?:out of memory|cannot allocate memory)/;
/**
 * A frame in the CLI's own code. `helper`, `plugin` and `vendor` are excluded, because old providers link those
 * packages.
 */
const CLI_FRAME = /^github\.com\/(?:hashicorp\/terraform|opentofu\/opentofu)\/(?!helper|plugin|vendor)/;
const PROVIDER_FRAME = /terraform-(?:provider|plugin)-|\/helper\/schema/;
const APPLY_FRAME = /Apply|(?:Create|Update|Delete)(?:Resource)?$/;

function lastPart(text: string): string {
  return text.slice(text.lastIndexOf("/") + 1);
}

/** The CLI's name, if the CLI itself panicked. */
function cliOf({ plugin, frames, isBannerOnly }: Panic): string | undefined {
  if (plugin || frames.some((frame) => PROVIDER_FRAME.test(frame.function))) return undefined;
  const own = frames.find((frame) => CLI_FRAME.test(frame.function));
  if (own?.function.includes("opentofu")) return "OpenTofu";
  return own || isBannerOnly ? "Terraform" : undefined;
}

function crashAdvice(panic: Panic, operation: Operation): string {
  if (MEMORY.test(panic.message)) return outOfMemoryAdvice(operation.command);
  const cli = cliOf(panic);
  const program =
    panic.plugin || (operation.provider ? providerOf(operation) : "the program that the stack trace names");
  const fault = cli ? `The bug is in ${cli} itself, not in a provider` : `A panic is always a bug in ${program}`;
  return `${fault}. Try a newer version, or create a bug report with \`--format markdown\`.`;
}

export const crash: Rule = {
  name: "crash",
  summary: "A provider or the engine panicked.",
  expected: "The run ends with a result or an error, and no panic.",
  panic(panic, operation) {
    const { bystanders, address } = operation;
    const [frame] = ownFrames(panic);
    const others = address
      ? "These resources failed only because of the crash"
      : "One of these resources triggered the crash";
    const inFlight = panic.duringApply || panic.frames.some(({ function: name }) => APPLY_FRAME.test(name));
    const caution = inFlight
      ? "Changes that were in progress may exist without being in the state. Check them before you apply again. "
      : "";
    const owner = cliOf(panic) ?? (panic.plugin || operation.provider ? "the provider" : "the program");
    return [
      {
        severity: "error",
        messageId: idQuoting("panic", withoutInstanceNames(panic.message)),
        message: panic.message,
        advice: caution + crashAdvice(panic, operation),
        details: [
          ...(frame ? [`In ${lastPart(frame.function)} at ${lastPart(frame.location)}.`] : []),
          ...(bystanders.length ? [`${others}: ${bystanders.join(", ")}.`] : []),
        ],
        evidence: [
          lineEvidence("panic", panic.at),
          ...(frame ? [lineEvidence("frame", frame.at, `${owner}'s own code`)] : []),
        ],
      },
    ];
  },
};
