import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

test("a plugin's message that was split at 64 KiB is joined, across other entries", async () => {
  const body = JSON.stringify({ filler: "x".repeat(150_000) });
  const record = JSON.stringify({
    "@level": "debug",
    "@message": "Sending HTTP Request",
    tf_http_req_method: "PUT",
    tf_http_req_uri: "/big",
    tf_http_req_body: body,
  });
  const log = new Log();
  for (let at = 0; at < record.length; at += 65_536)
    log.plugin(record.slice(at, at + 65_536)).entry("DEBUG", "something of core's");
  const { exchanges } = await scanText(log.text);
  assert.equal(
    exchanges.map(({ path, request_body: text }) => [path, text === body]),
    [["/big", true]],
  );
});

test.run();
