import { setFlagsFromString } from "node:v8";

/** A V8 that does not know a flag says so on standard error. */
const NEWEST_TRIED = 14;

const FLAGS = [
  // Left alone, the heap grows to several times what is in use.
  "--heap-growing-percent=50",
  // A scan has a thousand warm functions and no hot one, so inlining costs the compiler more than it saves.
  "--max-inlined-bytecode-size-cumulative=0",
];

/**
 * V8's defaults suit a server, not a scan. A change of flag slows the loading of Node's own modules, so it is made only
 * for input that may be large.
 */
export function tuneEngine(): void {
  if (Number.parseInt(process.versions.v8, 10) <= NEWEST_TRIED) for (const flag of FLAGS) setFlagsFromString(flag);
}
