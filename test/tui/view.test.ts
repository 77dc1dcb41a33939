import { test } from "uvu";
import * as assert from "uvu/assert";
import { widthOf } from "../../src/report/layout.js";
import { plain } from "../../src/tui/frame.js";
import { Log, PATH } from "../support/logs.js";
import { SAMPLES } from "../support/samples.js";
import { openSample, openText } from "../support/tui.js";

const NAT = "google-nat-colour";
const ERRORS = "google-errors-and-vanished";

for (const [tab, words, narrowed, whole] of [
  ["1", "API- address.spare", "Findings (1)", "Findings (4)"],
  ["2", "post status:400", "Requests (1)", "Requests (20)"],
  ["3", "failed", "Resources (4)", "Resources (8)"],
]) {
  test(`typing "${words}" filters to ${narrowed}, and Esc clears it`, async () => {
    const ui = await openSample(ERRORS);
    assert.match(ui.press(tab, "/", ...words).text(), narrowed);
    assert.match(ui.press("enter").text(), narrowed);
    assert.match(ui.press("escape").text(), whole);
  });
}

test("letters typed into a filter do not trigger commands", async () => {
  const ui = (await openSample(NAT)).press("/", ..."qs2?");
  assert.not.ok(ui.view.hasQuit);
  assert.match(ui.text(), "Nothing matches");
  assert.ok(ui.press("C-c").view.hasQuit);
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

test("escape sequences and tags in log text are shown as text", async () => {
  const hostile = "{bold}\x1b]0;title\x07\x1b[8m\x9b2J\u202e";
  const log = new Log().begin().apply().request("PUT", `${PATH}/${hostile}`, hostile).response(400, hostile);
  const ui = await openText(log.console(`Error: ${hostile}`).end().text, { width: 200, height: 50 });
  for (const tab of "1234") {
    const painted = ui.press(tab).painted();
    assert.match(painted, "{bold}");
    assert.not.match(painted, /\x1b\]|\x1b\[8m|[\x07\x9b\u202e]/);
  }
});

test("y copies the selection, and Y the whole pane", async () => {
  const long = "word ".repeat(30).trim();
  const ui = await openText(new Log().begin().apply().request("PUT", PATH, { long }).response(204).end().text);
  const copied = (...keys) => ui.press(...keys).view.copied;
  assert.match(copied("2", "y"), /^PUT \/v1\/widgets\/w1\n[\s\S]*"long"[\s\S]*\n204 after/);
  assert.is(copied("l", "j", "y"), `"long": "${long}"`);
  assert.is(copied("Y"), `{\n  "long": "${long}"\n}`);
  assert.match(ui.text(), "Sent 3 lines to the terminal's clipboard");
  assert.is(copied("3", "y"), "acme_widget.main");
  assert.is(copied("4", "y"), "2025-01-01T00:00:00.005Z [INFO]  Terraform version: 1.9.8");
});

const SECRET = "made-up-qz7xk4-wv9j";

function logWithSecret() {
  const log = new Log().begin().apply().request("PUT", `${PATH}/${SECRET}`, { password: SECRET, size: 2 });
  return log
    .response(400, { message: `Bad ${SECRET}` })
    .console(`Error: Bad ${SECRET}`)
    .end().text;
}

for (const [where, keys, missed] of [
  ["findings", "1/", "Nothing matches"],
  ["requests", "2/", "Nothing matches"],
  ["resources", "3/", "Nothing matches"],
  ["log", "4/", "no match"],
  ["log's filter", "4&", "No lines match"],
  ["log's resource filter", "4r", "No lines match"],
]) {
  test(`no part of a hidden secret is found in the ${where}`, async () => {
    const ui = await openText(logWithSecret());
    for (const guess of ["qz7", SECRET]) assert.match(ui.press(...keys, "C-u", ...guess, "enter").text(), missed);
    if (where === "resources") return;
    const shown = await openText(logWithSecret(), { options: { showSecrets: true } });
    assert.not.match(shown.press(...keys, ..."qz7").text(), missed);
  });
}

test("negating part of a secret excludes no rows, and a placeholder can be searched for", async () => {
  const ui = await openText(logWithSecret());
  assert.match(ui.press("2", "/", ..."!qz7", "enter").text(), "Requests (1)");
  assert.match(ui.press("4", "&", ..."password !qz7", "enter").text(), "Log (1)");
  assert.match(ui.press("escape", "/", ..."password redacted", "enter").selected(), '"password": "REDACTED-1"');
});

/** Every screen, with its first rows selected in turn and copied. */
function* tour(ui, rows) {
  ui.press("a");
  for (const tab of "123") {
    ui.press(tab, "H");
    for (let row = 0; row <= Math.min(ui.view.screen.count, rows); row++) {
      ui.view.press("y");
      yield ui.boxes();
      ui.view.press("j");
    }
  }
  yield ui.press("2", "d").boxes();
  yield ui.press("d", "/", ..."id", "enter").boxes();
  yield ui.press("4").boxes();
}

for (const name of [
  ERRORS,
  "aws-iam-access-denied",
  "aws-terragrunt-sg-silent",
  "azurerm-api-key-panic",
  "google-nat-json-log",
  "pulumi-doubled-records",
  "report-terragrunt-units",
]) {
  test(`every screen of ${name} fits 80×24`, async () => {
    for (const box of [...tour(await openSample(name), 2)].flat()) {
      assert.ok(box.top + box.height <= 24 && box.left + box.width <= 80 && box.lines.length <= box.height);
      assert.equal(
        box.lines.filter((line) => widthOf(plain(line).trimEnd()) > box.width),
        [],
      );
    }
  });
}

for (const { name, expected } of SAMPLES.filter((own) => own.expected.secrets?.length)) {
  test(`no screen of ${name} shows or copies a secret`, async () => {
    const ui = await openSample(name, { width: 400, height: 60 });
    const texts = [];
    const note = (boxes) => texts.push(...boxes.flatMap(({ lines }) => lines.map(plain)), ui.view.copied);
    for (const boxes of tour(ui, 1)) note(boxes);
    for (const log of ui.data.logs)
      for (let line = 1; line <= log.count; line++)
        if (expected.secrets.some((secret) => log.line(line).includes(secret)))
          texts.push(ui.data.lineText.of(log, line));
    const text = texts.join("\n");
    assert.equal(
      expected.secrets.filter((secret) => text.includes(secret)),
      [],
    );
  });
}

test.run();
