import { test } from "uvu";
import * as assert from "uvu/assert";
import { Recording } from "../../src/diff/recording.js";
import { Scan } from "../../src/scan/scan.js";
import { PATH } from "../support/logs.js";
import { sourceOf } from "../support/scan.js";
import { get, logOf, put } from "./runs.js";

test("a call is stored once, with few of its values, however often it is retried or polled", async () => {
  const times = (make) => Array.from({ length: 100 }, (_, index) => make(index));
  const tries = times((index) => put({ size: 1, clientToken: `try-${index}` }, 503));
  const polls = times((index) => get({ progress: `step-${index}` }, `${PATH}?t=${1735689600 + index}`));
  const recording = new Recording();
  await new Scan({}, recording).read([sourceOf(logOf([...tries, ...polls]))]);
  assert.equal([recording.writes.size, recording.reads.size], [1, 1]);
  assert.equal([recording.provenance.of("step-50"), recording.provenance.of("try-50")], [undefined, undefined]);
  assert.ok(recording.provenance.of("step-99"));
});

test.run();
