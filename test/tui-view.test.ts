import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Exploration } from "../src/tui/data/exploration.js";
import { BINDINGS, bindingsOn } from "../src/tui/keys.js";
import { Log, PATH } from "./support/logs.js";
import { until } from "./support/process.js";
import { sample, textOf } from "./support/samples.js";
import { scanText, sourceOf } from "./support/scan.js";
import { driver, openSample, openText } from "./support/tui.js";

const NAT = "google-nat-colour";
const ERRORS = "google-errors-and-vanished";

test("a finding shows its four values, the faulty step, the advice, and both bodies at the field", async () => {
  const ui = await openSample(NAT);
  assert.match(ui.text(), /planned +false.*\n +✗ sent +true.*\n.*\n +returned +true.*\n.*\n +stored +true/);
  assert.match(ui.text(), "try a newer version");
  assert.equal(ui.marked(), ['"enableDynamicPortAllocation": true,', '"enableDynamicPortAllocation": true,']);
});

test("Enter leads from any evidence to its line, and Esc comes back to the same row", async () => {
  const ui = await openSample(NAT);
  assert.match(ui.press("enter", "enter").selected(), /^ 461 /);
  assert.match(ui.press("escape").selected(), "✗ sent");
  assert.match(ui.press("k", "enter").selected(), /^ 347 .*enable_dynamic_port_allocation/);
  assert.match(ui.press("escape", "l", "l", "enter").selected(), /^ 585 /);
});

test("evidence in a given plan is named and not shown", async () => {
  const ui = await openSample("google-nat-saved-plan", { width: 200 });
  assert.match(ui.press("enter", "k", "enter").text(), /That is in .*plan\.json/);
});

test("harmless findings are a key away, and the selection stays", async () => {
  const ui = (await openSample(ERRORS)).press("j");
  const [selected, hidden] = [ui.selected(), Number(/(\d+) harmless hidden/.exec(ui.text())[1])];
  assert.match(ui.press("a").text(), `Findings (${4 + hidden})`);
  assert.is(ui.selected(), selected);
  assert.match(ui.press("a").text(), "Findings (4)");
});

for (const [title, config] of [
  ["lowers a rule to info", { severities: { "api-error": "info" } }],
  ["ignores a rule", { ignore: [{ rule: "retry", reason: "Expected." }] }],
  [
    "raises a rule and ignores it",
    { severities: { retry: "error" }, ignore: [{ rule: "retry", reason: "Expected." }] },
  ],
]) {
  test(`a shows what --all does when the configuration ${title}`, async () => {
    const listed = async (all) => {
      const ui = (await openSample(ERRORS, { options: { config, all } })).press("a");
      return ui.data.findings.shown.map(({ severity, rule, address }) => `${severity} ${rule} ${address}`).sort();
    };
    assert.equal(await listed(false), await listed(true));
  });
}

test("the summary says what could not be checked", async () => {
  assert.match((await openSample("google-nat-logfile")).press("G").text(), "No plan is at hand");
});

for (const [tab, words, narrowed, whole] of [
  ["1", "API- spare", "Findings (1)", "Findings (4)"],
  ["2", "post 400", "Requests (1)", "Requests (20)"],
  ["3", "failed", "Resources (4)", "Resources (8)"],
]) {
  test(`typing "${words}" filters to ${narrowed}, and Esc clears it`, async () => {
    const ui = await openSample(ERRORS);
    assert.match(ui.press(tab, "/", ...words).text(), narrowed);
    assert.match(ui.press("enter").text(), narrowed);
    assert.match(ui.press("escape").text(), whole);
  });
}

test("letters typed into a filter are no commands", async () => {
  const ui = (await openSample(NAT)).press("/", ..."qs2?");
  assert.not.ok(ui.view.hasQuit);
  assert.match(ui.text(), "Nothing matches");
  assert.ok(ui.press("C-c").view.hasQuit);
});

test("the diff sets a write against the read that follows its receipt", async () => {
  const log = new Log().begin().apply();
  log.request("PATCH", PATH, { size: 2, name: "w1", zones: ["a", "b"], gone: 1 }).response(202, { name: "job-7" });
  log.request("GET", PATH).response(200, { widget: { size: 3, name: "w1", zones: ["b", "a"], etag: "x" } });
  const text = (await openText(log.end().text)).press("2", "d").text();
  assert.match(
    text,
    /1 changed, 1 missing.*\n - size: 2\n \+ size: 3\n \? gone: 1 {2}\(not returned\)\n {3}name: "w1"\n {3}zones/,
  );
});

test("a resource's requests and its diff leave out those of its namesake in another unit", async () => {
  const inUnit = (unit, log) =>
    log.lines.map((line) => line.replace(/^\S{11}(\S{12})Z \[(\w+)\] +/, `$1 $2 [${unit}] terraform: TF_LOG: `));
  const read = (log, name, size) => log.request("GET", `/v1/widgets/${name}`).response(200, { size });
  const east = new Log().begin().apply().request("PATCH", "/v1/widgets/east1", { size: 2 }).response(202);
  const written = east.lines.length;
  const own = inUnit("east", read(east, "east1", 2).end());
  const other = inUnit("west", read(new Log().begin().apply(), "west1", 9).end());
  const ui = await openText(`${[...own.slice(0, written), ...other, ...own.slice(written)].join("\n")}\n`);
  assert.match(ui.press("3").selected(), "[east]");
  assert.equal(ui.text().match(/widgets\/\w+/g), ["widgets/east1", "widgets/east1"]);
  const late = await openText(`${[...own, ...other].join("\n")}\n`);
  assert.match(late.press("2", "d").text(), "0 changed, 0 missing");
});

test("the diff matches a form's names and values with those in XML", async () => {
  const ui = await openSample("aws-sqs-sse-not-sent", { width: 200, height: 50 });
  assert.match(
    ui.press("2", "/", ..."CreateQueue uploads", "enter", "d").text(),
    /\n {3}Attribute.VisibilityTimeout: "120"/,
  );
});

test("the timeline marks retries and failures, and can put the slowest first", async () => {
  const ui = (await openSample(ERRORS)).press("3");
  assert.match(ui.text(), /queue\[0\] +create +1.0s +━+r━+\n/);
  assert.match(ui.text(), /router.lab +create +361ms +━+✗\n/);
  assert.match(ui.press("o").selected(), "queue[0]");
});

test("the order by start comes back as it was, with several files", async () => {
  const first = new Log().begin().console("", "", "").apply("acme_widget.first", "Create").end();
  const second = new Log("2025-01-02T00:00:00Z").begin().apply("acme_widget.second", "Create").end();
  const data = new Exploration({});
  await data.read([first, second].map(({ text }, part) => ({ ...sourceOf(text, `${part}.log`), size: undefined })));
  const ui = driver(data).press("3");
  const before = ui.text();
  assert.match(before, /widget.first.*\n.*widget.second/);
  assert.is(ui.press("o", "o").text(), before);
});

test("search finds as one types, goes on, goes back, wraps, and says when nothing matches", async () => {
  const ui = (await openSample(NAT)).press("4");
  const lines = textOf(sample(NAT).paths[0]).split("\n");
  const hits = lines.flatMap((line, index) => (line.includes("Refreshing state") ? index + 1 : []));
  const at = (...keys) => Number.parseInt(ui.press(...keys).selected(), 10);
  assert.equal(
    [at("/", ..."refreshing STATE", "enter"), at("n"), at("N"), at("N")],
    [hits[0], hits[1], hits[0], hits.at(-1)],
  );
  assert.match(ui.press("/", ..."zzz").text(), 'no match for "zzz"');
});

test("the level filter keeps whole entries and the console, and search stays within it", async () => {
  const ui = (await openSample(NAT, { height: 120 })).press("4", "v", "v", "v");
  assert.match(ui.text(), /warn and up[\s\S]*\[WARN\][\s\S]*was cty.False, but now cty.True[\s\S]*Apply complete!/);
  assert.not.match(ui.text(), /\[INFO\]|\[DEBUG\]|HTTP\//);
  assert.match(ui.press("/", ..."User-Agent").text(), "no match");
});

test("a long path gives way to the filter and the search in the log's title", async () => {
  const ui = await openText(textOf(sample(NAT).paths[0]), { name: `${"/folder".repeat(30)}/apply.log` });
  assert.match(
    ui.press("4", "v", "/", ..."zzz").text(),
    /─ …(\/folder)+\/apply.log · debug and up · no match for "zzz" ─/,
  );
});

test("the resource filter keeps a resource's requests, which do not name it", async () => {
  const ui = (await openSample(NAT, { height: 200 })).press("4", "r", ..."compute_subnetwork.edge", "enter");
  assert.match(ui.text(), "GET /compute/v1/projects/demo/regions/us-west1/subnetworks/edge");
  assert.not.match(ui.text(), "GET /compute/v1/projects/demo/regions/us-west1/routers");
  assert.match(ui.press("escape").text(), "Log (642)");
});

test("a click picks a tab or a row, a second click opens it, and the wheel scrolls", async () => {
  const ui = await openSample(NAT);
  const mouse = (...gesture) => {
    ui.boxes();
    ui.view.mouse(...gesture);
    return ui.selected();
  };
  assert.match(mouse("click", 20, 0), / 86 GET/);
  assert.match(mouse("click", 10, 5), / 149 GET/);
  assert.match(mouse("wheeldown", 10, 5), / 461 PATCH/);
  assert.is(mouse("click", 10, 8).trim(), "{");
});

test("s saves a report that gives the finding again, and never overwrites a file", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const ui = await openSample(NAT, { folder });
  assert.match(ui.press("s", "s").text(), "Saved value-mismatch-google_compute_router_nat-edge-2.md");
  const saved = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  rmSync(folder, { recursive: true });
  assert.is(saved.length, 2);
  assert.equal(
    (await scanText(saved[0])).findings.map(({ cause }) => cause),
    ["sent-wrong"],
  );
  assert.match(ui.press("s").text(), "Not saved");
});

test("the help at 80×24 has every binding, and no key is bound twice on a screen", async () => {
  const text = (await openSample(NAT)).press("?").text();
  for (const { help } of BINDINGS) assert.match(text, help);
  for (const screen of ["Findings", "Requests", "Resources", "Log"]) {
    const keys = bindingsOn(screen).flatMap((binding) => binding.keys);
    assert.equal(keys, [...new Set(keys)]);
  }
});

test("log text is shown and not obeyed", async () => {
  const hostile = "{bold}\x1b]0;title\x07\x1b[8m\x9b2J\u202e";
  const log = new Log().begin().apply().request("PUT", `${PATH}/${hostile}`, hostile).response(400, hostile);
  const ui = await openText(log.console(`Error: ${hostile}`).end().text, { width: 200, height: 50 });
  for (const tab of "1234") {
    const painted = ui.press(tab).painted();
    assert.match(painted, "{bold}");
    assert.not.match(painted, /\x1b\]|\x1b\[8m|[\x07\x9b\u202e]/);
  }
});

test("fills while live input is read, and the end of the log is followed", async () => {
  const [data, chunks] = [new Exploration({}), new PassThrough()];
  const ui = driver(data);
  const reading = data.watch({ name: "<stdin>", chunks }, {});
  assert.match(ui.text(), "Still reading");
  const log = textOf(sample(NAT).paths[0]);
  const cut = log.indexOf("\n", log.indexOf("Modifications complete")) + 1;
  chunks.write(log.slice(0, cut));
  await until(() => ui.text().includes("✗ sent"), ui.text);
  assert.match(ui.press("4", "G").selected(), "Modifications complete");
  chunks.end(log.slice(cut));
  await reading;
  assert.match(ui.selected(), /^ 642 /);
  assert.match(ui.text(), "Findings (1)");
});

test.run();
