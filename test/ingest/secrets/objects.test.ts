import { test } from "uvu";
import * as assert from "uvu/assert";
import { base64, dumped, logged, pretty, redactText } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

test("hides the data of objects that the API calls secret", async () => {
  const secret = "made-up-9f3k";
  const logs = [
    dumped("POST /api/v1/namespaces/a/secrets", pretty({ kind: "Secret", data: { dsn: base64(secret) } })),
    dumped("POST /", pretty({ Name: "/a/b", Value: secret, Type: "SecureString" })),
    dumped("POST /apps", pretty({ env: [{ value: secret, name: "API_TOKEN" }] })),
    dumped("GET /v1/secret/app", "", pretty({ data: { dsn: secret } })),
    dumped("PUT /v1/secret/app", pretty({ dsn: secret })),
    dumped("PUT /variables/a", pretty({ properties: { isEncrypted: true, value: secret } })),
    dumped("PUT /values/a", pretty({ Value: secret, IsValueSecret: true })),
    dumped("PUT /bindings/a", pretty({ type: "secret_text", text: secret })),
    dumped("POST /api/secrets/put", pretty({ key: "dsn", string_value: secret })),
    dumped("PUT /directory", pretty({ bindpass: secret })),
    dumped("GET /v1/team/data/app", "", pretty({ data: { data: { dsn: secret }, metadata: { destroyed: false } } })),
  ];
  for (const log of logs) {
    const redacted = await redactText(logged(`early ${secret}`) + log);
    assert.not.ok(redacted.includes(secret) || redacted.includes(base64(secret)), redacted);
    assert.not.ok(JSON.stringify(await scanText(log)).includes(secret));
  }
});

test("hides a field named key only at an endpoint that issues keys", async () => {
  const key = "made-up-0fa4e000-c0ffee12";
  const redacted = (path) => redactText(dumped(`POST ${path}`, "", pretty({ data: { name: "agents", key } })));
  assert.match(await redacted("/v2/api_keys"), /"agents",\n.*"key": "REDACTED-\d"/);
  assert.match(await redacted("/v2/objects"), key);
});

test.run();
