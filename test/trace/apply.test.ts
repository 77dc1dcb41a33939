import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatPath } from "../../src/model/path.js";
import { toJson } from "../../src/model/value.js";
import { traceApply } from "../../src/trace/apply.js";
import { History } from "../../src/trace/history.js";
import { PATH } from "../support/logs.js";
import { applyOf, exchange, plannedChange } from "../support/operations.js";

const put = (body, target = PATH) => exchange("PUT", target, body);
const get = (body, options = undefined) => exchange("GET", PATH, undefined, body, options);
const SIZE = plannedChange({ max_size: 20 }, { max_size: 50 });

/** `field=value`, with a `?` if the field is uncertain. Without a value: why there is none. */
function describe({ value, field, isCertain, whyAbsent }) {
  const json = toJson(value);
  return json === undefined ? (whyAbsent ?? value.kind) : `${field}=${JSON.stringify(json)}${isCertain ? "" : "?"}`;
}

function outcomeOf(fields, history = new History()) {
  const { confirmed, traces } = traceApply(applyOf(fields), history);
  return [
    ...confirmed.map((path) => `${formatPath(path)} confirmed`),
    ...traces.map(
      ({ path, sent, returned }) => `${formatPath(path)} sent ${describe(sent)}, returned ${describe(returned)}`,
    ),
  ];
}

const CASES = [
  ["a value that comes back is confirmed", SIZE, [put({ maxSize: 50 }), get({ maxSize: 50 })], ["max_size confirmed"]],
  [
    "a value that comes back changed is traced",
    SIZE,
    [put({ maxSize: 50 }), get({ maxSize: 32 })],
    ["max_size sent maxSize=50, returned maxSize=32"],
  ],
  [
    "a field is found inside an envelope",
    SIZE,
    [put({ properties: { maxSize: 20 } }), get({ widget: { maxSize: 20 } })],
    ["max_size sent properties.maxSize=20, returned widget.maxSize=20"],
  ],
  [
    "a value that the write lacks is absent",
    SIZE,
    [put({ note: "x" }), get({ maxSize: 20 })],
    ["max_size sent absent, returned maxSize=20"],
  ],
  [
    "a value outside the update mask is absent",
    SIZE,
    [put({ maxSize: 50 }, `${PATH}?updateMask=note`), get({ maxSize: 20 })],
    ["max_size sent outside-mask, returned maxSize=20"],
  ],
  [
    "an update without a write says so",
    SIZE,
    [get({ name: "w1", maxSize: 20 })],
    ["max_size sent no-write, returned maxSize=20"],
  ],
  [
    "a guessed response shows nothing",
    SIZE,
    [put({ maxSize: 50 }), get({ maxSize: 32 }, { pairing: "guessed" })],
    ["max_size sent maxSize=50, returned unreadable"],
  ],
  [
    "a value in the path was not left out",
    plannedChange({ tier: "iron" }, { tier: "gold" }),
    [put(undefined, `${PATH}/tiers/gold`), get({ name: "w1", tier: "iron" })],
    ['tier sent unlogged, returned tier="iron"'],
  ],
  [
    "another entry of a map is not taken for the planned one",
    plannedChange({ tags: {} }, { tags: { "cost centre": "cc-4711" } }),
    [put({ tags: {} }), get({ tags: { "old cost centre": "cc-4711" } })],
    ['tags["cost centre"] sent absent, returned absent'],
  ],
  [
    "of two fields that fit equally, the one with the planned value is taken, as uncertain",
    SIZE,
    [put({ note: "x" }), get({ current: { maxSize: 20 }, target: { maxSize: 50 } })],
    ["max_size sent absent, returned target.maxSize=50?"],
  ],
  [
    "a receipt that lacks the value has not dropped it",
    SIZE,
    [exchange("PUT", PATH, { maxSize: 50 }, { id: "w1", status: "ok" })],
    ["max_size sent maxSize=50, returned unlogged"],
  ],
  [
    "blocks are matched by their values, in any order",
    plannedChange(null, {
      rule: [
        { label: "first", port: 22 },
        { label: "second", port: 443 },
      ],
    }),
    [
      put({ note: "x" }),
      get({
        rules: [
          { label: "second", port: 8443 },
          { label: "first", port: 22 },
        ],
      }),
    ],
    [
      "rule[0].label confirmed",
      "rule[0].port confirmed",
      "rule[1].label confirmed",
      "rule[1].port sent absent, returned rules[0].port=8443",
    ],
  ],
];

for (const [name, change, exchanges, expected] of CASES)
  test(name, () => assert.equal(outcomeOf({ change, exchanges }), expected));

for (const gap of ["lines-missing", "write-unattributed", "provider-lost"])
  test(`with the gap ${gap}, the traffic proves nothing`, () => {
    const exchanges = [put({ note: "x" }), get({ maxSize: 20 })];
    assert.equal(outcomeOf({ change: SIZE, exchanges, gaps: [gap] }), ["max_size sent unlogged, returned unlogged"]);
  });

test("the traffic of an apply that failed for another reason proves nothing", () => {
  const [exchanges, errors] = [[put({ note: "x" }), get({ maxSize: 20 })], [{ summary: "timeout", detail: "" }]];
  assert.equal(outcomeOf({ change: SIZE, exchanges, errors }), ["max_size sent unlogged, returned unlogged"]);
});

test("a warned value that the known writes lack may be in an unattributed one", () => {
  const problems = [{ path: ["max_size"], kind: "value", was: 50, now: 20 }];
  const fields = { warnings: [{ stage: "result", tolerated: true, problems }], exchanges: [put({ note: "x" })] };
  assert.equal(outcomeOf(fields), ["max_size sent absent, returned unlogged"]);
  assert.equal(outcomeOf({ ...fields, gaps: ["write-unattributed"] }), ["max_size sent unlogged, returned unlogged"]);
});

test("the refresh in the history is the read before the write", () => {
  const history = new History();
  history.add(applyOf({ kind: "refresh", action: "Read", exchanges: [get({ maxSize: 20 })] }));
  const [{ before }] = traceApply(applyOf({ change: SIZE, exchanges: [put({ note: "x" })] }), history).traces;
  assert.is(describe(before), "maxSize=20");
});

test("another change's write shows that an unsent attribute has a field", () => {
  const [other, unrelated] = [put({ maxSize: 7 }, "/v1/widgets/w2"), put({ note: "x" }, "/v1/widgets/w3")];
  const peerWriteAmong = (...peerWrites) =>
    traceApply(applyOf({ change: SIZE, peerWrites }), new History()).traces[0].peerWrite;
  assert.is(peerWriteAmong([unrelated], [other]), other);
  assert.is(peerWriteAmong([unrelated]), undefined);
});

const UNPLANNED = [
  ["a written field that comes back changed", () => [put({ limit: 400 })], ["limit"]],
  ["a zero value", () => [put({ limit: 0 })], []],
  ["a field outside the update mask", () => [put({ limit: 400 }, `${PATH}?updateMask=note`)], []],
  ["a field that a later write sets again", () => [put({ limit: 400 }), put({ limit: 100 })], []],
  ["an object that is then deleted", () => [put({ limit: 400 }), exchange("DELETE", PATH)], []],
];

for (const [name, writes, expected] of UNPLANNED)
  test(`without a plan, ${name} is ${expected.length ? "traced" : "skipped"}`, () => {
    const { unplanned } = traceApply(applyOf({ exchanges: [...writes(), get({ limit: 100 })] }), new History());
    assert.equal(
      unplanned.map(({ path }) => formatPath(path)),
      expected,
    );
  });

test.run();
