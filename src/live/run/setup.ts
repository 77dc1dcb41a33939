import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join, resolve, win32 } from "node:path";
import { PROVIDER_LOGGING } from "../../detectors/provider-logging.js";
import { coreLogSetting, parseLogLevel, TRACE } from "./log-levels.js";
import { hasReadableConsole, raiseLevel, runsManyUnits } from "./terragrunt.js";

export type Tool = "terraform" | "terragrunt" | "pulumi";

interface LogFile {
  path: string;
  /** The file's size before the run. */
  offset: number;
  /** The user chose this path. Otherwise the file is in our temporary folder. */
  isUserFile: boolean;
}

/** A command with logging turned on, and where its log and console output will go. */
export interface Setup {
  tool: Tool;
  command: string[];
  env: NodeJS.ProcessEnv;
  /** Undefined if the log is mixed into the console output. */
  log?: LogFile;
  /** The user's `TF_LOG_PATH`, if we must write it ourselves because the command would log more than was requested. */
  copyPath?: string;
  /** The command runs several Terragrunt units. */
  manyUnits: boolean;
  /** The Terragrunt log levels that we turned on and the user did not request. */
  addedLevels: string[];
}

const DETAILED = /^(?:debug|trace|json)$/i;
/** Log paths that point to the console. They are treated as if no path were set, so the log is not shown. */
const CONSOLE = /^\/(?:dev\/(?:stdout|stderr|tty)|(?:dev|proc\/self)\/fd\/[12])$/;

/** Any program other than Terragrunt or Pulumi, such as `tofu` or a script, is assumed to run Terraform. */
export function toolOf(program: string): Tool {
  const name = win32.basename(program).toLowerCase();
  return name.startsWith("terragrunt") ? "terragrunt" : name.startsWith("pulumi") ? "pulumi" : "terraform";
}

/** Whether a path refers to something other than a regular file, such as a pipe. */
export function isDevice(path: string): boolean {
  return /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path) || (existsSync(path) && !statSync(path).isFile());
}

/** Whether the command can write its log to a path, and we can read it. If not, Terraform logs to the console. */
function canHoldLog(path: string): boolean {
  try {
    if (isDevice(path)) return false;
    accessSync(existsSync(path) ? path : dirname(path), constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Sets `variable` to a log file. The user's own file is appended to, so only what this run adds is read. */
function logTo(env: NodeJS.ProcessEnv, variable: string, file: string, isUserFile: boolean): LogFile {
  // Use an absolute path, because a Terragrunt unit or a script may run in another folder.
  const path = resolve(file);
  env[variable] = path;
  return { path, offset: statSync(path, { throwIfNoEntry: false })?.size ?? 0, isUserFile };
}

function pulumiLog(env: NodeJS.ProcessEnv, folder: string): LogFile | undefined {
  const own = env.PULUMI_DEBUG_GRPC;
  if (own && isDevice(own)) return undefined;
  return logTo(env, "PULUMI_DEBUG_GRPC", own || join(folder, "grpc.json"), Boolean(own));
}

/** Raises the log levels to at least DEBUG. Returns whether the log will contain more than the user requested. */
function raiseLevels(env: NodeJS.ProcessEnv): boolean {
  // TF_LOG overrides TF_LOG_CORE, but a provider's own level overrides TF_LOG.
  const quiet = Object.keys(env).filter(
    (name) => name.startsWith("TF_LOG_PROVIDER") && !DETAILED.test(env[name] ?? ""),
  );
  const isRaised = !DETAILED.test(env.TF_LOG ?? "") || quiet.some((name) => env[name]);
  for (const name of quiet) delete env[name];
  if (DETAILED.test(env.TF_LOG ?? "")) return isRaised;
  // The user's log file must not get less detail than requested, for example with TF_LOG_CORE=TRACE.
  const core = env.TF_LOG_PATH ? coreLogSetting(env) : undefined;
  env.TF_LOG = /^json$/i.test(core ?? "") ? "JSON" : parseLogLevel(core) === TRACE ? "TRACE" : "DEBUG";
  return isRaised;
}

function enableProviderLogging(env: NodeJS.ProcessEnv): void {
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
  if (tool === "pulumi") return { ...setup, log: pulumiLog(env, folder) };
  if (CONSOLE.test(env.TF_LOG_PATH ?? "")) delete env.TF_LOG_PATH;
  const own = env.TF_LOG_PATH;
  const isRaised = raiseLevels(env);
  // Leave providers' debug switches off if the user has a log file, since their output cannot be filtered out of it.
  if (!own) enableProviderLogging(env);
  if (own && !isRaised && canHoldLog(own)) return { ...setup, log: logTo(env, "TF_LOG_PATH", own, true) };
  // Only Terragrunt's console output shows which unit wrote each line.
  if (tool === "terragrunt" && !own && hasReadableConsole(command, env))
    return { ...setup, addedLevels: raiseLevel(command, env) };
  return { ...setup, log: logTo(env, "TF_LOG_PATH", join(folder, "debug.log"), false), copyPath: own || undefined };
}
