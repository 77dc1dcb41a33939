import { setFlagsFromString } from "node:v8";

/** Each with the newest V8 that it was tried on, since one that does not know a flag says so on standard error. */
const FLAGS: [flag: string, newest: number][] = [
  // Left alone, the heap grows to several times what is in use.
  ["--heap-growing-percent=30", 14],
  // A scan has a thousand warm functions and no hot one, so the optimising compiler can cost more than it saves.
  ["--max-inlined-bytecode-size-cumulative=0", 14],
  ["--interrupt-budget=150000", 11],
];

/**
 * V8's defaults suit a server, not a scan. A change of flag slows the loading of Node's own modules, so it is made only
 * for input that may be large.
 */
export function tuneEngine(): void {
  const version = Number.parseInt(process.versions.v8, 10);
  for (const [flag, newest] of FLAGS) if (version <= newest) setFlagsFromString(flag);
}
