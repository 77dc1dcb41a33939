import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderHar } from "../../src/report/har.js";
import { dumped, joined } from "../support/redact.js";
import { scanText } from "../support/scan.js";

test("keeps the HTTP version and the status text of the log", async () => {
  const log = dumped("POST /things", "{}")
    .replace("HTTP/1.1", "HTTP/1.0")
    .replace("HTTP/1.1 200 OK", "HTTP/2.0 409 Name Taken");
  const [{ request, response }] = JSON.parse(joined(renderHar((await scanText(log)).exchanges))).log.entries;
  assert.equal(
    [request.httpVersion, response.httpVersion, response.statusText],
    ["HTTP/1.0", "HTTP/2.0", "Name Taken"],
  );
});

test.run();
