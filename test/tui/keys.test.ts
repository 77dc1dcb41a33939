import { test } from "uvu";
import * as assert from "uvu/assert";
import { BINDINGS, bindingsOn } from "../../src/tui/keys.js";
import { openSample } from "../support/tui.js";

const NAT = "google-nat-colour";

test("the help at 80×24 has every binding, and no key is bound twice on a screen", async () => {
  const text = (await openSample(NAT)).press("?").text();
  for (const { help } of BINDINGS) assert.match(text, help);
  for (const screen of ["Findings", "Requests", "Resources", "Log"]) {
    const keys = bindingsOn(screen).flatMap((binding) => binding.keys);
    assert.equal(keys, [...new Set(keys)]);
  }
});

test.run();
