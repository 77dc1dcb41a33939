import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../support/scan.js";
import { openSample } from "../support/tui.js";

const NAT = "google-nat-colour";

test("the s key saves a report that reproduces the finding, and never overwrites a file", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const ui = await openSample(NAT, { folder });
  assert.match(ui.press("s", "s").text(), "Saved value-mismatch-google_compute_router_nat-edge-2.md");
  const saved = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  rmSync(folder, { recursive: true });
  assert.is(saved.length, 2);
  assert.equal(
    (await scanText(saved[0])).findings.map(({ cause }) => cause),
    ["sent-wrong"],
  );
  assert.match(ui.press("s").text(), "Not saved");
});

test.run();
