import { SEARCHED } from "../../api/error-text.js";
import { isUrn, partsOf } from "../../model/address.js";
import type { Action } from "../../model/change.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { lockAdvice } from "./lock.js";
import { shellWord } from "./shell.js";

/** The facts from which advice for a failure is chosen. */
export interface Failure {
  /** The error's text and the API's messages. */
  text: string;
  status?: number;
  code?: string;
  address?: string;
  action?: Action;
  error?: Diagnostic;
  /** Whether the API throttled any of the resource's requests; unknown if the log shows no response. */
  wasThrottled?: boolean;
}

interface KnownFailure {
  /** Matched against the failure's text, followed by the API's code. */
  words: RegExp;
  /** A status that identifies this failure whatever the text says, unless an earlier entry matches the text. */
  status?: number;
  /** A function returns nothing if the failure turns out to be a different one. */
  advice: string | ((failure: Failure) => string | undefined);
}

const THROTTLED = "The API kept throttling: lower -parallelism, or let the provider retry for longer.";
/**
 * A timeout often strikes inside the client's own rate limiter, whatever used up the time. That is no sign of
 * throttling.
 */
const OWN_LIMITER = /rate ?limiter\b.{0,80}\bcontext (?:deadline|canceled)/i;

function showsThrottling({ text, status, code, wasThrottled }: Failure): boolean {
  if (status || code) return true;
  return wasThrottled ?? !OWN_LIMITER.test(text);
}

const TIMED_OUT =
  /timeout while waiting|timed out (?:waiting|after|while)|deadline exceeded|exceed context deadline|[Tt]imeout(?: - last error| exceeded| after)/;

/** URLs, ids and names, which are removed before matching because they may contain any word. */
const NOT_WORDS = /:\/\/\S+|\([^\s()]+\)|(["'])[^\s"']+\1|\b[a-z\d]{1,80}(?:[-_./=][a-z\d]+)+/g;
/** The summaries of Terraform's own errors about a configuration. */
export const CONFIGURATION =
  /^(?:Unsupported (?:argument|attribute|block type)|Missing (?:required|resource instance|attribute|newline|item)|Reference to undeclared|Invalid (?:reference|index|expression|count|for_each|function|template|value for (?:variable|input|module|")|default value|block|resource type|data source|character|operand)|Incorrect attribute value|Inconsistent conditional|Error in function call|Call to unknown function|Duplicate |Cycle: |Unclosed |Argument or block definition|Too (?:many|few) |Insufficient \w+ blocks|Conflicting configuration|[\w ]{1,30}(?:precondition|postcondition) failed)/;

function importAdvice({ text, address, action }: Failure): string {
  if (!address || (action && action !== "Create"))
    return "Another object has that name or value: choose another, or import the object that has it.";
  const named = /(?:with the ID|[Tt]he resource) ["']([^\s"'`]+)["'] already exists/.exec(text)?.[1];
  const id = shellWord(named ?? "ID");
  const { type, name } = partsOf(address);
  const command = isUrn(address)
    ? `pulumi import ${shellWord(type)} ${shellWord(name)} ${id}`
    : `terraform import ${shellWord(address)} ${id}`;
  const form = named ? "" : " (the resource's documentation gives the form of ID)";
  return `The object exists, and the state does not have it. If it is not meant to be this one, choose another name. If it is${form}, run \`${command}\`.`;
}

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

function networkAdvice(cause: string): KnownFailure["advice"] {
  return ({ text }) => {
    const host = /\b(?:dial tcp:?(?: lookup)?|lookup) (\[[\da-f:]+\]:\d+|[\w.-]+(?::\d+)?)/.exec(text)?.[1];
    return `${host ?? "The host"} was not reached. ${cause}`;
  };
}

function lostPluginAdvice({ error }: Failure): string {
  if (error?.pluginExit === "signal: killed")
    return "The provider's process was killed, most often for want of memory: give the machine more, or lower -parallelism. Run a plan to see what was left unsaved.";
  const exit = error?.pluginExit ? ` (${error.pluginExit})` : "";
  return `The provider stopped${exit} without a panic in this log: check whether it ran out of memory or was killed.`;
}

function denialAdvice({ text }: Failure): string {
  if (/\b(?:explicit deny|service control policy|resource control policy)/.test(text))
    return "Granting the permission will not help, for the policy that the API names overrides any grant: have its owner change it, or use a role that it exempts.";
  if (text.includes("Encoded authorization failure message"))
    return "Grant the call to the role that the run uses. `aws sts decode-authorization-message` turns the encoded message into the permission and the policy.";
  return "Grant what was denied to the identity that the run uses, or use one that has it. A new grant may take some minutes to work.";
}

export const OUT_OF_MEMORY =
  "Memory ran out: give the machine or container more, or lower -parallelism. Large files that a resource reads whole are a common cause.";

const DENIED: KnownFailure = {
  words:
    /AccessDenied|Unauthorized(?:Operation|Access)|Authorization_?(?:Failed|RequestDenied|Error)|PermissionDenied|PERMISSION_DENIED|not authorized to|is forbidden: User|\b[Aa]ccess (?:is )?[Dd]enied/,
  status: 403,
  advice: denialAdvice,
};

/** The well-known failures, the most specific first. */
const KNOWN: KnownFailure[] = [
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
      /before its handshake|Unrecognized remote plugin message|timeout while waiting for plugin to start|exec format error|Incompatible API version with plugin/,
    advice:
      "The provider's program does not start here. Check that it and Terraform are built for this system and processor, and run the file by hand to see why; then delete .terraform and run `terraform init`.",
  },
  {
    words:
      /^(?:Inconsistent dependency lock file|Required plugins are not installed|Module not installed|Backend initialization required|Could not load plugin)/,
    advice:
      "The working directory is not set up for this configuration: run `terraform init`, with -upgrade if a version changed.",
  },
  {
    words: /^Saved plan is stale/,
    advice: "The state has changed since the plan was made: plan again, and apply that.",
  },
  {
    words: /ImportStateVerify attributes not equivalent/,
    advice:
      "Create and Read disagree on these attributes: have both set them from the API's answer. ImportStateVerifyIgnore would only hide that, and is right only for a value that the API never returns.",
  },
  { words: /message larger than max/, advice: messageSizeAdvice },
  {
    words:
      /Previously Saved State|Unable to Upgrade Resource State|managed by newer provider version|[Ff]ailed to (?:upgrade|decode) (?:resource|state)/,
    advice: stateUpgradeAdvice,
  },
  { words: /(?:acquiring|locking) (?:the )?state/i, advice: ({ text, status }) => lockAdvice(text, status) },
  {
    words: /^Failed to (?:persist|save) state/,
    advice:
      "The changes were made, but the backend lacks them. Before any other run, save them with `terraform state push errored.tfstate`.",
  },
  { words: /out of memory|cannot allocate memory/, advice: ({ status }) => (status ? undefined : OUT_OF_MEMORY) },
  { words: /^Plugin did not respond|transport is closing|error reading from server: EOF/, advice: lostPluginAdvice },
  {
    words:
      /ExpiredToken|ExpiredAuthenticationToken|RequestExpired|invalid_(?:grant|rapt)|(?:token|credentials?|session)\b[^.:]{0,50} expired/i,
    advice:
      "The credentials have expired: sign in again. If they ran out during the run, use ones that last longer or renew themselves.",
  },
  {
    words: /no route to host|network is unreachable|cannot assign requested address/,
    advice: networkAdvice(
      "There is no route to it from where the run is: check the address, the VPN and the firewall, and that the host is up.",
    ),
  },
  {
    words: /no such host|server misbehaving/,
    advice: networkAdvice("Its name does not resolve: check the endpoint or region, and DNS."),
  },
  {
    words: /connection refused|actively refused/,
    advice: networkAdvice(
      "Nothing listens there: check the endpoint, and that the server or tunnel is up. If it is localhost by surprise, the provider's settings were empty or not yet known.",
    ),
  },
  {
    words: /dial tcp .{0,80}timeout|TLS handshake timeout/,
    advice: networkAdvice("The connection timed out: check firewalls, security groups and proxies on the way."),
  },
  {
    words: /x509: |failed to verify certificate/,
    advice:
      "The server's certificate was not accepted: trust the authority that signed it, or correct the endpoint's name.",
  },
  {
    words:
      /Throttl|RequestLimitExceeded|rate ?limit|Rate exceeded|TooManyRequests|SlowDown|[Qq]uota exceeded .{0,200}per (?:minute|second)/i,
    advice: (failure) => (showsThrottling(failure) ? THROTTLED : undefined),
  },
  {
    words:
      /[Qq]uota\b.{0,200}\b(?:exceeded|reached)|(?:[Ee]xceed|[Ii]nsufficient|[Oo]ver).{0,100}\b[Qq]uota|QUOTA_EXCEEDED|(?:[Qq]uota|Limit)Exceeded|maximum number of .{1,60} reached/,
    advice:
      "A quota is used up, so trying again will not help: free some of it, ask for more, or use another region or size.",
  },
  {
    words:
      /Insufficient\w*Capacity|RESOURCE_POOL_EXHAUSTED|SkuNotAvailable|AllocationFailed|[Oo]ut of (?:host )?capacity/,
    advice: "The API has no capacity of that kind there: choose another zone or size, or try later.",
  },
  {
    words: /Too Many Requests/,
    status: 429,
    advice: THROTTLED,
  },
  {
    words: /SERVICE_DISABLED|accessNotConfigured|has not been used in project|MissingSubscriptionRegistration/,
    advice:
      "The API is not turned on for this project or subscription: turn it on, and give that some minutes to take effect.",
  },
  {
    words:
      /account problem|BILLING_DISABLED|[Bb]illing (?:account|must be|is not|to be)|(?:Disabled|ReadOnly\w*)Subscription/,
    advice: "The account itself is barred, which no permission mends: check its billing, and that it is active.",
  },
  {
    words: /scheduled for deletion|soft[ -]?deleted|deleted but recoverable/,
    advice: "A deleted object still holds the name: restore and import it, delete it for good, or choose another name.",
  },
  {
    words: /NotAuthorizedOrNotFound/,
    advice: ({ action }) =>
      `This API answers 404 also for what the caller may not see. ${action === "Create" ? "On a create it means a missing permission or a wrong id of a parent" : "Either the object is gone, or a permission is missing"}: check the policies, the region and the ids.`,
  },
  {
    words:
      /InvalidClientTokenId|SignatureDoesNotMatch|UnrecognizedClient|AuthFailure|Unauthenticated|[Nn]o valid credential|default credentials|NoCredentialProviders|[Aa]uthentication failed|[Ii]nvalid (?:token|credentials|API key)|Bad credentials|default auth: |[Uu]nable to log ?in/,
    status: 401,
    advice:
      "The credentials are missing or were not accepted: check which ones the provider picks up, and that they are for this account and endpoint.",
  },
  DENIED,
  { words: /[Aa]lready[ _]?(?:[Ee]xists?|Owned|been taken)|ALREADY_EXISTS|\.Duplicate\b/, advice: importAdvice },
  {
    words: /DependencyViolation|InUse|DeleteConflict|NotEmpty|(?:is|still) in use|being used by|has (?:a )?dependen/,
    advice: ({ text, action }) =>
      action === "Delete" || /delet|destroy/i.test(text)
        ? "Something still depends on it, often an object that another service made outside this state: find that and remove it first. If it is in this configuration, add the dependency, so that it goes first."
        : undefined,
  },
  {
    words: /\b(?:got|unexpected|bad) (?:HTTP )?(?:response )?(?:status|code)(?: code)?:? 20[0-4]\b/i,
    advice:
      "That status means success, so the API has probably made the change and the provider took it for a failure. Check the object, import it if it is new, and report the provider's bug.",
  },
  {
    words: /provisioner error|A provisioner failed|^Error running command/,
    advice:
      "The object was created and its provisioner failed, so the next apply replaces it. The provisioner's output is on the console.",
  },
  {
    words: /unexpected state +,|waiter state transitioned to Failure/,
    advice:
      "The API accepted the request, and the object then failed: its events or status in the API say why. It may still exist, and the next apply replaces it.",
  },
  {
    words: TIMED_OUT,
    advice: ({ status }) =>
      status
        ? undefined
        : "The object may still be changing: check it, and raise the resource's timeouts if it is only slow.",
  },
  {
    words: /^(?:execution halted|operation canceled|Request cancelled)|context canceled/,
    advice:
      "The run was told to stop. A change in flight may have been made and not saved: run a plan before you apply again.",
  },
];

function recognise(failure: Failure): [known: KnownFailure, advice: string] | undefined {
  const words = `${failure.text.slice(0, SEARCHED).replace(NOT_WORDS, "")} ${failure.code ?? ""}`.trim();
  for (const known of KNOWN) {
    if (!known.words.test(words) && !(known.status && known.status === failure.status)) continue;
    const advice = typeof known.advice === "string" ? known.advice : known.advice(failure);
    if (advice) return [known, advice];
  }
  return undefined;
}

/** The next step, if the failure is a well-known one. */
export function knownAdvice(failure: Failure): string | undefined {
  return recognise(failure)?.[1];
}

/** Whether the error says that a timeout expired. */
export function hasTimedOut({ text }: Failure): boolean {
  return TIMED_OUT.test(text.slice(0, SEARCHED).replace(NOT_WORDS, ""));
}

/** Whether a permission is what is missing. A 403 may also be a quota, a disabled API or a token that has expired. */
export function isDenial(failure: Failure): boolean {
  return recognise(failure)?.[0] === DENIED;
}
