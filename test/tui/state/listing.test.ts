import { test } from "uvu";
import * as assert from "uvu/assert";
import { Listing, searchingLines } from "../../../src/tui/state/listing.js";

test("a list keeps its order and its selection while it grows and is filtered in slices", () => {
  const listing = new Listing(
    (one, other) => one - other,
    searchingLines((item) => [String(item)]),
  );
  for (let item = 10; item < 5_000; item++) listing.add(item);
  listing.move(4_767);
  listing.add(3);
  assert.is(listing.selected, 4_777);
  listing.filter("777");
  listing.add(777.5);
  assert.ok(listing.isBusy);
  listing.work(Number.POSITIVE_INFINITY);
  assert.equal([listing.shown, listing.selected], [[777, 777.5, 1_777, 2_777, 3_777, 4_777], 4_777]);
});

test.run();
