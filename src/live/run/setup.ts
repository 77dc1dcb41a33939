import { statSync } from "node:fs";
import { join, resolve, win32 } from "node:path";
import { PROVIDER_LOGGING } from "../../model/provider-logging.js";

export type Tool = "terraform" | "terragrunt" | "pulumi";

/** How a command is made to log, and where its log and its console will be. */
export interface Setup {
  tool: Tool;
  env: NodeJS.ProcessEnv;
  /** The log's own file, and its size before the run. With none, the log is mixed into the console. */
  log?: { path: string; offset: number };
  /** It applies several Terragrunt units. */
  manyUnits: boolean;
  /** Terragrunt's own debug messages were not asked for. */
  raisedLevel: boolean;
}

const DETAILED = /^(?:debug|trace|json)$/i;

/** Any other program, such as `tofu` or a script, is taken to run Terraform. */
function toolOf(program: string): Tool {
  const name = win32.basename(program).toLowerCase();
  return name.startsWith("terragrunt") ? "terragrunt" : name.startsWith("pulumi") ? "pulumi" : "terraform";
}

/** The user's own file is appended to, so only what this run adds is read. A device cannot be read back. */
function logAt(path: string): Setup["log"] {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && !stats.isFile() ? undefined : { path: resolve(path), offset: stats?.size ?? 0 };
}

function turnLoggingOn(env: NodeJS.ProcessEnv): void {
  // TF_LOG outranks TF_LOG_CORE, but a provider's own level outranks TF_LOG.
  if (!DETAILED.test(env.TF_LOG ?? "")) env.TF_LOG = "DEBUG";
  for (const [name, level = ""] of Object.entries(env))
    if (name.startsWith("TF_LOG_PROVIDER") && !DETAILED.test(level)) delete env[name];
  for (const { switch: needed } of PROVIDER_LOGGING) if (needed && !needed.risk) env[needed.variable] = needed.value;
}

export function setUp(command: readonly string[], given: NodeJS.ProcessEnv, folder: string): Setup {
  const tool = toolOf(command[0] ?? "");
  const env = { ...given };
  const setup: Setup = { tool, env, manyUnits: false, raisedLevel: false };
  if (tool === "pulumi") {
    env.PULUMI_DEBUG_GRPC ||= join(folder, "grpc.json");
    return { ...setup, log: logAt(env.PULUMI_DEBUG_GRPC) };
  }
  turnLoggingOn(env);
  if (tool === "terraform") {
    env.TF_LOG_PATH ||= join(folder, "debug.log");
    return { ...setup, log: logAt(env.TF_LOG_PATH) };
  }
  setup.manyUnits = command.some((word) => ["run-all", "--all", "-a", "--graph", "stack"].includes(word));
  if (env.TF_LOG_PATH) {
    // Each unit runs in a folder of its own, where a relative path would be out of sight.
    env.TF_LOG_PATH = resolve(env.TF_LOG_PATH);
    return { ...setup, log: logAt(env.TF_LOG_PATH) };
  }
  // Only Terragrunt's own output says which unit wrote a line, and below `debug` it drops the requests from that.
  setup.raisedLevel = ![env.TG_LOG_LEVEL, env.TERRAGRUNT_LOG_LEVEL].some((level) => DETAILED.test(level ?? ""));
  if (setup.raisedLevel) env.TG_LOG_LEVEL = env.TERRAGRUNT_LOG_LEVEL = "debug";
  return setup;
}
