import { test } from "uvu";
import * as assert from "uvu/assert";
import { eventsOf, FRAMINGS, framed } from "./framings.js";

for (const framing of Object.keys(FRAMINGS).filter((name) => name.startsWith("unexpected data"))) {
  test(`${framing}: pieces are joined, and a body that lost a space at the cut is unsure`, () => {
    const outcomes = Array.from({ length: 12 }, (_, shift) => {
      const body = JSON.stringify({ pad: "x".repeat(shift), words: Array(300).fill("one two") });
      const [{ response }] = eventsOf(framed([`HTTP/1.1 200 OK\nContent-Length: ${body.length}\n\n${body}`], framing));
      assert.is(response.body.text.replaceAll(" ", ""), body.replaceAll(" ", ""));
      return `${response.body.text === body ? "exact" : "altered"}, ${response.unsure ? "unsure" : "sure"}`;
    });
    assert.equal([...new Set(outcomes)].sort(), ["altered, unsure", "exact, sure"]);
  });
}

test.run();
