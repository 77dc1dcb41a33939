import { test } from "uvu";
import * as assert from "uvu/assert";
import { denialsText } from "../../src/report/denials.js";
import { styleOf } from "../../src/report/layout.js";

const listOf = (...denials) =>
  [
    ...denialsText(
      denials.map((denial) => ({ denial })),
      styleOf(80, false),
    ),
  ].join("");
const READ = { action: "a:Get", principal: "ci", policy: "no session policy allows it" };

test("denials are listed once each, under who was denied", () => {
  assert.is(
    listOf({ action: "GET /a" }, READ, undefined, { action: "a:Add", principal: "ci" }, READ),
    "Permissions denied to ci:\n  a:Add\n  a:Get: no session policy allows it (2 times)\n\nDenied permissions (the API does not name the caller):\n  GET /a\n\n",
  );
});

test("a single denial needs no list", () => assert.is(listOf(READ, undefined), ""));

test.run();
