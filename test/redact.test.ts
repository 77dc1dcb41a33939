import { randomBytes } from "node:crypto";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fileSource } from "../src/ingest/input/source.js";
import { Matcher } from "../src/redact/matcher.js";
import { Redactor } from "../src/redact/redactor.js";
import { renderJson } from "../src/report/json.js";
import { renderMarkdown } from "../src/report/markdown.js";
import { redactedLog } from "../src/scan/redacted-log.js";
import { dumped, logged, mismatchLog, PREFIX, redactText } from "./support/redact.js";
import { scanText } from "./support/scan.js";

const SIGNATURE = '"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270"';
const base64 = (text) => Buffer.from(text).toString("base64");
const pretty = (json) => JSON.stringify(json, null, 1);

/** Text in which `@@` stands for a secret. */
const NAMED = {
  JSON: '{"password":"@@"}',
  "JSON in JSON": String.raw`{"data_json":"{\"api_key\":\"@@\"}"}`,
  "a key named __proto__": '{"__proto__":{"password":"@@"}}',
  "a Go map": "map[name:web shared_secret:@@]",
  "a Go map's literal": 'map[string]interface {}{"clientSecret":"@@", "port":22}',
  "a Go header map": "map[Authorization:[Bearer @@] Accept:[text/plain]]",
  "a header": "X-Auth-Key: @@",
  "a header with a scheme": "Authorization: token @@",
  "an hclog field": "Sending: Private-Token=@@ tf_rpc=Apply",
  "a field after a message that names a secret": `Got credentials: ${"tf_x=y ".repeat(99)}X-Api-Key=@@ ${"tf_x=y ".repeat(99)}`,
  "a header before fields": "X-Api-Key: @@: timestamp=2026-01-02T03:04:05.000Z",
  "a form": "Action=Create&MasterUserPassword=@@&Version=1",
  "a form's pair": "P.member.1.ParameterKey=DbPassword&P.member.1.ParameterValue=@@&Version=1",
  "JSON in a form": "Policy=%7B%22password%22%3A%22@@%22%7D",
  "a query": "GET /blob?sv=1&sig=@@ HTTP/1.1",
  XML: "<Credentials><SessionToken>@@</SessionToken></Credentials>",
  "XML's CDATA": "<Password><![CDATA[@@]]></Password>",
  "an XML pair": "<entry><key>PlatformCredential</key><value>@@</value></entry>",
  "a pair on two lines": '{\n  Name: "DB_PASSWORD",\n  Value: "@@"\n}',
  "a JSON Patch": '[{"op":"replace","path":"/password","value":"@@"}]',
  "a plan's new value": '      ~ admin_password = "older-1" -> "@@"',
  "a coloured plan": '  \x1b[33m~\x1b[0m \x1b[1m\x1b[0mapi_key\x1b[0m\x1b[0m = "older-1" \x1b[33m->\x1b[0m \x1b[0m"@@"',
  "YAML in a string": String.raw`"values":"db:\n  api_key: @@\n"`,
  "a command line": 'CLI args: []string{"apply", "-var", "db_password=@@"}',
  "a framework's variable": '{"SECRET_KEY_BASE":"@@"}',
  "an OAuth assertion": "grant_type=client_credentials&client_assertion=@@&scope=a",
  "a flag": "Executing: login --password @@ --user me",
  "a connection string": "Server=db;User=me;Password=@@;Encrypt=true",
  "a URL": "postgres://app:@@@db.internal/app",
  "a warning": '.token: was cty.StringVal("older-1"), but now cty.StringVal("@@")',
  "a cty mark": 'was cty.StringVal("@@").Mark(marks.Sensitive), but now null',
  "a Pulumi secret": `"x": {\n  ${SIGNATURE},\n  "value": "@@"\n}`,
  "a Pulumi secret object": `"x": {\n  ${SIGNATURE},\n  "value": {\n    "a": ["@@"]\n  }\n}`,
};

for (const [where, template] of Object.entries(NAMED)) {
  test(`hides a long and a short secret in ${where}`, async () => {
    for (const secret of ["made-up-9f3k", "z9q"]) {
      if (secret.length < 6 && template.includes("%22")) continue;
      const redacted = await redactText(logged(template.replace("@@", secret)), {}, 16);
      assert.not.ok(redacted.includes(secret) || redacted.includes("older-1"), redacted);
      assert.match(redacted, /REDACTED-\d/);
    }
  });
}

test("hides a URL's random key and a password with a slash, but no object's key, port or path", async () => {
  const secret = "GET /maps?v=1&key=9fk3x7Qw2LmA0zB5 and postgres://app:made/up-3c@db.internal/app";
  assert.match(await redactText(logged(secret)), /&key=REDACTED-\d and postgres:..app:REDACTED-\d@db/);
  const plain = "GET /o?key=nightly-report-2026-01 https://host:8443/users/a@example.test http://[::1]:80/v@1";
  assert.match(await redactText(logged(plain)), plain);
});

test("hides a password in a MySQL address and after curl's user", async () => {
  const redacted = await redactText(
    logged("root:made-up-1a@tcp(db:3306)/x and curl -s -u admin:made-up-2b https://example.test"),
  );
  assert.match(redacted, /root:REDACTED-\d@tcp.* admin:REDACTED-\d https/);
});

const ORDINARY = [
  '{"secretName":"db-credentials","nextPageToken":"Cg4SDAiB","ClientToken":"terraform-2026"}',
  '{"kmsKeyId":"1234abcd","public_key":"ssh-rsa AAAAB3","secret":"projects/demo/secrets/db"}',
  'authorization = "AWS_IAM"\naccess_token = "minutes"\nhttp_tokens = "required"\npassword = (sensitive value)',
  "password = var.db_password\ntoken = random_password.one.result",
  "Error: reading secret: access denied",
  "Retrieved credentials: tf_req_id=0a1b2c3d-0000-4000-8000-000000000000 tf_rpc=Configure",
  'arn:aws:secretsmanager:us-east-1:1:secret:db-AbC123 "Action":"sts:GetSessionToken"',
  '{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"name":"db","key":"password"}}},{"name":"MODE","value":"fast-1"}',
  '{"pwd":"/home/dev/stack","PARTITION_KEY":"tenant-id"}\nIdempotency-Key: 4f1c-77aa',
  "usage: --token <token> and then some more text",
];

test("leaves ordinary values as they are", async () => {
  for (const text of ORDINARY) assert.is(await redactText(logged(text)), logged(text));
});

test("hides a secret that is a plain word only where it is a value", async () => {
  const redacted = await redactText(logged('{"password":"terraform","user":"terraform","terraform":1}'));
  assert.is(redacted, logged('{"password":"REDACTED-1","user":"REDACTED-1","terraform":1}'));
});

test("hides a secret in every encoding, before the line that reveals it", async () => {
  const character = fc.constantFrom(..."abXY09 &<>\"'\\/+=%é");
  const secrets = fc.string({ unit: character, minLength: 6, maxLength: 20 }).map((text) => `s3${text}x`);
  const property = fc.asyncProperty(secrets, async (secret) => {
    const escaped = JSON.stringify(secret).slice(1, -1);
    const forms = [secret, escaped, JSON.stringify(escaped).slice(1, -1), encodeURIComponent(secret), base64(secret)];
    const lines = [
      ...forms.map((form) => `seen ${form} here`),
      base64(`a${secret}b`),
      JSON.stringify({ password: secret }),
    ];
    const redacted = (await redactText(logged(...lines))).replaceAll(PREFIX, "").split("\n");
    assert.equal(redacted.slice(0, 5), Array(5).fill("seen REDACTED-1 here"));
    assert.match(redacted[5], /^.{0,2}REDACTED-1.{0,5}$/);
  });
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test("the matcher finds what a plain search finds", () => {
  const words = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength, size: "max" });
  const property = fc.property(fc.array(words(6, 12), { maxLength: 4 }), words(0, 200), (forms, text) => {
    const matcher = new Matcher();
    for (const form of forms) matcher.add(form, form);
    const covered = Array(text.length).fill(false);
    matcher.search(text, (_, start, end) => Boolean(covered.fill(true, start, end)));
    const expected = Array(text.length).fill(false);
    for (let at = 0; at < text.length; at++)
      for (const form of forms) if (text.startsWith(form, at)) expected.fill(true, at, at + form.length);
    assert.equal(covered, expected);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test("placeholders tell equal from unequal, and say nothing else", async () => {
  const log = (one, other) => logged(`token=${one} token=${other} token=${one}`);
  assert.is(await redactText(log("first-1", "other-2")), log("REDACTED-1", "REDACTED-2"));
  assert.is(await redactText(log("a-much-longer-one-3", "z9")), log("REDACTED-1", "REDACTED-2"));
  assert.is(await redactText(log("REDACTED-1", "other-2")), log("REDACTED-1", "REDACTED-2"));
});

test("hides credentials that are known by their shape", async () => {
  const part = (json) => Buffer.from(JSON.stringify(json)).toString("base64url");
  const jwt = `${part({ alg: "none" })}.${part({ sub: "made-up" })}.c2ln`;
  for (const token of [jwt, `AKIA${"M".repeat(16)}`, `ghp_${"m".repeat(36)}`, `ya29.${"m".repeat(30)}`])
    assert.is(await redactText(logged(`using ${token} now`)), logged("using REDACTED-1 now"));
});

test("hides each line of a private key among other entries, in chunks of any size", async () => {
  const lines = randomBytes(1210)
    .toString("base64")
    .match(/.{1,64}/g);
  const body = lines.map((line, index) => (index === 3 ? `Waiting for state\n${line}` : line));
  const key = ["-----BEGIN RSA PRIVATE KEY-----", ...body, "-----END RSA PRIVATE KEY-----"].join("\n");
  for (const log of [logged(key), logged(JSON.stringify({ pem: key })), logged(key).replaceAll("\n", "\r\n")]) {
    for (const chunkSize of [50, 1500, 65_536]) {
      const redacted = await redactText(log, {}, chunkSize);
      assert.equal(
        lines.filter((line) => redacted.includes(line)),
        [],
      );
      assert.match(redacted, "Waiting for state");
    }
  }
});

test("hides the data of objects that the API calls secret", async () => {
  const secret = "made-up-9f3k";
  const logs = [
    dumped("POST /api/v1/namespaces/a/secrets", pretty({ kind: "Secret", data: { dsn: base64(secret) } })),
    dumped("POST /", pretty({ Name: "/a/b", Value: secret, Type: "SecureString" })),
    dumped("POST /apps", pretty({ env: [{ value: secret, name: "API_TOKEN" }] })),
    dumped("GET /v1/secret/app", "", pretty({ data: { dsn: secret } })),
    dumped("PUT /v1/secret/app", pretty({ dsn: secret })),
    dumped("PUT /variables/a", pretty({ properties: { isEncrypted: true, value: secret } })),
    dumped("PUT /directory", pretty({ bindpass: secret })),
    dumped("GET /v1/team/data/app", "", pretty({ data: { data: { dsn: secret }, metadata: { destroyed: false } } })),
  ];
  for (const log of logs) {
    const redacted = await redactText(logged(`early ${secret}`) + log);
    assert.not.ok(redacted.includes(secret) || redacted.includes(base64(secret)), redacted);
    assert.not.ok(JSON.stringify(await scanText(log)).includes(secret));
  }
});

test("hides a bare key where keys are handed out, and nowhere else", async () => {
  const key = "0fa4e0000000c0ffee1234567890abcd";
  const redacted = (path) => redactText(dumped(`POST ${path}`, "", pretty({ data: { name: "agents", key } })));
  assert.match(await redacted("/v2/api_keys"), /"agents",\n.*"key": "REDACTED-\d"/);
  assert.match(await redacted("/v2/objects"), key);
});

test("hides in a resource's request what the console's plan withheld of it", async () => {
  const plan = `  # demo_thing.one will be created
  + resource "demo_thing" "one" {
      + name  = "one"
      + value = (sensitive value)
      + variables = {
          + "DB_URL" = (sensitive value)
        }
      + env {
          + name  = "LICENCE"
          + value = (sensitive value)
        }
    }
`;
  const body = (Name, Value, url, licence) =>
    JSON.stringify({
      Name,
      Value,
      Variables: { DB_URL: url },
      Env: [{ name: "LICENCE", value: licence }],
      Tags: [{ Key: "a", Value: "plain-1" }],
    });
  const log = (...values) =>
    plan + dumped("POST /", body("one", ...values)) + dumped("POST /", body("two", "plain-2", "plain-3", "plain-4"));
  assert.is(
    await redactText(log("made-up-1", "made-up-2", "made-up-3")),
    log("REDACTED-1", "REDACTED-2", "REDACTED-3"),
  );
});

test("hides what the plan withheld in a request that only reads, too", async () => {
  const plan = `  # demo_thing.one will be created
  + resource "demo_thing" "one" {
      + name    = "one"
      + licence = (sensitive value)
    }
`;
  const check = (name, licence) => dumped("POST /things:check", JSON.stringify({ name, licence }));
  const log = (licence) => plan + check("one", licence) + check("two", "plain-1");
  assert.is(await redactText(log("made-up-1")), log("REDACTED-1"));
});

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

test("hides a passphrase that the console wrapped", async () => {
  const log = `${logged('passphrase="correct horse battery staple"')}│ bad value "correct horse\n│ battery staple"\n`;
  assert.not.match(await redactText(log), /horse|staple/);
});

test("a secret that spans lines leaves as many", async () => {
  const redacted = await redactText(`${logged('{"secret":"first 1\\nsecond 2"}')}first 1\nsecond 2\n`);
  assert.is(redacted, `${logged('{"secret":"REDACTED-1"}')}REDACTED-1\nREDACTED-1\n`);
});

test("a value that was masked once is still hidden everywhere when it turns out to be a secret", () => {
  const redactor = new Redactor();
  assert.is(redactor.masked("made-up-9f3k"), "REDACTED-1");
  assert.is(redactor.text("token=made-up-9f3k"), "token=REDACTED-1");
});

test("keeps line ends and colours, and reads UTF-16", async () => {
  const log = `\x1b[1mplain\x1b[0m\r\n${PREFIX}token=made-up-9f3k\r\nlast`;
  const expected = log.replace("made-up-9f3k", "REDACTED-1");
  assert.is(await redactText(log), expected);
  assert.is(await redactText(Buffer.from(`\ufeff${log}`, "utf16le"), {}, 7), expected);
});

test("hides a request's signature without remembering it", async () => {
  const log = logged(`Authorization: AWS4-HMAC-SHA256 SignedHeaders=host, Signature=${"ab".repeat(32)}`);
  assert.is(await redactText(log), log.replace("ab".repeat(32), "REDACTED"));
});

test("a mismatch on a secret is visible, and no output holds either value", async () => {
  for (const [planned, returned] of [
    ["made-up-9f3k", "made-up-77aa"],
    ["z9q", "z8q"],
  ]) {
    const report = await scanText(mismatchLog("password", planned, returned), { proof: true });
    const [finding] = report.findings;
    assert.is(finding.planned, finding.sent);
    assert.is.not(finding.planned, finding.returned);
    const output = [...renderJson(report), ...renderMarkdown(report), JSON.stringify(report.exchanges)].join("");
    assert.not.ok(output.includes(planned) || output.includes(returned), output);
    assert.is((await scanText([...renderMarkdown(report)].join(""))).findings[0].cause, "api-changed");
  }
});

test("details that are cut short hold no part of a secret", async () => {
  const secret = "correct horse battery staple";
  const log = `${dumped("POST /a", JSON.stringify({ passphrase: secret }))}Error: ${"word ".repeat(56)}${secret}\n`;
  const { message } = (await scanText(log)).findings[0];
  assert.match(message, /REDACTED-1 …$/);
});

test("showSecrets hides nothing", async () => {
  const { findings } = await scanText(mismatchLog("password", "made-up-9f3k", "other-1"), { showSecrets: true });
  assert.is(findings[0].planned, "made-up-9f3k");
});

test("anonymizing gives each id and address one alias, and leaves private ones", async () => {
  const uuid = "0a1b2c3d-1111-2222-3333-444455556666";
  const log = logged(
    "bucket logs-210987654321 of acme-prod-7",
    "arn%3Aaws%3Aiam%3A%3A210987654321%3Aroot GET /v1/projects/acme-prod-7/topics",
    `/subscriptions/${uuid}/x ${uuid.toUpperCase()}`,
    "user:ann@acme.test m=user%3Aann%40acme.test pkg@v1.2.3",
    "https://8.8.4.4/ 8.8.4.4/32 10.0.0.1 0.0.0.0/0 agent/1.2.3.4 2600:1f18::5 fe80::1",
  );
  const subscription = "00000000-0000-4000-8000-000000000001";
  const expected = logged(
    "bucket logs-100000000001 of project-1",
    "arn%3Aaws%3Aiam%3A%3A100000000001%3Aroot GET /v1/projects/project-1/topics",
    `/subscriptions/${subscription}/x ${subscription}`,
    "user:user1@example.com m=user%3Auser1%40example.com pkg@v1.2.3",
    "https://240.0.0.1/ 240.0.0.1/32 10.0.0.1 0.0.0.0/0 agent/1.2.3.4 2001:db8:0:1:: fe80::1",
  );
  assert.is(await redactText(log, { anonymize: true }), expected);
});

test("lines that are added to a file between the two passes are not written", async () => {
  const folder = mkdtempSync(join(tmpdir(), "tflog-scan-"));
  const path = join(folder, "growing.log");
  writeFileSync(path, logged("searched"));
  const blocks = await redactedLog([await fileSource(path)]);
  appendFileSync(path, logged("password=made-up-9f3k"));
  assert.is((await Readable.from(blocks).toArray()).join(""), logged("searched"));
  rmSync(folder, { recursive: true });
});

test.run();
