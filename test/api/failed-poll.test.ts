import { test } from "uvu";
import * as assert from "uvu/assert";
import { failureIn } from "../../src/api/failed-poll.js";

const read = (json) => failureIn({ status: 200, body: { text: JSON.stringify(json), state: "whole" } });

test("a failed state is found in an envelope, with its reason", () => {
  const widget = { status: "CREATE_FAILED", error: { code: "X", message: "No room" }, description: "My widget" };
  assert.equal(read({ widget }), { state: "CREATE_FAILED", reason: "No room" });
});

test("one of several objects, a setting and a name are no failure", () => {
  assert.is(read({ items: [{ state: "FAILED" }, { state: "READY" }] }), undefined);
  assert.is(read({ state: "READY", notifyOn: "failure", name: "error" }), undefined);
});

test.run();
