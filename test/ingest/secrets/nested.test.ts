import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, pretty, redactText } from "../../support/redact.js";

const asBlock = (text) => `${logged("Sending:")}  body=\n${text.replace(/^/gm, "  | ")}\n   tf_rpc="Apply Change"\n`;
const withStamps = (text) => logged(text.replace(/$/gm, ": timestamp=2026-01-02T03:04:05.000Z"));

/** `@@` stands for a secret, and all other text must stay unchanged. */
const JSON_BODIES = [
  { credentials: { password: { value: "@@" }, username: "ops-1" }, region: "north-1" },
  { secrets: [{ name: "db-conn", value: "@@" }], next: "page-2" },
  { secrets: { mail: "@@" }, size: "large-1" },
  { protectedSettings: { workspace: "@@", timeout: "PT30M" }, settings: { workspace: "shop-1" } },
  { secureJsonData: { httpHeaderValue1: "@@" } },
  { secureValue: "@@", Plaintext: "@@" },
  { args: ["--password", "@@", "--user", "ops-1"] },
  { DB_PASSWORD_PROD: "@@", API_KEY_BILLING: "@@", DB_PASSWORD_FILE: "run/db-1" },
];
const JSON_CARRIERS = {
  "one line": (body) => logged(JSON.stringify(body)),
  "one entry per line": (body) => logged(pretty(body)),
  "entries with fields": (body) => withStamps(pretty(body)),
  "hclog's block": (body) => asBlock(pretty(body)),
  "a string": (body) => logged(`body=${JSON.stringify(pretty(body))} next="page-3"`),
};

async function assertHidesOnly(template, secrets = ["made-up-9f3k", "madeupword"]) {
  for (const secret of secrets)
    assert.is(await redactText(template.replaceAll("@@", secret)), template.replaceAll("@@", "REDACTED-1"));
}

for (const [name, carry] of Object.entries(JSON_CARRIERS)) {
  test(`hides values nested under a secret's name in JSON (logged as ${name})`, async () => {
    for (const body of JSON_BODIES) await assertHidesOnly(carry(body));
  });
}

const YAML = [
  "db:\n  password: |\n    @@\n  host: db-host-1",
  "db:\n  password:\n    value: @@\n    name: login-1\nport: tcp-5432",
  "secrets:\n- name: login-1\n  value: '@@'\nimage: app-1",
  "env:\n  - name: DB_PASSWORD\n    value: '@@'\n  - name: MODE\n    value: fast-1",
  "kind: Secret\nmetadata:\n  name: login-1\nstringData:\n  host: @@\n---\nkind: ConfigMap\ndata:\n  mode: fast-1",
  "apiVersion: v1\ndata:\n  dsn: @@\nkind: Secret\ntype: Opaque",
  "db:\n  passphrase: @@ # rotated\n  host: db-host-1",
];

test("hides values nested under a secret's name in YAML", async () => {
  for (const text of YAML)
    for (const carry of [logged, asBlock, (values) => logged(JSON.stringify({ values, other: "kept-1" }))])
      await assertHidesOnly(carry(text), ["made-up-9f3k", "correct horse battery"]);
});

test("hides values nested under a secret's name in XML, a form, a plan and a Go dump", async () => {
  for (const text of [
    "<Password><Value>@@</Value><Type>login-1</Type></Password><Size>large-1</Size>",
    "<R>&lt;pre_shared_key&gt;@@&lt;/pre_shared_key&gt;&lt;mode&gt;main-1&lt;/mode&gt;</R>",
    String.raw`"\u003cpassword\u003e@@\u003c/password\u003e"`,
    "Action=Create&Passwords.member.1=@@&Password.Type=login-1",
    '  + secrets = {\n      + "mail" = "@@"\n    }\n  + size = "large-1"',
    '{Name:"cache-1" SetSensitive:[{"name":"login-1","type":<null>,"value":"@@"}] Chart:"cache-1"}',
    '"password":*terraform.ResourceAttrDiff{Old:"", New:"@@"}',
    'Data:map[string][]uint8(nil), StringData:map[string]string{"host":"@@"}, Type:"Opaque"}',
    'Content-Disposition: form-data; name="password"\n\n@@\n--end',
    'var.db_password is "@@"',
    'invalid password "@@": too weak; secret "login-1" not found',
    "expected length of admin_password to be in the range (12 - 72), got @@",
    "X-Authorization-Auxiliary: Bearer @@",
  ])
    await assertHidesOnly(logged(text));
});

test("hides a password whatever punctuation it has", async () => {
  const passwords = [
    "made;up-9f3k",
    "made&up-9f3k",
    "made<up-9f3k",
    "[made-up-9f3k",
    "{made-up-9f3k",
    "{{made-up-9f3k",
  ];
  for (const text of ['["DB_PASSWORD=@@","MODE=fast-1"]', '{"password":"@@"}', "Server=db;Password=@@;Encrypt=true"])
    await assertHidesOnly(logged(text), text.startsWith("Server") ? passwords.slice(0, 3) : passwords);
  for (const text of [
    '["-var", "db_password=@@"]',
    "Password=@@;Encrypt=true",
    "password = @@",
    "map[password:@@ user:a]",
  ])
    await assertHidesOnly(logged(text), ["correct horse battery"]);
  await assertHidesOnly(logged("postgres://app:@@@db.example.test/app"), ["made@up-9f3k"]);
  await assertHidesOnly(logged('{"password":"@@"}'), ["./made-up"]);
});

test("hiding a numeric password leaves valid JSON", async () => {
  assert.is(await redactText(logged('{"password":73915028,"size":1}')), logged('{"password":"REDACTED-1","size":1}'));
});

test("hides bytes as Go prints them, but not a list of ports", async () => {
  const log = (hex, decimal) =>
    logged(`Data:{"dsn":[]uint8{${hex}}} Data:map[dsn:[${decimal}]] Ports:[22 80 443 8080 8443 9000]`);
  assert.is(await redactText(log("0x6d, 0x61, 0x64", "109 97 100 101 45 117 112")), log("REDACTED", "REDACTED"));
});

test("keeps values that only describe a secret, and the names of columns, algorithms and objects", async () => {
  const log = logged(
    '{"password_policy":{"strength":"very-good"},"token_ttl":"3600s","max_tokens":4096,"token_leeway":"30s"}',
    '{"token":{"user":{"name":"ops-1"},"catalog":[{"endpoints":[{"interface":"public"}]}],"methods":["oidc"]}}',
    '{"token_endpoint_auth_method":"client_secret_post","secret_arn":"arn:aws:x:1","auth_mode":"shared-1"}',
    '{"primaryKey":"order_id","routing_key":"invoices.paid","existingSecret":"redis-login","signature":"ecdsaWithSHA384"}',
    '{"permissions":{"secrets":["Get","Delete"]},"auth":{"existingSecret":"redis-login"}}',
    '{"secretKeyRef":{"secret":"orders-db"},"errors":{"password":["is too short"]}} (using password: YES)',
    '{"assertions":[{"operator":"lessThan","target":"200"}]}',
    '{"password":"{{ vault_password }}"}',
  );
  assert.is(await redactText(log), log);
  await assertHidesOnly(logged('{"primaryKey":"@@","routing_key":"@@","signature":"@@"}'), ["made-up-9f3k"]);
});

test.run();
