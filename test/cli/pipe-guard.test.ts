import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { finished, shell, sideBySide, start } from "../support/process.js";
import { sample, textOf } from "../support/samples.js";

import { CLI } from "../support/scan.js";

const [NAT] = sample("google-nat-colour").paths;
const LOG = textOf(NAT);
const PROMPT = "  \x1b[1mEnter a value:\x1b[0m \x1b[0m";
const FINDING = "error  value-mismatch  google_compute_router_nat.edge\n  enable_dynamic";
const spawning = sideBySide(test);
/** Far more than a pipe holds, so it can be written only if it is read. */
const FLOOD = "2026-01-01T00:00:00.000Z [TRACE] statemgr.Filesystem: unlocking\n".repeat(15_000);
const SAVED = sample("google-nat-saved-plan");

spawning("a run that starts late behind a mistyped call can still write", async () => {
  const { stderr } = await shell(`{ sleep 4; echo late && echo unharmed >&2; } | "${process.execPath}" "${CLI}" apply`);
  assert.match(stderr, process.platform === "linux" ? "unharmed" : "does not exist");
});

for (const [signal, args] of [
  ["SIGINT", []],
  ["SIGTERM", []],
  ["SIGHUP", []],
  ["SIGQUIT", []],
  ["SIGINT", ["/dev/stdin"]],
]) {
  spawning(`reads on after ${signal}, given ${args[0] ?? "no file"}`, async () => {
    const scan = start(args);
    await scan.write(LOG.slice(0, LOG.indexOf("Modifying...")));
    await scan.sees("stderr", "Plan:");
    scan.child.kill(signal);
    await scan.sees("stderr", "reading on");
    assert.is(await scan.end(LOG.slice(LOG.indexOf("Modifying...")) + FLOOD), 1);
    assert.equal([scan.writeError, scan.stdout.includes(FINDING)], [undefined, true]);
  });
}

spawning("reads on when both of its outputs are closed", async () => {
  const scan = start([]);
  scan.child.stdout.destroy();
  scan.child.stderr.destroy();
  assert.is(await scan.end(LOG + FLOOD + LOG + FLOOD), 1);
  assert.is(scan.writeError, undefined);
});

for (const [args, message] of [
  ["--plan missing.json", "missing.json does not exist"],
  ["--save no/such/folder.log", "cannot be written"],
  ["--formt json", "unknown option"],
  ["tui", "needs a terminal"],
  ["http --plan missing.json", "missing.json does not exist"],
  ["apply", "apply does not exist"],
  ["-f json report.json", "report.json holds no log"],
  ["--follow", "--follow needs one file"],
]) {
  spawning(`reads on, and still shows the console, when it says "${message}" to ${args}`, async (folder) => {
    writeFileSync(join(folder, "report.json"), '{ "version": 1, "findings": [] }\n');
    const scan = start(args.split(" "), { cwd: folder });
    await scan.write(FLOOD + PROMPT);
    await scan.sees("stderr", PROMPT);
    assert.is(await scan.end(`\n${LOG}${FLOOD}`), 2);
    assert.is(scan.writeError, undefined);
    assert.match(scan.stderr, message);
    assert.not.match(scan.stderr, "[TRACE]");
  });
}

spawning("binary input is read to its end, and is not passed on", async () => {
  const scan = start([]);
  assert.is(await scan.end(Buffer.alloc(3_000_000)), 2);
  assert.is(scan.writeError, undefined);
  assert.match(scan.stderr, /^tflog-scan: <stdin> is binary.*\n$/);
});

spawning("a pipe beside a followed file shows its prompt, and is read on after Ctrl-C", async (folder) => {
  const scan = start(["--follow", "debug.log"], { cwd: folder });
  await scan.write(FLOOD + PROMPT);
  await scan.sees("stderr", PROMPT);
  await scan.sees("stderr", "waiting for");
  writeFileSync(join(folder, "debug.log"), LOG);
  scan.child.kill("SIGINT");
  await scan.sees("stdout", "1 error");
  assert.equal([await scan.end(FLOOD), scan.writeError], [1, undefined]);
});

spawning("a plan's JSON beside a pipe is that run's plan", async () => {
  const input = textOf(SAVED.paths[0]);
  const named = await finished([SAVED.options.plan], { input });
  assert.equal(named, await finished(["--plan", SAVED.options.plan], { input }));
  assert.match(named.stdout, FINDING);
});

spawning("a `while read` loop keeps its list", async () => {
  // Elsewhere, a list that was read to see whether it is a run cannot be put back.
  const others = process.platform === "linux" ? [SAVED.options.plan, "missing.log"] : [];
  const files = [NAT, ...others, "last"];
  const list = files.map((file) => `"${file}"`).join(" ");
  const { stdout } = await shell(`printf '%s\\n' ${list} | while read f; do echo "$f"; tflog-scan "$f" >&2; done`);
  assert.equal(stdout.trim().split("\n"), files);
});

test.run();
