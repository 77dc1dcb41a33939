#!/usr/bin/env node
// The executable. It is separate from the program because Node's compile cache covers only the files that are loaded
// after the cache is enabled.
import module from "node:module";
import { fileURLToPath } from "node:url";

/** Node 20 has no compile cache. */
const { enableCompileCache } = module as { enableCompileCache?: (folder: string) => unknown };
// The cache stays inside the package, so that a scan leaves no file elsewhere. A read-only package runs without it.
enableCompileCache?.(fileURLToPath(new URL("../../node_modules/.cache/tflog-scan", import.meta.url)));
module.createRequire(import.meta.url)("./program.js");
