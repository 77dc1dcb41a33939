import { statSync } from "node:fs";
import { join, resolve, win32 } from "node:path";
import { PROVIDER_LOGGING } from "../../model/provider-logging.js";
import { hasReadableConsole, raiseLevel, runsManyUnits } from "./terragrunt.js";

export type Tool = "terraform" | "terragrunt" | "pulumi";

export interface LogFile {
  path: string;
  /** Its size before the run. */
  offset: number;
  /** The user named it. Otherwise it is in our folder. */
  isUsers: boolean;
}

/** How a command is made to log, and where its log and its console will be. */
export interface Setup {
  tool: Tool;
  command: string[];
  env: NodeJS.ProcessEnv;
  /** With none, the log is mixed into the console. */
  log?: LogFile;
  /** It runs several Terragrunt units. */
  manyUnits: boolean;
  /** The levels of Terragrunt's own messages that were not asked for. */
  addedLevels: string[];
}

const DETAILED = /^(?:debug|trace|json)$/i;

/** Any other program, such as `tofu` or a script, is taken to run Terraform. */
export function toolOf(program: string): Tool {
  const name = win32.basename(program).toLowerCase();
  return name.startsWith("terragrunt") ? "terragrunt" : name.startsWith("pulumi") ? "pulumi" : "terraform";
}

/** The user's own file is appended to, so only what this run adds is read. A device cannot be read back. */
function logFile(env: NodeJS.ProcessEnv, variable: string, ours: string): LogFile | undefined {
  const isUsers = Boolean(env[variable]);
  // A Terragrunt unit, or a script, may run in another folder, where a relative path would be out of sight.
  const path = resolve(env[variable] || ours);
  env[variable] = path;
  const stats = statSync(path, { throwIfNoEntry: false });
  const isDevice = /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path) || (stats && !stats.isFile());
  return isDevice ? undefined : { path, offset: stats?.size ?? 0, isUsers };
}

function turnLoggingOn(env: NodeJS.ProcessEnv): void {
  // TF_LOG outranks TF_LOG_CORE, but a provider's own level outranks TF_LOG.
  if (!DETAILED.test(env.TF_LOG ?? "")) env.TF_LOG = "DEBUG";
  for (const [name, level = ""] of Object.entries(env))
    if (name.startsWith("TF_LOG_PROVIDER") && !DETAILED.test(level)) delete env[name];
  for (const { switch: needed } of PROVIDER_LOGGING) if (needed && !needed.risk) env[needed.variable] = needed.value;
}

export function setUp(given: readonly string[], givenEnv: NodeJS.ProcessEnv, folder: string): Setup {
  const [command, env] = [[...given], { ...givenEnv }];
  const tool = toolOf(command[0] ?? "");
  const setup: Setup = {
    tool,
    command,
    env,
    manyUnits: tool === "terragrunt" && runsManyUnits(command),
    addedLevels: [],
  };
  if (tool === "pulumi") return { ...setup, log: logFile(env, "PULUMI_DEBUG_GRPC", join(folder, "grpc.json")) };
  turnLoggingOn(env);
  // Only Terragrunt's own output says which unit wrote a line.
  if (tool === "terragrunt" && !env.TF_LOG_PATH && hasReadableConsole(command, env))
    return { ...setup, addedLevels: raiseLevel(command, env) };
  return { ...setup, log: logFile(env, "TF_LOG_PATH", join(folder, "debug.log")) };
}
