import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { diff } from "../../src/index.js";
import { boxed, changeLog, Log, planJson } from "../support/logs.js";
import { PAIRS } from "../support/samples.js";
import { pick } from "../support/scan.js";
import { call, compared, logOf, outline, put } from "./runs.js";

for (const { name, dir, expected } of PAIRS) {
  test(`${name}: the reported write differences match those that the API recorded`, async () => {
    const { differences, verdict } = await diff(...expected.args.map((file) => join(dir, file)));
    const writes = differences.filter(({ kind }) => kind === "field" || kind === "call");
    const keys = { kind: 0, address: 0, field: 0, before: 0, after: 0, call: 0 };
    const lines = (list) => list.map((difference) => JSON.stringify(pick(difference, keys))).sort();
    assert.equal(lines(writes), lines(expected.differences));
    assert.is(verdict, writes.length ? "different" : "same");
  });
}

test("a secret has the same placeholder in both logs, even if only the second reveals it", async () => {
  const [old, fresh] = ["made-up-9f3k", "made-up-77aa"];
  const { differences } = await compared([put({ note: old })], [put({ note: fresh, password: old, secret: fresh })]);
  const { note, password, secret } = Object.fromEntries(differences.map((one) => [one.field, one]));
  assert.equal([note.before, note.after], [password.after, secret.after]);
  assert.equal([note.before, note.after].sort(), ["REDACTED-1", "REDACTED-2"]);
});

test("a short secret is hidden unless showSecrets is set", async () => {
  const runs = [[put({ password: "ab1" })], [put({ password: "cd2" })]];
  const values = async (options) =>
    (await compared(...runs, options)).differences.flatMap(({ before, after }) => [before, after]);
  assert.equal(await values({}), ["REDACTED-1", "REDACTED-2"]);
  assert.equal(await values({ showSecrets: true }), ["ab1", "cd2"]);
});

test("anonymize gives an id the same alias in both logs", async () => {
  const run = (role) => [call("PUT", "/v1/widgets/w1", { role: `arn:aws:iam::210987654321:role/${role}` })];
  const [{ before, after }] = (await compared(run("a"), run("b"), { anonymize: true })).differences;
  assert.not.match(before, "210987654321");
  assert.is(before.replace(/a$/, "b"), after);
});

test("only a large change in duration is listed, and it does not affect the verdict", async () => {
  const run = (takes) => [{ ...put({ size: 1 }), takes }];
  assert.equal(await outline(run(1_000), run(20_000)), []);
  assert.equal(await outline(run(300_000), run(400_000)), []);
  const { verdict, differences } = await compared(run(1_000), run(90_000));
  assert.equal(
    [verdict, ...differences.map(({ kind, address }) => `${kind} ${address}`).sort()],
    ["same", "time acme_widget.main", "time undefined"],
  );
});

test("a 429 is reported only if the run failed", async () => {
  const throttled = logOf([put({ size: 1 }, 429), call("GET", "/v1/widgets/w1")]);
  const before = [put({ size: 1 }), call("GET", "/v1/widgets/w1")];
  assert.equal(await outline(before, throttled), []);
  assert.is((await outline(before, `${throttled}${boxed("too many requests")}`))[0], "status 200 429");
});

test("a version change is listed but does not affect the verdict", async () => {
  const log = logOf([put({ size: 1 })]);
  const { verdict, differences } = await compared(log, log.replaceAll("1.2.3", "2.0.0"));
  assert.equal([verdict, differences], ["same", [{ kind: "version", name: "acme", before: "1.2.3", after: "2.0.0" }]]);
});

test("a finding is not reported as gone when the second log only lacks a plan", async () => {
  const log = changeLog({ sent: { name: "w1", size: 1 }, returned: { name: "w1", size: 1 } });

  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const [beforePlan, afterPlan] = [9000, 1].map((size) => join(folder, `${size}.json`));
  writeFileSync(beforePlan, planJson({ before: { name: "w1", size: 1 }, after: { name: "w1", size: 9000 } }));
  writeFileSync(afterPlan, planJson({ before: { name: "w1", size: 9 }, after: { name: "w1", size: 1 } }));
  const [fixed, blind] = [
    await compared(log, log, { beforePlan, afterPlan }),
    await compared(log, log, { beforePlan }),
  ];
  rmSync(folder, { recursive: true });
  assert.equal(
    fixed.differences.map(({ finding }) => finding),
    ["gone"],
  );
  assert.equal([blind.verdict, blind.differences], ["inconclusive", []]);
  assert.match(blind.notes[0], "--after-plan");
});

test("a log with no requests is inconclusive, and no call is reported as gone", async () => {
  const { verdict, differences, notes } = await compared([put({ size: 1 })], new Log().begin().apply().end().text);
  assert.equal([verdict, differences], ["inconclusive", []]);
  assert.match(notes[0], "shows no requests");
});

test.run();
