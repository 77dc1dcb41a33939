#!/usr/bin/env node
// The executable. It is separate from the program because Node's compile cache covers only the files that are loaded
// after the cache is enabled.
import module from "node:module";

/** Node 20 has no compile cache. */
const { enableCompileCache } = module as { enableCompileCache?: () => unknown };
enableCompileCache?.();
module.createRequire(import.meta.url)("./program.js");
