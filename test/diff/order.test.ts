import { test } from "uvu";
import * as assert from "uvu/assert";
import { call, compared, get, outline, put } from "./runs.js";

const [DROP, PASS, LOG] = [
  { effect: "drop", port: 22 },
  { effect: "pass", port: 80 },
  { effect: "log", port: 443 },
];
const step = (op, path) => ({ op, path, value: 1 });

/** A description, a list, and the difference reported when the list is reversed. */
const LISTS = [
  ["rules", [DROP, PASS], "list moved 1>0"],
  [
    "rules with priorities",
    [
      { ...DROP, priority: 1 },
      { ...PASS, priority: 2 },
    ],
    "order: list",
  ],
  [
    "rules with equal priorities",
    [
      { ...DROP, priority: 1 },
      { ...PASS, priority: 1 },
    ],
    "list moved 1>0",
  ],
  [
    "tags",
    [
      { Key: "a", Value: "x" },
      { Key: "b", Value: "y" },
    ],
    "order: list",
  ],
  [
    "rules with a name and a value",
    [
      { name: "a", value: "x", ...DROP },
      { name: "b", value: "y", ...PASS },
    ],
    "list moved 1>0",
  ],
  ["JSON Patch operations on different keys", [step("add", "/a/0/x"), step("add", "/b")], "order: list"],
  ["JSON Patch operations on the same list", [step("add", "/a/0"), step("add", "/a/1")], "list moved 1>0"],
];

for (const [name, list, expected] of LISTS)
  test(`reversing a list of ${name} is ${expected.startsWith("order") ? "noise" : "a move"}`, async () =>
    assert.equal(await outline([put({ list })], [put({ list: list.toReversed() })]), [expected]));

test("moving one element counts as one move, and inserting an element counts as none", async () => {
  const before = [put({ list: [DROP, PASS, LOG] })];
  assert.equal(await outline(before, [put({ list: [PASS, LOG, DROP] })]), ["list moved 0>2"]);
  assert.equal(await outline(before, [put({ list: [{ port: 1 }, DROP, PASS, LOG] })]), ["list[0].port - 1"]);
});

test("a reordering is a difference if the API keeps it, and noise if the API sorts the list", async () => {
  const run = (list, returned = list) => [put({ list }), get({ list: returned })];
  assert.equal(await outline(run([DROP, PASS]), run([PASS, DROP])), ["list moved 1>0 (read back)"]);
  assert.equal(await outline(run([DROP, PASS]), run([PASS, DROP], [DROP, PASS])), ["order: list"]);
});

test("reordered elements with new ids are a possible difference, unless they are only references", async () => {
  const run = (id, listOf) => [call("POST", "/v1/nets", {}, { id }), put({ list: listOf(id) })];
  const reversed = (listOf) =>
    outline(
      run("net-0a1b2c3d", listOf),
      run("net-9f8e7d6c", (id) => listOf(id).reverse()),
    );
  assert.equal(await reversed((net) => [{ ...DROP, net }, PASS]), ["possibly list moved 1>0", "supplied: list[1].net"]);
  assert.equal(await reversed((net) => [{ net }, { net: "shared" }]), ["supplied: list[1].net"]);
});

test("the order in a JSON document inside a string counts too", async () => {
  const run = (list) => [put({ policy: JSON.stringify(list) })];
  assert.is((await compared(run([DROP, PASS]), run([PASS, DROP]))).verdict, "different");
});

test("the secrets in a reordered list are hidden, however short", async () => {
  const list = [
    { user: "a", password: "ab1", role: "made-up-9f3k" },
    { user: "b", password: "made-up-9f3k" },
  ];
  const { differences } = await compared([put({ list })], [put({ list: list.toReversed() })]);
  assert.is(differences[0].after[0].user, "b");
  assert.not.match(JSON.stringify(differences), /ab1|9f3k/);
});

test.run();
