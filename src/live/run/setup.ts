import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join, resolve, win32 } from "node:path";
import { PROVIDER_LOGGING } from "../../detectors/provider-logging.js";
import { coreSetting, levelOf, TRACE } from "./log-levels.js";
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
  /** The user's `TF_LOG_PATH`, if the command cannot be left to write it: it would get more than was asked for. */
  copyPath?: string;
  /** It runs several Terragrunt units. */
  manyUnits: boolean;
  /** The levels of Terragrunt's own messages that were not asked for. */
  addedLevels: string[];
}

const DETAILED = /^(?:debug|trace|json)$/i;
/** A log that is sent to the console is not shown, like one with no path. */
const CONSOLE = /^\/(?:dev\/(?:stdout|stderr|tty)|(?:dev|proc\/self)\/fd\/[12])$/;

/** Any other program, such as `tofu` or a script, is taken to run Terraform. */
export function toolOf(program: string): Tool {
  const name = win32.basename(program).toLowerCase();
  return name.startsWith("terragrunt") ? "terragrunt" : name.startsWith("pulumi") ? "pulumi" : "terraform";
}

/** Whether a path leads to something other than an ordinary file, such as a pipe. */
export function isDevice(path: string): boolean {
  return /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path) || (existsSync(path) && !statSync(path).isFile());
}

/** Whether the command can write its log to a path, and we can read it back. Terraform logs to the console otherwise. */
function canHoldLog(path: string): boolean {
  try {
    if (isDevice(path)) return false;
    accessSync(existsSync(path) ? path : dirname(path), constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Points `variable` at a file. The user's own is appended to, so only what this run adds is read. */
function logTo(env: NodeJS.ProcessEnv, variable: string, file: string, isUsers: boolean): LogFile {
  // A Terragrunt unit, or a script, may run in another folder, where a relative path would be out of sight.
  const path = resolve(file);
  env[variable] = path;
  return { path, offset: statSync(path, { throwIfNoEntry: false })?.size ?? 0, isUsers };
}

function pulumiLog(env: NodeJS.ProcessEnv, folder: string): LogFile | undefined {
  const own = env.PULUMI_DEBUG_GRPC;
  if (own && isDevice(own)) return undefined;
  return logTo(env, "PULUMI_DEBUG_GRPC", own || join(folder, "grpc.json"), Boolean(own));
}

/** Returns whether the log will now hold anything that it would not have. */
function raiseLevels(env: NodeJS.ProcessEnv): boolean {
  // TF_LOG outranks TF_LOG_CORE, but a provider's own level outranks TF_LOG.
  const quiet = Object.keys(env).filter(
    (name) => name.startsWith("TF_LOG_PROVIDER") && !DETAILED.test(env[name] ?? ""),
  );
  const isRaised = !DETAILED.test(env.TF_LOG ?? "") || quiet.some((name) => env[name]);
  for (const name of quiet) delete env[name];
  if (DETAILED.test(env.TF_LOG ?? "")) return isRaised;
  // The user's file must not get less than it was meant to, as with TF_LOG_CORE=TRACE.
  const core = env.TF_LOG_PATH ? coreSetting(env) : undefined;
  env.TF_LOG = /^json$/i.test(core ?? "") ? "JSON" : levelOf(core) === TRACE ? "TRACE" : "DEBUG";
  return isRaised;
}

function setSwitches(env: NodeJS.ProcessEnv): void {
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
  // What a switch adds to the log cannot be told from the rest.
  if (!own) setSwitches(env);
  if (own && !isRaised && canHoldLog(own)) return { ...setup, log: logTo(env, "TF_LOG_PATH", own, true) };
  // Only Terragrunt's own output says which unit wrote a line.
  if (tool === "terragrunt" && !own && hasReadableConsole(command, env))
    return { ...setup, addedLevels: raiseLevel(command, env) };
  return { ...setup, log: logTo(env, "TF_LOG_PATH", join(folder, "debug.log"), false), copyPath: own || undefined };
}
