import { test } from "uvu";
import * as assert from "uvu/assert";
import { EarlyFindings } from "../../src/live/early-findings.js";
import { Redactor } from "../../src/redact/redactor.js";

const base = { severity: "error", advice: "", address: "a.b" };
const failure = (rule, message) => ({ ...base, rule, message, evidence: [{ role: "error", file: "f", line: 1 }] });
const mismatch = (attribute, cause = "unknown") => ({
  ...base,
  rule: "value-mismatch",
  message: "differs",
  attribute,
  cause,
  evidence: [],
});
const all = () => true;
const MINUTE = 60_000;

test("a finding is released once, and is withdrawn only if no later finding revises it", () => {
  const early = new EarlyFindings();
  early.add({ id: 1 }, [mismatch("size"), mismatch("name")]);
  assert.is(early.take(0, all).length, 2);
  early.add({ id: 1 }, [mismatch("size", "not-sent"), mismatch("zone")]);
  assert.equal(early.take(0, all), [mismatch("zone")]);
  const { unshown, withdrawn } = early.reconcile(
    [mismatch("size", "not-sent"), mismatch("zone"), mismatch("tier")],
    new Redactor(),
  );
  assert.equal([unshown, withdrawn], [[mismatch("tier")], [mismatch("name")]]);
});

test("an error finding is delayed for the console's fuller message, unless the run continues", () => {
  const early = new EarlyFindings();
  const [logged, printed] = [failure("run-failed", "refused"), failure("api-error", "refused with 403")];
  early.add({ id: 1 }, [logged]);
  assert.equal(early.take(0, all), []);
  assert.equal(early.reconcile([printed], new Redactor()).unshown, [printed]);
  assert.equal(early.take(MINUTE, all), [logged]);
  early.add({ id: 1 }, [printed]);
  assert.equal([...early.take(MINUTE, all), ...early.take(2 * MINUTE, all)], []);
  assert.equal(early.reconcile([printed], new Redactor()), { unshown: [], withdrawn: [] });
});

test("a finding that the filter rejects is left for the final report", () => {
  const early = new EarlyFindings();
  early.add({ id: 1 }, [mismatch("size")]);
  assert.equal(
    early.take(0, () => false),
    [],
  );
  assert.equal(early.reconcile([mismatch("size")], new Redactor()).unshown, [mismatch("size")]);
});

test.run();
