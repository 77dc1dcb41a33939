import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { resolve, win32 } from "node:path";
import { argumentsOf, flagsIn } from "./cli-args.js";
import { mayEncrypt } from "./encryption.js";
import { isDevice, toolOf } from "./setup.js";

/** Terraform's flags whose value may be the next word. */
const TAKES_A_VALUE =
  /^--?(?:var|var-file|state|state-out|backup|target|exclude|replace|target-file|exclude-file|parallelism|lock-timeout|out|generate-config-out|json-into|invoke|deprecation)$/;
/** Terragrunt's flags that decide which unit and which program are meant, and so where its plan is. */
const FINDS_THE_UNIT =
  /^--?(?:terragrunt-)?(?:working-dir|config|tf-?path|download-dir|source|source-map|feature|iam-[\w-]+|auth-provider-cmd)(?:=|$)/;
/** Terragrunt's other flags whose value may be the next word. */
const TERRAGRUNT_VALUE =
  /^--?(?:terragrunt-)?(?:log-(?:level|format|custom-format)|experiment|strict-control|no-tip|filter|filters-file|graph-root|cas-clone-depth|version-manager-file-name|report-[\w-]+|provider-cache-[\w-]+|(?:queue-)?(?:in|ex)clude-dir|(?:json-)?out-dir)$/;
/** These run the plan elsewhere: `remote` refuses `-out`, and for `cloud` it makes a run that can be applied. */
const REMOTE_BACKENDS = ["remote", "cloud"];

export interface SavedPlan {
  /** As the command names it. */
  path: string;
  /** Where it is, unless Terragrunt keeps it in its cache. */
  file?: string;
  /** The command that prints it as JSON. */
  show: string[];
  /** The command's `-var` and `-var-file` flags. */
  variables: string[];
}

export function folderOf(command: readonly string[]): string {
  return command.find((word) => word.startsWith("-chdir="))?.slice("-chdir=".length) ?? ".";
}

export function takesNextWord(word = ""): boolean {
  return TAKES_A_VALUE.test(word) || TERRAGRUNT_VALUE.test(word) || (FINDS_THE_UNIT.test(word) && !word.includes("="));
}

function subcommandAt(command: readonly string[], name: string): number {
  return command.findIndex((word, index) => index > 0 && word === name && !takesNextWord(command[index - 1]));
}

export function namesCli(word: string): boolean {
  return /^(?:terraform|terragrunt|(?:open)?tofu)[\d._-]*(?:exe|cmd|bat)?$/i.test(win32.basename(word));
}

/** Whether the words before the subcommand lead to a CLI that knows `show`. A script might do anything with that word. */
function knowsShow(before: readonly string[]): boolean {
  return before.some(namesCli);
}

/** A plan file is a zip archive, unless OpenTofu has encrypted it. */
function isZip(path: string): boolean {
  const [start, fd] = [Buffer.alloc(2), openSync(path, "r")];
  readSync(fd, start);
  closeSync(fd);
  return start.toString() === "PK";
}

/** A file such as that of `-var-file=<(…)` can be read only once, and the command needs it. */
function variablesIn(args: readonly string[], folder: string): string[] {
  return flagsIn(args, /^var(?:-file)?$/)
    .filter(({ name, value }) => name === "var" || !isDevice(resolve(folder, value)))
    .map(({ name, value }) => `-${name}=${value}`);
}

function savedPlan(command: readonly string[], subcommand: number, path: string, env: NodeJS.ProcessEnv): SavedPlan {
  const [before, show] = [command.slice(0, subcommand), ["show", "-json", path]];
  const variables = variablesIn(argumentsOf(command, subcommand, env), folderOf(before));
  if (toolOf(command[0] ?? "") !== "terragrunt")
    return { path, file: resolve(folderOf(before), path), show: [...before, ...show], variables };
  const after = command.slice(subcommand + 1);
  const flags = after.filter(
    (word, index) =>
      FINDS_THE_UNIT.test(word) || (FINDS_THE_UNIT.test(after[index - 1] ?? "") && takesNextWord(after[index - 1])),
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
    return !plan.file || (statSync(plan.file).isFile() && (knowsShow(command.slice(0, apply)) || isZip(plan.file)))
      ? plan
      : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the folder was set up for a backend that plans on this machine. One with none at all does. */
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
 * The plan file that a command will write. If it names none and nothing else would change by it, `-out=ours` is put
 * into `command`. A script or Terragrunt may add an `-out` of its own, which ours would beat.
 */
export function writtenPlanOf(command: string[], env: NodeJS.ProcessEnv, ours?: string): SavedPlan | undefined {
  const plan = subcommandAt(command, "plan");
  if (plan < 0 || !knowsShow(command.slice(0, plan))) return undefined;
  const out = flagsIn(argumentsOf(command, plan, env), /^out$/).at(-1)?.value;
  if (out !== undefined) return out ? savedPlan(command, plan, out, env) : undefined;
  const isBare =
    /^(?:terraform|tofu)(?:\.exe)?$/i.test(win32.basename(command[0] ?? "")) &&
    command.slice(1, plan).every((word) => word.startsWith("-chdir="));
  if (!ours || !isBare || !plansLocally(command, env)) return undefined;
  // A plan file holds the state and the variables, a passphrase among them, in clear unless plans are encrypted too.
  if (mayEncrypt(folderOf(command), env)) return undefined;
  command.splice(plan + 1, 0, `-out=${ours}`);
  return savedPlan(command, plan, ours, env);
}

/** Puts the words that end a plain `plan` in place of those about a saved one, which will be gone. */
export function asIfUnsaved(text: string): string {
  return text.replace(/^Saved the plan to:.{1,2000}?\b(terraform|tofu)\s+apply\s+"[^"]+"/ms, (_, program) =>
    `Note: You didn't use the -out option to save this plan, so ${program === "tofu" ? "OpenTofu" : "Terraform"} can't guarantee to take exactly these actions if you run "${program} apply" now.`.replace(
      /^(.{1,77}) /,
      "$1\n",
    ),
  );
}
