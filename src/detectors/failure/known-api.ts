// The well-known failures of a network or an API, the most specific first.

import { isUrn, partsOf } from "../../model/address.js";
import { clockAdvice, credentialsAdvice } from "./credentials.js";
import { type Failure, isSerial, type KnownFailure } from "./failure.js";
import { shellWord } from "./shell.js";

function throttledAdvice({ command }: Failure): string {
  return isSerial(command)
    ? "The API kept throttling, even at one change at a time: let the provider retry for longer, or ask for a higher rate limit."
    : "The API kept throttling: lower -parallelism, or let the provider retry for longer.";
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

function networkAdvice(cause: string): KnownFailure["advice"] {
  return ({ text }) => {
    const host = /\b(?:dial tcp:?(?: lookup)?|lookup) (\[[\da-f:]+\]:\d+|[\w.-]+(?::\d+)?)/.exec(text)?.[1];
    return `${host ?? "The host"} was not reached. ${cause}`;
  };
}

function denialAdvice({ text }: Failure): string {
  if (/\b(?:explicit deny|service control policy|resource control policy)/.test(text))
    return "Granting the permission will not help, for the policy that the API names overrides any grant: have its owner change it, or use a role that it exempts.";
  if (text.includes("Encoded authorization failure message"))
    return "Grant the call to the role that the run uses. `aws sts decode-authorization-message` turns the encoded message into the permission and the policy.";
  return "Grant what was denied to the identity that the run uses, or use one that has it. A new grant may take some minutes to work.";
}

function timeoutAdvice({ text, status, address = "", isBlocked }: Failure): string | undefined {
  if (status) return undefined;
  if (text.includes("Client.Timeout exceeded"))
    return "The API did not answer in time: check the endpoint and the network, or raise the provider's request timeout. A write may still have been made.";
  if (isBlocked) return "";
  return `The object may still be changing: check it, and raise the resource's ${isUrn(address) ? "customTimeouts" : "timeouts"} if it is only slow.`;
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
      "The credentials have expired or were revoked: sign in again. If they ran out during the run, use ones that last longer or renew themselves.",
  },
  {
    words:
      /[Nn]o valid credential sources|no EC2 IMDS role found|NoCredentialProviders|could not find default credentials|\/iam\/security-credentials\/ was sent/,
    advice:
      "No credentials were found: set them, or name a profile that has them. An error about the metadata address only shows the last place that was tried.",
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
    advice: ({ text }) =>
      text.includes("expired or is not yet valid")
        ? "The server's certificate is out of date, or this machine's clock is wrong."
        : "The server's certificate was not accepted: trust the authority that signed it, or correct the endpoint's name.",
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
    advice: throttledAdvice,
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
    advice: credentialsAdvice,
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
    words: /unexpected state +,|waiter state transitioned to Failure/,
    advice: ({ action, isBlocked }) =>
      `The API accepted the request, and the object then reached a state that the provider did not expect${isBlocked ? "" : ": its events or status in the API say why"}.${action === "Create" ? " If the state has the object, it is tainted, and the next apply replaces it." : ""}`,
  },
  { words: TIMED_OUT, advice: timeoutAdvice },
  {
    words: /^(?:execution halted|operation canceled|Request cancelled)|context canceled/,
    advice:
      "The run was told to stop. A change in flight may have been made and not saved: run a plan before you apply again.",
  },
];
