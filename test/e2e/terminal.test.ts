import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { until } from "../support/process.js";
import { CLIS, TOKEN, withWorkspace } from "./support/workspace.js";

const CREATE = "tofu apply -auto-approve -var dynamic=true";
const PIPE = "TF_LOG=DEBUG tofu apply 2>&1 | tflog-scan";
const RUN = "tflog-scan run -- tofu apply";
const FINDING = /enable_dynamic_port_allocation: the provider sent the old value\n+ +planned +false.*\n +✗ sent +true/;

function assertNoLogText({ transcript }) {
  assert.not.match(transcript, /\[(?:DEBUG|INFO|WARN)\]|---\[ RE|HTTP\/1|timestamp=/);
  assert.not.match(transcript, TOKEN);
}

async function approve(shell) {
  await shell.sees(/enable_dynamic_port_allocation += true -> false[\s\S]*Enter a value:\n*$/);
  shell.keys("yes", "Enter");
}

for (const [cli, command, codes] of CLIS.flatMap((cli) => [
  [cli, PIPE.replace("tofu", cli), [0, 1]],
  [cli, RUN.replace("tofu", cli), [1]],
])) {
  test(`\`${command}\` shows the plan in colour, accepts approval, and finds the provider's bug`, () =>
    withWorkspace(async ({ shell, succeeds }) => {
      await succeeds(CREATE.replace("tofu", cli));
      await shell.start(command);
      await approve(shell);
      assert.equal(await shell.codes(), codes);
      assert.match(shell.transcript, FINDING);
      assert.match(shell.transcript, /Apply complete![\s\S]*1 error.*\n?.*1 changed resource/);
      assert.match(shell.tmux("capture-pane", "-p", "-e", "-S", "-"), /\x1b\[33m~/);
      assertNoLogText(shell);
      assert.equal(
        readdirSync(join(shell.home, "temp")).filter((name) => name.startsWith("tflog-scan")),
        [],
      );
    }, cli));

  test(`Ctrl-C in the middle of \`${command}\` lets the apply stop cleanly and keep its state`, () =>
    withWorkspace(async ({ shell, api, resources }) => {
      const release = api.hold();
      await shell.start(command.replace("apply", "apply -auto-approve"));
      await until(
        () => api.writes,
        () => shell.transcript,
      );
      shell.keys("C-c");
      await shell.sees("Gracefully shutting down");
      // Long enough for a wrongly forwarded interrupt to arrive as a second interrupt.
      await sleep(1_500);
      release();
      const [own] = await shell.codes();
      assert.ok(own < 128, shell.transcript);
      assert.not.match(shell.transcript, "Two interrupts");
      assert.match(shell.transcript, "1 changed resource");
      assert.equal(
        resources().map(({ name }) => name),
        ["edge"],
        shell.transcript,
      );
      assertNoLogText(shell);
    }, cli));
}

for (const cli of CLIS) {
  test(`\`run\` passes a healthy apply of ${cli}, and reads a saved plan while it keeps the user's TF_LOG_PATH`, () =>
    withWorkspace(async ({ shell, succeeds }) => {
      const read = (name) => readFileSync(join(shell.home, name), "utf8");
      await succeeds(`TF_LOG=INFO TF_LOG_PATH=info.log tflog-scan run --quiet -- ${CREATE.replace("tofu", cli)}`);
      // This provider's DEBUG dumps are relayed at INFO.
      assert.match(read("info.log"), "Starting apply for google_compute_router_nat.edge");
      assert.not.match(read("info.log"), /\[DEBUG\]|PATCH|Host:/);
      await succeeds(`${cli} plan -out tfplan`);
      await shell.start(`TF_LOG=DEBUG TF_LOG_PATH=own.log ${RUN.replace("tofu", cli)} tfplan`);
      assert.equal(await shell.codes(), [1]);
      assert.match(shell.transcript, FINDING);
      assert.match(shell.transcript, /planned +false +tfplan:1/);
      assert.match(read("own.log"), "PATCH /compute/v1/");
    }, cli));
}

test("the terminal UI is suspended for the prompt, and resumes with the finding", () =>
  withWorkspace(async ({ shell, succeeds }) => {
    await succeeds(CREATE);
    await shell.start(`${PIPE} -i`);
    await shell.sees("Enter a value:");
    assert.is(shell.modes, "0 0 0");
    await approve(shell);
    await shell.sees(/1 Findings \(1\).*<stdin>/);
    assert.match(shell.screen, FINDING);
    shell.keys("q");
    assert.equal(await shell.codes(), [0, 1]);
    assert.match(shell.transcript, /Enter a value: yes[\s\S]*Apply complete![\s\S]*1 error/);
  }));

test("quitting the terminal UI in the middle of an apply does not stop the apply", () =>
  withWorkspace(async ({ shell, api, resources }) => {
    const release = api.hold();
    await shell.start(`${PIPE.replace("apply", "apply -auto-approve")} tui`);
    await until(
      () => api.writes,
      () => shell.transcript,
    );
    await shell.sees("1 Findings");
    shell.keys("q");
    await shell.sees("still reading the input");
    release();
    assert.equal(await shell.codes(), [0, 0]);
    assert.match(shell.transcript, /Apply complete![\s\S]*No problems found/);
    assert.is(resources().length, 1);
  }));

function assertWholeState({ shell, resources }) {
  assert.equal(
    resources().map(({ name, instances }) => [name, instances[0].status]),
    [["edge", undefined]],
    shell.transcript,
  );
  assert.not(existsSync(join(shell.home, ".terraform.tfstate.lock.info")));
}

test("SIGHUP under nohup lets the apply finish, with a complete state and no lock", () =>
  withWorkspace(async (workspace) => {
    const { shell, api } = workspace;
    const release = api.hold();
    await shell.start(`nohup ${RUN} -auto-approve > run.out 2>&1 &`);
    await until(
      () => api.writes,
      () => shell.transcript,
    );
    // A shell sends SIGHUP to each of its jobs when its terminal closes.
    await shell.start("kill -HUP %1; sleep 1");
    await shell.codes();
    release();
    await shell.start("wait %1");
    assert.equal(await shell.codes(), [0]);
    assert.match(readFileSync(join(shell.home, "run.out"), "utf8"), /Apply complete![\s\S]*1 changed resource/);
    assertWholeState(workspace);
  }));

for (const mistake of ["plan.json", "-f json report.json", "apply", "--follow"]) {
  test(`\`| tflog-scan ${mistake}\` still shows the prompt, and leaves a complete state`, () =>
    withWorkspace(async (workspace) => {
      const { shell } = workspace;
      await shell.start(`${PIPE} ${mistake}`);
      await shell.sees("Enter a value:");
      shell.keys("yes", "Enter");
      assert.equal(await shell.codes(), [0, 2]);
      assertWholeState(workspace);
      assertNoLogText(shell);
    }));
}

for (const [cli, reader] of [
  ["terraform", "tflog-scan --version"],
  ["tofu", "{ tflog-scan explain; true; }"],
]) {
  test(`\`${cli} apply | ${reader}\` still shows the prompt, and keeps its state after Ctrl-C`, () =>
    withWorkspace(async ({ shell, api, resources }) => {
      const release = api.hold();
      await shell.start(`${cli} apply 2>&1 | ${reader}`);
      await shell.sees("Enter a value:");
      shell.keys("yes", "Enter");
      await until(
        () => api.writes,
        () => shell.transcript,
      );
      shell.keys("C-c");
      await shell.sees("Gracefully shutting down");
      release();
      // A keeper's last lines may come after the shell's prompt.
      await until(() => !existsSync(join(shell.home, ".terraform.tfstate.lock.info")));
      assert.is(resources().length, 1, shell.transcript);
    }, cli));
}

test("a plan JSON argument is used as the plan of a piped apply", () =>
  withWorkspace(async ({ shell, succeeds }) => {
    await succeeds(`${CREATE} && tofu plan -out tfplan && (tofu show -json tfplan > plan.json)`);
    await shell.start(`${PIPE.replace("apply", "apply tfplan")} plan.json`);
    assert.equal(await shell.codes(), [0, 1]);
    assert.match(shell.transcript, /planned +false +plan.json:1/);
  }));

test("a test that passes with expect_failures passes under `run`", () =>
  withWorkspace(async ({ shell, succeeds }) => {
    const condition = 'precondition {\n condition = !var.dynamic\n error_message = "No."\n}';
    writeFileSync(join(shell.home, "check.tf"), `output "checked" {\n value = 1\n ${condition}\n}\n`);
    writeFileSync(
      join(shell.home, "check.tftest.hcl"),
      'run "refused" {\n command = plan\n variables { dynamic = true }\n expect_failures = [output.checked]\n}\n',
    );
    await succeeds("tflog-scan run -- tofu test");
    assert.match(shell.transcript, "1 passed, 0 failed");
  }));

test("`run` finds the fault through Terragrunt in every log format, and shows none of the log", () =>
  withWorkspace(async ({ shell, succeeds, api }) => {
    mkdirSync(join(shell.home, "unit"));
    renameSync(join(shell.home, "main.tf"), join(shell.home, "unit/main.tf"));
    writeFileSync(join(shell.home, "unit/terragrunt.hcl"), "");
    await succeeds(`cd unit; ${CREATE.replace("tofu", "terragrunt")}`);
    for (const flags of [
      "--log-level info",
      "--log-format key-value",
      "--log-format json",
      "--log-custom-format %msg",
    ]) {
      // The provider's fault keeps the change coming back.
      assert.is(api.router.nats[0].enableDynamicPortAllocation, true);
      await succeeds("terragrunt plan -out tfplan");
      await shell.start(`tflog-scan run -- terragrunt apply tfplan ${flags} > ../out 2>&1`);
      assert.equal(await shell.codes(), [1]);
      const transcript = readFileSync(join(shell.home, "out"), "utf8");
      assert.match(transcript, FINDING);
      assert.match(transcript, /planned +false +tfplan:1/);
      assertNoLogText({ transcript });
    }
  }));

test("a request with no response is reported under the console's progress line", () =>
  withWorkspace(async ({ shell, api }) => {
    const release = api.hold();
    await shell.start(`${RUN} -auto-approve`);
    await shell.sees(/elapsed\]\ntflog-scan: google_compute_router_nat.edge is waiting: PATCH/);
    release();
    assert.equal(await shell.codes(), [0]);
  }));

test.run();
