import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log, planJson } from "./support/logs.js";
import { scanText } from "./support/scan.js";

const owners = ({ exchanges }) => exchanges.map(({ address }) => address);
const parallel = (...keys) =>
  keys.reduce((log, key) => log.apply(`acme_widget.w["${key}"]`, "Create"), new Log().begin());

test("responses that overtake each other are paired by what they name", async () => {
  const log = new Log().request("GET", "/w/a-1").request("GET", "/w/a-10").request("GET", "/w/b");
  log.response(404, { message: "Not Found" }).response(200, { name: "a-10" }).response(200, { name: "a-1" });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ status, pairing }) => [status, pairing]),
    [
      [200, "content"],
      [200, "content"],
      [404, "elimination"],
    ],
  );
});

test("responses that name nothing are marked as guesses", async () => {
  const log = new Log()
    .request("GET", "/w/a")
    .request("GET", "/w/b")
    .response(200, { size: 1 })
    .response(200, { size: 2 });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ pairing }) => pairing),
    ["guessed", "guessed"],
  );
});

test("a request goes to the resource whose planned name it holds whole", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "n-10" })
    .request("POST", "/widgets", { name: "n-1" });
  const plan = planJson(
    { address: 'acme_widget.w["x"]', after: { name: "n-1" } },
    { address: 'acme_widget.w["y"]', after: { name: "n-10" } },
  );
  assert.equal(owners(await scanText(log.end().text, { planJson: plan })), [
    'acme_widget.w["y"]',
    'acme_widget.w["x"]',
  ]);
});

test("without a plan, the longest key in the object's name decides", async () => {
  const log = parallel("web", "web-eu")
    .request("POST", "/widgets", { name: "hc-web-eu" })
    .request("POST", "/widgets", { name: "hc-web" });
  assert.equal(owners(await scanText(log.end().text)), ['acme_widget.w["web-eu"]', 'acme_widget.w["web"]']);
});

test("a request that fits two resources equally belongs to neither", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first" })
    .request("POST", "/widgets", { name: "second" });
  assert.equal(
    owners(await scanText(log.end().text)),
    [undefined, undefined].map(() => null),
  );
});

test("a method of an object is that object's, and not an idle resource's of another type", async () => {
  const log = new Log().begin().apply("acme_gadget.idle", "Create").apply("acme_widget.main", "Create");
  log.request("POST", "/widgets", { name: "w1" }).response(200).request("POST", "/widgets/w1/setLabels", {});
  assert.equal(owners(await scanText(log.end().text)), ["acme_widget.main", "acme_widget.main"]);
});

test("a later warning's values pick the resource's requests out of its siblings'", async () => {
  const log = parallel("x", "y")
    .request("POST", "/widgets", { name: "first", size: 700 })
    .request("POST", "/widgets", { name: "second", size: 900 });
  log.response(201, { name: "second", size: 512 }).response(201, { name: "first", size: 700 });
  log.warn([".size: was cty.NumberIntVal(900), but now cty.NumberIntVal(512)"], 'acme_widget.w["x"]');
  const report = await scanText(log.end().text);
  assert.equal([owners(report)[1], report.findings[0].cause], ['acme_widget.w["x"]', "api-changed"]);
});

test.run();
