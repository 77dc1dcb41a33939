import { appendFileSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log, PATH } from "../support/logs.js";
import { sample, textOf } from "../support/samples.js";
import { cli } from "../support/scan.js";
import { withShell } from "./support/tmux.js";

const [NAT] = sample("google-nat-colour").paths;
const [ERRORS] = sample("google-errors-and-vanished").paths;

/** Starts a command that replaces its shell, and returns its process id. */
async function startKnown(shell, command) {
  await shell.start(`sh -c 'echo $$ > pid; exec ${command}'`);
  await shell.sees("1 Findings");
  return Number(readFileSync(join(shell.home, "pid"), "utf8"));
}

async function assertRestored(shell, codes) {
  assert.equal(await shell.codes(), codes);
  assert.is(shell.modes, "0 0 0");
  await shell.start("stty -a | tr ' ' '\\n' | grep -cxE 'echo|icanon|isig' | sed 's/^/settings: /'");
  await shell.sees("settings: 3");
}

for (const [width, height] of [
  [80, 24],
  [200, 50],
]) {
  test(`every screen works at ${width}×${height}`, () =>
    withShell({ width, height }, async (shell) => {
      await shell.start(`tflog-scan tui "${NAT}"`);
      for (const [keys, expected] of [
        [[], /✗ sent +true[\s\S]*─ Sent · PATCH[\s\S]*"enableDynamicPortAllocation": true/],
        [["Enter", "Enter"], "─ Line 461 ─"],
        [["Escape"], /✗ sent +true/],
        [["a"], "Findings (6)"],
        [["Tab", "/", "method:patch", "Enter"], /Requests \(1\)[\s\S]*Response · 200/],
        [["d"], "Sent (-) vs returned (+)"],
        [["3"], /google_compute_router_nat.edge +update +794ms +━+/],
        [["4", "g", "/", "was cty.False", "Enter"], "─ Line 633 ─"],
        [["Up", "k"], "─ Line 631 ─"],
        [["?"], "compare sent with returned"],
      ]) {
        if (keys.length) shell.keys(...keys);
        await shell.sees(expected);
      }
      assert.is(shell.modes, "1 1 1");
      shell.keys("x", "q");
      await assertRestored(shell, [1]);
    }));
}

test("y puts the selection on the terminal's clipboard", () =>
  withShell({}, async (shell) => {
    shell.tmux("set", "-s", "set-clipboard", "on");
    await shell.start(`tflog-scan tui "${NAT}"`);
    await shell.sees("Findings (1)");
    shell.keys("3", "G", "y");
    await shell.sees("Sent 1 line");
    assert.is(shell.tmux("show-buffer"), "google_compute_router_nat.edge");
  }));

test("responds to a resize, a click and the wheel", () =>
  withShell({}, async (shell) => {
    await shell.start(`tflog-scan -i "${ERRORS}"`);
    await shell.sees("1 Findings (4)");
    shell.tmux("resize-window", "-x", "160", "-y", "40");
    await shell.sees(/─ Findings .* ─ Finding ─{70}/);
    shell.type("\x1b[<0;22;1M");
    await shell.sees(/─ Requests ─+ 1\/20/);
    shell.type("\x1b[<65;10;6M");
    await shell.sees(/─ Requests ─+ 4\/20/);
    shell.tmux("resize-window", "-x", "30", "-y", "8");
    await shell.sees("Window too small");
    shell.keys("C-c");
    assert.equal(await shell.codes(), [1]);
  }));

test("restores the terminal when it is terminated, and when the input is unusable", () =>
  withShell({}, async (shell) => {
    process.kill(await startKnown(shell, `tflog-scan tui "${NAT}"`), "SIGTERM");
    await assertRestored(shell, [143]);
    await shell.start("clear; echo hello > note.txt; tflog-scan tui note.txt");
    await shell.sees("note.txt contains no Terraform, OpenTofu or Pulumi log");
    await assertRestored(shell, [2]);
  }));

test("spools compressed input to an unlinked temporary file", () =>
  withShell({}, async (shell) => {
    const pid = await startKnown(shell, `env TMPDIR="$PWD" tflog-scan tui "${ERRORS}"`);
    await shell.sees("Findings (4)");
    const targets = readdirSync(`/proc/${pid}/fd`).flatMap((fd) => {
      try {
        return readlinkSync(`/proc/${pid}/fd/${fd}`);
      } catch {
        return [];
      }
    });
    assert.match(targets.join("\n"), /\/tflog-scan-[\w-]{36} \(deleted\)$/m);
    assert.equal(
      readdirSync(shell.home).filter((name) => name.startsWith("tflog-scan-")),
      [],
    );
  }));

test("takes its keys from the terminal when the log is piped in, and saves a finding", () =>
  withShell({}, async (shell) => {
    await shell.start(`cat "${NAT}" | tflog-scan tui`);
    await shell.sees(/Findings \(1\).*<stdin>/);
    shell.keys("s");
    await shell.sees("Saved value-mismatch-google_compute_router_nat-edge.md");
    shell.keys("q");
    await assertRestored(shell, [0, 1]);
    assert.is(cli([join(shell.home, "value-mismatch-google_compute_router_nat-edge.md")]).status, 1);
  }));

test("updates as a followed file grows", () =>
  withShell({}, async (shell) => {
    const [path, log] = [join(shell.home, "run.log"), textOf(NAT)];
    const cut = log.lastIndexOf("\n", log.indexOf("Modifying...")) + 1;
    writeFileSync(path, log.slice(0, cut));
    await shell.start("tflog-scan tui --follow run.log");
    await shell.sees(/Findings \(0\).*live/);
    appendFileSync(path, log.slice(cut));
    await shell.sees("the provider sent the old value");
    shell.keys("q");
    await assertRestored(shell, [1]);
  }));

test("shows tags, escape sequences and wide characters as text", () =>
  withShell({ width: 120 }, async (shell) => {
    const body = "{red-fg}tag{/} \x1b]2;retitled\x07 \x1b[8mconcealed 日本語 🎉 end";
    writeFileSync(
      join(shell.home, "odd.log"),
      new Log().begin().apply().request("PUT", PATH, body).response(200, "ok").end().text,
    );
    await shell.start("tflog-scan tui odd.log");
    await shell.sees("Requests (1)");
    shell.keys("2", "l", "z");
    await shell.sees(/\{red-fg\}tag\{\/\} \\x1b\]2;retitled\\x07 .*concealed 日本語 \?+ end/);
    assert.not.match(shell.tmux("display", "-p", "#{pane_title}"), "retitled");
  }));

test("says in one line that it needs a terminal", () => {
  const { status, stdout, stderr } = cli(["tui", NAT]);
  assert.equal([status, stdout], [2, ""]);
  assert.match(stderr, /^tflog-scan: the interactive view needs a terminal\..*\n$/);
});

test.run();
