import { test } from "uvu";
import * as assert from "uvu/assert";
import { dumped, logged, pretty, redactText } from "../support/redact.js";
import { scanText } from "../support/scan.js";

const SECRET = "correct horse";
const KEPT = "plain words";
const values = { note: KEPT, items: [{ content: SECRET }] };
const marks = { items: [{ content: true }] };
const resource = { address: "data.demo_item.one", values, sensitive_values: marks };
const planOf = (members) => ({ format_version: "1.2", resource_changes: [], note: KEPT, ...members });
const changeOf = (change) => ({ address: "demo_thing.one", change: { actions: ["create"], ...change } });

const PLANS = {
  "a change": planOf({ resource_changes: [changeOf({ after: values, after_sensitive: marks })] }),
  "a data source in a module": planOf({
    prior_state: { values: { root_module: { child_modules: [{ resources: [resource] }] } } },
  }),
  "a changed output": planOf({ output_changes: { invite: { after: SECRET, after_sensitive: true } } }),
  "a stored output": planOf({ prior_state: { values: { outputs: { invite: { sensitive: true, value: SECRET } } } } }),
  "a variable": planOf({
    variables: { door: { value: SECRET } },
    configuration: { root_module: { variables: { door: { sensitive: true } } } },
  }),
  "a module's variable": planOf({
    configuration: {
      root_module: {
        module_calls: {
          db: {
            expressions: { door: { constant_value: SECRET } },
            module: { variables: { door: { sensitive: true } } },
          },
        },
      },
    },
  }),
  "a value of a sensitive JSON string": planOf({
    resource_changes: [changeOf({ after: { doc: JSON.stringify({ door: SECRET }) }, after_sensitive: { doc: true } })],
  }),
  "a key of a sensitive map": planOf({
    resource_changes: [changeOf({ after: { map: { [SECRET]: 1, note: 2 } }, after_sensitive: { map: true } })],
  }),
};
const steps = [
  { type: "get_attr", value: "items" },
  { type: "index", value: { value: 0, type: "number" } },
  { type: "get_attr", value: "content" },
];
const STATE_FILE = {
  version: 4,
  terraform_version: "1.9.0",
  resources: [{ instances: [{ attributes: values, sensitive_attributes: [steps] }] }],
};
const DOCUMENTS = {
  ...PLANS,
  "a state's JSON": { format_version: "1.0", values: { root_module: { resources: [resource] } } },
  "a state file": STATE_FILE,
  "outputs as JSON": { a: { sensitive: false, value: KEPT }, b: { sensitive: true, value: SECRET } },
};
const FORMS = [
  (json) => `${JSON.stringify(json)}\n`,
  (json) => `${logged("starting")}${pretty(json)}\n${logged("done")}`,
  (json) => `${pretty(json).replace(/^/gm, "2026-01-02T03:04:05.0000000Z ")}\r\n`,
];

for (const [name, json] of Object.entries(DOCUMENTS)) {
  test(`redact hides the values marked as sensitive in ${name}, and nothing else`, async () => {
    for (const form of FORMS) {
      for (const chunkSize of [7, 65_536]) {
        const redacted = await redactText(form(json), {}, chunkSize);
        assert.not.match(redacted, SECRET);
        assert.match(redacted, KEPT);
      }
    }
  });
}

for (const [name, plan] of Object.entries(PLANS)) {
  test(`a sensitive mark on ${name} in --plan hides the value in the log`, async () => {
    const log = dumped("POST /things", JSON.stringify({ one: SECRET, note: KEPT }));
    const [{ request_body }] = (await scanText(log, { planJson: JSON.stringify(plan) })).exchanges;
    assert.is(request_body, JSON.stringify({ one: "REDACTED-1", note: KEPT }));
  });
}

test("hides the sensitive values of a state in a backend request", async () => {
  const [{ request_body }] = (await scanText(dumped("POST /state", JSON.stringify(STATE_FILE)))).exchanges;
  assert.is(request_body, JSON.stringify(STATE_FILE).replace(SECRET, "REDACTED-1"));
});

test("hides the values that a truncated plan marks as sensitive before it ends", async () => {
  assert.not.match(await redactText(`${JSON.stringify(PLANS["a change"]).slice(0, -18)}\n${logged("next")}`), SECRET);
});

test.run();
