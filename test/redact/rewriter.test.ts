import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, redactText } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("hides a secret that go-plugin cut in two, and the request is still read whole", async () => {
  const secret = "made-up-secret-that-is-cut-9f3k";
  const entry = (padding) =>
    JSON.stringify({
      "@level": "debug",
      "@message": "Sending HTTP Request",
      tf_http_req_method: "PUT",
      tf_http_req_uri: "/things/one",
      tf_http_req_body: JSON.stringify({
        token: "first-made-up-1",
        pad: "p".repeat(padding),
        password: secret,
        last: 1,
      }),
    });
  const whole = entry(65_536 - 12 - entry(0).indexOf(secret));
  const pieces = [whole.slice(0, 65_536), whole.slice(65_536)];
  const asJson = (text) =>
    `${JSON.stringify({ "@level": "debug", "@message": text, "@module": "provider.terraform-provider-demo" })}\n`;
  for (const write of [logged, asJson]) {
    const redacted = await redactText(
      pieces.map((piece) => write(piece)).join("2026-01-02T03:04:05.000Z [DEBUG] between\n"),
    );
    assert.not.match(redacted, /made-up|9f3k/);
    assert.match(redacted.split("\n")[1], /between$/);
    const [{ request_body: body }] = (await scanText(redacted)).exchanges;
    assert.match(body, /"password":"REDACTED-\d","last":1}$/);
  }
});

test.run();
