import { setFlagsFromString } from "node:v8";

/**
 * Each with the oldest and the newest V8 that it is for. A V8 that does not know a flag says so on standard error, so
 * the newest is one that the flag was tried on. Node 20, 22, 24 and 26 have V8 11, 12, 13 and 14.
 */
const FLAGS: [flag: string, oldest: number, newest: number][] = [
  // Left alone, the old generation grows to several times what is in use, and the young one to 50 or 100 MB.
  ["--heap-growing-percent=30", 0, 12],
  ["--heap-growing-percent=60", 13, 14],
  ["--semi-space-growth-factor=1", 0, 14],
  // A young generation that small is collected sooner than helper threads can start on it.
  ["--no-parallel-scavenge", 13, 14],
  // A scan has a thousand warm functions and no hot one, so TurboFan can cost more than it saves. From V8 13 the
  // quicker compiler Maglev is enough.
  ["--max-inlined-bytecode-size-cumulative=0", 0, 12],
  ["--interrupt-budget=150000", 0, 11],
  ["--no-turbofan", 13, 14],
  ["--no-maglev-loop-peeling", 13, 14],
  // Patterns are compiled at once, and not interpreted first.
  ["--no-regexp-tier-up", 13, 14],
];

/**
 * V8's defaults suit a server, not a scan. A change of flag slows the loading of Node's own modules, so it is made only
 * for input that may be large.
 */
export function tuneEngine(): void {
  const version = Number.parseInt(process.versions.v8, 10);
  for (const [flag, oldest, newest] of FLAGS) if (version >= oldest && version <= newest) setFlagsFromString(flag);
}
