import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fileSource } from "../../../src/ingest/input/source.js";
import { Exploration } from "../../../src/tui/data/exploration.js";
import { Log } from "../../support/logs.js";

const { text } = new Log().begin().apply().console("naïve").end();

for (const [title, content, isCopied] of [
  ["plain UTF-8", text, false],
  ["CR line ends", text.replaceAll("\n", "\r"), true],
  ["gzip", gzipSync(text), true],
  ["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), true],
]) {
  test(`a file of ${title} has the same lines in the view, and is ${isCopied ? "copied" : "read in place"}`, async () => {
    const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
    writeFileSync(join(folder, "run.log"), content);
    const data = new Exploration({});
    await data.read([await fileSource(join(folder, "run.log"))]);
    rmSync(folder, { recursive: true });
    const [log] = data.logs;
    assert.is(Array.from({ length: log.count }, (_, index) => `${log.line(index + 1)}\n`).join(""), text);
    assert.is(log.isSpool, isCopied);
  });
}

test.run();
