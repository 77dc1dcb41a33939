import { test } from "uvu";
import * as assert from "uvu/assert";
import { WaitLines } from "../../src/live/wait-lines.js";
import { Scan } from "../../src/scan/scan.js";
import { ADDRESS, Log, PATH, PLUGIN } from "../support/logs.js";

/** Returns a function that reads what `write` adds to a create, and gives the lines that are due after a silence. */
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
const refused = (status, message, body) => (log) => post(log, body).response(status, { error: { message } });
const polled = (body) => (log) => log.request("GET", PATH).response(200, { name: "w1", ...body });

test("a few equal failures give one line, and another reason another", () => {
  const after = watch();
  assert.equal(after(repeated(2, refused(500, "No capacity"))), []);
  assert.match(
    after(repeated(1, refused(500, "No capacity"))).join("\n"),
    /^acme_widget.main is waiting: POST \/v1\/widgets was refused 3 times in .* with 500: No capacity$/,
  );
  assert.equal(after(repeated(5, refused(500, "No capacity"))), []);
  assert.match(after(repeated(1, refused(429, "Quota exceeded"))).join(), "429: Quota exceeded");
});

test("failures that a success has followed give none", () => {
  const after = watch();
  assert.equal(
    after((log) => [repeated(4, refused(500, "No capacity"))(log), post(log).response(200, { name: "w1" })]),
    [],
  );
});

test("a request gives a line once it has long had no answer", () => {
  const after = watch();
  assert.equal(after(post, 10_000), []);
  assert.match(after(() => {}, 31_000).join(), "POST /v1/widgets has no answer after 31");
});

test("a poll gives a line when it says that it has failed, or has gone on for minutes", () => {
  const [failing, slow] = [watch(), watch()];
  for (const after of [failing, slow]) after((log) => post(log).response(202, { name: "w1" }));
  assert.equal(slow(repeated(4, polled({ status: "CREATING" }))), []);
  assert.match(slow(repeated(60, polled({ status: "CREATING" }))).join(), "says CREATING");
  assert.match(failing(repeated(4, polled({ status: "FAILED" }))).join(), "says FAILED");
});

test("a poll that names the object's trouble gives a line at once, with the provider's own error", () => {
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
  const [line] = watch()(repeated(3, refused(500, `cannot store ${password}`, { name: "w1", password })));
  assert.match(line, "cannot store");
  assert.not.match(line, password);
});

test.run();
