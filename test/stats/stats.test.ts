import { test } from "uvu";
import * as assert from "uvu/assert";
import { Scan } from "../../src/scan/scan.js";
import { Timeline } from "../../src/stats/stats.js";
import { Scene, widget } from "../correlate/attribution/scenes.js";
import { ADDRESS, Log, PATH } from "../support/logs.js";
import { sample, textOf } from "../support/samples.js";
import { cli, pick, sourceOf } from "../support/scan.js";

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

test("counts a failed change once, though it is checked twice", async () => {
  const { resources } = await statsOf(textOf(sample("google-errors-and-vanished").paths[0]));
  assert.equal([resources.length, resources.filter(({ failed }) => failed).length], [8, 4]);
});

test("a change that was interrupted by a provider crash counts as failed", async () => {
  const { resources } = await statsOf(textOf(sample("azurerm-api-key-panic").paths[0]));
  assert.ok(resources[0].failed);
});

test("prints the slowest resources, the types and the throttling, within 80 columns", () => {
  const { stdout, status } = cli(["stats", "--top", "3", THROTTLED]);
  assert.is(status, 0);
  assert.match(stdout, /parameter.db_password +update +3.0s +647ms +2.3s +- +6 +2\nand \d+ more/);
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

test("says so when the log has no times and no requests", () => {
  const { stdout } = cli(["stats", "-q"], { input: "a_b.c: Creating...\na_b.c: Creation complete\n" });
  assert.match(stdout, "The log gives no times");
  assert.match(stdout, "throttling cannot be detected");
});

/** In whole seconds: each line of a made-up log takes a few milliseconds. */
const seconds = (...times) => times.map((time) => Math.floor(time / 1000));

test("a throttled refresh determines a plan's duration, and its time counts as back-off", async () => {
  const log = new Scene().planning("acme_gadget.g", "acme_widget.w");
  log.request("GET", "/gadgets/g").after(5).response(200);
  for (const pause of [10, 20]) log.call("GET", "/widgets/w", undefined, 429).after(pause);
  const { runs, reads, types } = await statsOf(log.call("GET", "/widgets/w").end().text);
  assert.equal(
    reads.map(({ address, api_ms, backoff_ms }) => [address, ...seconds(api_ms, backoff_ms)]),
    [
      ["acme_widget.w", 0, 30],
      ["acme_gadget.g", 5, 0],
    ],
  );
  assert.equal([types[0].type, ...seconds(runs[0].wall_ms, runs[0].phases.at(-1).ms)], ["acme_widget", 35, 35]);
  assert.match(runs[0].advice, /^acme_widget.w spent 30.\ds backing off/);
});

test("the critical path follows dependencies through a local, and skips an unrelated resource", async () => {
  const log = new Scene()
    .begin()
    .vertex("acme_widget.w", "local.net (expand)")
    .vertex("local.net (expand)", "acme_net.n");
  log.applying("Create", "acme_net.n", "acme_gadget.g").request("POST", "/nets", {}).after(5).response(201);
  log.call("POST", "/gadgets", {}).applying("Create", "acme_widget.w").call("POST", "/widgets", { name: "w1" }, 202);
  for (let poll = 0; poll < 6; poll++) log.after(10).call("GET", "/widgets/w1");
  const { runs, resources } = await statsOf(log.end().text);
  assert.equal(
    runs[0].chain.map(({ address }) => address),
    ["acme_net.n", "acme_widget.w"],
  );
  assert.equal(seconds(resources[0].polling_ms), [60]);
  assert.match(runs[0].advice, "polling");
});

test("without time stamps, changes that overlap on the console are not added up", async () => {
  const lines = ["a_net.n: Creating...", "a_key.k: Creating...", "a_key.k: Creation complete after 2s"];
  lines.push("a_net.n: Creation complete after 12s", "a_vm.v: Creating...", "a_vm.v: Creation complete after 7m5s");
  const [{ wall_ms, estimated, chain }] = (await statsOf(`${lines.join("\n")}\n`)).runs;
  assert.equal([wall_ms, estimated, chain.map(({ address }) => address)], [437_000, true, ["a_net.n", "a_vm.v"]]);
});

test("requests with only a known resource type are timed separately from the resources", async () => {
  const log = new Scene().begin().applying("Update", widget(0), widget(1));
  log.rpc("r1", "PUT", "/widgets/7", {}, 503).after(40).rpc("r1", "PUT", "/widgets/7", {});
  const { resources, unassigned } = await statsOf(log.end().text);
  assert.equal(
    [resources.length, unassigned[0].address, ...seconds(unassigned[0].backoff_ms)],
    [2, "acme_widget.?", 40],
  );
});

test.run();
