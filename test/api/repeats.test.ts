import { test } from "uvu";
import * as assert from "uvu/assert";
import { repeatsIn } from "../../src/api/repeats.js";
import { exchange } from "../support/operations.js";

/** Each call is "METHOD path status", with the minute at which it is made if that matters. */
function repeats(...calls) {
  const exchanges = calls.map((call) => {
    const [method, path, status, minute = 0] = call.split(" ");
    const made = exchange(method, path, undefined, {}, { status: Number(status) });
    made.request.at.time = made.response.at.time = Number(minute) * 60_000;
    return made;
  });
  return repeatsIn(exchanges).map(({ kind, count, accepted }) => `${kind} ${count}${accepted ? " accepted" : ""}`);
}

for (const [name, calls, expected] of [
  ["throttled reads are a retry, and no poll", ["GET /a 429", "GET /a 429", "GET /a 200"], ["retry 2 accepted"]],
  ["reads that wait for a new object are a retry", ["GET /a 404", "GET /a 404", "GET /a 200"], ["retry 2 accepted"]],
  ["an existence check before a create is none", ["GET /a 404", "PUT /a 200", "GET /a 200"], []],
  ["equal reads are a poll", ["PUT /a 200", "GET /a 200", "GET /a 200", "GET /a 200"], ["poll 3"]],
  ["the reads around a write are none", ["GET /a 200", "PUT /a 200", "GET /a 200"], []],
  ["a loop may read before each write", ["PUT /a 409", "GET /b 404", "PUT /a 409", "PUT /a 409"], ["retry 3"]],
  ["a pause of five minutes is a back-off", ["PUT /a 409 0", "PUT /a 409 5"], ["retry 2"]],
  ["after 25 minutes the call is a new one", ["PUT /a 409 0", "PUT /a 409 25"], []],
])
  test(name, () => assert.equal(repeats(...calls), expected));

test.run();
