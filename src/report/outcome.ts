import type { Coverage } from "../model/coverage.js";
import type { Outcome } from "../model/run.js";
import { counted, withCommas } from "../model/text.js";

/** These commands only print something, so their outcome is mentioned only if they failed. */
const PRINTS = /^(?:show|output|version|providers|graph|console|workspace|state|fmt|metadata)$/;

const ENDINGS: Record<Outcome["outcome"], string> = {
  succeeded: "succeeded",
  failed: "failed",
  interrupted: "was interrupted",
  unknown: "is unknown",
};

/** If a log has more commands than this, the report gives only the last command's outcome. */
const MOST_LISTED = 2;

function isKnown({ command, outcome }: Outcome): boolean {
  return command !== "unknown" && outcome !== "unknown";
}

function commandsOf({ outcomes = [] }: Coverage): Outcome[] {
  return outcomes.filter(({ command, outcome }) => outcome !== "unknown" || !PRINTS.test(command));
}

/** How the last command in each unit ended. */
export function lastOutcomes(coverage: Coverage): Outcome[] {
  return [...new Map(commandsOf(coverage).map((outcome) => [outcome.unit, outcome])).values()];
}

/** A sentence on how the input's last command ended, or "" if the input shows no command. */
export function outcomeText(coverage: Coverage): string {
  const [commands, lasts] = [commandsOf(coverage), lastOutcomes(coverage)];
  const [last] = lasts;
  if (!last) return "";
  if (lasts.length > 1) {
    const counts = Object.keys(ENDINGS).flatMap((ending) => {
      const count = lasts.filter(({ outcome }) => outcome === ending).length;
      return count ? `${withCommas(count)} ${ending}` : [];
    });
    return `The last command in each of ${counted(lasts.length, "unit")}: ${counts.join(", ")}.`;
  }
  if (commands.length > 1 && commands.length <= MOST_LISTED && commands.every(isKnown)) {
    const endings = commands.map(({ command, outcome, run }, at) => {
      const isNumbered = coverage.runs > 1 && run !== commands[at + 1]?.run && run <= coverage.runs;
      return `${command}${isNumbered ? ` (run ${run})` : ""} ${ENDINGS[outcome]}`;
    });
    return `The ${endings.join(", then the ")}.`;
  }
  const name = last.command === "unknown" ? "" : last.command;
  const which = [name, coverage.runs > 1 && last.run <= coverage.runs && `run ${last.run}`].filter(Boolean).join(", ");
  const subject =
    commands.length > 1
      ? `last of ${counted(commands.length, "command")}${which && ` (${which})`}`
      : name === "up"
        ? "update"
        : name || "command";
  return last.outcome === "unknown"
    ? `The log does not show how the ${subject} ended.`
    : `The ${subject} ${ENDINGS[last.outcome]}.`;
}
