import { test } from "uvu";
import * as assert from "uvu/assert";
import { started } from "../support/failures.js";
import { Log, PATH } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const notesOf = async (log, code) =>
  (await scanText(log.text)).coverage.notes.filter((note) => note.code === code).map(({ message }) => message);

function refused(times, seconds, status = 409) {
  const log = started();
  for (let count = 0; count < times; count++, log.time += seconds * 1000)
    log.request("PUT", PATH, {}).response(status, { message: "It is still in use" });
  return log.request("PUT", PATH, {}).response(204).end();
}

test("a long retry in an apply that succeeds is noted, and a short one is not", async () => {
  const [note] = await notesOf(refused(8, 15), "retries");
  assert.match(
    note,
    /acme_widget.main was delayed: PUT .* failed 8 times over 2m00s, and then succeeded \(409: It is still in use\)/,
  );
  assert.equal(await notesOf(refused(8, 1), "retries"), []);
});

test("heavy throttling is noted", async () => {
  assert.equal(await notesOf(refused(10, 1, 429), "retries"), ["The API throttled 10 of 11 requests."]);
  assert.equal(await notesOf(refused(3, 1, 429), "retries"), []);
});

test("a probe that fails once in each refresh is no retry loop, and the same call back to back is one", async () => {
  const rulesOf = async (between) => {
    const lines = Array.from({ length: 6 }, () => [...between, ["GET /v1/probe", "500 no such thing"]]).flat();
    const dumps = lines.map(
      ([call, status]) =>
        `2026/03/09 10:00:00 >>>>>>>>>> REQUEST:\n${call} HTTP/1.1\nHost: a.test\n\n\n2026/03/09 10:00:00 <<<<<<<<<< RESULT:\nHTTP/1.1 ${status}\n\n{}\n`,
    );
    return (await scanText(dumps.join(""))).findings.map(({ rule }) => rule);
  };
  assert.equal([await rulesOf([["GET /v1/pools", "200 OK"]]), await rulesOf([])], [[], ["stuck"]]);
});

test("a refused write is named if the log shows no outcome", async () => {
  const log = () => new Log().request("POST", "/v1/racks", { size: 1 }).response(400, { message: "Too small" });
  assert.match((await notesOf(log(), "refused"))[0], "POST /v1/racks failed (400: Too small)");
  assert.equal(await notesOf(log().console("Apply complete! Resources: 0 added"), "refused"), []);
});

test.run();
