import { test } from "uvu";
import * as assert from "uvu/assert";
import { isChangedByApi } from "../../../src/detectors/mismatch/unplanned.js";
import { seen, traceOf } from "../../support/operations.js";

function isReported(name, sent, returned, { inResponse, ...more } = {}) {
  return isChangedByApi(
    traceOf({ path: [name], planned: sent, returned: seen(returned, { field: name, ...inResponse }), ...more }),
  );
}

/** Each row has a difference that is normal, and then the most similar one that is reported. */
const CASES = [
  ["a secret", ["password", "red", "blue"], ["colour", "red", "blue"]],
  ["a field of another name", ["size", 400, 100, { inResponse: { field: "sizeGb" } }], ["size", 400, 100]],
  [
    "an added element",
    ["hosts", ["a1"], ["a1", "c3"]],
    ["hosts", ["a1", "c3"], ["a1"], { inResponse: { missing: ["c3"] } }],
  ],
  ["a value of another kind", ["limit", 400, "unlimited"], ["limit", 400, 100]],
  ["a free text", ["note", "a b", "c d"], ["note", "red", "blue"]],
  ["a choice left to the API", ["mode", "auto", "fast"], ["mode", "slow", "fast"]],
  ["a state", ["power", "on", "off"], ["light", "on", "off"]],
  ["a transition", ["mood", "up", "starting"], ["mood", "up", "down"]],
  ["a countdown", ["lease", 3600, 3599], ["lease", 3600, 3000]],
  ["a counter", ["rev", 4, 5], ["rev", 5, 4]],
  ["a command", ["sendMail", true, false], ["keepMail", true, false]],
  ["a reference", ["imageId", "base", "img1"], ["image", "base", "img1"]],
  ["a value that the server owns", ["generation", 3, 4], ["replicas", 3, 4]],
  ["a resolved version", ["engineVersion", "15", "15.7"], ["ratio", "15", "15.7"]],
  ["a value that was only written back", ["load", 3, 7, { before: seen(3) }], ["load", 3, 7, { before: seen(7) }]],
];

for (const [name, normal, fault] of CASES)
  test(`${name} is not reported`, () => assert.equal([isReported(...normal), isReported(...fault)], [false, true]));

test.run();
