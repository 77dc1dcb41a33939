import { appendFileSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { FILE_RESTARTED, GrowingFile } from "../../src/live/growing-file.js";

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

async function readNewText() {
  const pieces = [];
  for await (const chunk of file.readNew()) pieces.push(chunk === FILE_RESTARTED ? "<over>" : String(chunk));
  return pieces.join("");
}

for (const [title, change, expected] of [
  ["is appended to", () => appendFileSync(path, "two\n"), "two\n"],
  ["is truncated", () => writeFileSync(path, "2\n"), "<over>2\n"],
  ["is truncated, and grows longer than it was", () => writeFileSync(path, "two and more\n"), "<over>two and more\n"],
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
    assert.is(await readNewText(), "");
    writeFileSync(path, "one\n");
    assert.is(await readNewText(), "one\n");
    change();
    assert.equal([await readNewText(), await readNewText()], [expected, ""]);
  });
}

test("truncates the file only when all of it has been read", async () => {
  writeFileSync(path, "one\n");
  await readNewText();
  appendFileSync(path, "two\n");
  file.truncateIfRead();
  assert.is(await readNewText(), "two\n");
  file.truncateIfRead();
  assert.is(statSync(path).size, 0);
  appendFileSync(path, "three\n");
  assert.is(await readNewText(), "three\n");
});

test.run();
