import { test } from "uvu";
import * as assert from "uvu/assert";
import { Pace } from "../../src/live/pace.js";

for (const [title, step, midLine, isLive] of [
  ["a fast copy is not live", 5_000, false, false],
  ["a copy that stalls in mid-line is not live", 0, true, false],
  ["input that goes quiet is live", 0, false, true],
  ["input that trickles is live", 3, false, true],
]) {
  test(title, () => {
    const pace = new Pace();
    for (let beat = 0; beat < 20; beat++) pace.beat(1_000 + beat * step, midLine);
    assert.is(pace.isLive, isLive);
  });
}

test.run();
