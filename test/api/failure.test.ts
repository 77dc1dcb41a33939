import { test } from "uvu";
import * as assert from "uvu/assert";
import { failureInError, failureInResponse } from "../../src/api/failure.js";

const BODIES = [
  ['{"__type":"a.b#BusyException","Message":"Try later"}', "BusyException", "Try later"],
  ['{"error":{"code":404,"message":"No such zone","status":"NOT_FOUND"}}', "NOT_FOUND", "No such zone"],
  ["<Error><Type>Sender</Type><Code>BadSize</Code><Message>It is odd</Message></Error>", "BadSize", "It is odd"],
  ['{"status":"error","error":"It is odd"}', undefined, "It is odd"],
  ["<html><head><title>Bad gateway</title></head><body>Long</body></html>", undefined, "Bad gateway"],
  ["", undefined, undefined],
];

for (const [text, code, message] of BODIES) {
  test(`the code and message of ${text || "an empty body"}`, () => {
    const response = { headers: [], call: {}, body: { text, state: "whole" } };
    const failure = failureInResponse(response);
    assert.equal([failure.code, failure.messages[0]], [code, message]);
  });
}

function failedState(json) {
  const body = { text: JSON.stringify(json), state: "whole" };
  const { state, stateReason } = failureInResponse({ status: 200, headers: [], body });
  return state && { state, reason: stateReason };
}

test("a failed state is found in an envelope, with its reason", () => {
  const widget = { status: "CREATE_FAILED", error: { code: "X", message: "No room" }, description: "My widget" };
  assert.equal(failedState({ widget }), { state: "CREATE_FAILED", reason: "No room" });
});

test("one of several objects, a setting and a name are no failure", () => {
  assert.is(failedState({ items: [{ state: "FAILED" }, { state: "READY" }] }), undefined);
  assert.is(failedState({ state: "READY", notifyOn: "failure", name: "error" }), undefined);
});

const ERRORS = [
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

for (const [summary, status, code, message] of ERRORS) {
  test(summary, () => {
    const read = failureInError({ summary, detail: "" });
    assert.equal([read.status, read.code, read.messages[0]], [status, code, message]);
  });
}

test.run();
