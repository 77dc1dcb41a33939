// Terragrunt's logging settings. Each can be a flag or an environment variable, and has a current and a legacy name.

/** From least to most verbose. Terragrunt logs each of Terraform's entries at that entry's level. */
const TERRAGRUNT_VERBOSITY_ORDER = ["STDERR", "STDOUT", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];
const READABLE_FORMATS = ["pretty", "key-value", "json"];
/** Each of these settings removes the unit names from the lines, or produces a format that we cannot parse. */
const UNPARSEABLE_LOG_SETTINGS = ["log-custom-format", "log-disable", "tf-forward-stdout", "forward-tf-stdout"];

interface Flag {
  /** The index of the word that holds its value. */
  at: number;
  value: string;
}

function flagIn(command: readonly string[], name: string): Flag | undefined {
  const spelling = new RegExp(`^--?(?:terragrunt-)?${name}(?:=(.*))?$`, "s");
  const at = command.findLastIndex((word) => spelling.test(word));
  if (at < 0) return undefined;
  const value = spelling.exec(command[at] ?? "")?.[1];
  return value === undefined ? { at: at + 1, value: command[at + 1] ?? "true" } : { at, value };
}

function terragruntSetting(command: readonly string[], env: NodeJS.ProcessEnv, name: string): string | undefined {
  const variable = name.toUpperCase().replaceAll("-", "_");
  return flagIn(command, name)?.value || env[`TG_${variable}`] || env[`TERRAGRUNT_${variable}`] || undefined;
}

function terragruntVerbosity(command: readonly string[], env: NodeJS.ProcessEnv): number {
  return TERRAGRUNT_VERBOSITY_ORDER.indexOf((terragruntSetting(command, env, "log-level") ?? "info").toUpperCase());
}

export function runsManyUnits(command: readonly string[]): boolean {
  return command.some((word) => ["run-all", "--all", "-a", "--graph", "stack"].includes(word));
}

/** Whether Terraform's log can be extracted from this command's console output. */
export function hasReadableConsole(command: readonly string[], env: NodeJS.ProcessEnv): boolean {
  return (
    READABLE_FORMATS.includes(terragruntSetting(command, env, "log-format") ?? "pretty") &&
    UNPARSEABLE_LOG_SETTINGS.every((name) => /^(?:false|0)$/.test(terragruntSetting(command, env, name) ?? "false")) &&
    terragruntVerbosity(command, env) >= 0
  );
}

/** Makes Terragrunt print everything that `TF_LOG` produces. Returns the levels that the user did not request. */
export function raiseLevel(command: string[], env: NodeJS.ProcessEnv): string[] {
  const needed = /^trace$/i.test(env.TF_LOG ?? "") ? "trace" : "debug";
  const added = TERRAGRUNT_VERBOSITY_ORDER.slice(
    terragruntVerbosity(command, env) + 1,
    TERRAGRUNT_VERBOSITY_ORDER.indexOf(needed.toUpperCase()) + 1,
  );
  if (!added.length) return [];
  env.TG_LOG_LEVEL = env.TERRAGRUNT_LOG_LEVEL = needed;
  // The flag overrides both variables.
  const flag = flagIn(command, "log-level");
  if (flag) command[flag.at] = (command[flag.at] ?? "").replace(/\w+$/, needed);
  return added;
}
