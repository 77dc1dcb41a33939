import { test } from "uvu";
import * as assert from "uvu/assert";
import { whySilentIsHarmless, whyToleratedIsHarmless } from "../../../src/detectors/mismatch/harmless.js";
import { applyOf, seen, traceOf } from "../../support/operations.js";

const LONG = "node-0a1b2c3d4e5f6a7b";

/** Each row is a harmless difference with its reason, and then what turns it into a fault. `apply` is the operation. */
const TOLERATED = [
  ["spelling", { planned: "1h", stored: "3600" }, { stored: "60" }],
  ["probably letter case", { prior: "web", planned: "Web", stored: "web" }, { sent: seen("web") }],
  ["resolved", { path: ["engine_version"], planned: "15", stored: "15.7" }, { stored: "16.1" }],
  ["api-default", { planned: null, stored: 60 }, { prior: 60 }],
  ["api-default", { planned: [], stored: [], problem: { kind: "appeared" } }, { prior: [{ port: 22 }] }],
  ["api-default", { path: ["port"], planned: 0, stored: 80 }, { path: ["size"] }],
  ["api-default", { prior: "gold", planned: "", stored: "iron" }, { prior: "iron" }],
  ["api-default", { planned: "", stored: "iron", apply: { action: "Create" } }, { planned: "gold" }],
  ["empty-block", { planned: [{}], stored: [], problem: { kind: "vanished" } }, { planned: [{ port: 22 }] }],
  ["write-only", { planned: "open-sesame", stored: "********" }, { stored: "shut" }],
  ["write-only", { path: ["password"], planned: "open-sesame", stored: "" }, { planned: true, stored: false }],
  ["rebuilt-id", { path: ["id"], planned: "www_A", stored: "www_AAAA" }, { path: ["zone", "id"] }],
  ["server-owned", { path: ["etag"], planned: "a1", stored: "b2" }, { prior: "z0" }],
  ["server-owned", { planned: "192.0.2.1", stored: "192.0.2.9" }, { sent: seen("192.0.2.1") }],
  ["server-owned", { prior: "a", planned: "a", stored: "b" }, { sent: seen("a") }],
  [
    "server-owned",
    {
      prior: LONG,
      planned: LONG,
      stored: "b",
      sent: seen(LONG),
      apply: { change: { configuration: { expressions: {} } } },
    },
    { apply: { change: { configuration: { expressions: { size: {} } } } } },
  ],
  ["no-response", { planned: ["a"], stored: [], problem: { kind: "set-element" } }, { problem: { kind: "fewer" } }],
];

const SILENT = [
  [
    "resolved",
    { path: ["engine_version"], planned: "15", returned: seen("15.7"), wasReadBack: false },
    { returned: seen("16.1") },
  ],
  ["server-owned", { path: ["revision"], planned: 3, returned: seen(4) }, { path: ["size"] }],
  ["secret", { path: ["password"], planned: "a", returned: seen("b"), wasReadBack: false }, { prior: "b" }],
  ["accepted", { planned: "gold", sent: seen("gold"), returned: seen("tier_gold") }, { returned: seen("iron") }],
  ["accepted", { planned: "auto", sent: seen("auto"), returned: seen("fast") }, { wasReadBack: false }],
];

for (const [whyHarmless, cases] of [
  [whyToleratedIsHarmless, TOLERATED],
  [whySilentIsHarmless, SILENT],
])
  for (const [id, harmless, difference] of cases)
    test(`${id}: ${JSON.stringify(harmless.planned)} as ${JSON.stringify(harmless.returned?.value ?? harmless.stored)}`, () => {
      const idFor = ({ apply = {}, ...trace }) => whyHarmless(applyOf(apply), traceOf(trace))?.id;
      assert.equal([idFor(harmless), idFor({ ...harmless, ...difference })], [id, undefined]);
    });

test.run();
