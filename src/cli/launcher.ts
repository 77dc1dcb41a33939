#!/usr/bin/env node
// The executable. It is apart from the program because Node caches the compiled code only of files that it loads later.
import module from "node:module";

/** Node 20 has no compile cache. */
const { enableCompileCache } = module as { enableCompileCache?: () => unknown };
enableCompileCache?.();
module.createRequire(import.meta.url)("./program.js");
