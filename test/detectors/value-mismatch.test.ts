import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, Log, PATH, planJson, scanChange } from "../support/logs.js";
import { pick, scanText } from "../support/scan.js";

const number = (value) => `cty.NumberIntVal(${value})`;
const string = (value) => `cty.StringVal(${JSON.stringify(value)})`;
const was = (path, before, now) => [`${path}: was ${before}, but now ${now}`];
const rules = (...ports) => ports.map((port) => ({ label: `port-${port}-rule`, port, protocol: "tcp" }));

/** Each fault stands beside the harmless change that looks most like it. */
const CASES = [
  [
    "the provider sends the old value",
    { sent: { maxSize: 5 }, returned: { maxSize: 5 }, problems: was(".max_size", number(9), number(5)) },
    { attribute: "max_size", cause: "sent-wrong", planned: 9, sent: 5, returned: 5, stored: 5 },
  ],
  [
    "a value in another unit is followed in that unit",
    { sent: { maxSize: 9216 }, returned: { maxSize: 5120 }, problems: was(".max_size", number(9), number(5)) },
    { attribute: "max_size", cause: "api-changed", sent: 9, returned: 5 },
  ],
  [
    "a value that may be in another unit is not called wrongly sent",
    { sent: { maxSize: 9216 }, problems: was(".max_size", number(9), number(5)) },
    { attribute: "max_size", cause: "unknown", severity: "warning" },
  ],
  [
    "the provider leaves false out",
    { sent: { note: "x" }, returned: { audit: true }, problems: was(".audit_enabled", "cty.False", "cty.True") },
    { attribute: "audit_enabled", cause: "not-sent", sent: undefined, returned: true },
  ],
  [
    "false is left out, and comes back false",
    {
      before: { audit_enabled: true },
      after: { audit_enabled: false },
      sent: { note: "x" },
      returned: { audit: false },
    },
  ],
  [
    "a switch with the opposite name is read the right way round",
    {
      sent: { disableAudit: false },
      returned: { disableAudit: false },
      problems: was(".audit_enabled", "cty.False", "cty.True"),
    },
    { cause: "sent-wrong", sent: true },
  ],
  [
    "the API keeps the old value, and Terraform warns",
    {
      before: { max_size: 5 },
      after: { max_size: 9 },
      sent: { maxSize: 9 },
      returned: { maxSize: 5 },
      problems: was(".max_size", number(9), number(5)),
    },
    { cause: "api-changed", sent: 9, returned: 5 },
  ],
  [
    "the provider translates a word, and the API returns another",
    { sent: { tier: "premium" }, returned: { tier: "basic" }, problems: was(".tier", string("gold"), string("iron")) },
    { cause: "api-changed", sent: "premium", returned: "basic" },
  ],
  [
    "silent: another number that comes back as it was sent may be the provider's conversion",
    { before: { rate: 100 }, after: { rate: 5000 }, sent: { rate: 5120 }, returned: { rate: 5120 } },
  ],
  [
    "a field outside the update mask is not sent",
    {
      query: "?updateMask=note",
      sent: { tier: "gold" },
      returned: { tier: "iron" },
      problems: was(".tier", string("gold"), string("iron")),
    },
    { cause: "not-sent", message: "the provider left the field out of the update mask" },
  ],
  [
    "a field inside the update mask is the API's to answer for",
    {
      query: "?updateMask=tier",
      sent: { tier: "gold" },
      returned: { tier: "iron" },
      problems: was(".tier", string("gold"), string("iron")),
    },
    { cause: "api-changed", sent: "gold", returned: "iron" },
  ],
  [
    "the provider stores another value than it read",
    { sent: { ttl: "90" }, returned: { ttl: "90" }, problems: was(".ttl", number(90), number(0)) },
    { cause: "misread", planned: 90, sent: 90, returned: 90, stored: 0 },
  ],
  [
    "with no traffic the cause is unknown",
    { problems: was(".ttl", number(90), number(30)) },
    { cause: "unknown", stored: 30 },
  ],
  [
    "integers beyond a double are compared exactly",
    {
      sent: '{"quota": 9007199254740993}',
      returned: '{"quota": 9007199254740992}',
      problems: was(".quota", number("9.007199254740993e+15"), number("9.007199254740992e+15")),
    },
    { cause: "api-changed", sent: 9007199254740993n, returned: 9007199254740992n },
  ],
  [
    "null against a zero value",
    { problems: [...was(".note", "null", string("")), ...was(".count", "null", number(0))] },
  ],
  ...[
    ["ports", "80", "80-80", "80-88"],
    ["listen", "projects/shop/addresses/edge", "203.0.113.80", "projects/shop/addresses/core"],
    ["runtime_version", "15", "15.7", "16.1"],
    ["script", "#!/bin/sh\necho hi", "0f".repeat(20), "#!/bin/sh"],
    ["base", "vendor/linux-12", "projects/vendor/bases/linux-12-v20240910", "projects/vendor/bases/linux-11-v20240910"],
  ].flatMap(([attribute, planned, resolved, other]) => [
    [`${attribute} resolves to ${resolved}`, { problems: was(`.${attribute}`, string(planned), string(resolved)) }],
    [
      `${attribute} becomes ${other}`,
      { problems: was(`.${attribute}`, string(planned), string(other)) },
      { attribute },
    ],
  ]),
  ["a fraction is no release", { problems: was(".ratio", string("15"), string("15.7")) }, { attribute: "ratio" }],
  [
    "a name against its link",
    { problems: was(".peer", string("edge"), string("https://api.example.test/v1/peers/edge")) },
  ],
  [
    "a name against another's link",
    { problems: was(".peer", string("edge"), string("https://api.example.test/v1/peers/core-edge")) },
    { attribute: "peer" },
  ],
  [
    "a link with the project's number for its id",
    { problems: was(".peer", string("projects/shop/peers/a"), string("projects/4815/peers/a")) },
  ],
  [
    "a link into another project",
    { problems: was(".peer", string("projects/prod/peers/a"), string("projects/dev/peers/a")) },
    { attribute: "peer" },
  ],
  [
    "a name with a slash against its last part",
    { problems: was(".branch", string("release/main"), string("main")) },
    { attribute: "branch" },
  ],
  [
    "a version that reads as the same number",
    { problems: was(".engine", string("1.10"), string("1.1")) },
    { attribute: "engine" },
  ],
  [
    "an API's change of case",
    {
      before: { label: "old" },
      after: { label: "Web" },
      sent: { label: "Web" },
      problems: was(".label", string("Web"), string("web")),
    },
  ],
  [
    "a change of case that the provider does not send",
    {
      before: { label: "web" },
      after: { label: "Web" },
      sent: { label: "web" },
      problems: was(".label", string("Web"), string("web")),
    },
    { cause: "sent-wrong" },
  ],
  [
    "silent: a nested setting of a similar name does not call for a write",
    { before: { keep: true }, after: { keep: false }, returned: { name: "w1", settings: { keepEnabled: true } } },
  ],
  ["JSON in another order", { problems: was(".policy", string('{"a":1,"b":["x"]}'), string('{ "b": "x", "a": 1 }')) }],
  [
    "JSON that lost a member",
    { problems: was(".policy", string('{"a":1,"b":["x"]}'), string('{"a":1}')) },
    { attribute: "policy" },
  ],
  [
    "a list in another order",
    { problems: [...was(".zones[0]", string("a"), string("b")), ...was(".zones[1]", string("b"), string("a"))] },
  ],
  ["a list with another element", { problems: was(".zones[0]", string("a"), string("c")) }, { attribute: "zones[0]" }],
  [
    "a default for what was never set",
    { before: { ttl: null }, after: { ttl: null }, problems: was(".ttl", "null", number(60)) },
  ],
  [
    "a removed value that comes back",
    {
      before: { ttl: 60 },
      after: { ttl: null },
      sent: { note: "x" },
      returned: { ttl: 60 },
      problems: was(".ttl", "null", number(60)),
    },
    { cause: "not-sent", planned: null, stored: 60 },
  ],
  [
    "a value that the server owns",
    { problems: [...was(".etag", string("a1"), string("b2")), ...was(".generation", number(1), number(2))] },
  ],
  [
    "a flag is not write-only, whatever its name",
    { before: null, after: { use_token: true }, problems: [".use_token: was cty.True, but now cty.False"] },
    { attribute: "use_token", cause: "unknown" },
  ],
  [
    "a write-only value that comes back masked",
    { problems: was(".signing_secret", string("hunter2-hunter2"), string("********")) },
  ],
  [
    "a set that Terraform will not explain",
    { problems: [`.zones: planned set element ${string("a")} does not correlate with any element in actual`] },
  ],

  [
    "silent: the API changes a field inside a set",
    {
      before: null,
      after: { rule: rules(22, 8443) },
      sent: { rules: rules(8443, 22) },
      returned: { rules: [{ ...rules(8443)[0], port: 443 }, ...rules(22)] },
    },
    { attribute: "rule[1].port", cause: "api-changed", planned: 8443, sent: 8443, returned: 443 },
  ],
  [
    "silent: a set comes back in another order and spelling",
    {
      before: null,
      after: { rule: rules(22, 8443) },
      sent: { rules: rules(22, 8443) },
      returned: { rules: rules(8443, 22).map((rule) => ({ ...rule, protocol: "6", id: 1 })) },
    },
  ],
  [
    "silent: the API drops a block",
    {
      before: null,
      after: { rule: rules(22, 8443) },
      sent: { rules: rules(22, 8443) },
      returned: { rules: rules(22) },
    },
    { attribute: "rule", cause: "api-changed" },
  ],
  [
    "silent: a response that is cut short has dropped nothing",
    {
      before: null,
      after: { rule: rules(22, 8443) },
      sent: { rules: rules(22, 8443) },
      returned: `{"rules": [${JSON.stringify(rules(22)[0])},\n[truncated...]`,
    },
  ],
  [
    "silent: a removed block is kept",
    { before: { rule: rules(22) }, after: { rule: [] }, sent: { note: "x" }, returned: { rules: rules(22) } },
    { attribute: "rule", cause: "not-sent" },
  ],
  [
    "silent: a removed block gives way to the API's default",
    {
      before: { rule: rules(22) },
      after: { rule: [] },
      sent: { rules: [] },
      returned: { rules: [{ protocol: "all" }] },
    },
  ],
  [
    "silent: an emptied set is filled by the API",
    {
      before: { sources: ["10.0.0.0/8"] },
      after: { sources: [] },
      sent: { sources: [] },
      returned: { sources: ["0.0.0.0/0"] },
    },
    { attribute: "sources", cause: "api-changed", planned: [], returned: ["0.0.0.0/0"] },
  ],
  [
    "silent: a set that was never set has a default",
    { before: null, after: { sources: [] }, sent: { sources: [] }, returned: { sources: ["0.0.0.0/0"] } },
  ],
  [
    "silent: the API adds an element of its own",
    { before: null, after: { roles: ["ops"] }, sent: { roles: ["ops"] }, returned: { roles: ["default", "ops"] } },
  ],
  [
    "silent: the API ignores a removal that was sent apart from the rest of the set",
    {
      before: { rule: rules(22, 8443) },
      after: { rule: rules(8443) },
      sent: { remove: [{ label: "port-22-rule" }] },
      returned: { rules: rules(22, 8443) },
    },
    {
      attribute: "rule",
      cause: "api-changed",
      details: ['Still there: label = "port-22-rule", port = 22, protocol = "tcp"'],
    },
  ],
  [
    "silent: a set under another name is known by its elements",
    {
      before: { nets: ["10.1.0.0/16", "10.2.0.0/16"] },
      after: { nets: ["10.1.0.0/16", "10.3.0.0/16"] },
      sent: { ranges: ["10.1.0.0/16", "10.2.0.0/16"] },
      returned: { ranges: ["10.1.0.0/16", "10.2.0.0/16"] },
    },
    { attribute: "nets", cause: "sent-wrong" },
  ],
  [
    "silent: a set's element that the provider translates is not lost",
    {
      before: null,
      after: { scopes: ["logging", "monitoring-write"] },
      sent: { scopes: ["logging", "monitoring.publish"] },
      returned: { scopes: ["logging", "monitoring.publish"] },
    },
  ],
  ["an id that the provider builds anew", { problems: was(".id", string("www_A"), string("www_AAAA")) }],
  [
    "a concurrency token that the server renews",
    {
      sent: { lockToken: "a1" },
      returned: { lockToken: "b2" },
      problems: was(".lock_token", string("a1"), string("b2")),
    },
  ],
  [
    "silent: a write-only field never comes back",
    { before: null, after: { seed: "abcdef" }, sent: { seed: "abcdef" }, returned: { name: "w1" } },
  ],
  [
    "silent: a block's field is not the resource's of the same name",
    {
      before: null,
      after: { port: 8080, probe: [{ port: "auto" }] },
      sent: { port: 8080, probePort: "auto" },
      returned: { widgets: [{ name: "w1", port: 8080, probePort: "auto" }] },
    },
  ],
  [
    "silent: a change that waits for its window is not lost",
    {
      before: { size: 20 },
      after: { size: 50 },
      sent: { size: 50 },
      returned: { size: 20, pendingValues: { size: 50 } },
    },
  ],
  [
    "silent: an update writes nothing although the API holds the old value",
    { before: { size: 20 }, after: { size: 50 }, returned: { name: "w1", size: 20 } },
    { attribute: "size", cause: "not-sent", message: "the provider made no request for this change" },
  ],
  [
    "silent: an attribute that lives in the state alone needs no write",
    { before: { keep: true }, after: { keep: false }, returned: { name: "w1" } },
  ],

  ...[
    ["a month is sent as a minute", "retention", "P1M", "PT1M", "PT60S"],
    ["two schedules are equal only without their spaces", "schedule", "1 12 * * *", "11 2 * * *", "11  2 * * * "],
  ].flatMap(([name, attribute, planned, sent, respelled]) => [
    [
      name,
      { sent: { [attribute]: sent }, problems: was(`.${attribute}`, string(planned), string(sent)) },
      { cause: "sent-wrong" },
    ],
    [`${sent} is respelled`, { problems: was(`.${attribute}`, string(respelled), string(sent)) }],
  ]),
  ...["status", "authorization"].map((name) => [
    `silent: the user changes ${name}, and the old value is sent`,
    { before: { [name]: "OPEN" }, after: { [name]: "SHUT" }, sent: { [name]: "OPEN" }, returned: { [name]: "OPEN" } },
    { attribute: name, cause: "sent-wrong" },
  ]),
  [
    "silent: a status that the plan carried over moves on",
    {
      before: { status: "BUSY", size: 1 },
      after: { status: "BUSY", size: 2 },
      sent: { status: "BUSY", size: 2 },
      returned: { status: "IDLE", size: 2 },
    },
  ],
  [
    "without a plan, a status that the request got wrong is not the server's",
    { sent: { status: "OPEN" }, problems: was(".status", string("SHUT"), string("OPEN")) },
    { cause: "sent-wrong" },
  ],
  [
    "a computed copy of a map is not reported beside its original",
    { problems: [...was('.tags["a"]', string("x"), string("y")), ...was('.tags_all["a"]', string("x"), string("y"))] },
    { attribute: 'tags["a"]' },
  ],
  [
    "the user reorders a list, and the provider sends the old order",
    {
      before: { zones: ["a", "b"] },
      after: { zones: ["b", "a"] },
      sent: { zones: ["a", "b"] },
      problems: [...was(".zones[0]", string("b"), string("a")), ...was(".zones[1]", string("a"), string("b"))],
    },
    { cause: "sent-wrong" },
    { cause: "sent-wrong" },
  ],
  [
    "allow is not the original of allow_all",
    { problems: [...was(".allow", "cty.True", "cty.False"), ...was(".allow_all", "cty.True", "cty.False")] },
    { attribute: "allow" },
    { attribute: "allow_all" },
  ],
  ...[
    ["two actions change places between rules that stay", false],
    ["two rules change places", true],
  ].map(([name, move]) => {
    const [first, second] = [
      { range: "10.1.0.0/16", action: "allow" },
      { range: "10.2.0.0/16", action: "deny" },
    ];
    const swap = (key) => [
      ...was(`.rule[0].${key}`, string(first[key]), string(second[key])),
      ...was(`.rule[1].${key}`, string(second[key]), string(first[key])),
    ];
    const change = {
      before: null,
      after: { rule: [first, second] },
      problems: [...swap("action"), ...(move ? swap("range") : [])],
    };
    return [name, change, ...(move ? [] : [{ attribute: "rule[0].action" }, { attribute: "rule[1].action" }])];
  }),
  [
    "a field is in the update mask and not in the body",
    {
      query: "?updateMask=deepCopy",
      sent: { note: "x" },
      returned: { note: "x" },
      problems: was(".deep_copy", "cty.True", "cty.False"),
    },
    {
      cause: "not-sent",
      message: "the provider named the field in the update mask, but left it out of the request body",
    },
  ],
  [
    "a flag that no body shows may have another name",
    { sent: { note: "x" }, returned: { note: "x" }, problems: was(".deep_copy", "cty.True", "cty.False") },
    { cause: "unknown" },
  ],
  [
    "a flag is left out, and the response is not logged",
    { sent: { note: "x" }, problems: was(".deep_copy", "cty.True", "cty.False") },
    { cause: "not-sent" },
  ],
  [
    "the API drops a value",
    { sent: { note: "keep me" }, returned: { size: 1 }, problems: was(".note", string("keep me"), string("")) },
    { cause: "api-changed", message: "the API dropped the value that the provider sent" },
  ],
  [
    "a value that was not sent comes back as planned, and is stored wrong",
    { sent: { size: 1 }, returned: { note: "keep me" }, problems: was(".note", string("keep me"), string("")) },
    { cause: "misread" },
  ],
  [
    "the old value is sent, and the response is not logged",
    { before: { size: 5 }, after: { size: 9 }, sent: { size: 5 }, problems: was(".size", number(9), number(7)) },
    { cause: "sent-wrong" },
  ],
  [
    "with no plan, a text that no body has may be computed, and blames nobody",
    { sent: { size: 1 }, returned: { size: 1 }, problems: was(".nic", string("eth0"), string("eth1")) },
    { cause: "unknown", severity: "warning" },
  ],
  [
    "an address that no write has moves",
    { sent: { size: 1 }, problems: was(".ip", string("192.0.2.1"), string("192.0.2.9")) },
  ],
  [
    "an address that was sent is changed",
    {
      sent: { ip: "192.0.2.1" },
      returned: { ip: "192.0.2.9" },
      problems: was(".ip", string("192.0.2.1"), string("192.0.2.9")),
    },
    { cause: "api-changed" },
  ],
  ["an id of zero asks the API for one", { before: null, problems: was(".vmid", number(0), number(104)) }],
  ["a size gets its unit", { problems: was(".disk", string("20"), string("20G")) }],
  [
    "a value travels in the query",
    {
      query: "?tier=gold",
      sent: {},
      returned: { tier: "iron" },
      problems: was(".tier", string("gold"), string("iron")),
    },
    { cause: "api-changed", sent: "gold" },
  ],
  [
    "a value travels in a list of names and values",
    {
      sent: {
        settings: [
          { key: "other", value: "900" },
          { key: "drain.timeout_seconds", value: "1800" },
        ],
      },
      returned: {
        settings: [
          { key: "drain.timeout_seconds", value: "900" },
          { key: "other", value: "900" },
        ],
      },
      problems: was(".drain", number(1800), number(900)),
    },
    { cause: "api-changed", sent: 1800, returned: 900 },
  ],
  [
    "the elements that shift when a list loses one are not reported",
    { problems: [".hosts: element 1 has vanished", ...was(".hosts[0]", string("a1"), string("b2"))] },
    { attribute: "hosts" },
  ],
  [
    "a list loses an element, with no plan",
    {
      sent: { hosts: ["a1", "b2", "c3"] },
      returned: { hosts: ["a1", "b2"] },
      problems: [".hosts: element 2 has vanished"],
    },
    { attribute: "hosts", cause: "api-changed" },
  ],
  ...[[60, { cause: "api-changed", sent: 600, returned: 60 }], [600]].map(([ttl, ...expected]) => [
    `silent: a batch and a listing hold the object among others, with ttl ${ttl}`,
    {
      before: null,
      after: { ttl: 600 },
      sent: {
        changes: [
          { name: "w0", ttl: 60 },
          { name: "w1", ttl: 600 },
        ],
      },
      returned: {
        results: [
          { name: "w1", ttl },
          { name: "w2", ttl: 30 },
        ],
      },
    },
    ...expected,
  ]),
  [
    "silent: the API changes what the provider translated",
    { before: null, after: { tier: "top" }, sent: { tier: 300 }, returned: { tier: 200 } },
    { attribute: "tier", cause: "api-changed" },
  ],
  [
    "silent: a translation comes back as it was sent",
    { before: null, after: { tier: "top" }, sent: { tier: 300 }, returned: { tier: 300 } },
  ],
  [
    "silent: a text is cut short",
    { before: null, after: { note: "page the team" }, sent: { note: "page the team" }, returned: { note: "page the" } },
    { cause: "api-changed", severity: "warning" },
  ],
  [
    "silent: a word is completed",
    { before: null, after: { tier: "gold" }, sent: { tier: "gold" }, returned: { tier: "tier_gold" } },
  ],
  [
    "silent: the old value comes back, and the request is cut short",
    { before: { size: 20 }, after: { size: 50 }, sent: '{"note": "x", "si\n[truncated...]', returned: { size: 20 } },
    { cause: "unknown", severity: "warning" },
  ],
  [
    "silent: a set loses an element, and the request is cut short",
    {
      before: null,
      after: { roles: ["ops", "dev"] },
      sent: '{"note": "x", "ro\n[truncated...]',
      returned: { roles: ["ops"] },
    },
    { cause: "unknown", attribute: "roles" },
  ],
  [
    "silent: a set's element is left out",
    { before: null, after: { roles: ["ops", "dev"] }, sent: { note: "x" }, returned: { roles: ["ops"] } },
    { cause: "not-sent", attribute: "roles" },
  ],

  ...[
    ["a number", { limit: 400 }, { limit: 100 }, { limit: 400, used: 3 }],
    ["a flag", { open: false }, { open: true }, { open: "false" }],
    ["a word", { access: "Deny" }, { access: "Allow" }, { access: "DENY" }],
    ["a list", { hosts: ["a1", "b2"] }, { hosts: ["a1"] }, { hosts: ["b2", "c3", "a1"] }],
  ].flatMap(([kind, sent, returned, harmless]) => [
    [
      `alone: ${kind} comes back as another`,
      { sent, returned },
      { field: Object.keys(sent)[0], attribute: undefined, cause: "api-changed", severity: "warning" },
    ],
    [`alone: ${kind} comes back as APIs return it`, { sent, returned: harmless }],
  ]),
  [
    "alone: a state on its way, a countdown, a counter and a command stay quiet",
    {
      sent: { mood: "up", power: "on", lease: 3600, rev: 4, sendMail: true },
      returned: { mood: "starting", power: "off", lease: 3599, rev: 5, sendMail: false },
    },
  ],
  [
    "alone: a choice left to the API, a version, a reference and a text stay quiet",
    {
      sent: { mode: "auto", port: 0, revision: 3, engineVersion: "15", imageId: "base", note: "a b" },
      returned: { mode: "fast", port: 80, revision: 4, engineVersion: "15.7", imageId: "img1", note: "c d" },
    },
  ],
];

test("an element that its own call removes, and that stays, is the API's fault, and without that call the provider's", async () => {
  const causeAfter = async (removed) => {
    const log = new Log().begin().apply().request("DELETE", `${PATH}/roles/${removed}`).response(204);
    log.request("GET", PATH).response(200, { name: "w1", roles: ["ops-admin", "dev-reader"] });
    const plan = planJson({
      before: { name: "w1", roles: ["ops-admin", "dev-reader", "qa-writer"] },
      after: { name: "w1", roles: ["ops-admin"] },
    });
    log.warn([".roles: length changed from 1 to 2"]);
    return (await scanText(log.end().text, { planJson: plan })).findings.map(({ cause }) => cause);
  };
  assert.equal([await causeAfter("dev-reader"), await causeAfter("qa-writer")], [["api-changed"], ["not-sent"]]);
});

test("silent: a map's entry that the write's own response lacks was dropped", async () => {
  const causeWith = async (tags) => {
    const after = { name: "w1", tags: { team: "payments", cost_centre: "cc-4711" } };
    const log = new Log()
      .begin()
      .apply(ADDRESS, "Create")
      .request("PUT", PATH, after)
      .response(200, { ...after, tags });
    return (await scanText(log.end().text, { planJson: planJson({ after }) })).findings.map(({ cause }) => cause);
  };
  assert.equal(
    [await causeWith({ team: "payments" }), await causeWith({ team: "payments", cost_centre: "cc-4711" })],
    [["api-changed"], []],
  );
});

test("alone: a response that has another id than the path is not this object's", async () => {
  const [own, other] = ["a1", "b2"].map((part) => part.repeat(8));
  const count = async (id) => {
    const log = new Log()
      .begin()
      .apply(ADDRESS, "Update")
      .request("PUT", `/v1/widgets/${own}`, { limit: 400 })
      .response(204);
    return (await scanText(log.request("GET", `/v1/widgets/${own}`).response(200, { id, limit: 100 }).end().text))
      .findings.length;
  };
  assert.equal([await count(own), await count(other)], [1, 0]);
});

for (const [name, change, ...expected] of CASES) {
  test(name, async () => {
    const { findings } = await scanChange(change);
    assert.equal(
      findings.map((finding, index) => pick(finding, expected[index] ?? finding)),
      expected,
    );
  });
}

test("each of the four values has its line", async () => {
  const log = new Log().begin().apply();
  const sent = log.lines.length + 1;
  log.request("PUT", PATH, { size: 5 }).response(204).request("GET", PATH);
  const returned = log.lines.length + 1;
  log.response(200, { size: 5 }).warn(was(".size", number(9), number(5)));
  const warned = log.lines.length;
  const { findings } = await scanText(log.end().text);
  assert.equal(
    findings[0].evidence.map(({ role, line }) => [role, line]),
    [
      ["planned", warned],
      ["sent", sent],
      ["returned", returned],
      ["stored", warned],
    ],
  );
});

test("harmless warnings are counted, and listed with their reason on request", async () => {
  const change = { problems: was(".note", "null", string("")) };
  assert.is((await scanChange(change)).coverage.hidden, 1);
  const [finding] = (await scanChange(change, { all: true })).findings;
  assert.equal(
    [finding.severity, finding.message],
    ["info", "harmless: the two values mean the same, and differ only in format"],
  );
});

test("a set's elements that are written one request each are followed", async () => {
  const entry = (label, to) => ({ label, portRange: { from: 1000, to } });
  const planned = (label, to) => ({ label, from_port: 1000, to_port: to });
  const log = new Log().begin().apply(ADDRESS, "Create");
  for (const body of [entry("first", 2000), entry("second", 9000)])
    log.request("POST", `${PATH}/entries`, body).response(204);
  log.request("GET", PATH).response(200, { name: "w1", items: [entry("first", 2000), entry("second", 6100)] });
  const plan = planJson({ after: { name: "w1", inbound: [planned("first", 2000), planned("second", 9000)] } });
  const { findings } = await scanText(log.end().text, { planJson: plan });
  assert.equal(
    findings.map(({ attribute, sent, returned }) => [attribute, sent, returned]),
    [["inbound[1].to_port", 9000, 6100]],
  );
});

test("a write's own response is evidence only if it is the finished object", async () => {
  const plan = planJson({ before: { name: "w1", size: 10 }, after: { name: "w1", size: 20 } });
  const causes = async (status) => {
    const log = new Log()
      .begin()
      .apply()
      .request("PATCH", PATH, { size: 20 })
      .response(status, { name: "w1", size: 10 });
    return (await scanText(log.end().text, { planJson: plan })).findings.map(({ cause }) => cause);
  };
  assert.equal([await causes(200), await causes(202)], [["api-changed"], []]);
});

test("a change that no response shows is named as unchecked", async () => {
  const { findings, coverage } = await scanChange({
    before: { active: true },
    after: { active: false },
    sent: { state: "OFF" },
    returned: { state: "ON" },
  });
  assert.equal(findings, []);
  assert.match(coverage.notes[0].message, "1 planned value could not be found in any response: acme_widget.active");
});

test("an alias finds a field that no name or value would", async () => {
  const change = { sent: { open: true }, returned: { open: true }, problems: was(".public", "cty.False", "cty.True") };
  assert.is((await scanChange(change)).findings[0].cause, "unknown");
  const config = { aliases: [{ type: "acme_*", attribute: "public", field: "open" }] };
  assert.is((await scanChange(change, { config })).findings[0].cause, "sent-wrong");
});

test.run();
