import { test } from "uvu";
import * as assert from "uvu/assert";
import { withoutRequestIds } from "../../src/api/error-text.js";

test("request ids are taken out, and an object's id is not", () => {
  assert.is(withoutRequestIds("id: w-123456, RequestID: a1-b2-c3, x"), "id: w-123456, RequestID: , x");
});

test.run();
