import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, PATH } from "../support/logs.js";
import { call, compared, outline, put } from "./runs.js";

const create = (name, more = {}) => call("POST", "/v1/widgets", { name, ...more });

test("retries are noise, but a write whose last attempt fails is not", async () => {
  const once = [put({ size: 1 })];
  assert.equal(await outline(once, [put({ size: 1 }, 429), put({ size: 1 }, 503), ...once]), []);
  assert.equal(await outline(once, [put({ size: 1 }, 429), put({ size: 1 }, 403)]), ["status 200 403"]);
});

test("a retry after a conflict replaces the earlier attempt", async () => {
  assert.equal(
    await outline([put({ members: ["a", "b"] })], [put({ members: ["b"] }, 409), put({ members: ["a", "b"] })]),
    [],
  );
});

test("a write sent again with a new token is noise, but a second write with new content is not", async () => {
  const first = put({ size: 1, requestId: "a" });
  assert.equal(await outline([first], [first, put({ size: 1, requestId: "b" })]), []);
  assert.equal(await outline([first], [first, put({ size: 2, requestId: "b" })]), [`call added PUT ${PATH}`]);
});

test("a different id in a path is a possible difference, and a different endpoint or method is a different call", async () => {
  const run = (method, path) => [call(method, path, { size: 1 })];
  assert.equal(await outline(run("PUT", "/v1/hooks/17"), run("PUT", "/v1/hooks/9041")), [
    "possibly url /v1/hooks/17 /v1/hooks/9041",
  ]);
  assert.equal(await outline(run("PUT", "/v1/hooks/17"), run("PUT", "/v2/hooks/17")), [
    "call gone PUT /v1/hooks/17",
    "call added PUT /v2/hooks/17",
  ]);
  assert.equal(await outline(run("PUT", PATH), run("PATCH", PATH)), [
    `call gone PUT ${PATH}`,
    `call added PATCH ${PATH}`,
  ]);
});

test("paths that differ only in case are the same call", async () => {
  assert.equal(
    await outline([call("PUT", "/v1/keyrings/a", { size: 1 })], [call("PUT", "/v1/keyRings/a", { size: 2 })]),
    ["size 1 2", "url /v1/keyrings/a /v1/keyRings/a"],
  );
});

test("an extra deletion is a difference, even if the deletions differ only in their ids", async () => {
  const run = (...ids) => ids.map((id) => call("DELETE", `/v1/rules/${id}`));
  assert.equal(await outline(run(1, 2), run(7, 8, 9)), [
    "call added DELETE /v1/rules/9",
    "possibly url /v1/rules/1 /v1/rules/7",
    "possibly url /v1/rules/2 /v1/rules/8",
  ]);
});

test("deleting a different resource is a difference", async () => {
  const { differences } = await compared(
    { "acme_rule.a": [call("DELETE", "/v1/rules/1")] },
    { "acme_rule.b": [call("DELETE", "/v1/rules/2")] },
  );
  assert.equal(
    differences.map(({ address, call }) => `${address} ${call}`),
    ["acme_rule.a gone", "acme_rule.b added"],
  );
});

test("a write with no resource takes the resource of the matching write in the other log", async () => {
  const { differences } = await compared([create("a", { size: 1 })], { "": [create("a", { size: 2 })] });
  assert.equal(
    differences.map(({ address, field }) => [address, field]),
    [[ADDRESS, "size"]],
  );
});

test("identical writes of two resources match two such writes with no resource", async () => {
  const known = { "acme_widget.a[0]": [create("x")], "acme_widget.a[1]": [create("x")] };
  assert.equal(await outline(known, { "": [create("x"), create("x")] }), []);
  assert.equal(await outline(known, { "": [create("x")] }), ["call gone POST /v1/widgets"]);
});

test("many writes with no resource are paired by content, in any order", async () => {
  const names = Array.from({ length: 100 }, (_, index) => `w${index}`);
  const before = names.map((name) => create(name, { size: 1 }));
  const after = names.toReversed().map((name) => create(name, { size: 2 }));
  assert.equal(await outline({ "": before }, { "": after }), Array(100).fill("size 1 2"));
});

test("a sign-in request does not count as a write", async () => {
  const signIn = call("POST", "/oauth2/token", "grant_type=client_credentials");
  assert.equal(await outline([put({ size: 1 })], { "": [signIn], [ADDRESS]: [put({ size: 1 })] }), []);
});

test.run();
