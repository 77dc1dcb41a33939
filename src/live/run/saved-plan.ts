import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { resolve, win32 } from "node:path";
import { flagsIn, subcommandArguments } from "./cli-args.js";
import { mayEncrypt } from "./encryption.js";
import { isDevice, toolOf } from "./setup.js";

/** Terraform's flags whose value may be the next word. */
const TAKES_A_VALUE =
  /^--?(?:var|var-file|state|state-out|backup|target|exclude|replace|target-file|exclude-file|parallelism|lock-timeout|out|generate-config-out|json-into|invoke|deprecation)$/;
/** Terragrunt's flags that select the unit and the program, and therefore the location of the plan. */
const TERRAGRUNT_UNIT_FLAG =
  /^--?(?:terragrunt-)?(?:working-dir|config|tf-?path|download-dir|source|source-map|feature|iam-[\w-]+|auth-provider-cmd)(?:=|$)/;
/** Terragrunt's other flags whose value may be the next word. */
const TERRAGRUNT_VALUE =
  /^--?(?:terragrunt-)?(?:log-(?:level|format|custom-format)|experiment|strict-control|no-tip|filter|filters-file|graph-root|cas-clone-depth|version-manager-file-name|report-[\w-]+|provider-cache-[\w-]+|(?:queue-)?(?:in|ex)clude-dir|(?:json-)?out-dir)$/;
/** These backends plan remotely. `remote` rejects `-out`, and with `cloud` it creates a run that can be applied. */
const REMOTE_BACKENDS = ["remote", "cloud"];

export interface SavedPlan {
  /** The path as written in the command. */
  path: string;
  /** The absolute path. Undefined if Terragrunt keeps the file in its cache. */
  file?: string;
  /** The command that prints the plan as JSON. */
  show: string[];
  /** The command's `-var` and `-var-file` flags. */
  variables: string[];
}

export function folderOf(command: readonly string[]): string {
  return command.find((word) => word.startsWith("-chdir="))?.slice("-chdir=".length) ?? ".";
}

export function takesNextWord(word = ""): boolean {
  return (
    TAKES_A_VALUE.test(word) || TERRAGRUNT_VALUE.test(word) || (TERRAGRUNT_UNIT_FLAG.test(word) && !word.includes("="))
  );
}

function subcommandAt(command: readonly string[], name: string): number {
  return command.findIndex((word, index) => index > 0 && word === name && !takesNextWord(command[index - 1]));
}

export function isCliName(word: string): boolean {
  return /^(?:terraform|terragrunt|(?:open)?tofu)[\d._-]*(?:exe|cmd|bat)?$/i.test(win32.basename(word));
}

/** Whether the words before the subcommand name a CLI that supports `show`. A script might do anything with `show`. */
function supportsShow(before: readonly string[]): boolean {
  return before.some(isCliName);
}

/** A plan file is a zip archive, unless OpenTofu has encrypted it. */
function isZip(path: string): boolean {
  const [start, fd] = [Buffer.alloc(2), openSync(path, "r")];
  readSync(fd, start);
  closeSync(fd);
  return start.toString() === "PK";
}

/** Returns the variable flags, except a pipe such as `-var-file=<(…)`: it can be read only once, by the command. */
function variablesIn(args: readonly string[], folder: string): string[] {
  return flagsIn(args, /^var(?:-file)?$/)
    .filter(({ name, value }) => name === "var" || !isDevice(resolve(folder, value)))
    .map(({ name, value }) => `-${name}=${value}`);
}

function savedPlan(command: readonly string[], subcommand: number, path: string, env: NodeJS.ProcessEnv): SavedPlan {
  const [before, show] = [command.slice(0, subcommand), ["show", "-json", path]];
  const variables = variablesIn(subcommandArguments(command, subcommand, env), folderOf(before));
  if (toolOf(command[0] ?? "") !== "terragrunt")
    return { path, file: resolve(folderOf(before), path), show: [...before, ...show], variables };
  const after = command.slice(subcommand + 1);
  const flags = after.filter(
    (word, index) =>
      TERRAGRUNT_UNIT_FLAG.test(word) ||
      (TERRAGRUNT_UNIT_FLAG.test(after[index - 1] ?? "") && takesNextWord(after[index - 1])),
  );
  return { path, show: [...before, ...show, ...flags], variables };
}

/** The plan file that a command applies, if it names one. */
export function appliedPlanOf(command: readonly string[], env: NodeJS.ProcessEnv): SavedPlan | undefined {
  const apply = subcommandAt(command, "apply");
  const path = command.findLast(
    (word, index) => index > apply && !word.startsWith("-") && !takesNextWord(command[index - 1]),
  );
  if (apply < 0 || !path) return undefined;
  const plan = savedPlan(command, apply, path, env);
  try {
    return !plan.file || (statSync(plan.file).isFile() && (supportsShow(command.slice(0, apply)) || isZip(plan.file)))
      ? plan
      : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the folder's backend runs plans on this machine. True if the folder has no backend. */
function plansLocally(command: readonly string[], env: NodeJS.ProcessEnv): boolean {
  const settings = resolve(folderOf(command), env.TF_DATA_DIR || ".terraform", "terraform.tfstate");
  try {
    if (!statSync(settings, { throwIfNoEntry: false })) return true;
    return !REMOTE_BACKENDS.includes(JSON.parse(readFileSync(settings, "utf8")).backend?.type);
  } catch {
    return false;
  }
}

/**
 * Returns the plan file that a command will write. If the command has no `-out`, and adding one has no side effects,
 * inserts `-out=<tempPath>` into `command`. That is never done for a script or Terragrunt, which may add their own
 * `-out` that ours would override.
 */
export function writtenPlanOf(command: string[], env: NodeJS.ProcessEnv, tempPath?: string): SavedPlan | undefined {
  const plan = subcommandAt(command, "plan");
  if (plan < 0 || !supportsShow(command.slice(0, plan))) return undefined;
  const out = flagsIn(subcommandArguments(command, plan, env), /^out$/).at(-1)?.value;
  if (out !== undefined) return out ? savedPlan(command, plan, out, env) : undefined;
  const isBare =
    /^(?:terraform|tofu)(?:\.exe)?$/i.test(win32.basename(command[0] ?? "")) &&
    command.slice(1, plan).every((word) => word.startsWith("-chdir="));
  if (!tempPath || !isBare || !plansLocally(command, env)) return undefined;
  // A plan file contains the state and the variables, including any passphrase, in plain text unless plan encryption is
  // on too.
  if (mayEncrypt(folderOf(command), env)) return undefined;
  command.splice(plan + 1, 0, `-out=${tempPath}`);
  return savedPlan(command, plan, tempPath, env);
}

/** Replaces "Saved the plan to…" with the note that ends a plain `plan`, because our plan file will be deleted. */
export function asIfUnsaved(text: string): string {
  return text.replace(/^Saved the plan to:.{1,2000}?\b(terraform|tofu)\s+apply\s+"[^"]+"/ms, (_, program) =>
    `Note: You didn't use the -out option to save this plan, so ${program === "tofu" ? "OpenTofu" : "Terraform"} can't guarantee to take exactly these actions if you run "${program} apply" now.`.replace(
      /^(.{1,77}) /,
      "$1\n",
    ),
  );
}
