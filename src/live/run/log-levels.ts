// Works out the log levels that the environment requests, in the same way as Terraform and OpenTofu.

/** From least to most verbose. */
const TERRAFORM_LOG_LEVELS = ["OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];
export const DEBUG = TERRAFORM_LOG_LEVELS.indexOf("DEBUG");
export const TRACE = TERRAFORM_LOG_LEVELS.indexOf("TRACE");

const PROVIDER_LEVEL_PREFIX = "TF_LOG_PROVIDER_";

/**
 * Converts a level to a number, higher if more verbose. Terraform treats other words, such as `JSON` or `1`, as TRACE.
 */
export function parseLogLevel(word: string | undefined): number {
  const level = TERRAFORM_LOG_LEVELS.indexOf((word || "OFF").toUpperCase());
  return level < 0 ? TRACE : level;
}

/** The setting of Terraform's own logger, which also chooses between text and JSON. */
export function coreLogSetting(env: NodeJS.ProcessEnv): string | undefined {
  return env.TF_LOG || env.TF_LOG_CORE;
}

/** The log level for a kind of plugin, such as `provider`. `TF_LOG_CORE` does not affect it. */
export function pluginLevel(env: NodeJS.ProcessEnv, kind: string): number {
  return parseLogLevel(env[`TF_LOG_${kind.toUpperCase()}`] || env.TF_LOG);
}

/**
 * The log level of one provider, which a variable such as `TF_LOG_PROVIDER_AWS` may lower. The least verbose of its
 * subsystem variables applies to the whole provider. If the provider's name is unknown, the least verbose variable of
 * any provider applies.
 */
export function providerLevel(env: NodeJS.ProcessEnv, provider: string | undefined): number {
  const prefix = provider
    ? `${PROVIDER_LEVEL_PREFIX}${provider.toUpperCase().replaceAll("-", "_")}_`
    : PROVIDER_LEVEL_PREFIX;
  const own = Object.keys(env).filter((name) => env[name] && `${name}_`.startsWith(prefix));
  return Math.min(pluginLevel(env, "provider"), ...own.map((name) => parseLogLevel(env[name])));
}
