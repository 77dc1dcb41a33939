import { test } from "uvu";
import * as assert from "uvu/assert";
import { detectInOperation } from "../../src/detectors/detect.js";
import { RULES } from "../../src/detectors/index.js";
import { NO_TRACES } from "../../src/model/trace.js";
import { PATH } from "../support/logs.js";
import { AT, applyOf, exchange, traceOf } from "../support/operations.js";

test("each kind of error has exactly one rule", () => {
  assert.equal(RULES.flatMap(({ error }) => error?.kind ?? []).sort(), [
    "api",
    "final-plan",
    "invalid-result",
    "null",
    "other",
    "plan",
    "result",
    "vanished",
  ]);
});

test("a harmless difference has no message or evidence until it is built", () => {
  const traces = [traceOf({ planned: null, stored: "", storedAt: AT })];
  const [deferred] = detectInOperation(applyOf({}), { ...NO_TRACES, traces });
  assert.equal([deferred.rule, deferred.attribute, deferred.evidence], ["value-mismatch", "size", undefined]);
  const { severity, message, evidence } = deferred.build();
  assert.equal(
    [severity, message, evidence.length],
    ["info", "harmless: the two values mean the same, and differ only in format", 1],
  );
});

for (const [name, spoil, rule] of [
  ["reliable", (response) => [response, "content"], "api-error"],
  ["guessed", (response) => [response, "guessed"], "run-failed"],
  ["unsure", (response) => [{ ...response, unsure: true }, "content"], "run-failed"],
])
  test(`an unrelated error after a ${name} 500 is ${rule}`, () => {
    const last = exchange("PUT", PATH, { size: 1 }, { message: "Try again" }, { status: 500 });
    last.pair(...spoil(last.response));
    const errors = [{ summary: "the disk is full", detail: "", source: "console", at: AT }];
    const findings = detectInOperation(applyOf({ exchanges: [last], errors }), NO_TRACES);
    assert.equal(
      findings.map((finding) => finding.rule),
      [rule],
    );
  });

test.run();
