import { test } from "uvu";
import * as assert from "uvu/assert";
import { sample, textOf } from "../support/samples.js";
import { scanText } from "../support/scan.js";
import { correlate } from "./attribution/correlate.js";
import { applying, Scene, widget } from "./attribution/scenes.js";

const A = widget(0);
const CHANGE = { address: A, before: { name: "w1", size: 5 }, after: { name: "w1", size: 9 } };
const inFlight = ({ coverage }) =>
  coverage.notes.filter(({ code }) => code === "in-flight").map(({ message }) => message);

test("refreshes, data sources and applied changes are operations", async () => {
  const log = new Scene().planning(A, "data.acme_zone.z").call("GET", "/widgets/w1").call("GET", "/zones");
  log.applying("Update", A).call("PUT", "/widgets/w1", CHANGE.after);
  const { operations } = await correlate(log.end(), CHANGE);
  assert.equal(operations.map(({ kind, exchanges }) => `${kind} ${exchanges.length}`).sort(), [
    "apply 1",

    "read 1",
    "refresh 1",
  ]);
});

for (const other of ["acmecc", "acme-beta"]) {
  test(`the exit of ${other} does not end acme's change`, async () => {
    const log = applying("Update", A).entry(
      "DEBUG",
      `provider: plugin started: path=terraform-provider-${other}_v1.0.0 pid=8`,
    );
    log.call("GET", "/widgets/w1", undefined, 200, CHANGE.before);
    log.entry("INFO", `provider: plugin process exited: plugin=terraform-provider-${other}_v1.0.0 id=8`);
    const { findings, owners } = await correlate(log.call("PUT", "/widgets/w1", CHANGE.after).end(), CHANGE);
    assert.equal([findings, owners], [[], [A, A]]);
  });
}

test("a response without its request shows a missing slice, and the change is not accused", async () => {
  const logWith = (slice) =>
    slice(applying("Update", A).call("GET", "/widgets/w1", undefined, 200, CHANGE.before)).end();
  assert.is(
    (
      await correlate(
        logWith((log) => log),
        CHANGE,
      )
    ).findings.length,
    1,
  );
  assert.equal(
    (
      await correlate(
        logWith((log) => log.response(204)),
        CHANGE,
      )
    ).findings,
    [],
  );
});

test("a slice missing between two siblings' turns accuses no healthy one", async () => {
  const { paths, options, expected } = sample("google-nats-one-router");
  const text = textOf(paths[0]).split("\n").toSpliced(3251, 191).join("\n");
  const accused = (await scanText(text, options)).findings.map(({ address }) => address);
  assert.equal(
    accused.filter((address) => address !== expected.findings[0].address),
    [],
  );
});

test("a log at level INFO shows a change's start", async () => {
  const log = new Scene().begin().entry("INFO", `Starting apply for ${A}`).call("POST", "/widgets", {});
  const { owners, coverage } = await correlate(log.end());
  assert.equal([owners, coverage.changed_resources], [[A], 1]);
});

test("a log that ends mid-run names the unanswered request, the poll and the last progress line", async () => {
  const log = applying("Create", "acme_gadget.g", A).call("POST", "/widgets", { name: "w1" });
  log.request("POST", "/gadgets", { name: "g1" });
  for (let poll = 0; poll < 8; poll++)
    log.after(10).call("GET", "/widgets/w1", undefined, 200, { name: "w1", status: "PENDING" });
  const report = await correlate(log.console("acme_disk.d: Still creating... [47m20s elapsed]"));
  const [disk, gadget, polled] = inFlight(report);
  assert.match(disk, "acme_disk.d was still being created after 47m20s");
  assert.match(gadget, /^acme_gadget.g .* POST \/gadgets has no response after 1m20s/);
  assert.match(polled, /GET \/widgets\/w1 was polled 8 times in 1m10s, and reports PENDING/);
  assert.equal([report.findings, report.coverage.verdict], [[], "inconclusive"]);
});

test("a refusal long ago, and a request of a provider that has exited, are not in flight", async () => {
  const refused = new Scene().begin().call("GET", "/a", undefined, 500).after(300).call("GET", "/b");
  assert.equal(inFlight(await correlate(refused)), []);
  assert.equal(inFlight(await correlate(new Scene().begin().request("GET", "/a").end())), []);
});

test("a change whose console lines overtake the log is counted once", async () => {
  const log = new Scene().begin();
  log.console("acme_widget.main: Creating...", "acme_widget.main: Creation complete after 0s [id=w1]");
  log.entry("INFO", "Starting apply for acme_widget.main").apply("acme_widget.main", "Create");
  assert.is((await scanText(log.end().text)).coverage.changed_resources, 1);
});

test.run();
