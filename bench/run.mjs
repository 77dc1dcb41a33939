// npm run bench [-- LOG...]    Measures on generated logs, or on the given ones, repeated. BENCH=speed,memory picks parts.
// BASELINE=FOLDER names another built checkout, for the part that compares the two.
import { spawnSync } from "node:child_process";
import { rmSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { checkReport, writeApplies, writeRefreshes } from "./generate/logs.mjs";
import { endless, manyFindings, manyResources, repeated, sharedNames, unansweredRequests } from "./inputs.mjs";
import { compare, folder, inProject, isInstalled, node, program } from "./measure.mjs";

const CLI = inProject("dist/cli/main.js");
const SMALL_LOG = inProject("samples/google-nat-logfile/apply.log");
const given = process.argv.slice(2);

/** Writes the main input. A generated one is scanned once first, to see that the work which is timed is really done. */
function mainLog(megabytes) {
  const path = join(folder, "main.log");
  if (given.length) repeated(path, given, megabytes);
  else {
    const truth = writeApplies(path, megabytes);
    const { stdout } = spawnSync(process.execPath, [CLI, path, "--format", "json"], { maxBuffer: 1e8, cwd: folder });
    console.log(`  The scan ${checkReport(JSON.parse(stdout), truth)}.`);
  }
  return path;
}

function againstCount(path) {
  const hasLnav = isInstalled("lnav");
  if (!hasLnav) console.log("  lnav is not installed.");
  return {
    [`split2 line count, ${Math.round(statSync(path).size / 1e6)} MB`]: node([
      inProject("bench/count-lines.mjs"),
      path,
    ]),
    ...(hasLnav && { "lnav, indexing only": program(["lnav", "-n", "-q", path]) }),
    scan: node([CLI, path]),
    "scan from a pipe": node([CLI, "--quiet"], path),
  };
}

const PARTS = {
  speed() {
    const path = mainLog(188);
    compare(5, { ...againstCount(path), redact: node([CLI, "redact", path]) });
  },
  baseline() {
    if (!process.env.BASELINE) return console.log("  Set BASELINE to the folder of another built checkout.");
    const other = resolve(process.env.BASELINE, "dist/cli/main.js");
    const both = (path) => ({ baseline: node([other, path]), "this build": node([CLI, path]) });
    compare(15, both(mainLog(188)));
    console.log("  A 50 KB sample:");
    compare(21, both(SMALL_LOG));
  },
  memory() {
    compare(1, againstCount(mainLog(1000)));
  },
  scale() {
    const refreshes = (count, seed) => writeRefreshes(join(folder, `refreshes-${count}-${seed}.log`), count, seed);
    for (const [name, count, argumentsFor] of [
      ["refreshes in a plan", 10_000, (size) => [refreshes(size, 1)]],
      ["refreshes, diff of two plans", 10_000, (size) => ["diff", refreshes(size, 1), refreshes(size, 2)]],
      ["creates of one type", 10_000, (size) => manyResources(folder, size)],
      ["updates in a plan, all with one name", 10_000, (size) => sharedNames(folder, size)],
      ["findings", 100_000, (size) => manyFindings(folder, size)],
    ]) {
      const sizes = [count / 10, count].map((size) => [`${size} ${name}`, node([CLI, ...argumentsFor(size)])]);
      compare(3, Object.fromEntries(sizes));
    }
  },
  limits() {
    const inputs = {
      "a 50 MB line": () => endless(folder, 50, "", "x"),
      "1 GB with no line end": () => endless(folder, 1000, "", "x"),
      "a 300 MB dump that never closes": () =>
        endless(folder, 300, "---[ REQUEST ]---\nPUT /a HTTP/1.1\n\n{\n", ` "${"x".repeat(95)}",\n`),
      "a million unanswered requests": () => unansweredRequests(folder, 1e6),
    };
    for (const [name, make] of Object.entries(inputs))
      compare(1, { [name]: node(["--max-old-space-size=256", CLI, ...make()]) });
  },
  start() {
    compare(21, {
      "bare Node": program([process.execPath, "-e", "0"]),
      "scan of a 50 KB sample": program([process.execPath, CLI, SMALL_LOG]),
    });
  },
};

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
try {
  for (const name of process.env.BENCH?.split(",") ?? Object.keys(PARTS)) {
    if (!Object.hasOwn(PARTS, name))
      throw new Error(`BENCH has no part ${name}: use ${Object.keys(PARTS).join(", ")}.`);
    console.log(name);
    PARTS[name]();
  }
} finally {
  rmSync(folder, { recursive: true });
}
