import { test } from "uvu";
import * as assert from "uvu/assert";
import { denialIn } from "../../../src/detectors/failure/denial.js";

const CASES = [
  [
    "User: arn:a:ci is not authorized to perform: a:Get on resource: arn:a:w1 with an explicit deny in a permissions boundary",
    "a:Get",
    "arn:a:ci",
    "arn:a:w1",
    "an explicit deny in a permissions boundary",
  ],
  [
    "User: arn:a:ci is not authorized to perform: a:Get because no session policy allows the a:Get action",
    "a:Get",
    "arn:a:ci",
    undefined,
    "no session policy allows it",
  ],
  [
    "The client 'ci' with object id '1' does not have authorization to perform action 'A/b/read' over scope '/s/1'",
    "A/b/read",
    "ci",
    "/s/1",
  ],
  ["Required 'a.b.create' permission for 'projects/p'", "a.b.create", undefined, "projects/p"],
  ["Permission 'a.b.get' denied on resource (or it may not exist)", "a.b.get"],
  [
    'User "ci" cannot get resource "pods" in API group "" in the namespace "web"',
    'get resource "pods"',
    "ci",
    'namespace "web"',
  ],
  ["Go away", "GET /a"],
];

for (const [text, action, principal, resource, policy] of CASES)
  test(text, () => assert.equal(denialIn(text, "GET /a"), { action, principal, resource, policy }));

test.run();
