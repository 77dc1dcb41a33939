import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, redactText } from "../../support/redact.js";

const SIGNATURE = '"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270"';

/** Text in which `@@` stands for a secret. */
const NAMED = {
  JSON: '{"password":"@@"}',
  "JSON in JSON": String.raw`{"data_json":"{\"api_key\":\"@@\"}"}`,
  "a list": '{"bindCredential":["@@"]}',
  "a list of several": '{"passwords": [ "older-1", "@@" ]}',
  "a list on several lines": '{\n  "bindCredential": [\n    "older-1",\n    "@@"\n  ]\n}',
  "an escaped list on several lines": String.raw`body="{\n\t\"password\": [\n\t\t\"older-1\",\n\t\t\"@@\"\n\t]\n}"`,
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
  "a typed pair": '{"type":"password","value":"@@","temporary":false}',
  "a typed pair whose value comes first": String.raw`body="{\"value\":\"@@\",\"type\":\"password\"}"`,
  "a header's list": "X-Access-Token: [@@]",
  "a YAML map on one line": "- {name: ops, password: @@, shell: sh}",
  "an element's text": "<Note>pwd: @@</Note>",
  "a script in a form": "Script=users%3A%0A++password%3A+@@%0A&Version=1",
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

test("hides a list in hclog's block and in a plan, and nothing after its end", async () => {
  for (const margin of ["  | ", "  + ", ""]) {
    const lines = (...secrets) =>
      ['"password": [', `  "${secrets[0]}",`, `  "${secrets[1]}"`, "],", '"hosts": [', '  "ldap-host-1"', "]"]
        .map((line) => `${margin}${line}\r\n`)
        .join("");
    assert.is(await redactText(lines("made-up-9f3k", "made-up-2b7c")), lines("REDACTED-1", "REDACTED-2"));
  }
});

test("a secret of any length is hidden to its end", async () => {
  const secret = `${"made-up-".repeat(9_000)}tail-9f3k`;
  for (const template of ['{"password":"@@"}', "a=1&token=@@&b=2", "<Password>@@</Password>"])
    assert.is(await redactText(`${template.replace("@@", secret)}\n`), `${template.replace("@@", "REDACTED-1")}\n`);
});

test("hides a long here-document that spans chunks", async () => {
  const lines = Array.from({ length: 100 }, (_, index) => `        made-up-line-number-${index}\n`).join("");
  assert.not.match(await redactText(`  + private_key = <<-EOT\n${lines}    EOT\n`, {}, 500), "made-up");
});

test("text after a secret's name is not hidden if the string or field has already ended", async () => {
  const texts = [
    String.raw`body="{\"task\":\"UPID:n1:ops@pam!ci_token:\"}" status=200`,
    '{"task":"ops!ci_token:","node":"n1"}',
    'url="/login?token=" method="GET"',
    "{KeyName:deploy AdminPass: Networks:[a]}",
    '{\n  "secrets": [\n    {\n      "mountPath": "/etc/app"\n    }\n  ],\n  "tokens": [\n  ],\n  "region": "north-1"\n}',
    "Help Token: AbC123dEf456gHi789",
    '{"type":"password","temporary":true},{"type":"colour","value":"green-1"}',
  ];
  for (const line of texts) assert.is(await redactText(logged(line)), logged(line));
});

test.run();
