import type { Diagnostic } from "../../model/diagnostic.js";
import { oneLine } from "../../model/text.js";
import { shortened } from "../evidence.js";
import type { Failure } from "./failure.js";

export const PROVISIONER = /^(?:\S* ?provisioner error|A provisioner failed|Error running command)/;

const COMMAND_PREFIX = "Error running command '";
/** The console wraps the detail at any space. */
const EXIT = /':\s+((?:exit\s+status|signal:|exec:|fork\/exec)\s[\s\S]{1,300}?)\.\s+Output:/;
const SHOWN_COMMAND = 100;
const SHOWN_OUTPUT = 600;
const EXIT_MEANINGS = new Map([
  ["126", "a file could not be executed"],
  ["127", "a command was not found"],
]);

/** The error of `local-exec`, led by the end of its output. The error itself has the whole script first. */
export function failedScriptIn({ summary, detail }: Diagnostic): { message: string; details: string[] } | undefined {
  const text = summary.startsWith(COMMAND_PREFIX) ? `${summary}\n${detail}` : detail;
  const exit = text.startsWith(COMMAND_PREFIX) ? EXIT.exec(text) : null;
  if (!exit) return undefined;
  const [first = "", ...rest] = text.slice(COMMAND_PREFIX.length, exit.index).trim().split("\n");
  const output = oneLine(text.slice(exit.index + exit[0].length));
  const end =
    output.length > SHOWN_OUTPUT ? `… ${output.slice(output.indexOf(" ", output.length - SHOWN_OUTPUT) + 1)}` : output;
  const command = shortened(first, SHOWN_COMMAND);
  return {
    message: `a local-exec provisioner ended with ${oneLine(exit[1] ?? "")}${end ? `: ${end}` : ", and printed nothing"}`,
    details: [`The command: ${command}${rest.length && command === first ? " …" : ""}`],
  };
}

export function provisionerAdvice({ text, action, error }: Failure): string {
  const meaning = EXIT_MEANINGS.get(/exit(?:ed with)?(?: status)? (\d+)/.exec(text)?.[1] ?? "");
  const isDestroy = action === "Delete" || error?.vertex?.endsWith(" (destroy)");
  const isUnconnected = /timeout - last error|last attempt to connect/.test(text);
  const hasOutput = /Output:|The provisioner printed/.test(text);
  return [
    isUnconnected &&
      "The provisioner could not connect: check the connection block's host, user and key, and the firewall.",
    meaning && `That exit status usually means that ${meaning}.`,
    isDestroy
      ? "The object was not destroyed, and the next apply runs the provisioner again. Fix the provisioner, or set on_failure = continue."
      : action === "Create" && "The object was created and is now tainted, so the next apply replaces it.",
    !hasOutput && !isUnconnected && error?.source !== "console" && "The provisioner's output is on the console only.",
  ]
    .filter(Boolean)
    .join(" ");
}
