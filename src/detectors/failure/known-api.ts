// The well-known failures of a network or an API, the most specific first.

import { isUrn, partsOf } from "../../model/address.js";
import { clockAdvice, credentialsAdvice } from "./credentials.js";
import { type Failure, isSerial, type KnownFailure } from "./failure.js";
import { shellWord } from "./shell.js";

function throttledAdvice({ command }: Failure): string {
  return isSerial(command)
    ? "The API kept throttling requests, even at one change at a time. Let the provider retry for longer, or ask for a higher rate limit."
    : "The API kept throttling requests: lower -parallelism, or let the provider retry for longer.";
}

/**
 * A timeout often strikes inside the client's own rate limiter, whatever used up the time. That is no sign of
 * throttling.
 */
const OWN_LIMITER = /rate ?limiter\b.{0,80}\bcontext (?:deadline|canceled)/i;

function showsThrottling({ text, status, code, wasThrottled }: Failure): boolean {
  if (status || code) return true;
  return wasThrottled ?? !OWN_LIMITER.test(text);
}

export const TIMED_OUT =
  /timeout while waiting|timed out (?:waiting|after|while)|deadline exceeded|exceed context deadline|[Tt]imeout(?: - last error| exceeded| after)/;

function importAdvice({ text, address, action }: Failure): string {
  if (text.includes("BucketAlreadyExists"))
    return "Bucket names are shared by all accounts, and this one is taken: choose another. Import it only if it is yours.";
  if (!address || (action && action !== "Create"))
    return "Another object already has that name or value. Choose a different one, or import the existing object.";
  const named = /(?:with the ID|[Tt]he resource) ["']([^\s"'`]+)["'] already exists/.exec(text)?.[1];
  const id = shellWord(named ?? "ID");
  const { type, name } = partsOf(address);
  const command = isUrn(address)
    ? `pulumi import ${shellWord(type)} ${shellWord(name)} ${id}`
    : `terraform import ${shellWord(address)} ${id}`;
  const form = named ? "" : " (the resource's documentation gives the format of ID)";
  return `The object already exists, but is not in the state. If this resource should be a separate object, choose another name. To manage the existing object${form}, run \`${command}\`.`;
}

function networkAdvice(cause: string): KnownFailure["advice"] {
  return ({ text }) => {
    const host = /\b(?:dial tcp:?(?: lookup)?|lookup) (\[[\da-f:]+\]:\d+|[\w.-]+(?::\d+)?)/.exec(text)?.[1];
    return `${host ?? "The host"} could not be reached. ${cause}`;
  };
}

function denialAdvice({ text }: Failure): string {
  if (/\b(?:explicit deny|service control policy|resource control policy)/.test(text))
    return "Granting the permission will not help, because the policy that the API names overrides all grants. Ask the policy's owner to change it, or use a role that the policy exempts.";
  if (text.includes("Encoded authorization failure message"))
    return "Grant the missing permission to the role that Terraform uses. `aws sts decode-authorization-message` decodes the message, and shows the permission and the policy.";
  return "Grant the missing permission to the user or role that runs this command, or switch to one that has it. A new grant can take a few minutes to take effect.";
}

function timeoutAdvice({ text, status, address = "", isBlocked }: Failure): string | undefined {
  if (status) return undefined;
  if (text.includes("Client.Timeout exceeded"))
    return "The API did not respond in time: check the endpoint and the network, or raise the provider's request timeout. The change may still have been made.";
  if (isBlocked) return "";
  return `The operation may still be in progress. Check the object, and raise the resource's ${isUrn(address) ? "customTimeouts" : "timeouts"} if the operation is just slow.`;
}

export const DENIED: KnownFailure = {
  words:
    /AccessDenied|Unauthorized(?:Operation|Access)|Authorization_?(?:Failed|RequestDenied|Error)|PermissionDenied|PERMISSION_DENIED|not authorized to|is forbidden: User|\b[Aa]ccess (?:is )?[Dd]enied/,
  status: 403,
  advice: denialAdvice,
};

export const API_FAILURES: readonly KnownFailure[] = [
  {
    words: /Signature|RequestExpired|Skewed|AuthFailure|[Ee]xpired|not yet valid|used before issued/,
    status: 401,
    advice: clockAdvice,
  },
  {
    words:
      /ExpiredToken|ExpiredAuthenticationToken|RequestExpired|invalid_(?:grant|rapt)|(?:token|credentials?|session)\b[^.:]{0,50} expired/i,
    advice:
      "The credentials have expired or were revoked: sign in again. If they expired during the run, use credentials that last longer or are refreshed automatically.",
  },
  {
    words:
      /[Nn]o valid credential sources|no EC2 IMDS role found|NoCredentialProviders|could not find default credentials|\/iam\/security-credentials\/ was sent/,
    advice:
      "No credentials were found: set them, or name a profile that has them. The instance metadata address appears only because it is the last place that is searched for credentials.",
  },
  {
    words: /no route to host|network is unreachable|cannot assign requested address/,
    advice: networkAdvice(
      "There is no network route to it from this machine: check the address, the VPN and the firewall, and that the host is up.",
    ),
  },
  {
    words: /no such host|server misbehaving/,
    advice: networkAdvice("The host name does not resolve: check the endpoint or region, and DNS."),
  },
  {
    words: /connection refused|actively refused/,
    advice: networkAdvice(
      "Nothing is listening on that port. Check the endpoint, and that the server or tunnel is up. If you did not expect localhost, the provider's settings were empty or not yet known.",
    ),
  },
  {
    words: /dial tcp .{0,80}timeout|TLS handshake timeout/,
    advice: networkAdvice("The connection timed out: check firewalls, security groups and proxies."),
  },
  {
    words: /x509: |failed to verify certificate/,
    advice: ({ text }) =>
      text.includes("expired or is not yet valid")
        ? "The server's certificate has expired or is not valid yet, or this machine's clock is wrong."
        : "The server's certificate was not accepted: trust the authority that signed it, or correct the endpoint's host name.",
  },
  {
    words:
      /Throttl|RequestLimitExceeded|rate ?limit|Rate exceeded|TooManyRequests|SlowDown|[Qq]uota exceeded .{0,200}per (?:minute|second)/i,
    advice: (failure) => (showsThrottling(failure) ? throttledAdvice(failure) : undefined),
  },
  {
    words: /LimitExceeded.{0,200}(?:simultaneous|concurrent)|Concurrent\w*LimitExceeded/,
    advice: ({ command }) =>
      `Too many changes ran at once: ${isSerial(command) ? "wait for the others" : "lower -parallelism"}, and apply again.`,
  },
  {
    words:
      /[Qq]uota\b.{0,200}\b(?:exceeded|reached)|(?:[Ee]xceed|[Ii]nsufficient|[Oo]ver).{0,100}\b[Qq]uota|QUOTA_EXCEEDED|(?:[Qq]uota|Limit)Exceeded|maximum number of .{1,60} reached/,
    advice:
      "A quota is used up, so trying again will not help: request less, delete unused resources, or raise the quota.",
  },
  {
    words:
      /Insufficient\w*Capacity|RESOURCE_POOL_EXHAUSTED|SkuNotAvailable|AllocationFailed|[Oo]ut of (?:host )?capacity/,
    advice: "The cloud has no capacity for this request: choose another zone or size, or try later.",
  },
  {
    words: /Too Many Requests/,
    status: 429,
    advice: throttledAdvice,
  },
  {
    words: /SERVICE_DISABLED|accessNotConfigured|has not been used in project|MissingSubscriptionRegistration/,
    advice:
      "This API is not enabled for the project or subscription. Enable it, and wait a few minutes for that to take effect.",
  },
  {
    words:
      /account problem|BILLING_DISABLED|[Bb]illing (?:account|must be|is not|to be)|(?:Disabled|ReadOnly\w*)Subscription/,
    advice:
      "The account itself is suspended or disabled, so permissions will not help. Check its billing and its status.",
  },
  {
    words: /scheduled for deletion|soft[ -]?deleted|deleted but recoverable/,
    advice:
      "A soft-deleted object still holds the name. Restore and import that object, delete it permanently, or choose another name.",
  },
  {
    words: /NotAuthorizedOrNotFound/,
    advice: ({ action }) =>
      `This API also returns 404 when a permission is missing. ${action === "Create" ? "On a create, 404 means a missing permission or a wrong parent id" : "Either the object is gone, or a permission is missing"}: check the policies, the region and the ids.`,
  },
  {
    words:
      /InvalidClientTokenId|SignatureDoesNotMatch|UnrecognizedClient|AuthFailure|Unauthenticated|[Nn]o valid credential|default credentials|NoCredentialProviders|[Aa]uthentication failed|[Ii]nvalid (?:token|credentials|API key)|Bad credentials|default auth: |[Uu]nable to log ?in/,
    status: 401,
    advice: credentialsAdvice,
  },
  DENIED,
  { words: /[Aa]lready[ _]?(?:[Ee]xists?|Owned|been taken)|ALREADY_EXISTS|\.Duplicate\b/, advice: importAdvice },
  {
    words: /DependencyViolation|InUse|DeleteConflict|NotEmpty|(?:is|still) in use|being used by|has (?:a )?dependen/,
    advice: ({ text, action }) =>
      action === "Delete" || /delet|destroy/i.test(text)
        ? "Another object still depends on this one, often an object that a cloud service created outside Terraform. Find and delete that object first. If it is in this configuration, add the missing dependency so that Terraform destroys it first."
        : undefined,
  },
  {
    words: /\b(?:got|unexpected|bad) (?:HTTP )?(?:response )?(?:status|code)(?: code)?:? 20[0-4]\b/i,
    advice:
      "That status means success, so the API has probably made the change and the provider mistook the response for a failure. Check the object, import it if it is new, and report the bug to the provider.",
  },
  {
    words: /unexpected state +,|waiter state transitioned to Failure/,
    advice: ({ action, isBlocked }) =>
      `The API accepted the request, and the object then reached a state that the provider did not expect${isBlocked ? "" : ". Look at the object's events or status for the reason"}.${action === "Create" ? " If the state has the object, it is tainted, and the next apply replaces it." : ""}`,
  },
  { words: TIMED_OUT, advice: timeoutAdvice },
  {
    words: /^(?:execution halted|operation canceled|Request cancelled)|context canceled/,
    advice:
      "The run was cancelled. A change that was in progress may exist without being in the state, so run a plan before you apply again.",
  },
];
