import { test } from "uvu";
import * as assert from "uvu/assert";
import { takeFields } from "../../../src/ingest/framing/trailing-fields.js";

const CASES = [
  ["a form in the message", "Body: size=1&name=a: tf_rpc=Read", "Body: size=1&name=a", { tf_rpc: "Read" }],
  [
    "the provider's fields before the SDK's",
    'call: url=/a note="b: c=d" tf_rpc=Read',
    "call",
    { url: "/a", note: "b: c=d", tf_rpc: "Read" },
  ],
  ["a multi-line value", "call:\n  body=\n  | {\n  | }\n   tf_rpc=Read", "call", { body: "{\n}", tf_rpc: "Read" }],
  ["words that only look like fields", "call: size=1", "call: size=1", {}],
];
for (const [name, text, message, fields] of CASES) {
  test(`fields are separated from the message: ${name}`, () => {
    const lines = text.split("\n");
    assert.equal([Object.fromEntries(takeFields(lines, 0)), lines], [fields, [message]]);
  });
}

test.run();
