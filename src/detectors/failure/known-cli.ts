// The well-known failures of Terraform, its providers' processes and its state, the most specific first.

import type { Command } from "../../model/run.js";
import { type Failure, type KnownFailure, orFewerAtOnce } from "./failure.js";
import { lockAdvice } from "./lock.js";
import { PROVISIONER, provisionerAdvice } from "./provisioner.js";

const CONDITION = /^[\w ]{1,30}(?:pre|post)condition failed/;
/** The summaries of Terraform's own errors about a configuration. */
export const CONFIGURATION =
  /^(?:Unsupported (?:argument|attribute|block type)|Missing (?:required|resource instance|attribute|newline|item)|Reference to undeclared|Invalid (?:reference|index|expression|count|for_each|function|template|value for (?:variable|input|module|"| parameter)|default value|block|resource type|data source|character|operand)|Incorrect attribute value|Inconsistent conditional|Error in function call|Call to unknown function|Duplicate (?!entry|key value)|Cycle: |Unclosed |Argument or block definition|Too (?:many|few) (?!command line|[Rr]equests|connections)|Insufficient \w+ blocks|Conflicting configuration|[\w ]{1,30}(?:precondition|postcondition) failed)/;

function mebibytes(bytes: string): string {
  return `${(Number(bytes) / 2 ** 20).toFixed(1)} MiB`;
}

function messageSizeAdvice({ text }: Failure): string {
  const [, size, limit] = /\((\d+) vs\. (\d+)\)/.exec(text) ?? [];
  const sizes =
    size && limit
      ? `The data is ${mebibytes(size)}, against a limit of ${mebibytes(limit)}`
      : "The data is over the limit";
  if (!/plugin/i.test(text)) return `${sizes} for one gRPC message. Make the largest value smaller.`;
  const newer =
    limit === "4194304"
      ? "Providers built with a plugin library from 2022 or later allow 256 MB, so try a newer version. "
      : "";
  return `${sizes} for a message between Terraform and the provider. ${newer}The way round is a smaller value: pass a file's path or a URL in place of its content, or split the resource.`;
}

function stateUpgradeAdvice({ text }: Failure): string {
  const steps = [...text.matchAll(/AttributeName\("(\w+)"\)|ElementKey(?:Int|String)\(([^()]+)\)/g)];
  const path = steps
    .map(([, name, key]) => (name ? `.${name}` : `[${key}]`))
    .join("")
    .slice(1);
  const shape = /expected "\{", got "\["/.test(text)
    ? " as a block (a list), where this one wants an object"
    : " in another form";
  return `Another version of the provider stored ${path || "this resource"}${shape}, and this version cannot upgrade it. Pin the version that wrote the state, follow the provider's upgrade guide, or remove the resource from the state and import it again.`;
}

function lostPluginAdvice({ error, command }: Failure): string {
  if (error?.pluginExit === "signal: killed")
    return `The provider's process was killed, most often for lack of memory: give the machine more${orFewerAtOnce(command)}. Run a plan to see what was left unsaved.`;
  const exit = error?.pluginExit ? ` (${error.pluginExit})` : "";
  return `The provider stopped${exit} without a panic in this log: check whether it ran out of memory or was killed.`;
}

export function outOfMemoryAdvice(command: Command | undefined): string {
  return `Memory ran out: give the machine or container more${orFewerAtOnce(command)}. Large files that a resource reads whole are a common cause.`;
}

function startAdvice({ text }: Failure): string {
  if (/\b(?:listen|bind)\b/.test(text))
    return "The provider could not open the local socket that Terraform reaches it by. Set TMPDIR to a short path that it may write to, and check that no sandbox forbids sockets.";
  if (text.includes("Incompatible API version"))
    return "This Terraform and this provider have no protocol version in common: upgrade the older of the two.";
  if (/fork\/exec.{0,400}permission denied/.test(text))
    return "The provider's file may not be executed: restore its execute bit, which zip files and CI artifacts lose, or move it off a noexec mount.";
  if (text.includes("The provider logged: "))
    return "The provider stopped while it started, for the reason that it logged.";
  return "The provider's program does not start here. Check that it and Terraform are built for this system and processor, and run the file by hand to see why; then delete .terraform/providers and run `terraform init`.";
}

function unreachedAdvice({ text }: Failure): string | undefined {
  return /x509|tls: /.test(text)
    ? "This is the local connection between Terraform and its provider, and no API's. Security software that inspects TLS breaks it: exempt Terraform and its providers from the inspection."
    : undefined;
}

function identityAdvice({ text }: Failure): string {
  const stored = /Current Identity: (.*?) New Identity: /.exec(text)?.[1];
  return stored?.includes("NullVal") && !/(?:String|Number\w*|Bool)Val/.test(stored)
    ? "The state holds an empty identity for this resource, and the provider now returns the real one. Nothing shows that the object has changed. Try a newer version of the provider, or remove the resource from the state and import it again."
    : "The provider returned another identity than the state holds. Check that it still uses the same account and region; if so, report this to the provider.";
}

export const CLI_FAILURES: readonly KnownFailure[] = [
  // A provisioner's error quotes another program's output, which may hold the words of any other entry.
  { words: PROVISIONER, advice: provisionerAdvice },
  { words: CONDITION, advice: "" },
  {
    words: CONFIGURATION,
    advice: ({ error }) =>
      error?.source === "log" && !error.detail
        ? "The configuration is at fault. This log has no line for it: the console has, and often `terraform validate`."
        : "The configuration is at fault: correct it where the error points.",
  },
  {
    words: /^No value for required variable/,
    advice: "Set the variable with -var, a -var-file or TF_VAR_ in the environment.",
  },
  {
    words: /could not find executable|Failed to load plugin schemas|no such file or directory|unavailable provider/,
    advice: ({ error }) =>
      error?.override &&
      `dev_overrides points at ${error.override.folder}, which has no working terraform-provider-${error.override.provider}: build it there, or remove the override from the CLI configuration.`,
  },
  {
    words:
      /before its handshake|Unrecognized remote plugin message|timeout while waiting for plugin to start|plugin exited before we could connect|exec format error|Incompatible API version with plugin|failed to instantiate provider.{0,400}permission denied/,
    advice: startAdvice,
  },
  {
    words: /transport: authentication handshake failed/,
    advice: (failure) => (/plugin|provider's process/i.test(failure.text) ? unreachedAdvice(failure) : undefined),
  },
  {
    words: /^Inconsistent dependency lock file/,
    advice: ({ text }) =>
      /given plan file|saved plan/.test(text)
        ? "The plan was made with other provider versions than the lock file has here. Apply it with the lock file that it was made with, or plan again."
        : "The lock file does not fit the configuration: run `terraform init`. Add -upgrade only if a version constraint changed, since it upgrades every provider and module.",
  },
  {
    words: /^(?:Backend initialization required|Backend configuration changed)/,
    advice:
      "Run `terraform init`. If the backend's settings changed, add -migrate-state to copy the state there, or -reconfigure to use the state that is there.",
  },
  {
    words:
      /^(?:Required plugins are not installed|Module (?:not installed|source has changed|version requirements have changed)|Could not load plugin)/,
    advice: "The working directory is not set up for this configuration: run `terraform init`.",
  },
  {
    words: /^Saved plan is stale/,
    advice: "The state has changed since the plan was made: plan again, and apply that.",
  },
  {
    words: /^Saved plan does not match the given state/,
    advice: "The plan was made from another state: check the workspace and the backend, and plan again.",
  },
  {
    words: /ImportStateVerify attributes not equivalent/,
    advice:
      "Create and Read disagree on these attributes: have both set them from the API's answer. ImportStateVerifyIgnore would only hide that, and is right only for a value that the API never returns.",
  },
  { words: /message larger than max/, advice: messageSizeAdvice },
  { words: /^Unexpected Identity Change/, advice: identityAdvice },
  {
    words: /managed by newer provider version/,
    advice:
      "A newer version of the provider wrote this state. Use that version or a later one: raise the constraint, and run `terraform init -upgrade`.",
  },
  {
    words: /Previously Saved State|Unable to Upgrade Resource State|[Ff]ailed to (?:upgrade|decode) (?:resource|state)/,
    advice: stateUpgradeAdvice,
  },
  { words: /\b(?:acquiring|locking) (?:the )?state/i, advice: ({ text }) => lockAdvice(text) },
  {
    words: /stack is currently locked by|Another update is currently in progress/,
    advice: "Another update holds the stack: wait for it. Only if that update is gone, run `pulumi cancel`.",
  },
  {
    words: /^Failed to (?:persist state to backend|save state(?! manifest))/,
    advice: ({ text }) =>
      `The backend lacks this run's changes. ${text.includes("raw state data is printed above") ? "Copy the state from the console into errored.tfstate" : "Keep errored.tfstate, which a CI job discards"}. Fix the cause, and before any other run, run \`terraform state push errored.tfstate\`.`,
  },
  {
    words: /out of memory|cannot allocate memory/,
    advice: ({ status, command }) => (status ? undefined : outOfMemoryAdvice(command)),
  },
  { words: /^Plugin did not respond|transport is closing|error reading from server: EOF/, advice: lostPluginAdvice },
];
