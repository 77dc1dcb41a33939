import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, changeLog, Log, scanChange } from "../support/logs.js";
import { CLI } from "../support/scan.js";

const FAULTY = changeLog({ problems: [".size: was cty.NumberIntVal(9), but now cty.NumberIntVal(5)"] });
const MEGABYTE = "x".repeat(2 ** 20);
const DEEP = 100_000;

/** Scans hostile text, and then a real fault, in a small heap. */
async function scanInSmallHeap(pieces) {
  const child = spawn(process.execPath, ["--max-old-space-size=256", CLI, "--format", "json"], {
    stdio: ["pipe", "pipe", "ignore"],
  });
  const output = child.stdout.toArray();
  const closed = once(child, "close");
  await pipeline(
    Readable.from(pieces),
    async function* (source) {
      yield* source;
      yield `\n${FAULTY}`;
    },
    child.stdin,
  );
  assert.equal(await closed, [1, null]);
  const { findings, coverage } = JSON.parse(Buffer.concat(await output));
  assert.ok(
    findings.some(({ attribute }) => attribute === "size"),
    "the scan goes on",
  );
  return coverage.notes.filter(({ code }) => code === "limit").map(({ message, line }) => `${line} ${message}`);
}

function* repeated(count, piece, start = "") {
  yield start;
  for (let index = 0; index < count; index++) yield typeof piece === "string" ? piece : piece(index);
}

test("a 50 MB line is read", async () => {
  assert.equal(await scanInSmallHeap(repeated(48, MEGABYTE)), []);
});

test("a line over the length limit is skipped and reported", async () => {
  assert.equal(await scanInSmallHeap(repeated(300, MEGABYTE, "first\n")), [
    "2 Skipped a line, because it exceeds the limit of 67,108,864.",
  ]);
});

test("an HTTP dump that never ends is abandoned", async () => {
  const start = new Log().plugin("---[ REQUEST ]---", "PUT /a HTTP/1.1", "", "{").text;
  const notes = await scanInSmallHeap(
    repeated(300, new Log().plugin(`"${"x".repeat(1000)}",`).text.repeat(1000), start),
  );
  assert.match(notes[0], "1 Skipped the rest of an HTTP dump");
});

test("requests that never get a response are abandoned", async () => {
  const notes = await scanInSmallHeap(repeated(20_000, (index) => new Log().request("GET", `/w/${index}`).text));
  assert.match(notes[0], "1 Skipped the response to a request");
});

const SENT = "2025-01-01T00:00:00.000Z [DEBUG] provider.terraform-provider-acme: HTTP Request Sent: http.method=PUT";
const CLOCK = " timestamp=2025-01-01T00:00:00.000Z\n";

test("when too many large bodies are waiting, the oldest is dropped first", async () => {
  const entry = `${SENT} http.url=https://api.example.test/widgets/a http.request.body=${MEGABYTE.repeat(4)}${CLOCK}`;
  assert.match(
    (await scanInSmallHeap(repeated(80, entry)))[0],
    "1 Skipped the body of a request or response in an unfinished change",
  );
});

test("an entry with too many fields is read up to the limit", async () => {
  const fields = Array.from({ length: 100_000 }, (_, index) => ` X-${index}=1`).join("");
  assert.equal(await scanInSmallHeap([SENT + fields + CLOCK]), [
    "1 Skipped the last fields of an entry, because it exceeds the limit of 5,000.",
  ]);
});

test("deep nesting in JSON, XML, cty and plan text is skipped, and each case is reported", async () => {
  const log = new Log()
    .begin()
    .apply(`${ADDRESS}[0]`)
    .request("PUT", "/a", "[".repeat(DEEP) + "]".repeat(DEEP))
    .response(200, "<a>".repeat(DEEP));
  log.warn(
    [`.a: was ${"cty.ListVal([]cty.Value{".repeat(DEEP)}, but now null`, ".b: was cty.True, but now cty.False"],
    `${ADDRESS}[0]`,
  );
  log.console(`  # ${ADDRESS} will be created`, '  + resource "a" "b" {', "      + block {\n".repeat(DEEP)).end();
  const notes = await scanInSmallHeap([log.text]);
  assert.equal(notes.filter((note) => note.endsWith("limit of 200.")).length, 4);
});

test("a key named __proto__ is an ordinary key", async () => {
  const tags = (value) => JSON.parse(`{"tags": {"__proto__": "${value}"}}`);
  const { findings } = await scanChange({
    before: tags("old"),
    after: tags("new"),
    sent: tags("new"),
    returned: tags("old"),
  });
  assert.equal(
    findings.map(({ attribute, returned }) => [attribute, returned]),
    [['tags["__proto__"]', "old"]],
  );
});

test.run();
