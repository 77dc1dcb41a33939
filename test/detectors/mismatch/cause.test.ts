import { test } from "uvu";
import * as assert from "uvu/assert";
import { causeOf } from "../../../src/detectors/mismatch/cause.js";
import { fromJson } from "../../../src/model/value.js";
import { seen, traceOf } from "../../support/operations.js";

const UNCERTAIN = { isCertain: false };
const LEFT_OUT = seen(undefined);
const NO_WRITE = seen(undefined, { whyAbsent: "no-write" });
const IN_BLOCK = ["rule", 0, "port"];
const [ONE, TWO] = [{ port: 22 }, { port: 443 }];
const lacking = (items, missing) => seen(items, { missing });
const keeping = (items) => seen(items, { extra: [fromJson(TWO)] });

/** Each row is a fault with its cause, then the one difference that takes the proof away, and the cause that is left. */
const CASES = [
  [
    "the returned field is uncertain",
    { prior: 16, planned: 64, sent: LEFT_OUT, returned: seen(16) },
    "not-sent",
    { returned: seen(16, UNCERTAIN) },
  ],
  [
    "the sent field may be another setting",
    { planned: 400, sent: seen(400), returned: seen(3) },
    "api-changed",
    { sent: seen(400, { ...UNCERTAIN, place: "limit" }) },
  ],
  ["the sent value was not stored", { planned: 9, stored: 5, sent: seen(5) }, "sent-wrong", { sent: seen(9216) }],
  [
    "the sent value may be in another unit",
    { path: IN_BLOCK, prior: 1, planned: 8, sent: seen(7), returned: seen(7) },
    "sent-wrong",
    { sent: seen(8192), returned: seen(8192) },
  ],
  [
    "the sent value is outside any list",
    { path: IN_BLOCK, prior: 100, planned: 5000, sent: seen(5077), returned: seen(5077) },
    "sent-wrong",
    { path: ["size"] },
  ],
  [
    "the sent word may be the provider's name for it",
    {
      path: IN_BLOCK,
      prior: "10.0.0.0/16",
      planned: "10.1.0.0/16",
      sent: seen("10.2.0.0/16"),
      returned: seen("10.2.0.0/16"),
    },
    "sent-wrong",
    { prior: "iron", planned: "gold", sent: seen("premium"), returned: seen("premium") },
  ],
  [
    "the sent list has a replacement for the element",
    {
      planned: ["ops", "logs-write"],
      sent: lacking(["ops"], ["logs-write"]),
      returned: lacking(["ops"], ["logs-write"]),
    },
    "sent-wrong",
    {
      sent: lacking(["ops", "logs.publish"], ["logs-write"]),
      returned: lacking(["ops", "logs.publish"], ["logs-write"]),
    },
  ],
  [
    "zero asks for the default",
    { planned: 5, sent: seen(5), returned: seen(30) },
    "api-changed",
    { planned: 0, sent: seen(0) },
  ],
  [
    "the API only adds an element",
    { planned: ["ops"], sent: seen(["ops"]), returned: lacking(["dev"], ["ops"]) },
    "api-changed",
    { returned: seen(["default", "ops"]) },
  ],
  [
    "the converted value comes back in another kind",
    { planned: "top", sent: seen(300), returned: seen(200) },
    "api-changed",
    { returned: seen("high") },
  ],
  [
    "the map was read back without a warning",
    { path: ["tags", { key: "a" }], planned: "x", sent: seen("x"), returned: LEFT_OUT, wasReadBack: false },
    "api-changed",
    { wasReadBack: true },
  ],
  [
    "a new block's zero means unset",
    { path: IN_BLOCK, prior: null, planned: 22, sent: LEFT_OUT, returned: seen(80) },
    "not-sent",
    { planned: 0 },
  ],
  [
    "no body shows the flag's field",
    { planned: true, stored: false, sent: LEFT_OUT, returned: LEFT_OUT, peerWrite: {} },
    "not-sent",
    { peerWrite: undefined },
  ],
  [
    "only a nested setting of a similar name has the old value",
    { prior: true, planned: false, sent: NO_WRITE, returned: seen(true) },
    "not-sent",
    { returned: seen(true, { field: "settings.keepEnabled", reasons: ["like-name"] }) },
  ],
  [
    "a text that no body has may be computed",
    { prior: "eth9", planned: "eth0", stored: "eth1", sent: LEFT_OUT },
    "not-sent",
    { prior: undefined },
  ],
  [
    "no write names the element",
    { planned: ["ops"], returned: seen(["ops", "dev"], { extra: ["dev"] }), isNamedInWrite: true },
    "api-changed",
    { isNamedInWrite: false },
    "unknown",
  ],
  [
    "the request names a block only to remove it",
    { shape: "blocks", planned: [ONE], sent: keeping([ONE, TWO]), returned: keeping([ONE, TWO]) },
    "sent-wrong",
    { sent: keeping([TWO]) },
  ],
  [
    "an uncertain field has none of the known values",
    { planned: 9, stored: 5, sent: seen(9), returned: seen(70) },
    "api-changed",
    { returned: seen(70, UNCERTAIN) },
  ],
  [
    "the response masks the value",
    { planned: "open", sent: seen("open"), returned: seen("shut") },
    "api-changed",
    { returned: seen("******") },
  ],
];

for (const [name, fault, cause, difference, left = undefined] of CASES)
  test(`${cause} is not proved if ${name}`, () => {
    const causeWith = (fields) => causeOf(traceOf(fields));
    assert.equal([causeWith(fault), causeWith({ ...fault, ...difference })], [cause, left]);
  });

test.run();
