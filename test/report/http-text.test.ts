import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderExchange, renderExchangeList } from "../../src/report/http-text.js";
import { styleOf } from "../../src/report/layout.js";
import { Log } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const scanned = scanText(
  new Log().begin().apply().request("POST", "/", { name: "w1", on: true }).response(400, "<E>no</E>").end().text,
);
const recordWith = async (changes) => ({ ...(await scanned).exchanges[0], ...changes });
const list = (records, width) => [...renderExchangeList(records, styleOf(width, false))].join("");
const THROTTLED = { service: "SQS", action: "CreateQueue", error_code: "ThrottlingException" };

test("a wide list has the method, the service and the error's code", async () => {
  assert.match(
    list([await recordWith(THROTTLED)], 200),
    /POST +SQS +CreateQueue 400 ThrottlingException +\d+ms acme_widget.main/,
  );
});

test("a narrow list gives the service in place of the method, and fits", async () => {
  const [, row] = list(
    [await recordWith({ ...THROTTLED, address: `module.a.acme_widget.${"b".repeat(40)}["key"]` })],
    80,
  ).split("\n");
  assert.match(row, /^ +5 SQS +CreateQueue +400 Throttling.*\["key"\]$/);
  assert.ok(row.length <= 80);
});

test("only a request in an unknown log format is marked with ~", async () => {
  assert.match(list([await recordWith({ unsure: true })], 80), /POST~[\s\S]*A ~ marks/);
  assert.not.match(list([await recordWith({})], 80), "~");
});

for (const [changes, words] of [
  [
    { signals: ["it names w1", "it came in time"] },
    "This request belongs to acme_widget.main, because it names w1 and it came in time.",
  ],
  [{ address: null }, "This request could not be matched to a resource."],
  [
    { pairing: "id", paired_by: [] },
    "This response was matched to the request because the log gives both the same id.",
  ],
  [{ pairing: "guessed" }, "This response could belong to a different request"],
  [{ unsure: true }, "may have been misread"],
]) {
  test(`the full view of an exchange says: ${words}`, async () => {
    assert.match(renderExchange(await recordWith(changes), styleOf(80, false)), words);
  });
}

test("JSON's names and values, and XML's tags and text, have their own colours", async () => {
  const tag = (name) => (text) => `${name}(${text})`;
  const text = renderExchange(await recordWith({}), {
    ...styleOf(80, false),
    cyan: tag("c"),
    green: tag("g"),
    yellow: tag("y"),
  });
  assert.match(text, 'c("name"): g("w1"),\n  c("on"): y(true)');
  assert.match(text, "c(<E>)g(no)c(</E>)");
});

test.run();
