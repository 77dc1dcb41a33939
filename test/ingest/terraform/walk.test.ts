import { test } from "uvu";
import * as assert from "uvu/assert";
import { isRoutineTrace, mattersAtTrace } from "../../../src/ingest/terraform/core.js";
import { readWalkEntry } from "../../../src/ingest/terraform/walk.js";
import { pick } from "../../support/scan.js";

const read = (message) => readWalkEntry(message, () => ({}));
const AT_TRACE = [
  ['dag/walk: vertex "a_b.d (expand)" is waiting for "a_b.c"', { address: "a_b.c", waiter: "a_b.d" }],
  ['dag/walk: vertex "root" is waiting for "a_b.c[\\"k\\"] (destroy)"', { type: "graph-wait", address: 'a_b.c["k"]' }],
  ["NodeAbstractResourceInstance.refresh for a_b.c", { type: "apply-start", address: "a_b.c", action: "Read" }],
  ["readDataSource: data.a_b.c configuration is complete, so reading from provider", { address: "data.a_b.c" }],
];
const OTHERS = [
  ["Starting apply for a_b.c", { type: "applying", address: "a_b.c" }],
  [
    'ReferenceTransformer: "a_b.c (expand)" references: [a_b.d var.e]',
    { name: "a_b.c (expand)", references: "a_b.d var.e" },
  ],
  ["refresh: a_b.c: no state, so not refreshing", { type: "apply-end", address: "a_b.c", action: "Read" }],
  ["terraform: Stop called, initiating interrupt sequence", { type: "interrupt" }],
];

for (const [message, event] of [...AT_TRACE, ...OTHERS])
  test(`reads the entry ${message}`, () => assert.equal(pick(read(message), event), event));

test("the TRACE filters keep relevant graph walk entries and drop routine entries", () => {
  const passes = (message) =>
    mattersAtTrace(message, 0) && !isRoutineTrace(`2025-01-01T00:00:00.000Z [TRACE] ${message}`);
  assert.equal([...AT_TRACE.map(([message]) => message), "dag/walk: visiting"].map(passes), [
    true,
    true,
    true,
    true,
    false,
  ]);
});

test("a wait names the awaited resource or expression, and only the waiter for any other vertex", () => {
  const waitFor = (vertex) => {
    const { address, waiter } = read(`dag/walk: vertex "local.b (expand)" is waiting for "${vertex}"`);
    return [address, waiter];
  };
  assert.equal(waitFor("output.a (expand)"), ["output.a", "local.b"]);
  assert.equal(waitFor("module.site (close)"), [undefined, "local.b"]);
});

test.run();
