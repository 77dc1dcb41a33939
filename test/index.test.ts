import { Readable } from "node:stream";
import { diff, InputError, redact, renderHar, renderMarkdown, requests, scan, stats } from "tflog-scan";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { mismatchLog } from "./support/redact.js";
import { sample } from "./support/samples.js";

const LOG = mismatchLog("password", "made-up-9f3k", "made-up-77aa");

test("yields the findings of paths", async () => {
  const { paths, options, expected } = sample("google-firewall-open-silent");
  const addresses = [];
  for await (const { address } of scan(paths, options)) addresses.push(address);
  assert.equal(
    addresses,
    expected.findings.map(({ address }) => address),
  );
});

test("reads a Node or web stream once, for both the findings and the report", async () => {
  for (const stream of [Readable.from([LOG]), new Blob([LOG]).stream()]) {
    const results = scan(stream, { proof: true });
    const values = [];
    for await (const { planned } of results) values.push(planned);
    assert.equal(values, ["REDACTED-1"]);
    const report = await results.report();
    assert.is(report.coverage.requests, 2);
    assert.match([...renderMarkdown(report)].join(""), '"password":"REDACTED-1"');
  }
});

test("rejects bad input with an InputError", async () => {
  const calls = [
    scan("none.log"),
    scan([]),
    scan(Buffer.from(LOG)),
    scan(Readable.from(["prose"])),
    scan(Readable.from([LOG]), { config: { ignore: 1 } }),
  ];
  for (const results of calls) assert.instance(await results.report().catch((error) => error), InputError);
});

test("redacts a stream, and rejects one that is empty", async () => {
  const textOf = async (pieces) => (await Readable.from(pieces).toArray()).join("");
  const expected = LOG.replaceAll("made-up-9f3k", "REDACTED-1").replaceAll("made-up-77aa", "REDACTED-2");
  assert.is(await textOf(redact(new Blob([LOG]).stream())), expected);
  assert.instance(await textOf(redact(Readable.from([]))).catch((error) => error), InputError);
});

test("lists the requests in the log's order, without secrets", async () => {
  const list = await requests(Readable.from([LOG]));
  assert.equal(
    list.map(({ method, address }) => `${method} ${address}`),
    ["PUT demo_thing.one", "GET demo_thing.one"],
  );
  assert.match(list[0].request_body, "REDACTED-");
  assert.is(JSON.parse([...renderHar(list)].join("")).log.entries.length, 2);
});

test("gives the statistics", async () => {
  const { requests: count, resources } = await stats(Readable.from([LOG]));
  assert.equal([count, resources.map(({ address }) => address)], [2, ["demo_thing.one"]]);
});

test("names the function that was given bad input", async () => {
  for (const [name, results] of Object.entries({
    requests: () => requests([]),
    stats: () => stats(1),
    diff: () => diff(Readable.from([LOG]), null),
  })) {
    const error = await results().catch((thrown) => thrown);
    assert.instance(error, InputError);
    assert.match(error.message, `${name}() was given`);
  }
});

test.run();
