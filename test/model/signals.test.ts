import { test } from "uvu";
import * as assert from "uvu/assert";
import { leaders, RULED_OUT, rank, winner } from "../../src/model/signals.js";

const TABLE = [
  { name: "is not empty", weigh: (word) => (word ? 0 : RULED_OUT) },
  { name: "starts with it", weigh: (word, text) => (word.startsWith(text) ? 3 : 0) },
  { name: "is as long", weigh: (word, text) => (word.length === text.length ? 1 : -1) },
];
const ranked = rank(TABLE, ["", "cart", "car", "bus"], "car");

test("ranks the best first, with the signals that speak for each, and drops what is ruled out", () => {
  assert.equal(ranked, [
    { candidate: "car", score: 4, signals: [TABLE[1], TABLE[2]] },
    { candidate: "cart", score: 2, signals: [TABLE[1]] },
    { candidate: "bus", score: 1, signals: [TABLE[2]] },
  ]);
});

test("a winner needs its margin and its least score", () => {
  assert.equal([winner(ranked, 2)?.candidate, winner(ranked, 3), winner(ranked, 2, 5)], ["car", undefined, undefined]);
  assert.equal(
    leaders(ranked, 3).map(({ candidate }) => candidate),
    ["car", "cart"],
  );
});

test.run();
