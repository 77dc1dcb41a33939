import { test } from "uvu";
import * as assert from "uvu/assert";
import { JSON_WITHHELD_NOTICE } from "../../src/live/json-gate.js";
import { ConsoleRelay } from "../../src/live/relay.js";

const SECRET = "made-up-password";
const OUTPUTS = {
  name: { sensitive: false, type: "string", value: "a" },
  word: { sensitive: true, type: "string", value: SECRET },
};
const CHANGE = {
  address: "a.b",
  change: { after: { words: [SECRET, 1, null, []] }, after_sensitive: { words: true } },
};
const VERSIONS = { format_version: "1.2", terraform_version: "1.15.5" };
const LINEAGE = "0c0ffee0-0000-4000-8000-000000000001";

const SECRET_JSON = {
  "a plan": { ...VERSIONS, variables: { word: { value: SECRET } }, resource_changes: [CHANGE] },
  "a sorted plan": { applyable: true, configuration: { default: SECRET }, resource_changes: [CHANGE] },
  "a plan's changes": [CHANGE],
  "a state from show -json": { ...VERSIONS, values: { outputs: OUTPUTS } },
  "a state from state pull": { version: 4, serial: 1, lineage: LINEAGE, resources: [{ attributes: { word: SECRET } }] },
  outputs: OUTPUTS,
};
const OTHER_JSON = {
  "an API's error": { error: { message: "refused", details: [{ sensitive: true }, { lineage: "a" }] } },
  "a validate result": { format_version: "1.0", valid: true, diagnostics: [] },
  "a version result": { terraform_version: "1.15.5", platform: "linux_amd64" },
  "outputs that are not sensitive": { name: OUTPUTS.name },
};

const indented = (json) => JSON.stringify(json, null, 2);
const FORMS = {
  "on one line": (json) => JSON.stringify(json),
  indented,
  "with CRLF": (json) => `${indented(json).replaceAll("\n", "\r\n")}\r`,
  "in jq's colours": (json) => indented(json).replace(/"[^"]*"|[{}]/g, "\x1b[1;34m$&\x1b[0m"),
  "after a CI timestamp": (json) => indented(json).replace(/^/gm, "2026-01-01T00:00:00.0000000Z "),
  "after Terragrunt's prefix": (json) => indented(json).replace(/^/gm, "12:00:00.000 STDOUT [app] tofu: "),
  "repeated on one line by a CI wrapper": (json) => `::debug::stdout: ${indented(json).replaceAll("\n", "%0A")}`,
  "inside a JSON record": (json) => JSON.stringify({ level: "stdout", msg: indented(json) }),
};

/** Returns the relayed text, and checks that it is the same for a mixed stream and for a console-only stream. */
function passed(text) {
  const outputs = [
    (relay) => text.match(/[^\n]*\n/g).map((line) => relay.line(line.slice(0, -1), true)),
    (relay) => relay.raw(text),
  ].map((feed) => {
    let output = "";
    const relay = new ConsoleRelay((piece) => (output += piece));
    feed(relay);
    relay.end();
    return output;
  });
  assert.is(outputs[0], outputs[1]);
  return outputs[0];
}

for (const [form, write] of Object.entries(FORMS)) {
  const between = (text) => `Before\n${text}"After"\n`;
  for (const [name, json] of Object.entries(SECRET_JSON))
    test(`${name} ${form} is withheld`, () =>
      assert.is(passed(between(`${write(json)}\n`)), between(JSON_WITHHELD_NOTICE)));
  for (const [name, json] of Object.entries(OTHER_JSON))
    test(`${name} ${form} is relayed`, () =>
      assert.is(passed(between(`${write(json)}\n`)), between(`${write(json)}\n`)));
}

test("when a log entry splits a withheld line, the rest of that line is withheld too", () => {
  for (const write of [FORMS["on one line"], indented]) {
    const torn = write(SECRET_JSON["a plan"]).replace(SECRET, `2026-01-01T00:00:00.000Z [DEBUG] exited\n${SECRET}`);
    assert.is(passed(`${torn}\nAfter\n`), `${JSON_WITHHELD_NOTICE}After\n`);
  }
});

test("console output after an unfinished JSON document is still relayed", () => {
  const broken = indented(SECRET_JSON["a plan"]).split("\n").slice(0, 7).join("\n");
  assert.is(passed(`${broken}\nPlan: 1 to add.\n`), `${JSON_WITHHELD_NOTICE}Plan: 1 to add.\n`);
});

test("the outputs event of `apply -json` is relayed, because it has no sensitive values", () => {
  const event = '{"@level":"info","@message":"Outputs: 1","outputs":{"word":{"sensitive":true,"type":"string"}}}\n';
  assert.is(passed(event), event);
});

test("console output in small chunks reveals no secret, and a prompt is shown immediately", () => {
  for (const write of [FORMS["on one line"], indented]) {
    let output = "";
    const relay = new ConsoleRelay((piece) => (output += piece));
    for (const piece of `${write(OUTPUTS)}\n{\n  "a": 1,\nGo on with "a"? `.match(/.{1,7}/gs)) relay.raw(piece);
    assert.is(output, `${JSON_WITHHELD_NOTICE}{\n  "a": 1,\nGo on with "a"? `);
  }
});

test.run();
