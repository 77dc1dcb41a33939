import { test } from "uvu";
import * as assert from "uvu/assert";
import { openSample } from "../../support/tui.js";

const NAT = "google-nat-colour";
const ERRORS = "google-errors-and-vanished";

test("a finding shows its four values, the faulty step, the advice, and both bodies at the field", async () => {
  const ui = await openSample(NAT);
  assert.match(ui.text(), /planned +false.*\n +✗ sent +true.*\n.*\n +returned +true.*\n.*\n +stored +true/);
  assert.match(ui.text(), /Try\s+a\s+newer\s+version/);
  assert.equal(ui.marked(), ['"enableDynamicPortAllocation": true,', '"enableDynamicPortAllocation": true,']);
});

test("a phantom diff shows its remedy", async () => {
  const ui = await openSample("plan-vault-ttl-seconds", { width: 120, height: 60 });
  assert.match(ui.text(), /ttl = "\d+"/);
});

test("Enter leads from any evidence to its line, and Esc comes back to the same row", async () => {
  const ui = await openSample(NAT);
  assert.match(ui.press("enter", "enter").selected(), /^ 461 /);
  assert.match(ui.press("escape").selected(), "✗ sent");
  assert.match(ui.press("k", "enter").selected(), /^ 347 .*enable_dynamic_port_allocation/);
  assert.match(ui.press("escape", "l", "l", "enter").selected(), /^ 585 /);
});

test("Enter on evidence in a --plan file names the file but does not show it", async () => {
  const ui = await openSample("google-nat-saved-plan", { width: 200 });
  assert.match(ui.press("enter", "k", "enter").text(), /Cannot show .*plan\.json/);
});

test("the a key toggles harmless findings, and keeps the selection", async () => {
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
  test(`the a key shows the same findings as --all when the configuration ${title}`, async () => {
    const listed = async (all) => {
      const ui = (await openSample(ERRORS, { options: { config, all } })).press("a");
      return ui.data.findings.listing.shown
        .map(({ severity, rule, address }) => `${severity} ${rule} ${address}`)
        .sort();
    };
    assert.equal(await listed(false), await listed(true));
  });
}

test("the last row has the verdict, which says when something could not be checked", async () => {
  const ui = await openSample("consul-service-meta-no-http", {
    options: { config: { ignore: [{ reason: "Known." }] } },
  });
  assert.match(ui.selected(), "≡ Summary: Nothing found, but");
});

test("the summary says what could not be checked", async () => {
  assert.match((await openSample("google-nat-logfile")).press("G").text(), "The log has no plan");
});

test.run();
