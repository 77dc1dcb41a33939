import { test } from "uvu";
import * as assert from "uvu/assert";
import { requestSubjectOf } from "../../../src/correlate/pairing/request-subject.js";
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

/** By what shows it: a log whose one response answers the second of its requests. */
const CASES = {
  "it is of the same provider": [withTwoProviders()],
  "the response repeats the request's URL": [withUrl()],
  "the response repeats the request's id header": [withHeaders()],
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
  "it shows another object than the first asks for": [
    asking(["GET", "/w/4711"], ["GET", "/filters/current"]).response(200, { id: 4712 }),
  ],
  "it has the id of a read, though a create of another name shares its values": [
    asking(["POST", "/w", { name: "new", size: 20, tier: "gold" }], ["GET", "/w/17"]).response(200, {
      id: 17,
      name: "old",
      size: 20,
      tier: "gold",
    }),
  ],
  "it has the fields of one of two creates of one name": [
    asking(["POST", "/racks", { name: "a-1", slots: 4 }], ["POST", "/w", { name: "a-1", size: 2 }]).response(200, {
      id: 5,
      name: "a-1",
      size: 2,
    }),
  ],
};

for (const [evidence, [log]] of Object.entries(CASES)) {
  test(`pairs a response with the second request, because ${evidence}`, async () => {
    const [first, second] = (await correlate(log.text)).exchanges;
    assert.equal([first.response, second.isReliable, second.response !== undefined], [undefined, true, true]);
  });
}

test("a response about another object answers no request, even the only one", async () => {
  const statusOf = async (id) =>
    (await correlate(asking(["GET", "/w/4711"]).response(200, { id }))).exchanges[0].response?.status;
  assert.equal([await statusOf(4711), await statusOf(4712)], [200, undefined]);
});

test("a response that is left over is a guess if it shows an object that the request has nothing of", async () => {
  const pairingOf = async (left) => {
    const log = asking(["POST", "/w", { colour: "dark-red" }], ["POST", "/racks", { slots: 40 }]);
    log.response(200, left).response(200, { id: 2, slots: 40 });
    return (await correlate(log)).exchanges[0].pairing;
  };
  assert.equal([await pairingOf({ done: "yes" }), await pairingOf({ id: 1, size: 3 })], ["elimination", "guessed"]);
});

test("the last candidate among parallel requests is a guess if it is a write that the response has nothing of", async () => {
  const pairingOf = async (returned) => {
    const log = asking(["GET", "/w/4711"], ["POST", "/filters", { colour: "dark-red" }]).response(200, returned);
    return (await correlate(log.text)).exchanges[1].pairing;
  };
  assert.equal(
    [await pairingOf({ id: 4712, colour: "dark-red" }), await pairingOf({ id: 4712 })],
    ["content", "guessed"],
  );
});

test("a GraphQL result answers the query that has its field", async () => {
  const query = (field) => ["POST", "/graphql", { query: `query { ${field} { size } }` }];
  const log = asking(query("racks"), query("widgets")).response(200, { data: { widgets: [] } });
  const [first, second] = (await correlate(log.text)).exchanges;
  assert.equal([first.response, second.isReliable], [undefined, true]);
});

test("an earlier response's shape rules a request out", async () => {
  const log = asking(["GET", "/w/1/usage"]).response(200, { bytes: 1 });
  log.request("GET", "/w/2/usage").request("GET", "/limits").response(200, { most: 5 });
  assert.equal(
    (await correlate(log)).exchanges.map(({ response }) => response?.status),
    [200, undefined, 200],
  );
});

test("guesses leave every request a response", async () => {
  const log = asking(["DELETE", "/w/a"], ["GET", "/racks"]).response(200, { kind: "racks" }).response(200, {});
  assert.equal(
    (await correlate(log)).exchanges.map(({ response }) => JSON.parse(response.body.text)),
    [{}, { kind: "racks" }],
  );
});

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
  assert.equal(pairedBy, ["the response repeats the request's id header"]);
});

test("a project's name is not taken for an object's id, whether or not it has a digit", () => {
  const subjectIn = (project) => {
    const path = `/v1/projects/${project}/widgets/w-17`;
    const { kind, ids } = requestSubjectOf({ method: "GET", path, query: "", call: {}, body: { text: "" } });
    return [kind, ids];
  };
  assert.equal(subjectIn("shop-4711"), subjectIn("shop"));
  assert.equal([subjectIn("shop")[1], subjectIn("4711")[1]], [["w-17"], ["4711", "w-17"]]);
});

test.run();
