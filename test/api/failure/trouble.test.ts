import { test } from "uvu";
import * as assert from "uvu/assert";
import { troubleIn } from "../../../src/api/failure.js";
import { exchange } from "../../support/operations.js";

const conditions = (...all) => ({
  status: { conditions: all.map(([type, status, message]) => ({ type, status, message })) },
});

for (const [name, body, expected] of [
  ["a condition that is not met", conditions(["Ready", "False", "no disk"]), ["Ready is false: no disk"]],
  [
    "a healthy condition is no trouble",
    conditions(["Ready", "True", "all is well"], ["Degraded", "False", "all is well"]),
    [],
  ],
  [
    "a failure, without the conditions that follow from it",
    conditions(["Ready", "False", "no pod"], ["PodFailure", "True", "over the quota"]),
    ["PodFailure: over the quota"],
  ],
  ["a status message", { rack: { statusReason: "The subnet is full" } }, ["The subnet is full"]],
  ["a status message of success is no trouble", { statusMessage: "Created successfully" }, []],
  ["a setting that is called message is no trouble", { message: "Welcome to the shop" }, []],
  ["a warning", { warnings: [{ message: "ttl was capped" }] }, ["ttl was capped"]],
  [
    "nothing of a list of several objects",
    { items: [{ statusReason: "It is full" }, { statusReason: "It is off" }] },
    [],
  ],
])
  test(`finds ${name}`, () => assert.equal(troubleIn(exchange("GET", "/a", undefined, body).response), expected));

test.run();
