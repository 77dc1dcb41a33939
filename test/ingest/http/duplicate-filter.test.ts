import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { bannered, CALL, dcl, REQUEST, RESPONSE } from "../dialects/formats.js";
import { framed, trafficOf } from "../framing/framings.js";

const requestDump = (dump) => bannered("Google API Request Details:", "REQUEST", dump);
const responseDump = (dump) => bannered("Google API Response Details:", "RESPONSE", dump);

test("a call that two layers log counts once", () => {
  const twice = [
    dcl("Request", "x1", REQUEST),
    requestDump(REQUEST),
    responseDump(RESPONSE),
    dcl("Response", "x1", RESPONSE),
  ];
  assert.equal(trafficOf(framed([...twice, ...twice])), [...CALL, ...CALL]);
});

test("the same call made twice counts twice, even by two clients", () => {
  const log = framed([
    dcl("Request", "x1", REQUEST),
    dcl("Response", "x1", RESPONSE),
    requestDump(REQUEST),
    responseDump(RESPONSE),
  ]);
  assert.equal(trafficOf(log), [...CALL, ...CALL]);
});

test("a call logged once keeps its response when it overlaps a call logged twice", async () => {
  const log = framed([
    dcl("Request", "x1", REQUEST),
    requestDump(REQUEST),
    requestDump("GET /other HTTP/1.1\n\n"),
    responseDump("HTTP/1.1 404 Not Found\n\n{}"),
    responseDump(RESPONSE),
    dcl("Response", "x1", RESPONSE),
  ]);
  assert.equal(
    (await scanText(log)).exchanges.map(({ path, status }) => `${path} ${status}`),
    ["/widgets 201", "/other 404"],
  );
});

test.run();
