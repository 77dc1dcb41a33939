import { test } from "uvu";
import * as assert from "uvu/assert";
import { Scan } from "../src/scan/scan.js";
import { Timeline } from "../src/scan/stats.js";
import { ADDRESS, Log, PATH } from "./support/logs.js";
import { sample, textOf } from "./support/samples.js";
import { cli, pick, sourceOf } from "./support/scan.js";

const [THROTTLED] = sample("aws-healthy-update-throttled").paths;

async function statsOf(text) {
  const timeline = new Timeline();
  await new Scan({}, timeline).read([sourceOf(text)]);
  return timeline.stats();
}

test("times a change to its last response, and counts its retries and every poll", async () => {
  const log = new Log().begin().apply();
  const start = log.time;
  log.request("PATCH", PATH, { size: 2 }).response(429, { message: "slow down" });
  log.request("PATCH", PATH, { size: 2 }).response(200, { size: 2 });
  for (let poll = 0; poll < 6; poll++) log.request("GET", PATH).response(200, { size: 2 });
  const end = log.time;
  const { resources, types } = await statsOf(log.end().text);
  const expected = { address: ADDRESS, action: "Update", requests: 8, retries: 1, throttled: 1, failed: false };
  assert.equal(pick(resources[0], expected), expected);
  assert.ok(resources[0].duration_ms > end - start - 60 && resources[0].duration_ms <= end - start);
  const type = { type: "acme_widget", resources: 1, requests: 8, failed_requests: 1, throttled: 1 };
  assert.equal(pick(types[0], type), type);
});

test("counts a failed change once, though it is judged twice", async () => {
  const { resources } = await statsOf(textOf(sample("google-errors-and-vanished").paths[0]));
  assert.equal([resources.length, resources.filter(({ failed }) => failed).length], [8, 4]);
});

test("a change that its provider's crash ended counts as failed", async () => {
  const { resources } = await statsOf(textOf(sample("azurerm-api-key-panic").paths[0]));
  assert.ok(resources[0].failed);
});

test("prints the slowest resources, the types and the throttling, within 80 columns", () => {
  const { stdout, status } = cli(["stats", "--top", "2", THROTTLED]);
  assert.is(status, 0);
  assert.match(stdout, /RETRIES\naws_ssm_parameter.db_password +update +3.0s +6 +2\n.*\nand 8 more/);
  assert.match(stdout, /\naws_iam_policy +1 +2.7s +6 +653ms +2\n/);
  assert.match(stdout, "6 of 46 requests throttled");
  assert.ok(stdout.split("\n").every((line) => line.length <= 80));
});

test("gives the same JSON from a pipe, and exits 0 even on a failed run", () => {
  const [path] = sample("google-errors-and-vanished").paths;
  const [named, piped] = [cli(["stats", "-f", "json", path]), cli(["stats", "-f", "json"], { input: textOf(path) })];
  assert.equal([named.status, JSON.parse(named.stdout).requests], [0, 20]);
  assert.is(piped.stdout, named.stdout.replaceAll(path, "<stdin>"));
});

test("says so when the log has no clock and no requests", () => {
  const input = "a_b.c: Creating...\na_b.c: Creation complete after 3s [id=1]\n";
  const { stdout } = cli(["stats", "-q"], { input });
  assert.match(stdout, "The log gives no times");
  assert.match(stdout, "throttling cannot be seen");
});

test.run();
