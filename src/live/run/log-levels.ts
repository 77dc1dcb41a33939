// The log levels that an environment asks for, worked out as Terraform and OpenTofu do.

/** From the quietest. */
const LEVELS = ["OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];
export const DEBUG = LEVELS.indexOf("DEBUG");
export const TRACE = LEVELS.indexOf("TRACE");

const OWN_LEVEL = "TF_LOG_PROVIDER_";

/** A level as a number that grows with its detail. Terraform takes any other word, such as `JSON` or `1`, for TRACE. */
export function levelOf(word: string | undefined): number {
  const level = LEVELS.indexOf((word || "OFF").toUpperCase());
  return level < 0 ? TRACE : level;
}

/** The setting of Terraform's own logger, which also chooses between text and JSON. */
export function coreSetting(env: NodeJS.ProcessEnv): string | undefined {
  return env.TF_LOG || env.TF_LOG_CORE;
}

/** The level of the logger of a kind of plugin. `TF_LOG_CORE` does not reach it. */
export function pluginLevel(env: NodeJS.ProcessEnv, kind: string): number {
  return levelOf(env[`TF_LOG_${kind.toUpperCase()}`] || env.TF_LOG);
}

/**
 * The level of one provider, which a variable such as `TF_LOG_PROVIDER_AWS` may lower. The quietest of its subsystems'
 * variables counts for all of it, and the quietest of all providers' for one whose name is not known.
 */
export function providerLevel(env: NodeJS.ProcessEnv, provider: string | undefined): number {
  const prefix = provider ? `${OWN_LEVEL}${provider.toUpperCase().replaceAll("-", "_")}_` : OWN_LEVEL;
  const own = Object.keys(env).filter((name) => env[name] && `${name}_`.startsWith(prefix));
  return Math.min(pluginLevel(env, "provider"), ...own.map((name) => levelOf(env[name])));
}
