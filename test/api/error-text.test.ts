import { test } from "uvu";
import * as assert from "uvu/assert";
import { readApiText, withoutRequestIds } from "../../src/api/error-text.js";

const CASES = [
  [
    "making: operation error S: Put, https response error StatusCode: 403, RequestID: 1, api error No.Way: Go away",
    403,
    "No.Way",
    "Go away",
  ],
  ["making: StatusCode: 400, RequestID: a-1, BusyException: Try later", 400, "BusyException", "Try later"],
  ["making (w-1): InvalidSize: It is odd status code: 400, request id: 1", 400, "InvalidSize", "It is odd"],
  ["Error making: googleapi: Error 409: It exists., alreadyExists", 409, "alreadyExists", "It exists."],
  ["Error waiting for Making: Error code 9, message: It is not ready", undefined, undefined, "It is not ready"],
  ['Failure sending request: StatusCode=409 -- Code="Busy" Message="Wait for \\"a\\""', 409, "Busy", 'Wait for "a"'],
  ["unexpected status 400 (400 Bad Request) with error: BadSize: It is odd", 400, "BadSize", "It is odd"],
  ["404-NotThere Service: A Error Message: It is not OPC request ID: 1", 404, "NotThere", "It is not"],
  ["400-BadSize, It is odd Suggestion: Fix it", 400, "BadSize", "It is odd"],
  ["making: rpc error: code = NotFound desc = No such zone", undefined, "NotFound", "No such zone"],
  ['got HTTP/1.1 422 Nope Server: a {"code": "bad_size", "message": "It is odd"}', 422, "bad_size", "It is odd"],
  ["POST https://api.example.test/a: 422 Validation Failed", 422],
  ["reading: [401] Bad token", 401],
  ["failed: 502 Bad Gateway", 502],
  ["[SDKError] Code=Limit.Size, Message=It is odd, RequestId=1", undefined, "Limit.Size", "It is odd"],
  // No API has answered in these.
  ["running the script: exit status 404"],
  ["the size must be under 500"],
  ["cannot read 404-page.html"],
  ["cannot reach https://example.test:443: no route"],
  ["plugin.(*GRPCProvider).ReadResource: rpc error: code = Unknown desc = bad"],
  ["rpc error: code = Unavailable desc = transport is closing"],
];

for (const [summary, status, code, message] of CASES) {
  test(summary, () => {
    const read = readApiText({ summary, detail: "" });
    assert.equal([read.status, read.code, read.message], [status, code, message]);
  });
}

test("request ids are taken out, and an object's id is not", () => {
  assert.is(withoutRequestIds("id: w-123456, RequestID: a1-b2-c3, x"), "id: w-123456, RequestID: , x");
});

test.run();
