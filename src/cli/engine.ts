import { setFlagsFromString } from "node:v8";

/**
 * Each flag with the oldest and the newest V8 that it is for. A V8 that does not know a flag prints an error, so the
 * newest is one that the flag was tested on. Node 20, 22, 24 and 26 have V8 11, 12, 13 and 14.
 */
type EngineFlag = [flag: string, oldest: number, newest: number];

const COMMON_FLAGS: EngineFlag[] = [
  // By default the old generation grows to several times what is in use, and the young one to 50 or 100 MB.
  ["--heap-growing-percent=30", 0, 12],
  ["--semi-space-growth-factor=1", 0, 14],
  // A young generation that small is collected sooner than helper threads can start on it.
  ["--no-parallel-scavenge", 13, 14],
  // A scan has a thousand warm functions and no hot one, so TurboFan can cost more than it saves. From V8 13 the
  // quicker compiler Maglev is enough.
  ["--max-inlined-bytecode-size-cumulative=0", 0, 12],
  ["--interrupt-budget=150000", 0, 11],
  ["--no-turbofan", 13, 14],
  ["--no-maglev-loop-peeling", 13, 14],
  // Functions are compiled at once, and not interpreted first.
  ["--always-sparkplug", 13, 14],
  ["--no-lazy-feedback-allocation", 13, 14],
];

/** With a reading thread, the main heap gets less garbage, so it can grow further and still stay under 200 MB. */
const THREAD_FLAGS: EngineFlag[] = [
  ["--heap-growing-percent=60", 13, 13],
  ["--heap-growing-percent=30", 14, 14],
];

/** Without a reading thread, the heap grows far past its limit during a collection, so the limit must be lower. */
const SINGLE_THREAD_FLAGS: EngineFlag[] = [
  ["--heap-growing-percent=10", 13, 14],
  ["--decommit-pooled-pages", 13, 13],
];

/**
 * Sets V8's flags for a scan, since its defaults suit a server. Changing a flag slows the loading of Node's own
 * modules, so this is done only for input that may be large.
 *
 * All threads share the flags, and V8 can crash if one changes in the middle of an operation. No other thread may run
 * JavaScript during this call.
 */
export function tuneEngine(hasReadingThread = false): void {
  const version = Number.parseInt(process.versions.v8, 10);
  for (const [flag, oldest, newest] of [...COMMON_FLAGS, ...(hasReadingThread ? THREAD_FLAGS : SINGLE_THREAD_FLAGS)])
    if (version >= oldest && version <= newest) setFlagsFromString(flag);
}
