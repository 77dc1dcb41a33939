import { appendFileSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { GrowingFile, STARTED_OVER } from "../../src/live/growing-file.js";

let path = "";
let file = new GrowingFile(path);
test.before.each(() => {
  path = join(mkdtempSync(join(tmpdir(), "tflog-scan-")), "debug.log");
  file = new GrowingFile(path);
});
test.after.each(async () => {
  await file.close();
  rmSync(join(path, ".."), { recursive: true });
});

async function fresh() {
  const pieces = [];
  for await (const chunk of file.fresh()) pieces.push(chunk === STARTED_OVER ? "<over>" : String(chunk));
  return pieces.join("");
}

for (const [title, change, expected] of [
  ["is appended to", () => appendFileSync(path, "two\n"), "two\n"],
  ["is emptied", () => writeFileSync(path, "2\n"), "<over>2\n"],
  ["is emptied, and grows longer than it was", () => writeFileSync(path, "two and more\n"), "<over>two and more\n"],
  [
    "is replaced after a last write",
    () => {
      appendFileSync(path, "last\n");
      renameSync(path, `${path}.1`);
      writeFileSync(path, "one\n");
    },
    "last\n<over>one\n",
  ],
]) {
  test(`follows a file that ${title}`, async () => {
    assert.is(await fresh(), "");
    writeFileSync(path, "one\n");
    assert.is(await fresh(), "one\n");
    change();
    assert.equal([await fresh(), await fresh()], [expected, ""]);
  });
}

test("gives back the room of what it has read, and never of what it has not", async () => {
  writeFileSync(path, "one\n");
  await fresh();
  appendFileSync(path, "two\n");
  file.empty();
  assert.is(await fresh(), "two\n");
  file.empty();
  assert.is(statSync(path).size, 0);
  appendFileSync(path, "three\n");
  assert.is(await fresh(), "three\n");
});

test.run();
