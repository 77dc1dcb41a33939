import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";
import { framed, trafficOf } from "../framing/framings.js";
import { azcoreCall, CALL, FORMATS, URL } from "./formats.js";

const [REQUEST_ENTRY, RESPONSE_ENTRY] = azcoreCall(true);
const RETRY = "Jan  1 00:00:00.000000 Retry: ";
const withRetries = (call) => [`${RETRY}=====> Try=1 for POST ${URL}`, ...call, `${RETRY}response 201`];

test("the retry policy's lines add no call", () =>
  assert.equal(trafficOf(framed(withRetries([REQUEST_ENTRY, RESPONSE_ENTRY]))), CALL));

test("a call that ends in a transport error has no response", () => {
  const failure = `${RESPONSE_ENTRY.split("   RESPONSE Status")[0].replace("RESPONSE RECEIVED", "REQUEST ERROR")}   ERROR:\nEOF`;
  assert.equal(trafficOf(framed([REQUEST_ENTRY, failure], "an entry for each line")), [CALL[0]]);
});

test("the client's request id pairs calls to one URL", async () => {
  const tagged = (text, id) => text.replace("   Authorization", `   X-Ms-Client-Request-Id: ${id}\n   Authorization`);
  const conflict = RESPONSE_ENTRY.replace("201 Created", "409 Conflict");
  const { exchanges } = await scanText(
    framed([
      tagged(REQUEST_ENTRY, "a"),
      tagged(REQUEST_ENTRY, "b"),
      tagged(conflict, "b"),
      tagged(RESPONSE_ENTRY, "a"),
    ]),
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
const [REQUEST_WITHOUT_BODY, RESPONSE_WITHOUT_BODY] = azcoreCall(false);

for (const [name, log, statuses] of [
  ["is counted when it has not returned", asAzapi([REQUEST_WITHOUT_BODY]), [undefined]],
  [
    "is counted once when it returns after an interrupt",
    `${asAzapi([REQUEST_WITHOUT_BODY])}\nInterrupt received.\n${asAzapi([RESPONSE_WITHOUT_BODY, ...FORMATS.azapi.messages])}`,
    [201],
  ],
])
  test(`an azapi call ${name}`, async () => {
    const { exchanges } = await scanText(log);
    assert.equal(
      exchanges.map(({ status }) => status ?? undefined),
      statuses,
    );
  });

test.run();
