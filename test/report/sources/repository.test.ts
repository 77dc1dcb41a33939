import { test } from "uvu";
import * as assert from "uvu/assert";
import { Repository } from "../../../src/report/sources/repository.js";
import { inFolder } from "../../support/redact.js";

const THING = 'resource "demo_thing" "one" {}\n';
const call = (name, source) => `module "${name}" {\n  tags = { source = "./elsewhere" }\n  source = "${source}"\n}\n`;
const FILES = {
  ".git/HEAD": "",
  "envs/prod/main.tf": `${call("net", "../../modules/net")}${call("far", "acme/far/demo")}${THING}`,
  "modules/net/main.tf": `${call("inner", "./inner")}${THING}`,
  "modules/net/inner/main.tf": `\n${THING}`,
};

function placeOf(finding, folder = "envs/prod", files = FILES) {
  const at = inFolder(files, () => new Repository().locate(finding), folder);
  return at && `${at.file}:${at.line}`;
}

test("follows an address through local modules, to a path from the repository's root", () => {
  assert.is(placeOf({ address: 'demo_thing.one["a.b"]' }), "envs/prod/main.tf:9");
  assert.is(placeOf({ address: 'module.net["x.y"].demo_thing.one[0]' }), "modules/net/main.tf:5");
  assert.is(placeOf({ address: "module.net.module.inner.demo_thing.one" }), "modules/net/inner/main.tf:2");
});

test("a downloaded module's resource is located at the module block, whatever Terraform printed", () => {
  const source = { file: ".terraform/modules/far/main.tf", line: 40 };
  assert.is(placeOf({ address: "module.far.demo_thing.one", source }), "envs/prod/main.tf:5");
});

test("the line that Terraform printed takes priority, with or without the configuration", () => {
  const source = { file: "../../modules/net/main.tf", line: 6 };
  assert.is(placeOf({ address: "module.net.demo_thing.one", source }), "modules/net/main.tf:6");
  assert.is(placeOf({ source }, "envs/prod", { ".git/HEAD": "", "envs/prod/apply.log": "" }), "modules/net/main.tf:6");
});

test("from the repository root, a root module is chosen only if it is the only match", () => {
  assert.is(placeOf({ address: "demo_thing.one" }, "."), "envs/prod/main.tf:9");
  assert.is(placeOf({ source: { file: "main.tf", line: 3 } }, "."), "envs/prod/main.tf:3");
  assert.is(placeOf({ address: "demo_thing.one" }, ".", { ...FILES, "envs/test/main.tf": THING }), undefined);
});

test("a Terragrunt unit's local source is followed", () => {
  const files = { ...FILES, "live/net/terragrunt.hcl": 'terraform {\n  source = "../../modules//net"\n}\n' };
  assert.is(placeOf({ address: "demo_thing.one", unit: "net" }, "live", files), "modules/net/main.tf:5");
});

test("blockOf gives a path from the working directory, and does not search other root modules", () => {
  const blockOf = (folder, module) =>
    inFolder(FILES, () => new Repository().blockOf({ address: "module.net.demo_thing.one" }, module), folder);
  assert.equal(blockOf("envs/prod"), { file: "../../modules/net/main.tf", line: 5 });
  assert.equal(blockOf(".", "envs/prod"), { file: "modules/net/main.tf", line: 5 });
  assert.is(blockOf("."), undefined);
});

test("a resource or file that is not in the repository has no location", () => {
  assert.is(placeOf({ address: "demo_thing.gone" }), undefined);
  assert.is(placeOf({ address: "urn:pulumi:dev::shop::demo:index:Thing::one" }), undefined);
  assert.is(placeOf({ source: { file: "../../../outside.tf", line: 1 } }), undefined);
});

test.run();
