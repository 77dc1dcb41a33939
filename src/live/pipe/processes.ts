import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  /** Its process group, which a shell gives to all the commands of a pipeline. */
  group: number;
}

/** A command that must not lose its output's reader. One that only lists, such as `terraform state list`, is none. */
const RUN =
  /(?:^|[\s/])(?:terraform|(?:open)?tofu|terragrunt|pulumi)[\d._-]*\s(?:.*\s)?(?:apply|destroy|plan|import|refresh|test|init|taint|untaint|mv|rm|push|up|update|preview)(?:\s|$)/;

/** Only Linux says which files a process has open. */
export const HAS_PROC = process.platform === "linux" && existsSync("/proc/self/fd");

/** Gives nothing in place of an error: any process may end, or turn out to be another user's, while it is looked at. */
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
  // The name before these fields is in parentheses, and may hold any character.
  const [, parent, group] = stat?.slice(stat.lastIndexOf(") ") + 2).split(" ") ?? [];
  return stat ? { pid, parent: Number(parent), group: Number(group) } : undefined;
}

export function commandOf(pid: number): string {
  return attempt(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"))?.replaceAll("\0", " ") ?? "";
}

/** Every process, as `ps` lists them where there is no /proc. */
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

/** Every process. There is no need to know on Windows, where a closed pipe does not end its writer. */
export function allProcesses(): (Process & { command?: string })[] {
  if (HAS_PROC) return allPids().flatMap((pid) => processOf(pid) ?? []);
  return process.platform === "win32" ? [] : listedByPs();
}

/** A process's parent, that one's parent, and so on. */
export function ancestorsOf(pid: number, find: (pid: number) => Process | undefined = processOf): number[] {
  const parent = find(pid)?.parent;
  return parent && parent !== pid ? [parent, ...ancestorsOf(parent, find)] : [];
}

/**
 * The processes that are a run of Terraform or the like, in a pipeline with us or with one of `writers`. A run that
 * started us, as Terragrunt starts a hook, counts only if it is such a writer.
 */
export function runsBeside(writers: readonly number[], processes = allProcesses()): number[] {
  const byPid = new Map(processes.map((entry) => [entry.pid, entry]));
  const groups = [process.pid, ...writers].map((pid) => byPid.get(pid)?.group);
  const own = [process.pid, ...ancestorsOf(process.pid, (pid) => byPid.get(pid))];
  return processes
    .filter(({ pid, group }) => groups.includes(group) && (writers.includes(pid) || !own.includes(pid)))
    .filter(({ pid, command }) => RUN.test(command ?? commandOf(pid)))
    .map(({ pid }) => pid);
}
