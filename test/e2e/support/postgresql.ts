import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as assert from "uvu/assert";
import { until } from "../../support/process.js";
import { TOOLS } from "./workspace.js";

const INSTALLED = `${TOOLS}-postgresql`;
const NOBODY = 65_534;
const run = promisify(execFile);

export const PLUGINS = join(INSTALLED, "plugins");
export const ADMIN_PASSWORD = "made-up-admin-9c2e61";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** PostgreSQL will not run as root, and other users may not have access to the checkout, so `nobody` gets a copy. */
function copyForNobody(home) {
  for (const part of ["bin", "lib", "share"])
    cpSync(join(INSTALLED, part), join(home, part), { recursive: true, verbatimSymlinks: true });
  chmodSync(home, 0o755);
  chownSync(join(home, "data"), NOBODY, NOBODY);
  return { bin: join(home, "bin"), user: { uid: NOBODY, gid: NOBODY } };
}

/** Gives `body` a new server on loopback: its port, and a function that returns the rows of a query. */
export async function withPostgresql(body) {
  assert.ok(existsSync(join(INSTALLED, "bin/postgres")), "PostgreSQL is not installed. Run .ci/install-tools.");
  const home = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  let stop = async () => {};
  try {
    mkdirSync(join(home, "data"));
    writeFileSync(join(home, "password"), ADMIN_PASSWORD, { mode: 0o644 });
    const { bin, user } = process.getuid() === 0 ? copyForNobody(home) : { bin: join(INSTALLED, "bin") };
    const options = { ...user, cwd: home, env: { PGPASSWORD: ADMIN_PASSWORD, TZ: "UTC" } };
    const initial = "-D data -U postgres -A scram-sha-256 --pwfile password -E UTF8 --locale C --no-sync";
    await run(join(bin, "initdb"), initial.split(" "), options);
    const port = await freePort();
    const address = ["-h", "127.0.0.1", "-p", String(port)];
    const server = spawn(join(bin, "postgres"), ["-D", "data", ...address, "-k", "", "-c", "fsync=off"], {
      ...options,
      stdio: ["ignore", "ignore", "pipe"],
    });
    const closed = once(server, "close");
    stop = () => server.kill("SIGINT") && closed;
    let serverLog = "";
    server.stderr.on("data", (text) => (serverLog += text));
    await until(
      () => serverLog.includes("ready to accept connections"),
      () => serverLog,
    );
    const query = async (sql) => {
      const { stdout } = await run(join(bin, "psql"), [...address, "-U", "postgres", "-XAtc", sql], options);
      return stdout.trim().split("\n");
    };
    await body({ port, query });
  } finally {
    await stop();
    rmSync(home, { recursive: true });
  }
}
