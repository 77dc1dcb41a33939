import { test } from "uvu";
import * as assert from "uvu/assert";
import { scanText } from "../../support/scan.js";

const URN = "urn:pulumi:dev::app::acme:index:Widget::main";
const record = (method, rest) => JSON.stringify({ method: `/pulumirpc.${method}`, request: {}, ...rest });
const failed = (method, text, code = "Unknown", request = {}) =>
  record(method, { request, errors: [`rpc error: code = ${code} desc = ${text}`] });

const NO_ZONE = "no zone matches";
const NO_IMAGE = "no image matches";
const NO_REGION = "the region is not set";
const TAKEN = "the name is taken";
const EOF = "error reading from server: EOF";
const CLOSED = "error reading from server: read tcp 127.0.0.1:1->127.0.0.1:2: use of closed network connection";

const start = record("LanguageRuntime/GetRequiredPackages", { response: {} });
const invoke = (text) => failed("ResourceProvider/Invoke", text);
const configure = (text, code) => failed("ResourceProvider/Configure", text, code);
const failedCreate = failed("ResourceProvider/Create", TAKEN, "Unknown", { urn: URN, properties: {} });
const registered = record("ResourceMonitor/RegisterResource", { response: { urn: URN } });
const notRegistered = record("ResourceMonitor/RegisterResource", { response: {} });
const runStarted = record("LanguageRuntime/Run", { progress: "request_started" });
const succeeded = record("LanguageRuntime/Run", { response: {} });
const bailed = record("LanguageRuntime/Run", { response: { bail: true } });
const threw = (error) => record("LanguageRuntime/Run", { response: { error } });
const stopped = failed("LanguageRuntime/Run", CLOSED, "Unavailable");

const CASES = [
  ["an invoke error that the program catches is not reported", [invoke(NO_ZONE), succeeded], []],
  ["a failed invoke that ends the program is reported", [invoke(NO_ZONE), bailed], [NO_ZONE]],
  [
    "a failed invoke that ends the program is reported even if a registration finishes after it",
    [invoke(NO_ZONE), registered, bailed],
    [NO_ZONE],
  ],
  [
    "an earlier failed invoke that the program survived is not reported",
    [invoke(NO_IMAGE), registered, invoke(NO_ZONE), bailed],
    [NO_ZONE],
  ],
  [
    "the failed invoke that the program's error quotes is reported",
    [invoke(NO_IMAGE), registered, invoke(NO_ZONE), threw(`program failed: ${NO_IMAGE}`)],
    [NO_IMAGE],
  ],
  ["a caught invoke is not blamed for a failed create", [invoke(NO_ZONE), failedCreate, bailed], [TAKEN]],
  [
    "a caught invoke is not blamed when the engine stops the program after a failed create",
    [invoke(NO_ZONE), failedCreate, stopped],
    [TAKEN],
  ],
  ["a log that ends after the program went on has no error", [invoke(NO_ZONE), registered], []],
  ["a later success does not hide a failure", [invoke(NO_ZONE), bailed, start, succeeded], [NO_ZONE]],
  [
    "a later failure does not revive a caught error",
    [invoke(NO_IMAGE), succeeded, start, invoke(NO_ZONE), bailed],
    [NO_ZONE],
  ],
  ["a program that fails by itself is reported", [registered, threw("exit code 3")], ["exit code 3"]],
  ["a configure that the engine cancels at exit is not an error", [succeeded, configure("closing", "Canceled")], []],
  ["a configure whose connection the engine closes is not an error", [succeeded, configure(CLOSED, "Unavailable")], []],
  ["a provider that dies in configure is an error", [configure(EOF, "Unavailable"), stopped], [EOF]],
  ["a failed configure of an unused provider is not an error", [configure(NO_REGION), registered, succeeded], []],
  [
    "a failed configure that fails a registration is an error",
    [configure(NO_REGION), notRegistered, succeeded],
    [NO_REGION],
  ],
  ["a failed configure that fails the program is an error", [configure(NO_REGION), bailed], [NO_REGION]],
  [
    "a failed configure for the deletions after the program is an error",
    [succeeded, configure(NO_REGION)],
    [NO_REGION],
  ],
  [
    "a failed configure in a command that runs no program is an error",
    [configure(NO_REGION), start, succeeded],
    [NO_REGION],
  ],
];

for (const [name, records, errors] of CASES) {
  test(name, async () => {
    const { findings } = await scanText([start, ...records, ""].join("\n"));
    assert.equal(
      findings.map(({ rule, message }) => [rule, message]),
      errors.map((message) => ["run-failed", message]),
    );
  });
}

test("a log that is cut after a failed invoke is inconclusive, and an excerpt of that call is an error", async () => {
  const { findings, coverage } = await scanText([start, runStarted, invoke(NO_ZONE), ""].join("\n"));
  assert.equal([findings, coverage.verdict], [[], "inconclusive"]);
  assert.is(coverage.notes.find(({ code }) => code === "cut-off").line, 3);
  assert.is((await scanText(invoke(NO_ZONE))).findings[0].message, NO_ZONE);
});

test.run();
