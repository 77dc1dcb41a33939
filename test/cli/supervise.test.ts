import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { consoleClassifier } from "../../src/live/classifier.js";
import { finished, sideBySide, start, until } from "../support/process.js";
import { sample, textOf } from "../support/samples.js";
import { scanText } from "../support/scan.js";

const spawning = sideBySide(test);
const SAVED = sample("google-nat-saved-plan");
const SHOW = `if (argv[2] === "show") { if (!env.TF_LOG) say(fs.readFileSync(${JSON.stringify(SAVED.options.plan)})); process.exit(); }`;
const WAIT = `process.stdin.on("end", () => process.exit(5)).resume(); say("ready\\n");`;

/** Defines a test with its own working folder, and checks that the run leaves no temporary files. */
function supervising(title, body) {
  spawning(title, async (folder) => {
    const temp = join(folder, "temp");
    mkdirSync(temp);
    const settings = (env = {}) => ({ cwd: folder, env: { TMPDIR: temp, TF_LOG: "", TF_LOG_PATH: "", ...env } });
    await body({
      folder,
      run: (args, env) => finished(["run", "-f", "json", ...args], settings(env)),
      begin: (args, env) => start(["run", ...args], { ...settings(env), detached: true }),
      /**
       * Writes a fake CLI. `script` can call `log(text)` to write to the log and `say(text)` to write to the console.
       */
      standIn(name, script) {
        const prelude = `const fs = require("node:fs"), { env, argv } = process;
          const log = (text) => fs.appendFileSync(env.TF_LOG_PATH, text), say = (text) => fs.writeFileSync(1, text);`;
        writeFileSync(join(folder, name), `#!${process.execPath}\n${prelude}\n${script}`, { mode: 0o755 });
        return join(folder, name);
      },
    });
    assert.equal(readdirSync(temp), []);
  });
}

/** Turns a sample into a script that writes its console output and its log separately, as fast as possible. */
function replay(name) {
  const isConsole = consoleClassifier();
  const lines = textOf(sample(name).paths[0]).split("\n");
  return lines.map((line) => `${isConsole(line) ? "say" : "log"}(${JSON.stringify(`${line}\n`)});`).join("\n");
}

const summary = ({ findings }) =>
  findings.map(({ rule, address, attribute, cause }) => [rule, address, attribute, cause]).sort();
const verdicts = ({ stdout }) => summary(JSON.parse(stdout));
const verdictsOf = async (name) => summary(await scanText(sample(name).paths.map(textOf), sample(name).options));
const planSource = ({ stdout }) => JSON.parse(stdout).findings[0].evidence.find(({ role }) => role === "planned").file;

for (const name of ["google-nat-colour", "google-firewall-open-silent", "google-errors-and-vanished"]) {
  supervising(
    `${name} gives the same findings when its console output and log are written separately`,
    async ({ run, standIn }) => {
      const result = await run(["--", standIn("terraform", replay(name)), "apply"]);
      assert.equal(verdicts(result), await verdictsOf(name));
      assert.is(result.status, 1);
      assert.match(result.stderr, "Plan:");
      assert.not.match(result.stderr, "[DEBUG]");
    },
  );
}

supervising("reads a saved plan by running `show -json` with logging off", async ({ run, standIn, folder }) => {
  const program = standIn("tofu", `${SHOW}\n${replay(SAVED.name)}`);
  writeFileSync(join(folder, "tfplan"), "PK");
  assert.is(planSource(await run(["--", program, "apply", "tfplan"], { TF_LOG: "DEBUG" })), "tfplan");
});

supervising("reads a saved plan that Terragrunt keeps in its cache", async ({ run, standIn }) => {
  const program = standIn("terragrunt", `${SHOW}\nsay(${JSON.stringify(textOf(SAVED.paths[0]))});`);
  assert.is(planSource(await run(["--", program, "apply", "tfplan"])), "tfplan");
});

for (const [title, args, writes, code, isShown] of [
  ["that tflog-scan saved with its own -out", [], true, 2, true],
  ["that the user saved", ["-out=tfplan"], true, 0, true],
  ["of a command that failed", [], true, 1, false],
  ["that an earlier command left", ["-out=tfplan"], false, 0, false],
]) {
  supervising(`${isShown ? "reads" : "does not read"} a plan ${title}`, async ({ run, standIn, folder }) => {
    writeFileSync(join(folder, "tfplan"), "earlier");
    const script = `if (argv[2] === "show") fs.copyFileSync(argv[4], "shown");\n${SHOW}
      log("2026-01-01T00:00:00.000Z [INFO]  OpenTofu version: 1.9.1\\n");
      if (${writes}) fs.writeFileSync(argv[3].slice("-out=".length), "fresh");
      process.exitCode = ${code};`;
    const { status, stderr } = await run(["--fail-on", "never", "--", standIn("tofu", script), "plan", ...args]);
    const shown = join(folder, "shown");
    assert.equal([status, existsSync(shown) && readFileSync(shown, "utf8")], [code, isShown && "fresh"]);
    assert.not.match(stderr, "did not return a plan");
  });
}

supervising("keeps the user's TF_LOG_PATH, and reads only what this run adds", async ({ run, standIn, folder }) => {
  const earlier = textOf(sample("google-nat-logfile").paths[0]);
  writeFileSync(join(folder, "own.log"), earlier);
  const result = await run(["--", standIn("terraform", replay("google-nat-fixed")), "apply"], {
    TF_LOG: "DEBUG",
    TF_LOG_PATH: "own.log",
  });
  assert.equal([result.status, JSON.parse(result.stdout).coverage.verdict], [0, "clean"]);
  const kept = readFileSync(join(folder, "own.log"), "utf8");
  assert.ok(kept.startsWith(earlier) && kept.slice(earlier.length).includes("PATCH"));
});

supervising(
  "the user's TF_LOG_PATH gets only the requested level, while the full log is scanned",
  async ({ run, standIn, folder }) => {
    writeFileSync(join(folder, "own.log"), "earlier\n");
    const command = ["--", standIn("terraform", replay("google-nat-colour")), "apply"];
    const result = await run(command, { TF_LOG: "WARN", TF_LOG_PATH: "own.log" });
    assert.equal(verdicts(result), await verdictsOf("google-nat-colour"));
    const kept = readFileSync(join(folder, "own.log"), "utf8");
    assert.match(kept, /^earlier\n.*\[WARN\].*enable_dynamic_port_allocation: was cty.False/s);
    assert.not.match(kept, /\[(?:INFO|DEBUG)\]|PATCH/);
  },
);

supervising("an unwritable TF_LOG_PATH is reported, and the run continues", async ({ run, standIn }) => {
  const command = ["--", standIn("terraform", replay("google-nat-fixed")), "apply"];
  const { status, stderr } = await run(command, { TF_LOG: "DEBUG", TF_LOG_PATH: "no/such/folder.log" });
  assert.is(status, 0);
  assert.match(stderr, /Apply complete!.*no\/such\/folder.log cannot be written/s);
});

supervising("--save keeps a log that gives the same report", async ({ run, standIn, folder }) => {
  const result = await run(["--save", "run.log", "--", standIn("terraform", replay("google-nat-colour")), "apply"]);
  assert.is((await finished(["-f", "json", "run.log"], { cwd: folder })).stdout, result.stdout);
});

supervising(
  "--save records a saved plan, which is used when the log is later read from a file or a pipe",
  async ({ run, standIn, folder }) => {
    const program = standIn("tofu", `${SHOW}\n${replay(SAVED.name)}`);
    writeFileSync(join(folder, "tfplan"), "PK");
    const { stdout } = await run(["--save", "run.log", "--", program, "apply", "tfplan"]);
    const input = readFileSync(join(folder, "run.log"), "utf8");
    const [named, piped] = [
      await finished(["-f", "json", "run.log"], { cwd: folder }),
      await finished(["-f", "json"], { input }),
    ];
    assert.equal([verdicts(named), planSource(named)], [verdicts({ stdout }), "run.log"]);
    assert.equal([verdicts(piped), planSource(piped)], [verdicts({ stdout }), "<stdin>"]);
    assert.not.match(piped.stderr, "resource_changes");
  },
);

const VERSION = `log("2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.9.8\\n");`;
const NOTES_PLAN = `if (argv[2] === "plan") { fs.writeFileSync("planned", ""); process.exit(); }`;
const COMPLETE = `say("Apply complete! Resources: 0 added, 0 changed, 0 destroyed.\\n");`;

for (const [title, script, status] of [
  ["a failure", `${COMPLETE} process.exitCode = 1;`, 1],
  ["a declined prompt that exits with 0", `say("Apply cancelled.\\n");`, 0],
]) {
  supervising(`--verify runs no plan after ${title}`, async ({ run, standIn, folder }) => {
    const result = await run(["--verify", "--", standIn("terraform", NOTES_PLAN + VERSION + script), "apply"]);
    assert.equal([result.status, existsSync(join(folder, "planned"))], [status, false]);
    assert.match(result.stderr, "not verified: the apply did not complete.");
  });
}

supervising(
  "--verify runs no plan after an interrupt, even if the apply completed",
  async ({ begin, standIn, folder }) => {
    const script = `process.on("SIGINT", () => { ${COMPLETE} process.exit(); }); ${WAIT}`;
    const running = begin(["--verify", "--", standIn("terraform", NOTES_PLAN + VERSION + script), "apply"]);
    await running.sees("stderr", "ready");
    process.kill(-running.child.pid, "SIGINT");
    assert.equal([await running.exit, existsSync(join(folder, "planned"))], [0, false]);
    assert.match(running.stderr, "not verified: the apply was interrupted.");
  },
);

supervising(
  "an interrupt stops the plan of --verify, and the apply is still reported",
  async ({ begin, standIn, folder }) => {
    const plan = `process.on("SIGINT", () => process.exit(1)); fs.writeFileSync("planned", ""); setInterval(() => {}, 1000);`;
    const program = standIn("terraform", `if (argv[2] === "plan") { ${plan} } else { ${replay("google-nat-fixed")} }`);
    const running = begin(["--verify", "--", program, "apply"]);
    await until(() => existsSync(join(folder, "planned")));
    process.kill(running.child.pid, "SIGINT");
    assert.is(await running.exit, 0);
    assert.match(running.stderr, "`terraform plan` was interrupted");
    assert.match(running.stdout, "No problems found");
  },
);

supervising("suggests --verify once, and only for an apply that could not be checked", async ({ run, standIn }) => {
  const silent = `${VERSION} say("a_b.c: Creating...\\na_b.c: Creation complete after 0s [id=1]\\n"); ${COMPLETE}`;
  const suggestions = async (script) => {
    const { stdout, stderr } = await run(["-f", "text", "--", standIn("terraform", script), "apply"]);
    return (stdout + stderr).split("--verify").length - 1;
  };
  assert.equal([await suggestions(silent), await suggestions(replay("google-nat-fixed"))], [1, 0]);
});

supervising("a failed command's exit code takes precedence over the scan's", async ({ run, standIn }) => {
  const program = standIn("terraform", `${replay("google-nat-colour")}\nprocess.exitCode = 7;`);
  assert.is((await run(["--", program, "apply"])).status, 7);
  assert.is((await run(["--", standIn("silent", "process.kill(process.pid, 'SIGKILL');")])).status, 137);
});

supervising("says in one line that a command is missing or logged nothing", async ({ run, standIn }) => {
  const [missing, silent] = [await run(["--", "no-such-terraform"]), await run(["--", standIn("silent", "")])];
  assert.equal([missing.status, silent.status], [2, 2]);
  assert.match(missing.stderr, /^tflog-scan: no-such-terraform was not found.*\n$/);
  assert.match(silent.stderr, /^tflog-scan: .* wrote no log.*\n$/);
});

supervising("does not start the command if a flag is invalid", async ({ run, standIn }) => {
  const { status, stderr } = await run(["--plan", "missing.json", "--", standIn("terraform", "say('started');")]);
  assert.is(status, 2);
  assert.not.match(stderr, "started");
});

supervising("shows a prompt, and lets the command read the answer", async ({ begin, standIn }) => {
  const script = `say("  Enter a value: "); process.stdin.once("data", (answer) => { say("got " + answer); process.exit(3); });`;
  const running = begin(["--", standIn("terraform", script)]);
  await running.sees("stderr", "Enter a value: ");
  assert.is(await running.end("yes\n"), 3);
  assert.match(running.stderr, "Enter a value: got yes\n");
});

for (const [signal, whom, sign] of [
  ["SIGINT", "tflog-scan only", 1],
  ["SIGINT", "the whole group", -1],
  ["SIGQUIT", "the whole group", -1],
]) {
  supervising(`${signal} sent to ${whom} reaches the command exactly once`, async ({ begin, standIn }) => {
    const running = begin([
      "--",
      standIn("terraform", `process.on("${signal}", () => say("interrupted\\n")); ${WAIT}`),
    ]);
    await running.sees("stderr", "ready");
    process.kill(sign * running.child.pid, signal);
    await running.sees("stderr", "interrupted");
    // Longer than the delay before a signal is forwarded.
    await sleep(700);
    assert.is(await running.end(), 5);
    assert.is(running.stderr.split("interrupted").length, 2);
  });
}

for (const name of ["TF_VAR_zone", "TF_VAR_vpc-id"]) {
  supervising(`the command survives SIGHUP, and still gets the variable ${name}`, async ({ begin }) => {
    const running = begin(["--", "awk", `BEGIN { print "ready " ENVIRON["${name}"]; system(""); getline; exit 5 }`], {
      [name]: "kept",
    });
    await running.sees("stderr", "ready kept");
    process.kill(-running.child.pid, "SIGHUP");
    await sleep(700);
    assert.is(await running.end(), 5);
  });
}

if (existsSync("/dev/full")) {
  supervising("a full temporary disk is reported, and makes the run inconclusive", async ({ run, standIn, folder }) => {
    const fill = `const probe = env.TF_LOG_PATH.replace("debug.log", "probe");
      fs.symlinkSync("/dev/full", probe + "~"); fs.renameSync(probe + "~", probe);`;
    const { status, stdout } = await run([
      "--",
      standIn("terraform", `${replay("google-nat-fixed")}\n${fill}`),
      "apply",
    ]);
    const { verdict, notes } = JSON.parse(stdout).coverage;
    const note = notes.find(({ code }) => code === "dropped-lines");
    assert.equal([status, verdict], [2, "inconclusive"]);
    assert.match(note.message, `The disk that holds ${join(folder, "temp")} filled up`);
  });
}

for (const name of ["aws-terragrunt-sg-silent", "trust-terragrunt-json", "trust-terragrunt-key-value"]) {
  supervising(
    `reads ${name} from Terragrunt's output, and hides the extra logging that it turned on`,
    async ({ run, standIn }) => {
      const { paths, options, expected } = sample(name);
      const script = `if (env.TG_LOG_LEVEL === "debug" && !env.TF_LOG_PATH) say(${JSON.stringify(textOf(paths[0]))});`;
      const result = await run([
        ...(options.plan ? ["--plan", options.plan] : []),
        "--",
        standIn("terragrunt", script),
        "apply",
      ]);
      assert.equal([result.status, verdicts(result)], [1, await verdictsOf(name)]);
      assert.match(result.stderr, "Apply complete!");
      for (const hidden of [/DEBUG|TF_LOG|level\W+debug/, ...(expected.secrets ?? [])])
        assert.not.match(result.stderr, hidden);
    },
  );
}

supervising("warns that a shared TF_LOG_PATH does not distinguish Terragrunt units", async ({ run, standIn }) => {
  const program = standIn("terragrunt", replay("google-nat-fixed"));
  assert.match(
    (await run(["--", program, "run-all", "apply"], { TF_LOG_PATH: "units.log" })).stderr,
    "does not show which Terragrunt unit wrote each line",
  );
});

supervising("turns on Pulumi's gRPC log, and scans it", async ({ run, standIn }) => {
  const { name, paths } = sample("pulumi-diff-replace-ndjson");
  const script = `say("Updating (dev)\\n"); fs.copyFileSync(${JSON.stringify(paths[0])}, env.PULUMI_DEBUG_GRPC);`;
  const result = await run(["--", standIn("pulumi", script), "up"]);
  assert.equal(verdicts(result), await verdictsOf(name));
  assert.match(result.stderr, "Updating (dev)");
});

test.run();
