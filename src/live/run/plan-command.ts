// Turns an apply command into a plan command with the same inputs.
import { resolve, win32 } from "node:path";
import { asCliArgs, flagsIn, splitShellWords, subcommandArguments } from "./cli-args.js";
import { folderOf, isCliName, takesNextWord } from "./saved-plan.js";
import { isDevice, toolOf } from "./setup.js";

/**
 * Programs that run the rest of their arguments unchanged. Any other wrapper must have `--` before the CLI, because it
 * might run an apply whatever arguments it is given.
 */
const TRANSPARENT_WRAPPERS = ["env", "nice", "nohup", "time", "timeout"];
/** The words, other than flags, that may come between `terragrunt` and the subcommand. */
const TERRAGRUNT_WORDS = ["run", "run-all", "stack", "graph"];
/** Flags that `plan` rejects, or that would make it show a change, skip the refresh or write a file. */
const FLAGS_DROPPED_FOR_PLAN =
  /^(?:auto-approve|backup|state-out|replace|refresh|input|json|json-into|show-sensitive|suppress-forget-errors|(?:terragrunt-)?json-out-dir|report-[\w-]+)$/;
const READS_A_FILE = /^(?:var|target|exclude)-file$/;

export interface Invocation {
  command: string[];
  env: NodeJS.ProcessEnv;
}

/** The positions, in a command, of the CLI and of its `apply` or `destroy`. */
interface ApplyPosition {
  cli: number;
  subcommand: number;
}

/** Explains why a run cannot be verified. The message is printed after "the run was not verified: ". */
export class UnverifiableError extends Error {}

function findApply(command: readonly string[]): ApplyPosition | undefined {
  const cli = command.findIndex(isCliName);
  if (cli < 0 || (cli && command[cli - 1] !== "--" && !TRANSPARENT_WRAPPERS.includes(win32.basename(command[0] ?? ""))))
    return undefined;
  const skipped = toolOf(command[cli] ?? "") === "terragrunt" ? TERRAGRUNT_WORDS : [];
  const subcommand = command.findIndex(
    (word, at) => at > cli && !word.startsWith("-") && !takesNextWord(command[at - 1]) && !skipped.includes(word),
  );
  return ["apply", "destroy"].includes(command[subcommand] ?? "") ? { cli, subcommand } : undefined;
}

function isSet(args: readonly string[], flag: string): boolean {
  const last = args.findLast((word) => new RegExp(`^--?${flag}(?:=|$)`).test(word));
  return last !== undefined && !/=(?:false|f|0)$/i.test(last);
}

/** Returns the arguments to reuse for the plan. `planFile` is the saved plan that the arguments name, if any. */
function argumentsForPlan(args: readonly string[], planFile?: string): string[] {
  const kept: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    const value = takesNextWord(word) ? args.slice(++at, at + 1) : [];
    if (word !== planFile && !FLAGS_DROPPED_FOR_PLAN.test(/^--?([\w-]+)/.exec(word)?.[1] ?? ""))
      kept.push(word, ...value);
  }
  return kept;
}

function assertRepeatable({ command, env }: Invocation, { cli, subcommand }: ApplyPosition): void {
  const args = subcommandArguments(command, subcommand, env);
  if (isSet(args, "refresh-only") || flagsIn(args, /^invoke$/).length)
    throw new UnverifiableError("the apply changed no resources.");
  if (command.slice(0, cli).some((word) => word.startsWith("TF_CLI_ARGS")))
    throw new UnverifiableError("the command sets TF_CLI_ARGS itself. Set it in tflog-scan's environment instead.");
  if (flagsIn(command, /^(?:terragrunt-)?out-dir$/).length || env.TG_OUT_DIR || env.TERRAGRUNT_OUT_DIR)
    throw new UnverifiableError("each unit's saved plan has its own variables. Verify one unit at a time.");
  const piped = flagsIn(args, READS_A_FILE).find(({ value }) => isDevice(resolve(folderOf(command), value)));
  if (piped)
    throw new UnverifiableError(
      `the apply's -${piped.name} can be read only once. Use a regular file instead of a pipe.`,
    );
}

/** The plan command to run after an apply. Throws `UnverifiableError` if no plan can have the same inputs. */
export class PlanCommand {
  private readonly at: ApplyPosition;

  constructor(private readonly apply: Invocation) {
    const at = findApply(apply.command);
    if (!at)
      throw new UnverifiableError(
        "--verify needs `apply` or `destroy`, run directly with terraform, tofu or terragrunt.",
      );
    assertRepeatable(apply, at);
    this.at = at;
  }

  /** The command's name, such as `tofu plan`. Flags are omitted because they may contain secrets. */
  get title(): string {
    return `${win32.basename(this.apply.command[this.at.cli] ?? "")} plan`;
  }

  /** If a saved plan was applied, `path` is its file and `flags` reproduce the inputs that it was made with. */
  invocation(saved?: { path: string; flags: string[] }): Invocation {
    const { command, env: given } = this.apply;
    const { cli, subcommand } = this.at;
    const name = command[subcommand];
    const { TG_JSON_OUT_DIR: _new, TERRAGRUNT_JSON_OUT_DIR: _old, ...env } = given;
    // Keep flags from the environment off the command line, which other users can read.
    env.TF_CLI_ARGS = asCliArgs(argumentsForPlan(splitShellWords(given.TF_CLI_ARGS)));
    env.TF_CLI_ARGS_plan = asCliArgs(argumentsForPlan(splitShellWords(given[`TF_CLI_ARGS_${name}`])));
    const stateOut = flagsIn(subcommandArguments(command, subcommand, given), /^state-out$/).at(-1);
    const before = argumentsForPlan(command.slice(cli, subcommand));
    const after = argumentsForPlan(command.slice(subcommand + 1), saved?.path);
    // Terragrunt's `run` takes Terraform's flags only after a `--`.
    const needsSeparator = before.includes("run") && !before.includes("--");
    if (needsSeparator && !after.includes("--")) after.push("--");
    const own = ["-input=false", ...(name === "destroy" ? ["-destroy"] : []), ...(saved?.flags ?? [])];
    const ownAt = needsSeparator ? after.indexOf("--") + 1 : 0;
    return {
      command: [
        ...command.slice(0, cli),
        ...before,
        "plan",
        ...after.slice(0, ownAt),
        ...own,
        ...after.slice(ownAt),
        ...(stateOut ? [`-state=${stateOut.value}`] : []),
      ],
      env,
    };
  }
}

/** Whether `--verify` could follow a command with a plan. */
export function isVerifiable(apply: Invocation): boolean {
  try {
    return new PlanCommand(apply) !== undefined;
  } catch {
    return false;
  }
}
