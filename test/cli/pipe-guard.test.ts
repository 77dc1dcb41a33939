import { existsSync, writeFileSync } from "node:fs";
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
/** Far more than a pipe's buffer holds, so the write completes only if the reader keeps reading. */
const FLOOD = "2026-01-01T00:00:00.000Z [TRACE] statemgr.Filesystem: unlocking\n".repeat(15_000);
const SAVED = sample("google-nat-saved-plan");

for (const [signal, args] of [
  ["SIGINT", []],
  ["SIGTERM", []],
  ["SIGHUP", []],
  ["SIGQUIT", []],
  ["SIGINT", ["/dev/stdin"]],
]) {
  spawning(`keeps reading after ${signal}, given ${args[0] ?? "no file"}`, async () => {
    const scan = start(args);
    await scan.write(LOG.slice(0, LOG.indexOf("Modifying...")));
    await scan.sees("stderr", "Plan:");
    scan.child.kill(signal);
    await scan.sees("stderr", "still reading the input");
    assert.is(await scan.end(LOG.slice(LOG.indexOf("Modifying...")) + FLOOD), 1);
    assert.equal([scan.writeError, scan.stdout.includes(FINDING)], [undefined, true]);
  });
}

spawning("keeps reading when standard output and standard error are closed", async () => {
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
  ["-f json report.json", "report.json contains no Terraform, OpenTofu or Pulumi log"],
  ["--follow", "--follow needs exactly one file"],
]) {
  spawning(`keeps reading and relays the console after ${args} fails with "${message}"`, async (folder) => {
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

spawning("binary input is read to the end, and is not relayed", async () => {
  const scan = start([]);
  assert.is(await scan.end(Buffer.alloc(3_000_000)), 2);
  assert.is(scan.writeError, undefined);
  assert.match(scan.stderr, /^tflog-scan: <stdin> is binary.*\n$/);
});

spawning("with --follow, a pipe's prompt is shown, and the pipe is still read after Ctrl-C", async (folder) => {
  const scan = start(["--follow", "debug.log"], { cwd: folder });
  await scan.write(FLOOD + PROMPT);
  await scan.sees("stderr", PROMPT);
  await scan.sees("stderr", "waiting for");
  writeFileSync(join(folder, "debug.log"), LOG);
  scan.child.kill("SIGINT");
  await scan.sees("stdout", "1 error");
  assert.equal([await scan.end(FLOOD), scan.writeError], [1, undefined]);
});

spawning("a plan JSON argument is used as the plan of a piped run", async () => {
  const input = textOf(SAVED.paths[0]);
  const named = await finished([SAVED.options.plan], { input });
  assert.equal(named, await finished(["--plan", SAVED.options.plan], { input }));
  assert.match(named.stdout, FINDING);
});

const NODE_CLI = `"${process.execPath}" "${CLI}"`;
const LOG_FILE = `"${NAT}"`;
/** These tests need /proc, to see which other processes hold a pipe. */
const onLinux = process.platform === "linux" ? spawning : () => {};

/** Writes a fake run that sleeps for `silence` seconds, and creates the file `unharmed` if all its output is read. */
function standIn(folder, name, silence) {
  writeFileSync(join(folder, "output"), FLOOD + PROMPT);
  writeFileSync(join(folder, name), `#!/bin/sh\nsleep ${silence}; cat output && touch unharmed\n`, { mode: 0o755 });
  return `./${name} apply`;
}

for (const [args, code] of [
  [LOG_FILE, 1],
  ["--help", 0],
  ["--version", 0],
  ["explain", 0],
  [`stats ${LOG_FILE}`, 0],
  [`http ${LOG_FILE}`, 0],
  [`redact ${LOG_FILE}`, 0],
  [`diff ${LOG_FILE} ${LOG_FILE}`, 0],
  ["apply", 2],
  ["diff one.log", 2],
  ["run --formt json -- true", 2],
]) {
  onLinux(`a run piped into \`tflog-scan ${args}\` can finish, and its prompt is shown`, async (folder) => {
    const script = `${standIn(folder, "deploy.sh", 0)} | ${NODE_CLI} ${args} > /dev/null; echo $?`;
    const { stdout, stderr } = await shell(script, { cwd: folder });
    assert.equal([Number(stdout), existsSync(join(folder, "unharmed"))], [code, true], stderr);
    assert.match(stderr, PROMPT);
    assert.match(stderr, "standard input is not scanned");
    assert.not.match(stderr, "[TRACE]");
  });
}

for (const [title, script] of [
  ["a wrapper script that exits with tflog-scan", `RUN | { ${NODE_CLI} --version; true; }`],
  ["a launcher such as `timeout`", `RUN | timeout 100 ${NODE_CLI} --version`],
  ["a `tee`", `RUN | tee copy | { ${NODE_CLI} --version; true; }`],
  ["a process substitution", `bash -c '${NODE_CLI} missing.log <(RUN); wait $!'`],
  ["an output process substitution", `bash -c 'RUN > >(exec ${NODE_CLI} --version)'`],
  ["a tflog-scan that is killed by a signal", `mkfifo slow; RUN | ${NODE_CLI} slow & exec 3> slow; kill $!; wait`],
]) {
  onLinux(`a run can finish when its output goes to ${title}`, async (folder) => {
    const { stderr } = await shell(script.replace("RUN", standIn(folder, "tofu", 2)), { cwd: folder });
    assert.ok(existsSync(join(folder, "unharmed")), stderr);
  });
}

for (const reader of [NODE_CLI, "tflog-scan"]) {
  onLinux(`a script that starts its run late can finish and prompt when piped into ${reader}`, async (folder) => {
    const { stderr } = await shell(`${standIn(folder, "deploy.sh", 5)} | ${reader} --version`, { cwd: folder });
    assert.equal([existsSync(join(folder, "unharmed")), stderr.includes(PROMPT)], [true, true], stderr);
  });
}

onLinux("a wrapper that asks for the version first still gets the whole run", async () => {
  const { stdout } = await shell(`{ cat ${LOG_FILE}; sleep 2; } | { tflog-scan --version; tflog-scan -f json; }`);
  assert.is(stdout.replace(/^.*\n/, ""), (await finished(["-f", "json"], { input: LOG })).stdout);
});

onLinux("a plan JSON argument is used as the plan of a finished log that is piped into a wrapper", async (folder) => {
  const writer = `head -c 60000 "${SAVED.paths[0]}"; exec >&-; touch written`;
  const reader = `until [ -e written ]; do sleep 0.1; done; tflog-scan "${SAVED.options.plan}"`;
  assert.match((await shell(`{ ${writer}; } | { ${reader}; }`, { cwd: folder })).stdout, FINDING);
});

const FILES = [NAT, SAVED.options.plan, "missing.log", "--version", "last"];
const LIST = FILES.map((file) => `"${file}"`).join(" ");
const LOOP = 'while read f; do echo "$f"; output=$(tflog-scan "$f" 2>&1); done';
for (const [title, script] of [
  ["that is written at once", `printf '%s\\n' ${LIST} | ${LOOP}`],
  ["that is written slowly", `for f in ${LIST}; do echo "$f"; sleep 1; done | ${LOOP}`],
  [
    "that is larger than the pipe's buffer",
    `printf '%s%20000s\\n' ${FILES.map((file) => `"${file}" ""`).join(" ")} | ${LOOP}`,
  ],
]) {
  onLinux(`a \`while read\` loop loses no lines of a list ${title}`, async () => {
    assert.equal((await shell(script)).stdout.trim().split("\n"), FILES);
  });
}

for (const script of [
  `yes | ${NODE_CLI} --version`,
  "yes | tflog-scan --version",
  `while echo a; do sleep 0.2; done | while read f; do tflog-scan --version; break; done`,
]) {
  spawning(`an endless writer that is not a run is not kept alive: ${script}`, async () => {
    const { stdout, stderr } = await shell(`${script}; echo ended`, { timeout: 90_000 });
    assert.equal([stdout.split("\n")[1], stderr], ["ended", ""]);
  });
}

spawning("exits without waiting for a parent that never closes standard input", async () => {
  const scan = start([NAT]);
  assert.equal([await scan.exit, scan.stderr], [1, ""]);
});

test.run();
