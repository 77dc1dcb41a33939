import { test } from "uvu";
import * as assert from "uvu/assert";
import { Log } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";
import { correlate } from "../attribution/correlate.js";
import { applying, widget } from "../attribution/scenes.js";

test("responses that overtake each other are paired by what they name", async () => {
  const log = new Log().request("GET", "/w/a-1").request("GET", "/w/a-10").request("GET", "/w/b");
  log.response(404, { message: "Not Found" }).response(200, { name: "a-10" }).response(200, { name: "a-1" });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ status, pairing }) => [status, pairing]),
    [
      [200, "content"],
      [200, "content"],
      [404, "elimination"],
    ],
  );
});

test("responses that name nothing are marked as guesses", async () => {
  const log = new Log()
    .request("GET", "/w/a")
    .request("GET", "/w/b")
    .response(200, { size: 1 })
    .response(200, { size: 2 });
  assert.equal(
    (await scanText(log.text)).exchanges.map(({ pairing }) => pairing),
    ["guessed", "guessed"],
  );
});

test("a response that values gave away goes back to the request whose resource has moved on", async () => {
  const log = applying("Update", widget("left"), widget("right"))
    .request("PUT", "/widgets/left", { owner: "root@example.com" })
    .request("GET", "/widgets/right")
    .response(200, { owner: "root@example.com", etag: 1 })
    .request("PUT", "/widgets/right", { size: 2 })
    .response(200, { owner: "root@example.com", etag: 2 });
  const { exchanges } = await correlate(log.end());
  assert.equal(
    exchanges.slice(0, 2).map(({ response }) => JSON.parse(response.body.text).etag),
    [2, 1],
  );
});

test.run();
