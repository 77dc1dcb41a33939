import { test } from "uvu";
import * as assert from "uvu/assert";
import { WaitLines } from "../../src/live/wait-lines.js";
import { Scan } from "../../src/scan/scan.js";
import { ADDRESS, Log, PATH, PLUGIN } from "../support/logs.js";

/**
 * Starts a change. Returns a function that scans what `write` adds to the log, and returns the wait lines that are due
 * after `silentMs` of silence.
 */
function watch(start = "Creating...", action = "Create") {
  const scan = new Scan();
  const lines = new WaitLines(scan.redactor, (work) => scan.factsOn(work));
  const log = new Log().begin().console(`${ADDRESS}: ${start}`).apply(ADDRESS, action);
  scan.reader.begin("test.log");
  return (write, silentMs = 0) => {
    write(log);
    for (const line of log.lines.splice(0)) scan.reader.read(line);
    scan.reader.idle();
    return lines.take(scan.waits(silentMs));
  };
}

const repeated = (count, step) => (log) => {
  for (let done = 0; done < count; done++) {
    log.time += 2_000;
    step(log);
  }
};
const post = (log, body = { name: "w1" }) => log.request("POST", "/v1/widgets", body);
const rejected = (status, message, body) => (log) => post(log, body).response(status, { error: { message } });
const polled = (body) => (log) => log.request("GET", PATH).response(200, { name: "w1", ...body });

test("repeated identical failures give one line, and a different failure gives another", () => {
  const after = watch();
  assert.equal(after(repeated(2, rejected(500, "No capacity"))), []);
  assert.match(
    after(repeated(1, rejected(500, "No capacity"))).join("\n"),
    /^acme_widget.main is waiting: POST \/v1\/widgets failed 3 times in .* with 500: No capacity$/,
  );
  assert.equal(after(repeated(5, rejected(500, "No capacity"))), []);
  assert.match(after(repeated(1, rejected(429, "Quota exceeded"))).join(), "429: Quota exceeded");
});

test("failures followed by a success give no line", () => {
  const after = watch();
  assert.equal(
    after((log) => [repeated(4, rejected(500, "No capacity"))(log), post(log).response(200, { name: "w1" })]),
    [],
  );
});

test("a request gives a line after a long time with no response", () => {
  const after = watch();
  assert.equal(after(post, 10_000), []);
  assert.match(after(() => {}, 31_000).join(), "POST /v1/widgets has no response after 31");
});

test("polling gives a line when the status is a failure, or after several minutes", () => {
  const [failing, slow] = [watch(), watch()];
  for (const after of [failing, slow]) after((log) => post(log).response(202, { name: "w1" }));
  assert.equal(slow(repeated(4, polled({ status: "CREATING" }))), []);
  assert.match(slow(repeated(60, polled({ status: "CREATING" }))).join(), "reports CREATING");
  assert.match(failing(repeated(4, polled({ status: "FAILED" }))).join(), "reports FAILED");
});

test("a poll response that describes a problem gives a line immediately, with the provider's error", () => {
  const after = watch("Modifying... [id=widget-1]", "Update");
  after((log) => post(log).response(202, { name: "w1" }).entry("ERROR", `${PLUGIN}: the pool of widget-1 is draining`));
  const conditions = [{ type: "ReplicaFailure", status: "True", message: "exceeded quota" }];
  assert.match(
    after(repeated(4, polled({ status: { conditions } }))).join(),
    /exceeded quota.* The provider logged: the pool of widget-1 is draining/,
  );
});

test("a secret that the API repeats is hidden", () => {
  const password = "made-up-Pw-71c09e";
  const [line] = watch()(repeated(3, rejected(500, `cannot store ${password}`, { name: "w1", password })));
  assert.match(line, "cannot store");
  assert.not.match(line, password);
});

test.run();
