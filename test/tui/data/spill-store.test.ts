import { test } from "uvu";
import * as assert from "uvu/assert";
import { SpillStore } from "../../../src/tui/data/spill-store.js";

const items = Array.from({ length: 300 }, (_, index) => ({
  index: BigInt(index),
  text: "日本\ud800".repeat(index * 3),
}));

function roundTrip() {
  const store = new SpillStore();
  return items.map((item) => store.put(item)).map((slot) => store.get(slot));
}

test("returns both the items on disk and those still buffered", () => assert.equal(roundTrip(), items));

test("loses nothing when no temporary file can be made", () => {
  const { env } = process;
  process.env = { ...env, TMPDIR: "/nowhere/at/all" };
  const kept = roundTrip();
  process.env = env;
  assert.equal(kept, items);
});

test.run();
