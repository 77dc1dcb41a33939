import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { bannered, CALL, dcl, REQUEST, RESPONSE } from "../dialects/formats.js";
import { framed, trafficOf } from "../framing/framings.js";

const asked = (dump) => bannered("Google API Request Details:", "REQUEST", dump);
const answered = (dump) => bannered("Google API Response Details:", "RESPONSE", dump);

test("a call that two layers log counts once", () => {
  const twice = [dcl("Request", "x1", REQUEST), asked(REQUEST), answered(RESPONSE), dcl("Response", "x1", RESPONSE)];
  assert.equal(trafficOf(framed([...twice, ...twice])), [...CALL, ...CALL]);
});

test("the same call made twice counts twice, even by two clients", () => {
  const log = framed([
    dcl("Request", "x1", REQUEST),
    dcl("Response", "x1", RESPONSE),
    asked(REQUEST),
    answered(RESPONSE),
  ]);
  assert.equal(trafficOf(log), [...CALL, ...CALL]);
});

test("a call that one layer logs keeps its response amid one that two log", async () => {
  const log = framed([
    dcl("Request", "x1", REQUEST),
    asked(REQUEST),
    asked("GET /other HTTP/1.1\n\n"),
    answered("HTTP/1.1 404 Not Found\n\n{}"),
    answered(RESPONSE),
    dcl("Response", "x1", RESPONSE),
  ]);
  assert.equal(
    (await scanText(log)).exchanges.map(({ path, status }) => `${path} ${status}`),
    ["/widgets 201", "/other 404"],
  );
});

test.run();
