import { test } from "uvu";
import * as assert from "uvu/assert";
import { Shelf } from "../../../src/tui/data/shelf.js";

const items = Array.from({ length: 300 }, (_, index) => ({
  index: BigInt(index),
  text: "日本\ud800".repeat(index * 3),
}));

function roundTrip() {
  const shelf = new Shelf();
  return items.map((item) => shelf.put(item)).map((slot) => shelf.get(slot));
}

test("gives back what it has written and what is still waiting", () => assert.equal(roundTrip(), items));

test("loses nothing when no temporary file can be made", () => {
  const { env } = process;
  process.env = { ...env, TMPDIR: "/nowhere/at/all" };
  const kept = roundTrip();
  process.env = env;
  assert.equal(kept, items);
});

test.run();
