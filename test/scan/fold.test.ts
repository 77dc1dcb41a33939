import { test } from "uvu";
import * as assert from "uvu/assert";
import { WORDING } from "../../src/model/finding.js";
import { foldKey } from "../../src/scan/fold.js";
import { printed } from "../support/failures.js";
import { scanText } from "../support/scan.js";

async function entriesFor(...errors) {
  const log = errors.map(([summary, detail = ""], index) => printed(summary, [detail], `acme_widget.all[${index}]`));
  const { findings } = await scanText(log.join(""));
  assert.is(findings.length, errors.length);
  return new Set(findings.map(foldKey)).size;
}

test("errors that differ only in their request ids fold", async () => {
  assert.is(await entriesFor(["status 400, request id: aaaa-bbbb"], ["status 400, request id: cccc-dddd"]), 1);
});

test("errors with different reasons do not fold", async () => {
  assert.is(await entriesFor(["status 400: 'pear' is odd"], ["status 400: 'plum' is odd"]), 2);
  assert.is(await entriesFor(["Client Error", "It is odd."], ["Client Error", "It is long."]), 2);
});

test("other findings fold by their message's id, whatever its text", () => {
  const keyOf = (index, messageId, message) =>
    foldKey({ rule: "stuck", address: `acme_widget.all[${index}]`, message, evidence: [], [WORDING]: { messageId } });
  assert.is(keyOf(0, "poll", "polled once"), keyOf(1, "poll", "polled 9 times in 2m"));
  assert.is.not(keyOf(0, "poll", "still waiting"), keyOf(1, "retry", "still waiting"));
});

test.run();
