import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fileSource } from "../../src/ingest/input/source.js";
import { LIMITS } from "../../src/model/limits.js";
import { redactedLog } from "../../src/scan/redacted-log.js";
import { PREFIX, redactText } from "../support/redact.js";
import { SAMPLES, textOf } from "../support/samples.js";
import { scanText } from "../support/scan.js";

function outline({ findings, exchanges }) {
  return {
    findings: findings.map(({ rule, severity, attribute, cause, evidence }) => [
      rule,
      severity,
      attribute,
      cause,
      evidence.map(({ line }) => line),
    ]),
    requests: exchanges.map(({ method, status, address, line, response_line }) => [
      method,
      status,
      // A URN holds a project, which is given an alias.
      address?.replace(/::[^:]+/, ""),
      line,
      response_line,
    ]),
  };
}

for (const { name, paths, options, expected } of SAMPLES) {
  test(`${name}: the redacted log has the same lines, findings and requests, and no secret`, async () => {
    const texts = paths.map(textOf);
    const before = outline(await scanText(texts));
    // Anonymizing does all that plain redaction does, so a large sample gets that alone.
    for (const anonymize of texts.join("").length < 100_000 ? [false, true] : [true]) {
      const redacted = await Promise.all(texts.map((text) => redactText(text, { ...options, anonymize })));
      assert.equal(outline(await scanText(redacted)), before);
      assert.is(redacted.join("").split("\n").length, texts.join("").split("\n").length);
      assert.equal(
        (expected.secrets ?? []).filter((secret) => redacted.join("").includes(secret)),
        [],
      );
    }
  });
}

test("keeps line ends and colours, and reads UTF-16", async () => {
  const log = `\x1b[1mplain\x1b[0m\r\n${PREFIX}token=made-up-9f3k\r\nlast`;
  const expected = log.replace("made-up-9f3k", "REDACTED-1");
  assert.is(await redactText(log), expected);
  assert.is(await redactText(Buffer.from(`\ufeff${log}`, "utf16le"), {}, 7), expected);
});

test("lines that are added to a file between the two passes are not written", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const path = join(folder, "growing.log");
  writeFileSync(path, "searched\n");
  // The file is no log, and the notice of that comes between the passes.
  const onNotice = () => appendFileSync(path, "password=made-up-9f3k\n");
  const blocks = await Readable.from(redactedLog([await fileSource(path)], { onNotice })).toArray();
  assert.equal([blocks.join(""), readFileSync(path, "utf8")], ["searched\n", "searched\npassword=made-up-9f3k\n"]);
  rmSync(folder, { recursive: true });
});

test("gives nothing when there are more secrets than it can hide", async () => {
  const log = Array.from({ length: LIMITS.secrets + 1 }, (_, index) => `token=made-up-${index}`).join("&");
  assert.match(await redactText(log).catch(({ message }) => message), "too many secrets");
});

test.run();
