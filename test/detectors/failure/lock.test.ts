import { test } from "uvu";
import * as assert from "uvu/assert";
import { boxed } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

const info = (id, who) => ["Lock Info:", `  ID:        ${id}`, "  Path:", `  Who:       ${who}`, "  Version:   1.11.4"];
const OWN = info("own-1", "me@laptop");
const HOLDERS = info("held-2", "alice@ci");

for (const [name, lines, holder, id] of [
  ["a backend that lists the holder", ["ConditionalCheckFailedException", ...HOLDERS], "alice@ci", "held-2"],
  ["http, listing the holder", ["HTTP remote state already locked:", "ID=held-2", ...HOLDERS], "alice@ci", "held-2"],
  ["http, listing the caller", ["HTTP remote state already locked:", "ID=held-2", ...OWN], undefined, "held-2"],
  ["http, with no id from the server", ["HTTP remote state already locked: ID=", ...OWN], undefined, "ID"],
  [
    "http, with an unreadable answer",
    ["HTTP remote state already locked, failed to unmarshal body", ...OWN],
    undefined,
    "ID",
  ],
  [
    "http, with an id that a shell would run",
    ["HTTP remote state already locked: ID=$(id)", ...OWN],
    undefined,
    "'$(id)'",
  ],
  ["cloud", ["workspace already locked (lock ID:", '"acme/network")', ...OWN], undefined, "acme/network"],
  ["pg", ["Workspace is already locked: default", ...OWN], undefined, undefined],
  ["a local state", ["resource temporarily unavailable", ...HOLDERS], "alice@ci", undefined],
])
  test(`the lock's holder and id on ${name}`, async () => {
    const [first, ...rest] = lines;
    const { findings } = await scanText(boxed("Error acquiring the state lock", `Error message: ${first}`, ...rest));
    const [{ advice }] = findings;
    assert.match(advice, /^Another run holds the lock/);
    assert.equal([/the lock \((.*?)\)/.exec(advice)?.[1], /force-unlock (\S+)`/.exec(advice)?.[1]], [holder, id]);
    assert.is(advice.includes("describes your own run"), !holder);
  });

test.run();
