import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fileSource } from "../src/ingest/input/source.js";
import { bodyLines } from "../src/report/body-text.js";
import { Scan } from "../src/scan/scan.js";
import { exchangeOf, rowOf } from "../src/tui/data/exchange-row.js";
import { Exploration } from "../src/tui/data/exploration.js";
import { LogText } from "../src/tui/data/log-text.js";
import { plain } from "../src/tui/frame.js";
import { lineOfField } from "../src/tui/screens/field-line.js";
import { Listing } from "../src/tui/state/listing.js";
import { Log } from "./support/logs.js";
import { SAMPLES, sample } from "./support/samples.js";
import { openSample, openText } from "./support/tui.js";

/** Every screen, with each of its rows selected in turn. */
function* tour(ui) {
  ui.press("a");
  for (const tab of "123") {
    ui.press(tab);
    for (let row = 0; row <= Math.min(ui.view.screen.count, 25); row++) yield ui.press("j").boxes();
  }
  yield ui.press("2", "d").boxes();
  yield ui.press("4").boxes();
}

test("a file whose lines end in CR has the same lines in the view", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  writeFileSync(join(folder, "cr.log"), new Log().begin().apply().end().text.replaceAll("\n", "\r"));
  const data = new Exploration({});
  await data.read([await fileSource(join(folder, "cr.log"))]);
  assert.match(data.logs[0].line(2), /^\S+ \[DEBUG\] [^\r]+$/);
  rmSync(folder, { recursive: true });
});

for (const { name, paths, options, expected } of SAMPLES) {
  test(`the messages of ${name} are read again as the scan saw them`, async () => {
    const exchanges = [];
    await new Scan(options, { exchange: (exchange) => exchanges.push(exchange) }).read(
      await Promise.all(paths.map(fileSource)),
    );
    const { data } = await openSample(name);
    const shape = (exchange) =>
      [exchange?.request, exchange?.response].map((message) => [
        message?.headers,
        message?.body.text,
        message?.body.state,
      ]);
    assert.is(data.requests.all.length, exchanges.length);
    for (const exchange of exchanges) {
      const again = exchangeOf(rowOf(exchange), data.logNamed(exchange.request.at.file), data.redactor.finder);
      assert.equal(shape(again), shape(exchange), `line ${exchange.request.at.line}`);
    }
  });

  test(`every screen of ${name} fits 80×24`, async () => {
    for (const box of [...tour(await openSample(name))].flat()) {
      assert.ok(box.top + box.height <= 24 && box.left + box.width <= 80 && box.lines.length <= box.height);
      assert.equal(
        box.lines.filter((line) => plain(line).trimEnd().length > box.width),
        [],
      );
    }
  });

  if (!expected.secrets?.length) continue;
  test(`no screen of ${name} shows a secret`, async () => {
    const ui = await openSample(name, { width: 5_000, height: 500 });
    const frames = [...tour(ui)];
    for (let line = 0; line < ui.view.log.count; line += ui.view.log.page) frames.push(ui.press("pagedown").boxes());
    const text = frames
      .flat()
      .flatMap(({ lines }) => lines)
      .join("\n");
    assert.equal(
      expected.secrets.filter((secret) => text.includes(secret)),
      [],
    );
  });
}

test("a secret that go-plugin cut in two is hidden in both lines", async () => {
  const secret = "made-up-5f1c9e7a-secondhalf-77d0";
  const body = `{"padding":"${"x".repeat(65_536 - 38)}","password":"${secret}","rest":"tail"}`;
  const log = new Log().begin().plugin(`password=${secret}`, body.slice(0, 65_536), body.slice(65_536)).end();
  assert.match(log.lines.at(-2), /: [^"]*secondhalf/);
  assert.not.match(log.lines.at(-2), secret);
  const text = (await openText(log.text, { width: 200 })).press("4").text();
  assert.match(text, 'tail"}');
  assert.not.match(text, "secondhalf");
});

test("--show-secrets shows them", async () => {
  const name = "google-healthy-create";
  const [secret] = sample(name).expected.secrets;
  for (const showSecrets of [true, false]) {
    const ui = await openSample(name, { width: 400, options: { showSecrets } });
    assert.match(ui.press("4", "/", ...secret, "enter").selected(), showSecrets ? secret : "REDACTED-");
  }
});

test("a log's lines are found by number, whatever the chunks and characters", () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => (index % 7 ? `línea ${index} 日本` : ""));
  lines[9_000] = "x".repeat(200_000);
  const [log, bytes] = [new LogText("test.log"), Buffer.from(`${lines.join("\n")}\nunfinished`)];
  for (let at = 0; at < bytes.length; at += 4_099) {
    log.append(bytes.subarray(at, at + 4_099));
    assert.is(log.line(log.count), lines[log.count - 1]);
  }
  log.end();
  assert.equal(
    Array.from({ length: log.count }, (_, index) => log.line(index + 1)),
    [...lines, "unfinished"],
  );
});

test("a list keeps its order and its selection while it grows and is filtered in slices", () => {
  const listing = new Listing((one, other) => one - other, String);
  for (let item = 10; item < 5_000; item++) listing.add(item);
  listing.move(4_767);
  listing.add(3);
  assert.is(listing.selected, 4_777);
  listing.filter("777");
  listing.add(777.5);
  assert.ok(listing.isBusy);
  listing.work(Number.POSITIVE_INFINITY);
  assert.equal([listing.shown, listing.selected], [[777, 777.5, 1_777, 2_777, 3_777, 4_777], 4_777]);
});

for (const [body, field, line, isExact] of [
  ['{"on":0,"rules":[{"on":1},{"on":2}]}', "rules[1].on", '"on": 2', true],
  ['{"rules":[{"on":1}]}', "rules[0].off", "{", false],
  ['{"tags":[{"Key":"team","Value":"x"}]}', "tags.team", '"Key": "team",', true],
  ["Action=Put&Rule.1.Port=22&Rule.2.Port=80", "Rule.2.Port", "Rule.2.Port=80", true],
  ["<R><Port>1</Port><Rule><Port>2</Port></Rule></R>", "Rule.Port", "<Port>2</Port>", true],
]) {
  test(`finds ${field} in ${body}`, () => {
    const lines = bodyLines(body);
    const [index, exact] = lineOfField(lines, field);
    assert.equal([lines[index].trim(), exact], [line, isExact]);
  });
}

test.run();
