import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const OWN_PATH = "/v1/racks/r1";

/** A rack is written and read back, while a write to `otherPath` by a resource of another type is under way. */
async function changedFields(otherPath, otherEndsFirst) {
  const log = new Log()
    .begin()
    .apply("acme_shelf.top")
    .request("PUT", otherPath, { shelves: ["top"] });
  log.apply("acme_rack.main").request("PUT", OWN_PATH, { limit: 400 }).response(204).response(204);
  if (otherEndsFirst) {
    log.console("acme_shelf.top: Modifications complete after 1s").plugin("still at work");
    log.time += 10_000;
  }
  const { findings } = await scanText(log.request("GET", OWN_PATH).response(200, { limit: 100 }).end().text);
  return findings.map(({ field }) => field);
}

for (const otherEndsFirst of [false, true])
  test(`a value that ${otherEndsFirst ? "a finished" : "an open"} change may have overwritten is not blamed on the API`, async () => {
    assert.equal(await changedFields("/v1/racks/r2", otherEndsFirst), ["limit"]);
    assert.equal(await changedFields(OWN_PATH, otherEndsFirst), []);
  });

test("a write's own response accuses the API only if no other request was waiting", async () => {
  const fieldsOf = async (isAlone) => {
    const log = new Log().begin().apply("acme_rack.main").request("PUT", OWN_PATH, { key: "r1", colour: "red" });
    if (!isAlone) log.request("GET", "/v1/sites/4711").response(200, { id: 4711 });
    const { findings } = await scanText(log.response(200, { key: "r1", colour: "blue" }).end().text);
    return findings.map(({ field }) => field);
  };
  assert.equal([await fieldsOf(true), await fieldsOf(false)], [["colour"], []]);
});

test("a create is not judged by a response that has another name", async () => {
  const fieldsOf = async (name) => {
    const log = new Log().begin().apply("acme_rack.main", "Create");
    log.request("POST", "/v1/racks", { name: "north", colour: "red" }).response(200, { name, colour: "blue" });
    return (await scanText(log.end().text)).findings.map(({ field }) => field);
  };
  assert.equal([await fieldsOf("north"), await fieldsOf("south")], [["colour"], []]);
});

test.run();
