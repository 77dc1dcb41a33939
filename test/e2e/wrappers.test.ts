import { test } from "uvu";
import { assertSameIn, WRAPPER_NAMES } from "../ingest/wrappers/wrapped.js";
import { SAMPLES } from "../support/samples.js";

for (const sample of SAMPLES)
  test(`${sample.name} gives the same result in every wrapper and encoding`, () => assertSameIn(WRAPPER_NAMES, sample));

test.run();
