import { test } from "uvu";
import * as assert from "uvu/assert";
import { packEvent, unpackEvents } from "../../../src/cli/thread/packing.js";
import { LogReader } from "../../../src/ingest/reader.js";
import { SecretFinder } from "../../../src/ingest/secrets/finder.js";
import { SAMPLES, textOf } from "../../support/samples.js";

function eventsOf(text) {
  const events = [];
  const reader = new LogReader((event, unit) => events.push([event, unit]), new SecretFinder(() => {}));
  reader.begin("test.log");
  for (const line of text.split("\n")) reader.read(line);
  reader.end();
  return events;
}

function acrossThreads(events) {
  const [list, received] = [[], []];
  for (const [event, unit] of events) packEvent(event, unit, list);
  unpackEvents(structuredClone(list), (event, unit) => received.push([event, unit]));
  return received;
}

/** Drops undefined keys, and the complete documents that the main thread parses again. */
const comparable = (events) =>
  JSON.parse(
    JSON.stringify(events, (key, value) =>
      key === "document" && value?.complete ? undefined : typeof value === "bigint" ? String(value) : value,
    ),
  );

test("packing and unpacking preserves the events of every sample", () => {
  const events = SAMPLES.flatMap(({ paths }) => paths.flatMap((path) => eventsOf(textOf(path))));
  assert.ok(events.filter(([{ type }]) => type === "response").length > 100);
  assert.equal(comparable(acrossThreads(events)), comparable(events));
});

test("an incomplete body is still incomplete after unpacking", () => {
  const body = { text: "{}", state: "whole", document: { json: {}, complete: false } };
  const response = { at: { file: "a", line: 1 }, endLine: 2, call: { provider: "" }, headers: [], body };
  assert.equal(acrossThreads([[{ type: "response", response }, "unit"]])[0][0].response.body.document, body.document);
});

test.run();
