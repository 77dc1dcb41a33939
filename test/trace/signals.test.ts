import { test } from "uvu";
import * as assert from "uvu/assert";
import { FIELD_SIGNALS } from "../../src/trace/signals.js";
import { ADDRESS, Log, PATH, planJson } from "../support/logs.js";
import { scanText } from "../support/scan.js";

const number = (path, was, now) => [`${path}: was cty.NumberIntVal(${was}), but now cty.NumberIntVal(${now})`];
const flag = (path) => [`${path}: was cty.True, but now cty.False`];

/** One update. */
async function causesOf({ before = {}, after = {}, read, sent, returned, problems, config }) {
  const log = new Log().begin();
  log.apply();
  if (read) log.request("GET", PATH).response(200, read);
  log.request("PUT", PATH, sent).response(204).request("GET", PATH).response(200, returned);
  if (problems) log.warn(problems);
  const plan = planJson({
    address: ADDRESS,
    before: { name: "w1", ...before },
    after: { name: "w1", ...after },
  });
  const { findings } = await scanText(log.end().text, { planJson: plan, config });
  return findings.map(({ cause, evidence }) => `${cause} ${evidence.find(({ role }) => role === "returned")?.field}`);
}

const stuck = (name, field) => ({ before: { [name]: 1 }, after: { [name]: 2 }, sent: {}, returned: field });

/** For each signal, a case that it alone decides. */
const CASES = {
  taken: [
    {
      before: { min_size: 40, keep_days: 40 },
      after: { min_size: 40, keep_days: 90 },
      sent: {},
      returned: { minSize: 40 },
      problems: number(".keep_days", 90, 40),
    },
    ["unknown undefined"],
  ],
  "other-object": [stuck("port", { probe: { port: 1 } }), []],
  alias: [
    { ...stuck("size", { shards: 1 }), config: { aliases: [{ attribute: "size", field: "shards" }] } },
    ["not-sent shards"],
  ],
  "same-name": [stuck("max_size", { maxSize: 1 }), ["not-sent maxSize"]],
  "like-name": [stuck("widget_size", { size: 1 }), ["not-sent size"]],
  "part-name": [
    { sent: { auditLogs: true }, returned: { auditLogs: false }, problems: flag(".audit") },
    ["api-changed auditLogs"],
  ],
  "block-name": [
    { before: { probe: [{ port: 1 }] }, after: { probe: [{ port: 2 }] }, sent: {}, returned: { port: 1 } },
    [],
  ],
  "earlier-field": [
    { before: { size: 16 }, after: { size: 512 }, sent: { shards: 512 }, returned: { shards: 100 } },
    ["api-changed shards"],
  ],
  "earlier-value": [
    {
      before: { size: 16 },
      after: { size: 512 },
      read: { shards: 16 },
      sent: {},
      returned: { shards: 2, cores: 2 },
      problems: number(".size", 512, 2),
    },
    ["not-sent shards"],
  ],

  "known-value": [
    { sent: { shards: 512 }, returned: { shards: 100 }, problems: number(".size", 512, 100) },
    ["api-changed shards"],
  ],
  "other-unit": [
    { sent: { diskSizeGB: 8 }, returned: { diskSizeGB: 4 }, problems: number(".disk_mb", 8192, 4096) },
    ["api-changed diskSizeGB"],
  ],
  "rare-elements": [
    {
      before: { nets: ["10.1.0.0/16", "10.2.0.0/16"] },
      after: { nets: ["10.1.0.0/16"] },
      sent: {},
      returned: { ranges: ["10.1.0.0/16", "10.2.0.0/16"] },
    },
    ["not-sent ranges"],
  ],
  pending: [
    { before: { size: 1 }, after: { size: 2 }, sent: { size: 2 }, returned: { size: 1, pendingValues: { size: 2 } } },
    [],
  ],
};

for (const signal of FIELD_SIGNALS) {
  test(`the signal ${signal.id} decides a field`, async () => {
    const [change, causes] = CASES[signal.id];
    assert.equal(await causesOf(change), causes);
    const { weigh } = signal;
    signal.weigh = () => 0;
    const without = await causesOf(change).finally(() => Object.assign(signal, { weigh }));
    assert.not.equal(without, causes, "the case needs the signal");
  });
}

test.run();
