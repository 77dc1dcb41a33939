import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { framed, trafficOf } from "../framing/framings.js";
import { azcoreCall, CALL, FORMATS, URL } from "./formats.js";

const [ASKED, ANSWERED] = azcoreCall(true);
const RETRY = "Jan  1 00:00:00.000000 Retry: ";
const withRetries = (call) => [`${RETRY}=====> Try=1 for POST ${URL}`, ...call, `${RETRY}response 201`];

test("the retry policy's lines add no call", () =>
  assert.equal(trafficOf(framed(withRetries([ASKED, ANSWERED]))), CALL));

test("a call that failed on its way has no response", () => {
  const failure = `${ANSWERED.split("   RESPONSE Status")[0].replace("RESPONSE RECEIVED", "REQUEST ERROR")}   ERROR:\nEOF`;
  assert.equal(trafficOf(framed([ASKED, failure], "an entry for each line")), [CALL[0]]);
});

test("the client's request id pairs calls to one URL", async () => {
  const tagged = (text, id) => text.replace("   Authorization", `   X-Ms-Client-Request-Id: ${id}\n   Authorization`);
  const refused = ANSWERED.replace("201 Created", "409 Conflict");
  const { exchanges } = await scanText(
    framed([tagged(ASKED, "a"), tagged(ASKED, "b"), tagged(refused, "b"), tagged(ANSWERED, "a")]),
  );
  assert.equal(
    exchanges.sort((one, other) => one.line - other.line).map(({ status }) => status),
    [201, 409],
  );
});

test("a call that azapi logs again counts once, with its bodies", () => {
  const log = framed([...withRetries(azcoreCall(false)), ...FORMATS.azapi.messages]);
  assert.equal(trafficOf(log.replaceAll("provider-acme", "provider-azapi")), CALL);
});

const asAzapi = (messages) => framed(messages).replaceAll("provider-acme", "provider-azapi");
const [BRIEFLY_ASKED, BRIEFLY_ANSWERED] = azcoreCall(false);

for (const [name, log, statuses] of [
  ["has not returned counts", asAzapi([BRIEFLY_ASKED]), [undefined]],
  [
    "returns after an interrupt counts once",
    `${asAzapi([BRIEFLY_ASKED])}\nInterrupt received.\n${asAzapi([BRIEFLY_ANSWERED, ...FORMATS.azapi.messages])}`,
    [201],
  ],
])
  test(`a call of azapi that ${name}`, async () => {
    const { exchanges } = await scanText(log);
    assert.equal(
      exchanges.map(({ status }) => status ?? undefined),
      statuses,
    );
  });

test.run();
