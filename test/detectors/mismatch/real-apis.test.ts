import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, Log, PATH, planJson, scanChange } from "../../support/logs.js";
import { scanText } from "../../support/scan.js";

/** Runs of one apply each. A call is a method, a path, a request's body and a response's body. */
function logOf(action, ...runs) {
  const log = new Log();
  for (const calls of runs) {
    log.begin().apply(ADDRESS, action);
    for (const [method, path, sent, returned] of calls) log.request(method, path, sent).response(200, returned);
    log.end();
  }
  return log;
}
const named = ({ findings }) => findings.map(({ attribute, field }) => attribute ?? field);
const faultsIn = async (...runs) => named(await scanText(logOf("Update", ...runs).text));
const roundTrip = (sent, returned) => [
  ["PUT", PATH, sent, {}],
  ["GET", PATH, undefined, returned],
];

/** What is sent, what may harmlessly come back, and what may not. */
for (const [name, field, sent, harmless, wrong] of [
  ["a word for work in progress", "mode", { mode: "live" }, { mode: "updating" }, { mode: "testing" }],
  ["a flag with a secret's name", "use_token", { use_token: true }, { use_token: true }, { use_token: false }],
  [
    "an object that is lost",
    "network",
    { network: { subnet: "inner-1" } },
    { network: { subnet: "inner-1", zone: "a" } },
    { network: null },
  ],
]) {
  test(`without a plan: ${name}`, async () => {
    assert.equal(await faultsIn(roundTrip(sent, harmless)), []);
    assert.equal(await faultsIn(roundTrip(sent, wrong)), [field]);
  });
}

test("an enum's not-set value and an envelope's type are left to the API", async () => {
  const faultsOf = (sent) =>
    faultsIn(roundTrip({ tier: sent, data: { type: "widget" } }, { tier: "gold", data: { type: "things" } }));
  assert.equal(
    [await faultsOf("unknown_tier"), await faultsOf("default_tier"), await faultsOf("iron")],
    [[], [], ["tier"]],
  );
});

test("a text that comes back as the previous apply sent it was ignored, and one that is respelled was not", async () => {
  const first = roundTrip({ note: "v1/logo.png" }, { note: "v1/logo.png" });
  const faultsOf = (note) => faultsIn(first, roundTrip({ note: "v2/logo.png" }, { note }));
  assert.equal([await faultsOf("v1/logo.png"), await faultsOf("cdn:v2/logo.png?x")], [["note"], []]);
});

test("a read under another path counts if it has the id that the create returned", async () => {
  const faultsOf = (id) =>
    faultsIn([
      ["POST", "/v1/racks/r1/widgets", { level: 3 }, { id: "w-4711" }],
      ["GET", `/v1/things/${id}`, undefined, { id, level: 9 }],
    ]);
  assert.equal([await faultsOf("w-4711"), await faultsOf("w-9000")], [["level"], []]);
});

test("the page after a listing's last has lost nothing", async () => {
  const parts = [{ label: "front-1" }, { label: "back-1" }];
  const faultsOf = (firstPage) =>
    faultsIn([
      ["PUT", PATH, { parts }, {}],
      ["GET", `${PATH}?page=0`, undefined, { parts: firstPage }],
      ["GET", `${PATH}?page=1`, undefined, { parts: [] }],
    ]);
  assert.equal([await faultsOf(parts), await faultsOf(parts.slice(1))], [[], ["parts"]]);
});

test("a pair with a null value is a removal, and no lost block", async () => {
  const kept = { key: "KEPT_ONE", value: "text-1" };
  const faultsOf = (value) => faultsIn(roundTrip({ envs: [kept, { key: "GONE_ONE", value }] }, { envs: [kept] }));
  assert.equal([await faultsOf(null), await faultsOf("text-2")], [[], ["envs"]]);
});

test("a GraphQL mutation's variables are compared with the data of the query after it", async () => {
  const faultsOf = (size) =>
    faultsIn([
      [
        "POST",
        "/",
        { query: "mutation Update { … }", variables: { id: "w-4711", input: { size: 30 } } },
        { data: { update: { id: "w-4711" } } },
      ],
      [
        "POST",
        "/",
        { query: "query Get { … }", variables: { id: "w-4711" } },
        { data: { widget: { id: "w-4711", size } } },
      ],
    ]);
  assert.equal([await faultsOf(30), await faultsOf(11)], [[], ["size"]]);
});

test("among parallel creates without ids, a response that differs may be a sibling's", async () => {
  const faultsOf = async (isAlone) => {
    const log = new Log().begin().apply(ADDRESS, "Create").request("POST", "/v1/widgets", { name: "one", size: 30 });
    if (!isAlone) log.request("GET", "/v1/limits");
    log.response(201, { id: "w-4711", name: "one", size: 11 });
    if (!isAlone) log.response(200, { most: 5 });
    return named(await scanText(log.end().text));
  };
  assert.equal([await faultsOf(true), await faultsOf(false)], [["size"], []]);
});

test("with no plan, the written values that came back are counted", async () => {
  const { coverage } = await scanText(
    logOf("Update", roundTrip({ size: 30, tier: "gold", note: "x y" }, { size: 30, tier: "gold" })).text,
  );
  assert.equal([coverage.written_values, coverage.returned_as_sent], [3, 2]);
});

function scanPlanned(before, after, calls, problems = undefined, marks = {}) {
  const log = new Log().begin().apply(ADDRESS, before ? "Update" : "Create");
  for (const [method, path, sent, returned] of calls) log.request(method, path, sent).response(200, returned);
  if (problems) log.warn(problems);
  const plan = planJson({ before: before && { name: "w1", ...before }, after: { name: "w1", ...after }, ...marks });
  return scanText(log.end().text, { planJson: plan });
}

test("an alias that the provider looked up comes back as what it names", async () => {
  const faultsOf = async (found) => {
    const calls = [
      ["GET", "/v1/images/family/stable", undefined, { name: found }],
      ...roundTrip({ image: "stable" }, { image: "build-43" }),
    ];
    return named(
      await scanPlanned(null, { image: "stable" }, calls, [
        '.image: was cty.StringVal("stable"), but now cty.StringVal("build-43")',
      ]),
    );
  };
  assert.equal([await faultsOf("build-43"), await faultsOf("build-44")], [[], ["image"]]);
});

test("a gauge is no empty list of blocks", async () => {
  const faultsOf = async (disk) =>
    named(
      await scanPlanned(
        null,
        { disk: [{ pool: "tank-1" }] },
        roundTrip({ disk: [{ pool: "tank-1" }] }, { name: "w1", disk }),
      ),
    );
  assert.equal([await faultsOf(0), await faultsOf([])], [[], ["disk"]]);
});

test("the API is at fault where it rounds a value that was sent in another spelling", async () => {
  const problems = ['.cpu: was cty.StringVal("0.0005"), but now cty.StringVal("1m")'];
  const { findings } = await scanChange({
    before: { cpu: "1" },
    after: { cpu: "0.0005" },
    sent: { cpu: "500u" },
    returned: { cpu: "1m" },
    problems,
  });
  assert.is(findings[0].cause, "api-changed");
});

test("the API is at fault where it puts back an entry that a patch replaced away", async () => {
  const [all, fewer] = [{ cpu: "2", memory: "2Gi" }, { cpu: "2" }];
  const causeOf = async (patch) => {
    const calls = [
      ["PATCH", PATH, patch, {}],
      ["GET", PATH, undefined, { spec: { limits: all } }],
    ];
    const problems = ['.spec[0].limits: new element "memory" has appeared'];
    return (await scanPlanned({ spec: [{ limits: all }] }, { spec: [{ limits: fewer }] }, calls, problems)).findings[0]
      .cause;
  };
  assert.is(await causeOf([{ op: "replace", path: "/spec", value: { limits: fewer } }]), "api-changed");
  assert.is(await causeOf({ spec: { limits: fewer } }), "not-sent");
});

test("an API's warning that it capped the value is quoted, and another warning is not", async () => {
  const findingsOf = async (warning) =>
    (await scanPlanned(null, { ttl: "48h" }, [["PUT", PATH, { ttl: "48h" }, { warnings: [warning] }]])).findings;
  const [{ attribute, cause, details }] = await findingsOf('TTL of "48h0m0s" exceeded the maximum');
  assert.equal(
    [attribute, cause, details],
    ["ttl", "api-changed", ['The API warned: TTL of "48h0m0s" exceeded the maximum']],
  );
  assert.equal(await findingsOf('TTL of "48h" is deprecated'), []);
});

test("a failed apply whose list only came back in another order is one finding", async () => {
  const errorOn = (index, was, now) =>
    `Error: Provider produced inconsistent result after apply\n\nWhen applying changes to ${ADDRESS}, provider "acme" produced an unexpected new value: .ids[${index}]: was cty.StringVal("${was}"), but now cty.StringVal("${now}").\n\n`;
  const { findings } = await scanText(errorOn(0, "m-9", "m-1") + errorOn(1, "m-1", "m-9"));
  assert.equal(
    findings.map(({ attribute, planned, stored }) => [attribute, planned, stored]),
    [["ids", ["m-9", "m-1"], ["m-1", "m-9"]]],
  );
  assert.equal(named(await scanText(errorOn(0, "m-9", "m-1") + errorOn(1, "m-1", "m-7"))), ["ids[0]", "ids[1]"]);
});

test("a value that no capture could confirm leaves a run clean, and an update's value that is nowhere does not", async () => {
  const calls = roundTrip({ size: 30 }, { name: "w1", size: 30 });
  const verdictOf = async (...change) => (await scanPlanned(...change)).coverage.verdict;
  const after = { size: 30, force_delete: true };
  const { coverage } = await scanPlanned(null, after, calls);
  assert.equal([coverage.verdict, coverage.notes.map(({ code }) => code)], ["clean", ["unconfirmable"]]);
  assert.is(
    await verdictOf({ size: 1, door: "a b" }, { size: 30, door: "c d" }, calls, undefined, {
      after_sensitive: { door: true },
    }),
    "clean",
  );
  assert.is(await verdictOf({ size: 1, force_delete: false }, after, calls), "inconclusive");
  assert.is(await verdictOf(null, { force_delete: true }, roundTrip({}, { other: 1 })), "inconclusive");
});

test.run();
