// Uses a real PostgreSQL server, whose provider logs no requests. The server returns the date 2027-06-30 as "2027-06-30
// 00:00:00+00".
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { finished, shell, sideBySide } from "../support/process.js";
import { ADMIN_PASSWORD, PLUGINS, withPostgresql } from "./support/postgresql.js";
import { toolsEnv } from "./support/workspace.js";

/** conda-forge packages cyrilgdn/postgresql under this source address. */
const PROVIDER = `
terraform {
  required_providers {
    postgresql = { source = "registry.terraform.io/hashicorp/postgresql" }
  }
}
`;
const ROOT_MODULE = `${PROVIDER}
variable "port" {}
variable "admin_password" { sensitive = true }
variable "apps" {
  type = map(object({ connections = number, valid_until = optional(string, "infinity") }))
}

provider "postgresql" {
  host     = "127.0.0.1"
  port     = var.port
  username = "postgres"
  password = var.admin_password
  sslmode  = "disable"
}

module "app" {
  source   = "./app"
  for_each = var.apps
  name     = each.key
  app      = each.value
}
`;
const APP_MODULE = `${PROVIDER}
variable "name" {}
variable "app" {}

resource "postgresql_role" "owner" {
  name             = "\${var.name}_owner"
  login            = true
  connection_limit = var.app.connections
  valid_until      = var.app.valid_until
}
`;
const EXPIRIES = "SELECT rolname, rolvaliduntil FROM pg_roles WHERE rolcanlogin AND NOT rolsuper ORDER BY 1";

const spawning = sideBySide(test);

/** `verify(date)` applies the date to one of three instances, and returns the exit code, report and console output. */
function onServer(title, cli, body) {
  spawning(`${cli}: ${title}`, (folder) =>
    withPostgresql(async ({ port, query }) => {
      mkdirSync(join(folder, "app"));
      writeFileSync(join(folder, "main.tf"), ROOT_MODULE);
      writeFileSync(join(folder, "app/main.tf"), APP_MODULE);
      const env = { ...toolsEnv(), HOME: folder, TF_VAR_port: String(port), TF_VAR_admin_password: ADMIN_PASSWORD };
      const options = { cwd: folder, env };
      assert.is((await shell(`${cli} init -plugin-dir="${PLUGINS}"`, options)).stderr, "");
      const scan = async (args) => {
        const { status, stdout, stderr } = await finished(args, options);
        assert.not.match(stdout + stderr, ADMIN_PASSWORD);
        return { status, stderr, ...JSON.parse(stdout) };
      };
      const verify = (date) => {
        const billing = { connections: 20, valid_until: date };
        const apps = { billing, catalog: { connections: 25 }, orders: { connections: 95 } };
        writeFileSync(join(folder, "apps.tfvars.json"), JSON.stringify({ apps }));
        const apply = [cli, "apply", "-auto-approve", "-var-file=apps.tfvars.json"];
        return scan(["run", "--verify", "--save", "run.log", "-f", "json", "--", ...apply]);
      };
      await body({ verify, query, rescan: () => scan(["-f", "json", "run.log"]) });
    }),
  );
}

for (const cli of ["terraform", "tofu"]) {
  onServer("a healthy apply is clean", cli, async ({ verify, rescan }) => {
    const { status, stderr, findings, coverage } = await verify("infinity");
    assert.match(stderr, "tflog-scan: the plan after the apply is empty.\n");
    assert.equal([status, findings, coverage.changed_resources, coverage.requests], [0, [], 3, 0]);
    assert.equal(
      coverage.outcomes.map(({ command, outcome }) => `${command} ${outcome}`),
      ["apply succeeded", "plan succeeded"],
    );
    assert.equal((await rescan()).coverage, coverage);
    assert.is(coverage.verdict, "clean");
  });

  onServer(
    "a value that the server reformats is found, and the suggested fix removes the diff",
    cli,
    async (server) => {
      const { status, findings } = await server.verify("2027-06-30");
      assert.is(status, 1);
      assert.equal(
        findings.map(({ rule, address, attribute }) => [rule, address, attribute]),
        [["phantom-diff", 'module.app["billing"].postgresql_role.owner', "valid_until"]],
      );
      assert.equal(findings[0].source, {
        file: "app/main.tf",
        line: APP_MODULE.split("\n").findIndex((line) => line.startsWith("resource")) + 1,
      });
      assert.equal((await server.rescan()).findings, findings);

      const [{ stored, advice, remedy = "", details = [] }] = findings;
      const fixed = await server.verify(stored);
      assert.match(fixed.stderr, "tflog-scan: the plan after the apply is empty.\n");
      assert.equal([fixed.status, fixed.findings], [0, []]);
      assert.equal(await server.query(EXPIRIES), [
        "billing_owner|2027-06-30 00:00:00+00",
        "catalog_owner|infinity",
        "orders_owner|infinity",
      ]);

      // The finding suggests that same edit: change the variable, not the block that all three instances share.
      const words = [advice, remedy, ...details].join("\n");
      for (const part of ["var.app.valid_until", "3 instances", stored]) assert.match(words, part);
    },
  );
}

test.run();
