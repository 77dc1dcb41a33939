/** What a provider's log lacks. */
export type Lack = "requests" | "bodies";

/** A variable that a provider needs besides `TF_LOG=DEBUG`. */
interface LoggingSwitch {
  variable: string;
  value: string;
  gives: Lack;
  /** The first version of the provider that needs it and has it. */
  since?: string;
  /**
   * Why `run` leaves it to the user. Terraform and all that it starts inherit a switch, so one has no risk only if no
   * program that obeys it prints requests or values to the console.
   */
  risk?: string;
}

export interface ProviderLogging {
  /** The provider's short name. */
  provider: string;
  switch?: LoggingSwitch;
  /** What no switch of its own cures, as the rest of a sentence that starts with the provider. */
  limit?: { lacks: Lack; text: string; since?: string; until?: string };
}

const NO_HTTP = { lacks: "requests", text: "never logs HTTP requests" } as const;

/** The providers for which `TF_LOG=DEBUG` is not enough. */
export const PROVIDER_LOGGING: readonly ProviderLogging[] = [
  {
    provider: "alicloud",
    switch: {
      variable: "DEBUG",
      value: "terraform",
      gives: "requests",
      risk: "it reaches every program that Terraform starts",
    },
  },
  { provider: "auth0", switch: { variable: "AUTH0_DEBUG", value: "true", gives: "requests" } },
  {
    provider: "azapi",
    switch: {
      variable: "AZAPI_LOG_SENSITIVE_DATA",
      value: "true",
      gives: "bodies",
      since: "2.13",
      risk: "it writes the secrets in them into the log",
    },
    limit: {
      lacks: "bodies",
      text: "never logs request or response bodies in versions 2.11 and 2.12",
      since: "2.11",
      until: "2.13",
    },
  },
  { provider: "consul", limit: NO_HTTP },
  {
    provider: "databricks",
    switch: { variable: "DATABRICKS_DEBUG_TRUNCATE_BYTES", value: "1000000", gives: "bodies" },
  },
  { provider: "fastly", limit: { lacks: "bodies", text: "logs a response's body only for an error", since: "8.6" } },
  { provider: "grafana", limit: NO_HTTP },
  { provider: "helm", limit: NO_HTTP },
  { provider: "kubectl", limit: NO_HTTP },
  {
    provider: "kubernetes",
    limit: { lacks: "requests", text: "logs the requests of kubernetes_manifest only with TF_LOG=TRACE" },
  },
  {
    provider: "linode",
    switch: { variable: "TF_LOG_PROVIDER_LINODE_REQUESTS", value: "DEBUG", gives: "requests", since: "2.9.2" },
  },
  { provider: "nomad", limit: NO_HTTP },
  {
    provider: "oci",
    switch: {
      variable: "OCI_GO_SDK_DEBUG",
      value: "v",
      gives: "requests",
      risk: "Terraform 1.12 and later obeys it too, and prints the oci backend's state to the console",
    },
    limit: { lacks: "bodies", text: "logs bodies only if OCI_GO_SDK_DEBUG is v, and not d" },
  },
  {
    provider: "openstack",
    limit: {
      lacks: "requests",
      text: "needs OS_DEBUG=1 before version 1.47, which other OpenStack tools obey too",
      until: "1.47",
    },
  },
  { provider: "snowflake", limit: { lacks: "requests", text: "uses SQL, and logs no HTTP requests" } },
  {
    provider: "tfe",
    limit: {
      lacks: "requests",
      text: "logs HTTP only with TF_LOG=DEBUG or TRACE, not with JSON or TF_LOG_PROVIDER alone",
    },
  },
  {
    provider: "vault",
    switch: {
      variable: "TERRAFORM_VAULT_LOG_BODY",
      value: "true",
      gives: "bodies",
      since: "3.1",
      risk: "the setting writes every secret that is read or written into the log",
    },
  },
  { provider: "vsphere", limit: { lacks: "requests", text: "uses SOAP, and writes none of it to Terraform's log" } },
];

/** An unknown version is taken to be the newest. */
function applies({ since, until }: { since?: string; until?: string }, version: string | undefined): boolean {
  const isFrom = (first: string): boolean => !version || version.localeCompare(first, "en", { numeric: true }) >= 0;
  return (!since || isFrom(since)) && (!until || !isFrom(until));
}

/**
 * A sentence that says what this version of a provider needs to log what is lacking, if `TF_LOG=DEBUG` is known not to
 * be enough. If only bodies are lacking, a switch for requests has been set already, though perhaps too low.
 */
export function loggingAdviceFor(provider: string, lacks: Lack, version?: string): string | undefined {
  const { switch: needed, limit } = PROVIDER_LOGGING.find((row) => row.provider === provider) ?? {};
  if (needed?.gives === lacks && applies(needed, version)) {
    const what = lacks === "bodies" ? "whole bodies" : "its requests";
    const how = needed.risk
      ? `; take care, because ${needed.risk}`
      : ", which `tflog-scan run` sets unless TF_LOG_PATH is set";
    return `The ${provider} provider logs ${what} only with ${needed.variable}=${needed.value}${how}.`;
  }
  return limit?.lacks === lacks && applies(limit, version) ? `The ${provider} provider ${limit.text}.` : undefined;
}

/** These providers call no API, so Terraform's own comparison of the result with the plan is the whole check. */
export function hasNoApi(provider: string): boolean {
  return /^(?:terraform|null|random|local|tls|time|archive)$/.test(provider);
}
