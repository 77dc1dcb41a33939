import { test } from "uvu";
import * as assert from "uvu/assert";
import { ENVELOPE, OBJECT, VALUES } from "../../../src/correlate/pairing/signals.js";
import { correlate } from "../attribution/correlate.js";
import { Scene } from "../attribution/scenes.js";

const asking = (...requests) => requests.reduce((log, request) => log.request(...request), new Scene());
const dump = (log, title, ...lines) => log.plugin(title, ...lines, "", "");
const azure = (log, kind, ...lines) => dump(log, `[DEBUG] AzureRM ${kind}: `, ...lines);

function withHeaders() {
  const log = new Scene();
  for (const name of ["a", "b"]) azure(log, "Request", `GET /w/${name} HTTP/1.1`, `X-Request-Id: request-${name}`);
  const banner = ["[DEBUG] Acme API Response Details:", "---[ RESPONSE ]-----"];
  return log.plugin(...banner, "HTTP/1.1 200 OK", "X-Request-Id: request-b/7", "", "-".repeat(53));
}

function withUrl() {
  const log = new Scene();
  for (const name of ["a", "b"]) azure(log, "Request", `GET /w/${name} HTTP/1.1`, "Host: api.test");
  return azure(log, "Response for https://api.test/w/b", "HTTP/2.0 200 OK", "Content-Length: 0");
}

function withTwoProviders() {
  const log = asking(["GET", "/w/a"]);
  const ofFirst = log.lines.length;
  log.request("GET", "/w/b").response(200, { size: 1 });
  log.lines = log.lines.map((line, at) => (at < ofFirst ? line.replace("-acme_", "-other_") : line));
  return log;
}

/** By the start of a signal's name: a log whose one response answers the second of its requests. */
const CASES = {
  "it is of the same provider": [withTwoProviders()],
  "it repeats the request's URL": [withUrl()],
  "it repeats the request's id header": [withHeaders()],
  "its status and shape": [asking(["GET", "/w/a"], ["DELETE", "/w/b"]).response(204)],
  "it names the request's object": [
    asking(["GET", "/networks/edge"], ["GET", "/routers/edge"]).response(200, {
      selfLink: "https://api.test/routers/edge",
      network: "https://api.test/networks/edge",
    }),
  ],
  "it is an operation on": [
    asking(["PATCH", "/networks/edge", {}], ["PATCH", "/routers/edge", {}]).response(200, {
      kind: "compute#operation",
      targetLink: "https://api.test/routers/edge",
      network: "https://api.test/networks/edge",
    }),
  ],
  "it has the name or id": [
    asking(["GET", "/deployments/api"], ["GET", "/maps/flags"]).response(200, {
      metadata: { name: "flags" },
      for: "api",
    }),
  ],
  "it repeats the request's values": [
    asking(["POST", "/w", { colour: "dark-red" }], ["POST", "/w", { colour: "sea-green" }]).response(200, {
      colour: "sea-green",
    }),
  ],
  "it holds the name": [
    asking(["POST", "/w", { name: "one" }], ["POST", "/w", { name: "two" }]).response(200, { arn: "arn:w:two" }),
  ],
  "it lacks the id": [
    asking(["GET", "/w/5b7c8aad-4031-44dc"], ["POST", "/filters", {}]).response(200, { expression: "x" }),
  ],
};

for (const signal of [...ENVELOPE, ...OBJECT, ...VALUES]) {
  test(`pairs by this, and not without it: ${signal.name}`, async () => {
    const [, [log]] = Object.entries(CASES).find(([start]) => signal.name.startsWith(start));
    const isPaired = async () => {
      const [, second] = (await correlate(log.text)).exchanges;
      return second.response !== undefined && second.pairing !== "guessed";
    };
    assert.ok(await isPaired());
    const { weigh } = signal;
    signal.weigh = () => 0;
    try {
      assert.not(await isPaired());
    } finally {
      signal.weigh = weigh;
    }
  });
}

test("a collection answers the read of it, though it holds what a waiting create sent", async () => {
  const log = asking(["POST", "/tags", { column: "column13" }], ["GET", "/tags"]).response(200, {
    tags: [{ column: "column13" }],
  });
  assert.equal(
    (await correlate(log)).exchanges.map(({ response }) => response?.status),
    [undefined, 200],
  );
});

test("keeps the reasons on the exchange", async () => {
  const [, { pairedBy }] = (await correlate(withHeaders())).exchanges;
  assert.equal(pairedBy, ["it repeats the request's id header"]);
});

test.run();
