// Bundles the command line, because loading its modules one by one would take longer than scanning a small log. The
// bundles are CommonJS: importing one of Node's own modules as ESM loads everything that it would load lazily.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const OUT = "dist/cli";
rmSync(OUT, { recursive: true, force: true });

const { metafile } = await build({
  entryPoints: {
    main: "src/cli/launcher.ts",
    program: "src/cli/main.ts",
    worker: "src/cli/thread/worker.ts",
    keeper: "src/cli/keeper.ts",
  },
  outdir: OUT,
  bundle: true,
  format: "cjs",
  supported: { "dynamic-import": false },
  platform: "node",
  target: "node20.19",
  // These are loaded only when needed, and blessed reads its own files.
  external: ["ajv", "blessed"],
  // Only UTF-8 and UTF-16 are decoded, and the tables of the other encodings would be a quarter of the code to load.
  alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" },
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  metafile: true,
  logLevel: "warning",
});

writeFileSync(join(OUT, "package.json"), '{ "type": "commonjs" }\n');

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : `By ${author}\n`}`;
});
writeFileSync(join(OUT, "LICENSES.txt"), notices.join(`\n${"-".repeat(80)}\n`));
