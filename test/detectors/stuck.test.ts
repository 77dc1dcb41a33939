import { test } from "uvu";
import * as assert from "uvu/assert";
import { correlate } from "../correlate/attribution/correlate.js";
import { applying, Scene, widget } from "../correlate/attribution/scenes.js";

const A = widget(0);

function retrying(tries, seconds, status, message) {
  const log = applying("Create", A);
  for (let at = 0; at < tries; at++) log.after(seconds).call("POST", "/widgets", { name: "w1" }, status, { message });
  return log;
}

function polling(answer) {
  const log = applying("Create", A).call("POST", "/widgets", { name: "w1" }, 202);
  for (let at = 0; at < 5; at++) log.after(10).call("GET", "/widgets/w1", undefined, 200, answer);
  return log;
}

const ENDINGS = [
  [
    "a server error, again and again",
    retrying(6, 2, 500, "No capacity"),
    "POST /widgets failed 6 times in 10.5s with 500: No capacity",
  ],
  ["a server error twice", retrying(2, 2, 500, "No capacity"), undefined],
  ["a quota answered as 429", retrying(6, 2, 429, "Quota exceeded for CPUS"), "429: Quota exceeded for CPUS"],
  ["throttling for half a minute", retrying(10, 3, 429, "Rate exceeded"), undefined],
  ["throttling for minutes", retrying(10, 30, 429, "Rate exceeded"), "failed 10 times in 4m30s"],
  [
    "refusals that ended in success",
    retrying(6, 2, 500, "No capacity").call("POST", "/widgets", { name: "w1" }),
    undefined,
  ],
  [
    "a poll that says it failed",
    polling({ status: "FAILED", error_message: "Disk is full" }),
    "reports FAILED: Disk is full",
  ],
  ["a poll that is still pending", polling({ status: "PENDING" }), undefined],
];
for (const [name, log, said] of ENDINGS) {
  test(`a log that ends on ${name} is ${said ? "stuck" : "no finding"}`, async () => {
    const { findings } = await correlate(log);
    assert.equal(
      findings.map(({ rule, address }) => [rule, address]),
      said ? [["stuck", A]] : [],
    );
    if (said) assert.match(findings[0].message, said);
  });
}

test("a quota gets its own advice, and the status", async () => {
  const [{ advice, status }] = (await correlate(retrying(6, 2, 429, "Quota exceeded for CPUS"))).findings;
  assert.match(advice, "quota");
  assert.is(status, 429);
});

test("an interrupt is said once, with the write that may have landed, and not in Terraform's words", async () => {
  const log = applying("Create", A).request("POST", "/widgets", { name: "w1" }).after(90).interrupt();
  const { findings } = await correlate(log.fail(A, "context canceled").fail(A, "execution halted").end());
  assert.equal(
    findings.map(({ rule, address }) => [rule, address]),
    [["stuck", A]],
  );
  assert.match(findings[0].message, /^the run was interrupted .* POST \/widgets has no response after 1m30s$/);
  assert.match(findings[0].details[0], "No response was logged for POST /widgets");
});

test("a change that finishes after the interrupt is not stuck, but the interrupt is still reported", async () => {
  const log = applying("Create", A).console(`${A}: Creating...`).request("POST", "/widgets", {}).interrupt();
  const { findings } = await correlate(log.response(201).console(`${A}: Creation complete after 1s`).end());
  assert.equal(
    findings.map(({ rule, address }) => [rule, address]),
    [["stuck", undefined]],
  );
  assert.is(findings[0].severity, "warning");
});

test("an interrupt that finds a refresh seconds old is no hang, and a debug log is not asked for again", async () => {
  const after = async (seconds) => {
    const log = new Scene().planning().console(`${A}: Refreshing state...`).after(seconds).interrupt();
    return (await correlate(log.fail(A, "context canceled").end())).findings[0];
  };
  const [brief, long] = [await after(4), await after(600)];
  assert.equal([brief.severity, long.severity], ["warning", "error"]);
  assert.match(brief.advice, "no sign of a hang");
  assert.not.match(long.advice, "TF_LOG");
});

test("the graph names what it waits for, and not what is queued behind that", async () => {
  const log = new Scene().planning();
  for (let round = 0; round < 3; round++) {
    log.after(5).entry("TRACE", 'dag/walk: vertex "root" is waiting for "acme_widget.next"');
    log.entry("TRACE", 'dag/walk: vertex "acme_widget.next" is waiting for "data.acme_file.slow"');
  }
  const { findings } = await correlate(log.interrupt());
  assert.equal(
    findings.map(({ address }) => address),
    ["data.acme_file.slow"],
  );
});

test.run();
