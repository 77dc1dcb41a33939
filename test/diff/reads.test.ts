import { test } from "uvu";
import * as assert from "uvu/assert";
import { PATH } from "../support/logs.js";
import { call, get, outline, put } from "./runs.js";

const WRITE = put({ size: 1 });

test("polls and repeated reads are noise, but a read of a new path is not", async () => {
  const poll = get({ done: false }, "/v1/operations/op-1");
  assert.equal(await outline([WRITE, get({})], [WRITE, poll, poll, get({}), get({})]), []);
  assert.equal(await outline([WRITE, get({})], [WRITE, get({}), get({}, `${PATH}/tags`)]), [
    `read added GET ${PATH}/tags`,
  ]);
});

test("an extra page is noise, but a different filter is not", async () => {
  const run = (...queries) => queries.map((query) => get({}, `/v1/widgets?${query}`));
  assert.equal(await outline(run("view=full"), run("view=full", "view=full&pageToken=abc")), []);
  assert.equal(await outline(run("view=full"), run("view=basic")), ["read view=full view=basic"]);
  assert.equal(await outline(run("api-version=2022-07-01"), run("api-version=2025-01-01")), [
    "read api-version=2022-07-01 api-version=2025-01-01",
  ]);
});

test("a 404 is noise only if a retry succeeds", async () => {
  const missing = get({}, PATH, 404);
  assert.equal(await outline([WRITE, get({})], [WRITE, missing, get({})]), []);
  assert.equal(await outline([WRITE, get({})], [WRITE, missing, missing]), ["status 200 404"]);
});

test("in reads with no resource, new ids are noise but an extra name is not", async () => {
  const run = (...names) => ({ "": names.map((name) => get({ id: name }, `/v1/widgets/${name}`)) });
  assert.equal(await outline(run("PA7X2QZ", "wd-0a1b2c3d"), run("wd-9f8e7d6c", "PK3M9TB")), []);
  assert.equal(await outline(run("web-1", "web-2"), run("web-2", "web-3", "web-1")), [
    "read added GET /v1/widgets/web-3",
  ]);
});

test("a read is the same whether or not the log shows its resource", async () => {
  assert.equal(await outline([get({})], { "": [get({})] }), []);
});

test("a read of a different id is a possible difference, unless a write returned that id", async () => {
  const read = (id) => get({}, `/v1/nets/${id}`);
  assert.equal(await outline([read("net-0a1b2c3d")], [read("net-9f8e7d6c")]), [
    "possibly read /net-0a1b2c3d /net-9f8e7d6c",
  ]);
  const made = (id) => [call("POST", "/v1/nets", {}, { id }), read(id)];
  assert.equal(await outline(made("net-0a1b2c3d"), made("net-9f8e7d6c")), []);
});

test.run();
