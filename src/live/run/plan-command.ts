// Derives from an apply's command the plan that has the same inputs.
import { resolve, win32 } from "node:path";
import { argumentsOf, asCliArgs, flagsIn, wordsOf } from "./cli-args.js";
import { folderOf, namesCli, takesNextWord } from "./saved-plan.js";
import { isDevice, toolOf } from "./setup.js";

/** Programs that run the rest of their arguments unchanged. Any other needs a `--` before the CLI, or might apply. */
const PASSES_ON = ["env", "nice", "nohup", "time", "timeout"];
/** What may stand between Terragrunt and its subcommand, besides flags. */
const TERRAGRUNT_WORDS = ["run", "run-all", "stack", "graph"];
/** The flags that a plan refuses, and those that would make it show a change or skip the refresh, or write a file. */
const NOT_REPEATED =
  /^(?:auto-approve|backup|state-out|replace|refresh|input|json|json-into|show-sensitive|suppress-forget-errors|(?:terragrunt-)?json-out-dir|report-[\w-]+)$/;
const READS_A_FILE = /^(?:var|target|exclude)-file$/;

export interface Invocation {
  command: string[];
  env: NodeJS.ProcessEnv;
}

/** The positions, in a command, of the CLI and of its `apply` or `destroy`. */
interface Apply {
  cli: number;
  subcommand: number;
}

/** Says why a run cannot be verified. Its message continues a sentence about that run. */
export class Unverifiable extends Error {}

function applyIn(command: readonly string[]): Apply | undefined {
  const cli = command.findIndex(namesCli);
  if (cli < 0 || (cli && command[cli - 1] !== "--" && !PASSES_ON.includes(win32.basename(command[0] ?? ""))))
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

/** `planFile` is the saved plan that the arguments name, if any. */
function repeated(args: readonly string[], planFile?: string): string[] {
  const kept: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    const value = takesNextWord(word) ? args.slice(++at, at + 1) : [];
    if (word !== planFile && !NOT_REPEATED.test(/^--?([\w-]+)/.exec(word)?.[1] ?? "")) kept.push(word, ...value);
  }
  return kept;
}

function refuseUnrepeatable({ command, env }: Invocation, { cli, subcommand }: Apply): void {
  const args = argumentsOf(command, subcommand, env);
  if (isSet(args, "refresh-only") || flagsIn(args, /^invoke$/).length)
    throw new Unverifiable("it changed no resource.");
  if (command.slice(0, cli).some((word) => word.startsWith("TF_CLI_ARGS")))
    throw new Unverifiable("the command sets TF_CLI_ARGS itself. Set it before tflog-scan.");
  if (flagsIn(command, /^(?:terragrunt-)?out-dir$/).length || env.TG_OUT_DIR || env.TERRAGRUNT_OUT_DIR)
    throw new Unverifiable("each unit's saved plan has variables of its own. Verify one unit at a time.");
  const piped = flagsIn(args, READS_A_FILE).find(({ value }) => isDevice(resolve(folderOf(command), value)));
  if (piped) throw new Unverifiable(`its -${piped.name} can be read only once. Give an ordinary file.`);
}

/** The plan that follows an apply. Throws `Unverifiable` if there is none with the same inputs. */
export class PlanCommand {
  private readonly at: Apply;

  constructor(private readonly apply: Invocation) {
    const at = applyIn(apply.command);
    if (!at) throw new Unverifiable("--verify needs `apply` or `destroy` of terraform, tofu or terragrunt itself.");
    refuseUnrepeatable(apply, at);
    this.at = at;
  }

  /** Such as `tofu plan`. It leaves out the flags, which may hold secrets. */
  get title(): string {
    return `${win32.basename(this.apply.command[this.at.cli] ?? "")} plan`;
  }

  /** For a saved plan, `path` is its file and `flags` stand for the inputs that it was made with. */
  invocation(saved?: { path: string; flags: string[] }): Invocation {
    const { command, env: given } = this.apply;
    const { cli, subcommand } = this.at;
    const name = command[subcommand];
    const { TG_JSON_OUT_DIR: _new, TERRAGRUNT_JSON_OUT_DIR: _old, ...env } = given;
    // A flag from the environment stays there, because other users can read a command line.
    env.TF_CLI_ARGS = asCliArgs(repeated(wordsOf(given.TF_CLI_ARGS)));
    env.TF_CLI_ARGS_plan = asCliArgs(repeated(wordsOf(given[`TF_CLI_ARGS_${name}`])));
    const stateOut = flagsIn(argumentsOf(command, subcommand, given), /^state-out$/).at(-1);
    const before = repeated(command.slice(cli, subcommand));
    const after = repeated(command.slice(subcommand + 1), saved?.path);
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
