import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { JSON_WITHHELD_NOTICE } from "../../src/live/json-gate.js";
import { readLive } from "../../src/live/read-live.js";
import { ConsoleRelay } from "../../src/live/relay.js";
import { Scan } from "../../src/scan/scan.js";
import { SAMPLES, sample, textOf } from "../support/samples.js";
import { sourceOf } from "../support/scan.js";

const ENTRY = "2026-01-01T00:00:00.000Z [DEBUG] provider: using plugin: version=5\n";
const PROMPT = "  Enter a value: ";
/** Matches text that occurs only in a log: entries, HTTP dumps, field blocks, warning lists and graphs. */
const LOG_TEXT =
  /\[(?:TRACE|DEBUG|INFO|WARN)\] |TF_LOG: |timestamp=|tf_req_id|---\[ RE|^ {2}\| |: {3}\| |HTTP\/[12]|^(?:Authorization|Content-Length|User-Agent):| {6}- \.\S+: (?:planned value|was) |The following problems|"@module":"(?!\w+\.ui)| - \*terraform/;

async function relayed(chunks, scan = new Scan()) {
  let text = "";
  const relay = new ConsoleRelay((piece) => (text += piece));
  const outcome = await readLive(scan, { name: "test.log", chunks }, { relay }).catch((error) => error);
  return { text, outcome };
}

async function* oneByOne(...pieces) {
  for (const piece of pieces) {
    yield Buffer.from(piece);
    await turn();
    await turn();
  }
}

for (const { name, paths, options } of SAMPLES.filter(({ paths }) => paths.length === 1)) {
  test(`piping ${name} relays no log text, and gives the same findings as the file`, async () => {
    const source = sourceOf(readFileSync(paths[0]));
    const { text, outcome } = await relayed(source.open(), new Scan(options));
    assert.equal(outcome, await new Scan(options).read([source]));
    const lines = stripVTControlCharacters(text).split("\n");
    assert.equal(
      lines.filter((line) => LOG_TEXT.test(line)),
      [],
    );
    const progress = /: (?:Creating|Modifying|Destroying)\.\.\.|Apply complete|^Plan: /;
    const written = stripVTControlCharacters(textOf(paths[0])).split("\n");
    const missing = written.filter((line) => progress.test(line) && !LOG_TEXT.test(line) && !lines.includes(line));
    assert.equal(missing, []);
  });
}

for (const [title, pieces] of [
  ["when it arrives alone", [ENTRY, PROMPT, "\n"]],
  ["when it arrives in two chunks", [ENTRY, "  Enter a ", "value: ", "\n"]],
  ["when a log entry follows on its line in a later chunk", [ENTRY, PROMPT, ENTRY, "\n"]],
  ["when a log entry follows on its line in the same chunk", [ENTRY, PROMPT + ENTRY, "\n"]],
  ["when half a log entry follows on its line", [ENTRY, PROMPT + ENTRY.slice(0, 40), ENTRY.slice(40), "\n"]],
]) {
  test(`the prompt is relayed once ${title}`, async () => {
    assert.is((await relayed(oneByOne(...pieces))).text, `${PROMPT}\n`);
  });
}

test("an unfinished log entry that quotes the prompt is not mistaken for a prompt", async () => {
  const quoting = "2026-01-01T00:00:00.000Z [DEBUG] command: asking: Enter a value: ";
  assert.is((await relayed(oneByOne(ENTRY, quoting, "x\n"))).text, "");
});

test("after an internal error, the feed is read to the end and relayed, and then the error is thrown", async () => {
  const failure = new Error("a bug");
  const scan = new Scan({}, { operation: () => assert.unreachable(failure) });
  const log = textOf(sample("google-nat-colour").paths[0]);
  const chunks = Readable.from([log, log].map((text) => Buffer.from(text)));
  const { text, outcome } = await relayed(chunks, scan);
  assert.is(outcome, failure);
  assert.is(text.split("Apply complete!").length, 3);
  assert.not.match(text, "[DEBUG]");
});

const PLAN = readFileSync(sample("google-nat-saved-plan").options.plan, "utf8");
const WRAPPER = "[command]/opt/terraform-bin show -json tfplan\n";
for (const [title, pieces] of [
  ["in chunks", PLAN.match(/.{1,500}/gs)],
  ["whose first chunks are short", ["\n", "{", PLAN.slice(1, 8), PLAN.slice(8)]],
  ["after a wrapper's line", [WRAPPER, PLAN]],
]) {
  test(`plan JSON ${title} is read like a plan file, and is not relayed`, async () => {
    const outcome = await new Scan().read([sourceOf(Buffer.from(pieces.join("")), "test.log")]);
    assert.equal(await relayed(oneByOne(...pieces)), { text: "", outcome });
  });
}

for (const indent of [0, 2]) {
  test(`plan JSON between log entries, indented by ${indent}, is withheld, and the next prompt is relayed`, async () => {
    const plan = `${JSON.stringify(JSON.parse(PLAN), null, indent)}\n`;
    assert.is((await relayed(oneByOne(ENTRY, plan, ENTRY, PROMPT, "\n"))).text, `${JSON_WITHHELD_NOTICE}${PROMPT}\n`);
  });
}

test.run();
