import { test } from "uvu";
import * as assert from "uvu/assert";
import { consoleClassifier } from "../../../src/live/classifier.js";
import { redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

const URN = "urn:pulumi:dev::shop::acme:index/widget:Widget::main";
const step = (text) => `StepExecutor worker(1): ${text}`;
const applying = (operation = "create", preview = false) =>
  step(`applying step ${operation} on ${URN} (preview ${preview})`);
const displayed = (text) => `eventSink::Error(<{%reset%}>${text}<{%reset%}>)`;
const COMPLETE = "*** Update(preview=false) complete ***";
const time = (second) => `2026-03-09T10:00:${10 + second}.000000Z`;

const FORMATS = {
  glog: (msg, second) => `I0309 10:00:${10 + second}.000000    5120 update.go:18] ${msg}`,
  slog: (msg, second) => JSON.stringify({ time: time(second), level: "INFO", msg, v: 4 }),
  decrypted: (msg, second) =>
    JSON.stringify({
      level: "INFO",
      msg: msg.replace("worker(1)", "worker(%!d(float64=1))"),
      time: time(second),
      v: 4,
    }),
  unformatted: (msg, second) =>
    JSON.stringify({ time: time(second), level: "INFO", msg: "%s", "pulumi.log.arg0": msg, v: 4 }),
};

for (const [name, format] of Object.entries(FORMATS)) {
  const logOf = (...messages) => `${messages.map(format).join("\n")}\n`;
  const findingsOf = async (...messages) =>
    (await scanText(logOf(...messages))).findings.map(({ address, message, details }) => [address, message, details]);

  test(`${name}: a failed step is one finding, with the lines under its error`, async () => {
    const reason = "the script failed:\nthe seed file is empty";
    const failed = step(`step create on ${URN} failed with an error: ${reason}`);
    assert.equal(await findingsOf(applying(), displayed(reason), failed, displayed("update failed"), COMPLETE), [
      [URN, "the script failed:", ["the seed file is empty"]],
    ]);
  });

  test(`${name}: a list with a single error is reported as that error`, async () => {
    const failed = step(`step create on ${URN} failed with an error: 1 error occurred:\n\t* no such zone\n\n`);
    assert.equal(await findingsOf(applying(), failed, COMPLETE), [[URN, "no such zone", undefined]]);
  });

  test(`${name}: an invalid input is an error of its resource`, async () => {
    const reason = "acme:index/widget:Widget resource 'main' has a problem: no size";
    const check = `Provider[acme, 0xc0].Check(${URN}) executing (#olds=0,#news=1)`;
    assert.equal(await findingsOf(check, displayed(reason)), [[URN, reason, undefined]]);
  });

  test(`${name}: a good run has no finding wherever it is cut, and is cut off only inside a step`, async () => {
    const messages = [
      applying("create", true),
      applying(),
      `Provider[acme, 0xc0].Create(${URN}) failed: busy, and tried again`,
      step(`step create on ${URN} retired`),
      applying("delete"),
      `Provider[acme, 0xc0].Delete(${URN},w1) success`,
    ];
    const outcomes = [];
    for (let end = 1; end <= messages.length; end++) {
      const { findings, coverage } = await scanText(logOf(...messages.slice(0, end)));
      assert.equal(findings, []);
      outcomes.push(coverage.notes.some(({ code }) => code === "cut-off"));
    }
    assert.equal(outcomes, [false, true, true, false, true, false]);
  });

  test(`${name}: secret properties are hidden, and others are not`, async () => {
    const property = (text) => `Marshaling property for RPC[Provider[acme, 0xc0].Create(${URN}).inputs]: ${text}`;
    const log = logOf(
      property("password={plum-orchard-1}"),
      property("seed={&{{plum-orchard-2}}}"),
      property("pin=map[4dabf18193072939515e22adb298388d:1b47061264138c4ac30d75fd1eb44270 value:plum-orchard-3]"),
      property("label={pear-garden}"),
      displayed("refused plum-orchard-1, plum-orchard-2, plum-orchard-3 and pear-garden"),
    );
    for (const output of [JSON.stringify((await scanText(log)).findings), JSON.stringify(await redactText(log))]) {
      assert.not.match(output, "orchard");
      assert.match(output, "pear-garden");
    }
  });
}

test("a dump of azure-native in a JSON record is a request", async () => {
  const call = "GET https://api.example.test/widgets/w1";
  const rule = "=".repeat(53);
  const dump = `HTTP Request Begin ${call} ${rule}\nEmpty body\n${rule} HTTP Request End ${call}`;
  const { exchanges } = await scanText([applying(), dump].map(FORMATS.slog).join("\n"));
  assert.equal(
    exchanges.map(({ method }) => method),
    ["GET"],
  );
});

test("the engine's log entries are not console output, but another program's glog entries are", () => {
  const classify = consoleClassifier();
  const lines = ["Waited for 1s due to client-side throttling", applying()].map(FORMATS.glog);
  const error = [FORMATS.glog("defaultSink::Error(error: no stack selected)", 1), "Resources:"];
  assert.equal([...lines, ...error].map(classify), [lines[0], undefined, undefined, "Resources:"]);
});

test.run();
