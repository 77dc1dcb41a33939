import { test } from "uvu";
import * as assert from "uvu/assert";
import { exchangeHas, exchangeQuery, matchesIn, serviceOf } from "../../../src/report/search/exchange.js";
import { Log, PATH } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

const log = new Log().begin().apply();
log
  .request("PUT", `${PATH}?zone=us%2Dwest1`, '{"size":2,"password":"made-up-qz7xk4"}')
  .response(409, { code: "Busy", id: "job-7" });
log.request("GET", PATH).response(200, { size: 3, id: "job-7" });
const scanned = scanText(log.end().text);

for (const [text, methods] of [
  ["job-7", "PUT GET"],
  ["us-west1", "PUT"],
  ['"size":3', "GET"],
  ["request:size", "PUT"],
  ["response:size", "GET"],
  ["header:content-type !body:content-type", "PUT GET"],
  ["status:4xx|500", "PUT"],
  ["error:busy", "PUT"],
  ["resource:acme_widget !method:put", "GET"],
  ["qz7", ""],
  ["password*qz7", ""],
  ["!qz7", "PUT GET"],
]) {
  test(`${text} finds ${methods || "nothing"}`, async () => {
    const found = (await scanned).exchanges.filter((record) => exchangeQuery(text).holds(exchangeHas(record)));
    assert.is(found.map(({ method }) => method).join(" "), methods);
  });
}

test("lists where each term matches, except in the parts that the row shows", async () => {
  const matches = matchesIn((await scanned).exchanges[0], exchangeQuery("method:put job-7 zone"));
  assert.equal(
    matches.map(({ part, line }) => `${part} ${line.trim()}`),
    [`URL ${PATH}?zone=us%2Dwest1`, 'response body "id": "job-7"'],
  );
});

test("takes the service from the host where the log names none", () => {
  const origins = ["https://compute.example.com", "//api.example.com", "//127.0.0.1:8443", "//localhost"];
  assert.equal(
    origins.map((origin) => serviceOf({ service: null, origin })),
    ["compute", "example", "", ""],
  );
});

test.run();
