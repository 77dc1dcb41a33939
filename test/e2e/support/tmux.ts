import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { until } from "../../support/process.js";
import { CLI } from "../../support/scan.js";

const PROMPT = "ready$";

/** A shell in its own tmux server, with the built `tflog-scan` on its PATH and none of our other environment. */
class Shell {
  home = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  private commands = 0;

  constructor({ cwd = undefined, width = 80, height = 24, env = {}, programs = {} } = {}) {
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`;
    writeFileSync(join(this.home, "tflog-scan"), launcher, { mode: 0o755 });
    for (const [name, path] of Object.entries(programs)) symlinkSync(path, join(this.home, name));
    const path = [this.home, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
    const variables = {
      HOME: this.home,
      PATH: path,
      HISTFILE: "",
      LANG: "C.UTF-8",
      TERM: "tmux-256color",
      PS1: `${PROMPT} `,
      ...env,
    };
    const shell = [
      "env",
      "-i",
      ...Object.entries(variables).map((entry) => entry.join("=")),
      "bash",
      "--norc",
      "--noprofile",
    ];
    this.tmux("new-session", "-d", "-x", String(width), "-y", String(height), "-c", cwd ?? this.home, ...shell);
  }

  tmux(...args) {
    return execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(this.home, "socket"), ...args], {
      encoding: "utf8",
    });
  }

  get screen() {
    return this.tmux("capture-pane", "-p");
  }

  /** The screen and its scrollback, with wrapped lines joined. */
  get transcript() {
    return this.tmux("capture-pane", "-p", "-J", "-S", "-");
  }

  /** Whether the alternate screen, a hidden cursor and mouse reports are on. */
  get modes() {
    return this.tmux("display", "-p", "#{alternate_on} #{?cursor_flag,0,1} #{mouse_any_flag}").trim();
  }

  keys(...keys) {
    this.tmux("send-keys", ...keys);
  }

  type(text) {
    this.keys("-l", text);
  }

  sees(pattern) {
    const matches = (text) => (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text));
    return until(
      () => matches(this.screen),
      () => `${pattern}\n${this.transcript}`,
    );
  }

  async start(command) {
    await this.sees(/ready\$\n*$/);
    this.type(command);
    this.keys("Enter");
  }

  /** Waits for the shell's prompt, and returns the exit codes of the last pipeline. */
  async codes() {
    const mark = `codes ${++this.commands}:`;
    await this.start(`echo ${mark} $\{PIPESTATUS[*]}`);
    const pattern = new RegExp(`^${mark} ([\\d ]+)$`, "m");
    await this.sees(pattern);
    return pattern.exec(this.screen)[1].split(" ").map(Number);
  }

  close() {
    this.tmux("kill-server");
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function withShell(settings, body) {
  const shell = new Shell(settings);
  try {
    await body(shell);
  } finally {
    shell.close();
  }
}
