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
  return `${sizes} for a message between Terraform and the provider. ${newer}To work around the limit, make the value smaller: pass a file's path or a URL in place of its content, or split the resource.`;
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
    return `The provider's process was killed, most often for lack of memory: give the machine more memory${orFewerAtOnce(command)}. Run a plan to see which changes are missing from the state.`;
  const exit = error?.pluginExit ? ` (${error.pluginExit})` : "";
  return `The provider stopped${exit} without a panic in this log: check whether it ran out of memory or was killed.`;
}

export function outOfMemoryAdvice(command: Command | undefined): string {
  return `The process ran out of memory: give the machine or container more memory${orFewerAtOnce(command)}. A common cause is a resource that reads a large file into memory.`;
}

function startAdvice({ text }: Failure): string {
  if (/\b(?:listen|bind)\b/.test(text))
    return "The provider could not open the local socket on which Terraform connects to it. Set TMPDIR to a short, writable path, and check that no sandbox forbids sockets.";
  if (text.includes("Incompatible API version"))
    return "This Terraform and this provider have no protocol version in common: upgrade the older of the two.";
  if (/fork\/exec.{0,400}permission denied/.test(text))
    return "The provider's binary is not executable. Restore its execute bit, which zip files and CI artifacts lose, or move it off a noexec mount.";
  if (text.includes("The provider logged: "))
    return "The provider exited during start-up. Its log line above gives the reason.";
  return "The provider's binary does not start on this machine. Check that it and Terraform are built for this system and processor, and run the file by hand to see why; then delete .terraform/providers and run `terraform init`.";
}

function unreachedAdvice({ text }: Failure): string | undefined {
  return /x509|tls: /.test(text)
    ? "The failed connection is the local connection between Terraform and the provider, not one to an API. Security software that inspects TLS can break it, so exempt Terraform and its providers from the inspection."
    : undefined;
}

function identityAdvice({ text }: Failure): string {
  const stored = /Current Identity: (.*?) New Identity: /.exec(text)?.[1];
  return stored?.includes("NullVal") && !/(?:String|Number\w*|Bool)Val/.test(stored)
    ? "The state holds an empty identity for this resource, and the provider now returns the real one. Nothing shows that the object has changed. Try a newer version of the provider, or remove the resource from the state and import it again."
    : "The provider returned a different resource identity from the one in the state. Check that the provider still uses the same account and region. If it does, report this to the provider.";
}

export const CLI_FAILURES: readonly KnownFailure[] = [
  // A provisioner's error quotes another program's output, which may hold the words of any other entry.
  { words: PROVISIONER, advice: provisionerAdvice },
  { words: CONDITION, advice: "" },
  {
    words: CONFIGURATION,
    advice: ({ error }) =>
      error?.source === "log" && !error.detail
        ? "This is an error in the configuration. The log does not give the file and line: look at the console output, or run `terraform validate`."
        : "This is an error in the configuration. Fix it at the file and line shown.",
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
        ? "The plan was made with different provider versions from those in this lock file. Apply it with the original lock file, or plan again."
        : "The lock file does not match the configuration: run `terraform init`. Add -upgrade only if a version constraint changed, since it upgrades every provider and module.",
  },
  {
    words: /^(?:Backend initialization required|Backend configuration changed)/,
    advice:
      "Run `terraform init`. If the backend's settings changed, add -migrate-state to copy the state to the new backend, or -reconfigure to use the state that is already there.",
  },
  {
    words:
      /^(?:Required plugins are not installed|Module (?:not installed|source has changed|version requirements have changed)|Could not load plugin)/,
    advice: "The working directory is not initialised for this configuration: run `terraform init`.",
  },
  {
    words: /^Saved plan is stale/,
    advice: "The state has changed since the plan was made: make a new plan, and apply it.",
  },
  {
    words: /^Saved plan does not match the given state/,
    advice: "The plan was made from another state: check the workspace and the backend, and plan again.",
  },
  {
    words: /attributes not equivalent: .* missing after the (?:import|refresh)/,
    advice:
      "The resource's Read function does not set the missing attributes. Set them there from the API's response. ImportStateVerifyIgnore is right only for a value that the API never returns.",
  },
  {
    words: /[Aa]ttributes not equivalent/,
    advice:
      "The resource's Create and Read functions store different values. Make both set these attributes from the API's response. ImportStateVerifyIgnore would only hide that, and is right only for a value that the API never returns.",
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
    advice:
      "Another update has locked the stack: wait for it to finish. Only if that update is no longer running, run `pulumi cancel`.",
  },
  {
    words: /^Failed to (?:persist state to backend|save state(?! manifest))/,
    advice: ({ text }) =>
      `This run's changes were not saved to the backend. ${text.includes("raw state data is printed above") ? "Copy the state from the console into errored.tfstate" : "Save errored.tfstate, because a CI job discards its files"}. Fix the cause. Then, before anything else, run \`terraform state push errored.tfstate\`.`,
  },
  {
    words: /out of memory|cannot allocate memory/,
    advice: ({ status, command }) => (status ? undefined : outOfMemoryAdvice(command)),
  },
  { words: /^Plugin did not respond|transport is closing|error reading from server: EOF/, advice: lostPluginAdvice },
];
