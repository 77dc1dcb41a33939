import { test } from "uvu";
import * as assert from "uvu/assert";
import { apiErrorCodeOf, apiMessageOf } from "../../src/api/api-message.js";

const CASES = [
  ['{"__type":"a.b#BusyException","Message":"Try later"}', "BusyException", "Try later"],
  ['{"error":{"code":404,"message":"No such zone","status":"NOT_FOUND"}}', "NOT_FOUND", "No such zone"],
  ["<Error><Type>Sender</Type><Code>BadSize</Code><Message>It is odd</Message></Error>", "BadSize", "It is odd"],
  ['{"status":"error","error":"It is odd"}', undefined, "It is odd"],
  ["<html><head><title>Bad gateway</title></head><body>Long</body></html>", undefined, "Bad gateway"],
  ["", undefined, undefined],
];

for (const [text, code, message] of CASES) {
  test(`the code and message of ${text || "an empty body"}`, () => {
    const response = { headers: [], call: {}, body: { text, state: "whole" } };
    assert.equal([apiErrorCodeOf(response), apiMessageOf(response)], [code, message]);
  });
}

test.run();
