import { setFlagsFromString } from "node:v8";

/**
 * V8's defaults suit a server. They spend a whole core on inlining code that a scan runs only for seconds, and let the
 * heap grow to several times what is in use.
 */
const FLAGS = ["--max-inlined-bytecode-size-cumulative=0", "--interrupt-budget=200000", "--heap-growing-percent=50"];

/** Readies the engine for a large input. That slows the loading of Node's own modules, so it is not done at the start. */
export function tuneEngine(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
