// How Terragrunt is told what to log. Each setting is a flag or a variable, under a present and an older name.

/** From the quietest. Terragrunt logs each of Terraform's entries at that entry's level. */
const LEVELS = ["STDERR", "STDOUT", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"];
const READABLE_FORMATS = ["pretty", "key-value", "json"];
/** Each takes the units' names off the lines, or leaves a form that is not known. */
const UNREADABLE = ["log-custom-format", "log-disable", "tf-forward-stdout", "forward-tf-stdout"];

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

function settingOf(command: readonly string[], env: NodeJS.ProcessEnv, name: string): string | undefined {
  const variable = name.toUpperCase().replaceAll("-", "_");
  return flagIn(command, name)?.value || env[`TG_${variable}`] || env[`TERRAGRUNT_${variable}`] || undefined;
}

function levelOf(command: readonly string[], env: NodeJS.ProcessEnv): number {
  return LEVELS.indexOf((settingOf(command, env, "log-level") ?? "info").toUpperCase());
}

export function runsManyUnits(command: readonly string[]): boolean {
  return command.some((word) => ["run-all", "--all", "-a", "--graph", "stack"].includes(word));
}

/** Whether Terraform's log could be taken out of this command's console again. */
export function hasReadableConsole(command: readonly string[], env: NodeJS.ProcessEnv): boolean {
  return (
    READABLE_FORMATS.includes(settingOf(command, env, "log-format") ?? "pretty") &&
    UNREADABLE.every((name) => /^(?:false|0)$/.test(settingOf(command, env, name) ?? "false")) &&
    levelOf(command, env) >= 0
  );
}

/** Makes Terragrunt pass on all that `TF_LOG` gives, and returns the levels that the user had not asked for. */
export function raiseLevel(command: string[], env: NodeJS.ProcessEnv): string[] {
  const needed = /^trace$/i.test(env.TF_LOG ?? "") ? "trace" : "debug";
  const added = LEVELS.slice(levelOf(command, env) + 1, LEVELS.indexOf(needed.toUpperCase()) + 1);
  if (!added.length) return [];
  env.TG_LOG_LEVEL = env.TERRAGRUNT_LOG_LEVEL = needed;
  // The flag outranks both.
  const flag = flagIn(command, "log-level");
  if (flag) command[flag.at] = (command[flag.at] ?? "").replace(/\w+$/, needed);
  return added;
}
