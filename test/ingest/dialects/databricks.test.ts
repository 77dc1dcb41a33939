import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseBody } from "../../../src/api/body/document.js";
import { scanText } from "../../support/scan.js";
import { eventsOf, framed, trafficOf } from "../framing/framings.js";
import { FORMATS, SENT } from "./formats.js";

test("redacted or shortened values are omitted from the body, which is marked incomplete", () => {
  const logged = {
    name: "a",
    token: "**REDACTED**",
    note: "abc... (22 more bytes)",
    ports: [1, "... (9 additional elements)"],
  };
  const [{ request }] = eventsOf(framed([`PUT /a\n> ${JSON.stringify(logged)}\n< HTTP/2.0 200 OK`]));
  assert.equal(parseBody(request.body), { json: { name: "a" }, complete: false });
});

test("a call that ends in a transport error has no response", () => {
  assert.equal(trafficOf(framed(["GET /a\n< Error: connection refused"])), ["GET /a"]);
});

test("request lines are read although their > prefix looks like a Markdown quote", async () => {
  const [exchange] = (await scanText(framed(FORMATS.databricks.messages))).exchanges;
  assert.equal([JSON.parse(exchange.request_body), exchange.status], [JSON.parse(SENT), 201]);
});

test("a body that is a stream counts as not logged", async () => {
  const { exchanges } = await scanText(framed(["POST /a\n> <http.RoundTripper>\n< HTTP/2.0 200 OK"]));
  assert.equal(
    exchanges.map(({ request_body_state: state, status }) => [state, status]),
    [["unlogged", 200]],
  );
});

test.run();
