import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, Log } from "../support/logs.js";
import { call, compared, get, logOf, outline, put } from "./runs.js";

const [UUID_1, UUID_2] = ["0b9d6c1e-52f7-4a83-9c0d-7e1f2a3b4c5d", "e4a7f0c2-19b8-4d65-8a3f-6c5b4d3e2f10"];

/** A field, two values, and why they are noise; no reason means a real difference, "possibly" a possible one. */
const VALUES = [
  ["etag", "BwXhqDsK", "CAEQAw==", "token"],
  ["ClientToken", "first", "second", "token"],
  ["tag", "first", "second"],
  ["network", "net-0a1b2c3d4e5f60718", "net-0f9e8d7c6b5a41302", "possibly"],
  ["network", "net-0a1b2c3d4e5f60718", "gw-0f9e8d7c6b5a41302"],
  ["network", "net-1", "net-2"],
  ["owner", `/teams/${UUID_1}/leads`, `/teams/${UUID_2}/leads`, "possibly"],
  ["owner", `/teams/${UUID_1}/leads`, `/teams/${UUID_2}/guests`],
  ["name", "job-20250101000001234500000001", "job-20250102000007654300000002", "generated"],
  ["name", "job-20230101000001234500000001", "job-20240102000007654300000002", "possibly"],
  ["sizeBytes", "10737418240", "21474836480"],
  ["sizeBytes", 1073741824, 2147483648],
  ["image", "img-20240101", "img-20240615"],
  ["digest", "3f786850e387550fdab836ed7e6dc881de23001b", "89e6c98d92887913cadf06b2adb97f26cde4849b"],
  ["machine", "m5.large", "m6i.large"],
  ["machine", "Standard_D2s_v3", "Standard_E16ds_v5"],
  ["policy", "ELB-TLS13-1-2-2021-06", "ELB-TLS13-1-3-2021-06"],
  ["vlanId", 100, 200],
  ["range", "10.0.0.0/16", "10.0.0.0/24"],
  ["groupId", "00g1x7k2mQ9zR4t5d6", "00g8b3n6vW1yT7u2e9", "possibly"],
  ["note", "deployed 2025-01-01T00:00:03Z", "deployed 2025-01-02T00:00:41Z", "time"],
  ["note", "deployed 2025-01-01T00:00:03Z", "removed 2025-01-02T00:00:41Z"],
  ["expires", "2025-01-31T00:00:00Z", "2025-02-01T00:00:00Z", "time"],
  ["expires", "2025-01-31T00:00:00Z", "2026-01-31T00:00:00Z"],
  ["expires", "2025-06-01T12:00:00Z", "2025-06-01T11:00:00Z"],
  ["expires", "2025-06-01T12:00:00Z", "2025-06-01T12:00:00.000Z"],
  ["since", 1735689600, 1735776002, "time"],
  ["since", "2025-01-01", "2025-01-02", "time"],
  ["since", "2022-07-01", "2025-01-01"],
  ["mask", "name,size", "size,name", "order"],
  ["mask", "name,size", "name,colour"],
  ["rules", '{"a":1,"b":[2,3]}', '{ "b": [2, 3], "a": 1 }', "spelling"],
  ["rules", '{"a":1}', '{"a":2}'],
  ["count", "1", 1],
];

for (const [field, before, after, reason] of VALUES) {
  test(`${field}: ${before} vs ${after} is ${reason === "possibly" ? "a possible difference" : (reason ?? "a difference")}`, async () => {
    const change = `${field} ${JSON.stringify(before)} ${JSON.stringify(after)}`;
    assert.equal(await outline([put({ [field]: before })], [put({ [field]: after })]), [
      reason === "possibly" ? `possibly ${change}` : reason ? `${reason}: ${field}` : change,
    ]);
  });
}

test("a rebuilt ZIP archive is noise unless its content changed", async () => {
  const run = (time, content) => [put({ zip: btoa(`PK\x03\x04\x14\0\0\0\0\0${time}${content}`) })];
  assert.equal(await outline(run("abcd", "one"), run("wxyz", "one")), ["time: zip"]);
  assert.equal(await outline(run("abcd", "one"), run("wxyz", "two")), ['zip "REDACTED-1" "REDACTED-2"']);
});

test("a token that only one run sends is a difference", async () => {
  assert.equal(await outline([put({ size: 1 })], [put({ size: 1, etag: "a1" })]), ['etag - "a1"']);
});

test("a changed password is a difference, however random both look", async () => {
  assert.equal(await outline([put({ password: UUID_1 })], [put({ password: UUID_2 })]), [
    'password "REDACTED-1" "REDACTED-2"',
  ]);
});

test("an id that the API supplied is noise, in a body and in a path", async () => {
  const run = (id) => [
    call("POST", "/v1/widgets", { name: "w" }, { id }),
    call("PUT", `/v1/widgets/${id}/parent`, { widgetId: id }),
  ];
  assert.equal(await outline(run("PQRSTUV"), run("kestrel")), ["supplied: widgetId"]);
  assert.equal(await outline(run(17), run(4)), ["supplied: widgetId"]);
});

test("a value that the client sent first is a difference, though a response echoes it", async () => {
  const run = (id) => [call("POST", "/v1/widgets", { id }, { id }), put({ parentId: id })];
  assert.equal(await outline(run("web"), run("api")), ['id "web" "api" (read back)', 'parentId "web" "api"']);
});

test("a counter or IP address that a read returned is noise, but a setting is not", async () => {
  const run = (state) => [get(state), put(state)];
  const before = { version: 3, ip: "203.0.113.7", tls: "TLS1_0", timeout: 30 };
  const after = { version: 8, ip: "203.0.113.94", tls: "TLS1_2", timeout: 60 };
  assert.equal(await outline(run(before), run(after)), [
    'tls "TLS1_0" "TLS1_2"',
    "timeout 30 60",
    "supplied: version",
    "supplied: ip",
  ]);
});

test("sending the old id in one run and the new id in the other is a difference", async () => {
  const run = (sent) => [get({ vlanId: 100 }), put({ vlanId: sent })];
  assert.equal(await outline(run(100), run(200)), ["vlanId 100 200"]);
});

test("a reference to a different resource is a difference, but a new id for the same resource is not", async () => {
  const run = (blue, green, chosen) => ({
    "acme_net.blue": [call("POST", "/v1/nets", { name: "blue" }, { id: blue, name: "blue" })],
    "acme_net.green": [call("POST", "/v1/nets", { name: "green" }, { id: green, name: "green" })],
    "acme_widget.main": [put({ net: chosen })],
  });
  const before = run("net-0a1b2c3d", "net-4e5f6a7b", "net-0a1b2c3d");
  assert.equal(await outline(before, run("net-9f8e7d6c", "net-5b4a3f2e", "net-9f8e7d6c")), ["supplied: net"]);
  assert.equal(await outline(before, run("net-9f8e7d6c", "net-5b4a3f2e", "net-5b4a3f2e")), [
    'net "net-0a1b2c3d" "net-5b4a3f2e"',
  ]);
});

test("a different choice from a list that both runs read is a difference", async () => {
  const run = (roleId) => [get([{ id: UUID_1 }, { id: UUID_2 }], "/v1/roles"), put({ roleId })];
  assert.equal(await outline(run(UUID_1), run(UUID_2)), [`roleId "${UUID_1}" "${UUID_2}"`]);
});

test("a value that changes on each retry is noise, while the write's other values are compared", async () => {
  const retried = [put({ ref: "k3x9q", size: 1 }, 503), put({ ref: "p7m2z", size: 1 })];
  assert.equal(await outline(retried, [put({ ref: "fresh", size: 2 })]), ["size 1 2", "retried: ref"]);
});

test("an id that the logs do not explain makes the runs different, and comes after the definite differences", async () => {
  assert.is((await compared([put({ ref: UUID_1 })], [put({ ref: UUID_2 })])).verdict, "different");
  assert.equal(await outline([put({ ref: UUID_1 })], [put({ ref: UUID_2, notes: [] })]), [
    "notes - []",
    `possibly ref "${UUID_1}" "${UUID_2}"`,
  ]);
});

test("an id from a data source is a possible difference, but an id read after a write is noise", async () => {
  const lookUp = (log, id) =>
    log
      .console("data.acme_image.base: Reading...")
      .request("GET", "/v1/images/base")
      .response(200, { id, name: "base" })
      .console(`data.acme_image.base: Read complete after 0s [id=${id}]`);
  const found = (id) => lookUp(new Log().begin(), id).text + logOf([put({ image: id })]);
  assert.equal(await outline(found(UUID_1), found(UUID_2)), [`possibly image "${UUID_1}" "${UUID_2}"`]);
  const made = (id) => [
    call("POST", "/v1/images", { name: "base" }),
    get({ id }, "/v1/images/base"),
    put({ image: id }),
  ];
  assert.equal(await outline(made(UUID_1), made(UUID_2)), ["supplied: image"]);
});

test("when written back, an object's own id is noise and another object's id is a possible difference", async () => {
  const run = (state) => [get(state), put(state)];
  assert.equal(await outline(run({ uid: UUID_1 }), run({ uid: UUID_2 })), ["supplied: uid"]);
  assert.equal(await outline(run({ zoneId: UUID_1 }), run({ zoneId: UUID_2 })), [
    `possibly zoneId "${UUID_1}" "${UUID_2}"`,
  ]);
});

test("a resource's id from the state is noise, but any other id in its path is a possible difference", async () => {
  const run = (id, path) =>
    new Log()
      .begin()
      .console(`${ADDRESS}: Modifying... [id=${id}]`)
      .apply()
      .request("PUT", path, { size: 1 })
      .response(200)
      .console(`${ADDRESS}: Modifications complete after 1s [id=${id}]`)
      .end().text;
  assert.equal(await outline(run("17", "/v1/widgets/17"), run("41", "/v1/widgets/41")), []);
  assert.equal(await outline(run("17", "/v1/teams/3/widgets/17"), run("41", "/v1/teams/5/widgets/41")), [
    "possibly url /v1/teams/3/widgets/17 /v1/teams/5/widgets/41",
  ]);
});

test("a new resource's id is noise though no response shows it, unless its first write sent it", async () => {
  const run = (id, path) =>
    new Log()
      .begin()
      .apply(ADDRESS, "Create")
      .request("POST", path, { size: 1 })
      .response(201)
      .request("PUT", `/v1/widgets/${id}/tags`, {})
      .response(200)
      .console(`${ADDRESS}: Creation complete after 1s [id=${id}]`)
      .end().text;
  assert.equal(await outline(run(UUID_1, "/v1/widgets"), run(UUID_2, "/v1/widgets")), []);
  const chosen = await outline(run(UUID_1, `/v1/widgets/${UUID_1}`), run(UUID_2, `/v1/widgets/${UUID_2}`));
  assert.is(chosen[0], `possibly url /v1/widgets/${UUID_1} /v1/widgets/${UUID_2}`);
});

test("the ids of new resources are noise though the log has no bodies to tell their writes apart", async () => {
  const run = (...ids) => {
    const log = new Log().begin();
    for (const at of ids.keys()) log.apply(`acme_widget.w[${at}]`, "Create");
    for (const _ of ids) log.request("POST", "/v1/widgets").response(201);
    for (const [at, id] of ids.entries())
      log
        .request("GET", `/v1/widgets/${id}`)
        .response(200)
        .console(`acme_widget.w[${at}]: Creation complete after 1s [id=${id}]`);
    return log.end().text.replaceAll(/^(.*)POST .*/gm, "$&\n$1Content-Length: 20");
  };
  assert.equal(await outline(run("wd-0a1b2c3d", "wd-4e5f6a7b"), run("wd-9f8e7d6c", "wd-5b4a3f2e")), []);
});

test("random bytes that a resource made locally are noise in hexadecimal, but unrelated bytes are not", async () => {
  const run = (made, used) =>
    new Log()
      .begin()
      .apply("random_id.suffix", "Create")
      .console(`random_id.suffix: Creation complete after 0s [id=${Buffer.from(made, "hex").toString("base64url")}]`)
      .text + logOf([put({ name: `logs-${used}` })]);
  const before = run("0a1b2c3d", "0a1b2c3d");
  assert.equal(await outline(before, run("9f8e7d6c", "9f8e7d6c")), ["supplied: name"]);
  assert.equal(await outline(before, run("9f8e7d6c", "5b4a3f2e")), ['possibly name "logs-0a1b2c3d" "logs-5b4a3f2e"']);
});

test.run();
