import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { LIMITS } from "../../../src/model/limits.js";
import { base64, dumped, logged, redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

const script = (password) => `#!/bin/bash\n${"apt-get install -y nginx???\n".repeat(4)}DB_PASSWORD=${password}\n`;
const wrapped = (text) => text.match(/.{1,76}/g).join("\n");
const ENCODINGS = {
  JSON: (text) => JSON.stringify({ userData: base64(text) }),
  "a form": (text) => `Action=Run&UserData=${encodeURIComponent(base64(text))}&Version=1`,
  "a file with a byte order mark": (text) => JSON.stringify({ userData: base64(`\ufeff${text}`) }),
  gzip: (text) => JSON.stringify({ userData: gzipSync(text).toString("base64") }),
  "wrapped lines": (text) => JSON.stringify({ userData: wrapped(base64(text)) }),
  "base64 in base64": (text) => JSON.stringify({ userData: base64(`write_files:\n  - content: ${base64(text)}\n`) }),
};

for (const [name, encode] of Object.entries(ENCODINGS)) {
  test(`hides base64 that holds a secret, as ${name}, and keeps base64 that holds none`, async () => {
    for (const password of ["made-up-9f3k", "z9q"]) {
      const log = dumped("POST /vms", encode(script(password)));
      const hidden = /^{"userData":"(77u.)?REDACTED-1"}$|^Action=Run&UserData=REDACTED-1&Version=1$/;
      assert.match((await scanText(log)).exchanges[0].request_body, hidden);
      assert.match((await scanText(await redactText(log))).exchanges[0].request_body, hidden);
    }
    const harmless = dumped("POST /vms", encode(script("$FROM_VAULT")));
    assert.is(await redactText(harmless), harmless);
  });
}

test("a secret inside a base64 script is hidden elsewhere too, but the script's other lines are not", async () => {
  const log = (password, blob) => logged(`login failed for ${password}`, "apt-get install -y nginx???", blob);
  assert.is(await redactText(log("made-up-9f3k", base64(script("made-up-9f3k")))), log("REDACTED-1", "REDACTED-2"));
});

test("hiding wrapped base64 keeps the line count, and leaves the next entry intact", async () => {
  const blob = wrapped(base64(script("made-up-9f3k")));
  const log = (lines) => `${logged("first")}${lines}\n${logged("next")}`;
  assert.is(await redactText(log(blob)), log(blob.replace(/.+/g, "REDACTED-1")));
});

test("gzip that unpacks to more than can be searched is hidden", async () => {
  const blob = gzipSync(Buffer.alloc(LIMITS.record + 1, "a")).toString("base64");
  assert.is(await redactText(`data ${blob}\n`), "data REDACTED-1\n");
});

test.run();
