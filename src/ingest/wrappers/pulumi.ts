import type { Wrapper } from "./wrapper.js";

const DEBUG_ON_PROGRESS_ROW = /^ [ +~=<>-]{2,3}\s{0,8}\w+:\S+ \S.{0,300}? debug:(?: |$)/;
const DEBUG_ON_OWN_LINE = /^( {0,12})debug:(?: |$)/;
const TFLOG = /^\S{1,300}\.go:\d+: /;
const SYNTHETIC_PLUGIN_PREFIX = "[DEBUG] provider.terraform-provider-: ";

/**
 * Pulumi shows a bridged provider's log as `debug:` messages: on a progress row, and again under `Diagnostics:`.
 * A row has only a message's first line, so structured entries are taken from the second copy and dumps from the first.
 */
export const pulumiDebug: Wrapper = () => {
  let lastOnRow: string | undefined;
  let entryIndent: string | undefined;
  return (text) => {
    const found = text.includes("debug:");
    const row = found ? DEBUG_ON_PROGRESS_ROW.exec(text) : null;
    const alone = found && !row ? DEBUG_ON_OWN_LINE.exec(text) : null;
    const marker = row ?? alone;
    if (!marker) {
      if (entryIndent !== undefined && text.startsWith(`${entryIndent}  `)) return text.slice(entryIndent.length);
      entryIndent = undefined;
      return text;
    }
    const message = text.slice(marker[0].length);
    const tflog = TFLOG.exec(message);
    entryIndent = tflog ? alone?.[1] : undefined;
    if (tflog) return alone ? `[DEBUG] ${message.slice(tflog[0].length)}` : undefined;
    if (!row) return lastOnRow === undefined ? SYNTHETIC_PLUGIN_PREFIX + message : undefined;
    // A row is drawn again, with its last message, whenever its status changes.
    const repeated = message === lastOnRow && message !== "";
    lastOnRow = message;
    return repeated ? undefined : SYNTHETIC_PLUGIN_PREFIX + message;
  };
};
