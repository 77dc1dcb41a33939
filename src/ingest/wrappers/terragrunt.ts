import { prefix, type Wrapper } from "./wrapper.js";

const PREFIX =
  /^(\d\d:\d\d:\d\d\.\d{3}) (STDOUT|STDERR|TRACE|DEBUG|INFO|WARN|ERROR) {1,3}(?:\[([^\]]{1,500})\] )?((?:\S{0,200}[\\/])?(?:terraform|tofu)(?:\.exe)?:(?: |$))?/;
const OLDER_ERROR = /^(?:ERRO\[\d+\] |time=\S{1,40} level=error msg=)/;
const LOG_MARK = "TF_LOG: ";

/** Older versions put only the unit's path before each line. */
export const terragruntPath = prefix(/^\[(?<unit>\.{0,2}\/[^\]]{1,500})\](?: |$)/);

/** Terragrunt replaces an entry's time and level with its own, and marks the lines of each unit. */
export const terragrunt: Wrapper = () => {
  let inOwnError = false;
  let sawDebug = false;
  let sawStderr = false;
  return (text, context) => {
    const match = text.charCodeAt(8) === 46 ? PREFIX.exec(text) : null;
    // Its own error repeats the whole of Terraform's standard error, indented.
    if (!match && OLDER_ERROR.test(text)) {
      // It may fail on one unit after another has succeeded, so its error is no part of that run.
      context.unit = "terragrunt";
      return `Error: Terragrunt failed: ${text.replace(OLDER_ERROR, "")}`;
    }
    if (!match) {
      if (context.unit === "terragrunt") context.unit = "";
      inOwnError &&= text === "" || /^[\s*]/.test(text) || /^exit status \d+$/.test(text);
      return inOwnError && sawStderr ? undefined : text;
    }
    const [whole, time, level = "", unit, program] = match;
    const message = text.slice(whole.length);
    inOwnError = !program && level === "ERROR";
    context.unit = unit ?? "";
    if (!program && !level.startsWith("STD")) {
      context.droppedConsole = true;
      return inOwnError ? `Error: Terragrunt failed: ${message}` : undefined;
    }
    context.stdout = level === "STDOUT";
    sawStderr ||= !context.stdout;
    if (!message.startsWith(LOG_MARK)) {
      if (!sawDebug && message.startsWith("  | ")) context.firstOrphanLine ||= context.line;
      return message;
    }
    sawDebug ||= level === "DEBUG";
    return `1970-01-01T${time}Z ${`[${level}]`.padEnd(7)} ${message.slice(LOG_MARK.length)}`;
  };
};
