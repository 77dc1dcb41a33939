import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  /** The process group. A shell puts all the commands of a pipeline in the same group. */
  group: number;
}

/**
 * Matches a run: a command that is unsafe to kill by closing its output pipe. Commands that only list things, such as
 * `terraform state list`, do not match.
 */
const RUN_COMMAND_LINE =
  /(?:^|[\s/])(?:terraform|(?:open)?tofu|terragrunt|pulumi)[\d._-]*\s(?:.*\s)?(?:apply|destroy|plan|import|refresh|test|init|taint|untaint|mv|rm|push|up|update|preview)(?:\s|$)/;

/** Only Linux shows which files a process has open. */
export const HAS_PROC = process.platform === "linux" && existsSync("/proc/self/fd");

/** Returns undefined on error. A process may exit while it is being inspected, or may belong to another user. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function allPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

export function processOf(pid: number): Process | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  // These fields follow the process name, which is in parentheses and may contain any character.
  const [, parent, group] = stat?.slice(stat.lastIndexOf(") ") + 2).split(" ") ?? [];
  return stat ? { pid, parent: Number(parent), group: Number(group) } : undefined;
}

export function commandLineOf(pid: number): string {
  return attempt(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.replaceAll("\0", " ") ?? "";
}

/** Lists all processes with `ps`, for systems without /proc. */
export function listedByPs(): (Process & { command: string })[] {
  const columns = ["pid", "ppid", "pgid", "args"].flatMap((name) => ["-o", `${name}=`]);
  const text = attempt(() =>
    execFileSync("ps", ["-A", "-ww", ...columns], { stdio: ["ignore", "pipe", "ignore"], maxBuffer: 2 ** 26 }),
  );
  return [...String(text ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm)].map(
    ([, pid, parent, group, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      command,
    }),
  );
}

/** Lists all processes. The list is not needed on Windows, where closing a pipe does not kill its writer. */
export function allProcesses(): (Process & { command?: string })[] {
  if (HAS_PROC) return allPids().flatMap((pid) => processOf(pid) ?? []);
  return process.platform === "win32" ? [] : listedByPs();
}

/** A process's parent, grandparent and so on. */
export function ancestorsOf(pid: number, find: (pid: number) => Process | undefined = processOf): number[] {
  const parent = find(pid)?.parent;
  return parent && parent !== pid ? [parent, ...ancestorsOf(parent, find)] : [];
}

/**
 * Finds the runs of Terraform or a similar tool that are in the same pipeline as this process or one of `writers`. A
 * run that started this process, as Terragrunt starts a hook, counts only if it is one of `writers`.
 */
export function runsInPipeline(writers: readonly number[], processes = allProcesses()): number[] {
  const byPid = new Map(processes.map((entry) => [entry.pid, entry]));
  const groups = [process.pid, ...writers].map((pid) => byPid.get(pid)?.group);
  const own = [process.pid, ...ancestorsOf(process.pid, (pid) => byPid.get(pid))];
  return processes
    .filter(({ pid, group }) => groups.includes(group) && (writers.includes(pid) || !own.includes(pid)))
    .filter(({ pid, command }) => RUN_COMMAND_LINE.test(command ?? commandLineOf(pid)))
    .map(({ pid }) => pid);
}
