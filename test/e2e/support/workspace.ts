import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { ROOT } from "../../support/samples.js";
import { StandIn } from "./stand-in.js";
import { withShell } from "./tmux.js";

export const TOOLS = process.env.TFLOG_SCAN_E2E_TOOLS ?? join(ROOT, "node_modules/.cache/e2e-tools");

const PROGRAMS = {
  tofu: join(TOOLS, "bin/tofu"),
  terraform: `${TOOLS}-terraform/bin/terraform`,
  terragrunt: `${TOOLS}-terragrunt/bin/terragrunt`,
};

export const CLIS = ["tofu", "terraform"];

/** Environment variables that put the real programs on the PATH and turn off their update checks. */
export function toolsEnv() {
  assert.ok(Object.values(PROGRAMS).every(existsSync), "A tool is not installed. Run .ci/install-tools.");
  const path = [...Object.values(PROGRAMS).map(dirname), process.env.PATH].join(delimiter);
  return { PATH: path, CHECKPOINT_DISABLE: "1", TF_CLI_CONFIG_FILE: "/dev/null", TG_TF_PATH: "tofu" };
}

export const TOKEN = "made-up-token-81c5e0d7";

/** Google 4.39.0 sends the old value when dynamic port allocation is turned off. */
const CONFIGURATION = `
terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google", version = "4.39.0" }
  }
}

provider "google" {
  project      = "demo"
  region       = "us-west1"
  access_token = "${TOKEN}"
}

variable "dynamic" {
  default = false
}

resource "google_compute_router_nat" "edge" {
  name                                = "edge"
  router                              = "edge"
  nat_ip_allocate_option              = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat  = "ALL_SUBNETWORKS_ALL_IP_RANGES"
  enable_endpoint_independent_mapping = false
  enable_dynamic_port_allocation      = var.dynamic
}
`;

/** Gives `body` a shell in a folder that `cli` has initialised, with a provider that talks to a fake API. */
export async function withWorkspace(body, cli = "tofu") {
  const { PATH: _, ...quiet } = toolsEnv();
  const api = new StandIn();
  const host = await api.listen();
  const env = {
    GOOGLE_COMPUTE_CUSTOM_ENDPOINT: `http://${host}/compute/v1/`,
    HTTPS_PROXY: `http://${host}`,
    HTTP_PROXY: `http://${host}`,
    GCE_METADATA_HOST: host,
    ...quiet,
    TF_CLI_ARGS_init: `-plugin-dir=${join(TOOLS, "plugins")}`,
  };
  const settings = { width: 100, height: 60, env, programs: PROGRAMS };
  try {
    await withShell(settings, async (shell) => {
      writeFileSync(join(shell.home, "main.tf"), CONFIGURATION);
      mkdirSync(join(shell.home, "temp"));
      const succeeds = async (command) => {
        await shell.start(`${command} > /dev/null`);
        assert.equal(await shell.codes(), [0], shell.transcript);
      };
      const resources = () => JSON.parse(readFileSync(join(shell.home, "terraform.tfstate"), "utf8")).resources;
      await succeeds(`export TMPDIR=$PWD/temp; ${cli} init`);
      await body({ shell, api, succeeds, resources });
    });
  } finally {
    api.close();
  }
}
