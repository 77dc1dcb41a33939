import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { setImmediate as turn } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { WITHHELD } from "../../src/live/json-gate.js";
import { readLive } from "../../src/live/read-live.js";
import { ConsoleRelay } from "../../src/live/relay.js";
import { Scan } from "../../src/scan/scan.js";
import { SAMPLES, sample, textOf } from "../support/samples.js";
import { sourceOf } from "../support/scan.js";

const ENTRY = "2026-01-01T00:00:00.000Z [DEBUG] provider: using plugin: version=5\n";
const PROMPT = "  Enter a value: ";
/** What only a log's entries, dumps, field blocks, warning lists and graphs hold. */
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
  test(`piping ${name} passes on no log text, and finds what its file gives`, async () => {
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
  ["alone", [ENTRY, PROMPT, "\n"]],
  ["in two pieces", [ENTRY, "  Enter a ", "value: ", "\n"]],
  ["with an entry glued to it later", [ENTRY, PROMPT, ENTRY, "\n"]],
  ["with an entry glued to it at once", [ENTRY, PROMPT + ENTRY, "\n"]],
  ["with half an entry glued to it", [ENTRY, PROMPT + ENTRY.slice(0, 40), ENTRY.slice(40), "\n"]],
]) {
  test(`the prompt passes once, ${title}`, async () => {
    assert.is((await relayed(oneByOne(...pieces))).text, `${PROMPT}\n`);
  });
}

test("the start of a log entry is not taken for a prompt", async () => {
  const quoting = "2026-01-01T00:00:00.000Z [DEBUG] command: asking: Enter a value: ";
  assert.is((await relayed(oneByOne(ENTRY, quoting, "x\n"))).text, "");
});

test("after an internal error the feed is read to its end, the console still passes, and the error is kept", async () => {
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
  test(`a plan's JSON ${title} is read as its file is, and not passed on as console text`, async () => {
    const outcome = await new Scan().read([sourceOf(Buffer.from(pieces.join("")), "test.log")]);
    assert.equal(await relayed(oneByOne(...pieces)), { text: "", outcome });
  });
}

for (const indent of [0, 2]) {
  test(`a plan's JSON between log entries, indented by ${indent}, is not passed on, and the prompt after it is`, async () => {
    const plan = `${JSON.stringify(JSON.parse(PLAN), null, indent)}\n`;
    assert.is((await relayed(oneByOne(ENTRY, plan, ENTRY, PROMPT, "\n"))).text, `${WITHHELD}${PROMPT}\n`);
  });
}

test.run();
