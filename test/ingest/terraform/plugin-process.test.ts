import { test } from "uvu";
import { failed, oldLog, started, testFindings, trace } from "../../support/failures.js";
import { Log } from "../../support/logs.js";

const handshake = () =>
  new Log().begin().entry("DEBUG", "provider: waiting for RPC address: plugin=terraform-provider-acme_v1.2.3");
const killed = (log) =>
  log.entry(
    "ERROR",
    'provider: plugin process exited: plugin=terraform-provider-acme_v1.2.3 id=7 error="signal: killed"',
  );

testFindings([
  [
    "a provider that dies at its handshake fails the run, with what it printed",
    killed(handshake().plugin("wrong processor")).text,
    [{ message: /handshake.*signal: killed/, details: ["The provider printed: wrong processor"] }],
  ],
  [
    "a provider that is killed after its handshake, with no error, does not fail the run",
    killed(handshake().entry("DEBUG", "provider: using plugin: version=5")).text,
    [],
  ],
  [
    "a provider that is killed during a change is reported as probably out of memory",
    failed(killed(started()), "Plugin did not respond").text,
    [{ advice: /was killed, most often for lack of memory/ }],
  ],
  [
    "a panic that an old core relays under its own logger is a crash",
    oldLog(
      ...trace("read").map((line) => `[DEBUG] plugin: terraform: ${line}`),
      "[ERROR] root: eval: *terraform.EvalApplyPost, err: unexpected EOF",
      "[DEBUG] plugin: /bin/terraform: plugin process exited",
    ),
    [{ rule: "crash", details: ["In acme.read at api.go:41."] }],
  ],
]);

test.run();
