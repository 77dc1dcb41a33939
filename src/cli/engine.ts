// V8's defaults suit a server, not a scan. A change of flag slows the loading of Node's own modules, so each is made
// only for input that may be large.
import { setFlagsFromString } from "node:v8";

/** A V8 that does not know a flag says so on standard error. */
const NEWEST_TRIED = 14;

function setFlag(flag: string): void {
  if (Number.parseInt(process.versions.v8, 10) <= NEWEST_TRIED) setFlagsFromString(flag);
}

/** Left alone, the heap grows to several times what is in use. */
export function limitHeapGrowth(): void {
  setFlag("--heap-growing-percent=50");
}

/** Inlining keeps the compiler busy on a whole core, which a second thread puts to better use. */
export function limitInlining(): void {
  setFlag("--max-inlined-bytecode-size-cumulative=0");
}
