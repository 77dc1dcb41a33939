import { test } from "uvu";
import { failed, printed, started, testFindings } from "../../support/failures.js";
import { ADDRESS, PATH, planJson } from "../../support/logs.js";

const logged = (text, seconds = 0) => {
  const log = started().plugin(`[ERROR] ${text}`);
  log.time += seconds * 1000;
  return failed(log, "creating the widget: it did not work").end().text;
};

function polled(returned, sent = {}, times = 6) {
  const log = started("Update")
    .request("PUT", PATH, { name: "w1", ...sent })
    .response(204);
  for (let poll = 0; poll < times; poll++) log.request("GET", PATH).response(200, { name: "w1", ...returned });
  return failed(log, "timeout while waiting for state").end().text;
}

const wrote = (sent, status = 200) =>
  failed(
    started("Update")
      .request("PUT", PATH, { name: "w1", ...sent })
      .response(status, { ok: true }),
    "no such record",
  ).end().text;
const planned = (before, after) => ({
  planJson: planJson({ before: { name: "w1", ...before }, after: { name: "w1", ...after } }),
});
const TIER = planned({ size: 20, tier: "iron" }, { size: 20, tier: "gold" });
const ONLY_TIER = { planJson: planJson({ before: { tier: "iron" }, after: { tier: "gold" } }) };
const SIZE = planned({ size: 20 }, { size: 50 });

const provisioned = (action, ...lines) =>
  started(action).console(...lines, printed("remote-exec provisioner error", ["Process exited with status 1"])).text;

function unauthorized(minutesAhead, wasAccepted) {
  const log = started();
  const dump = (kind, ...lines) =>
    log.plugin(
      `[DEBUG] Acme API ${kind} Details:`,
      `---[ ${kind.toUpperCase()} ]-----`,
      ...lines,
      "",
      "",
      "-".repeat(53),
    );
  const call = (path, status) => {
    dump("Request", `GET ${path} HTTP/1.1`, "Authorization: Bearer x");
    dump("Response", `HTTP/2.0 ${status} Status`, `Date: ${new Date(log.time + minutesAhead * 60_000).toUTCString()}`);
  };
  if (wasAccepted) call("/v1/me", 200);
  call(PATH, 401);
  return failed(log, "reading: status code: 401").end().text;
}

testFindings([
  [
    "a provider's own error line is quoted",
    logged("disk: no space left"),
    [{ details: /provider logged: disk: no space left/ }],
  ],
  [
    "a provider's error line that repeats the error is not quoted",
    logged("Create failed: it did not work"),
    [{ details: undefined }],
  ],
  [
    "a provider's error line from long before the error is not quoted",
    logged("disk: no space left", 60),
    [{ details: undefined }],
  ],
  [
    "a timeout quotes what the polls say, and its advice follows from that",
    polled({ status: { conditions: [{ type: "Failure", status: "True", message: "exceeded quota: memory" }] } }),
    [{ details: /polled 6 times.*exceeded quota/, advice: /quota is used up/ }],
  ],
  [
    "a timeout whose polls report no problem may only be slow",
    polled({}),
    [{ advice: /raise the resource's timeouts/ }],
  ],
  [
    "a planned value that polling never returns is named",
    polled({ size: 20 }, { size: 20, tier: "gold" }),
    [{ details: /but not tier = "gold"/, advice: /more time will not help/ }],
    TIER,
  ],
  [
    "a poll that repeats the write shows the object, even if the plan has no other attribute",
    polled({ zone: "west", disk: "fast" }, { zone: "west", disk: "fast", tier: "gold" }),
    [{ details: /but not tier = "gold"/ }],
    ONLY_TIER,
  ],
  [
    "a poll that repeats little of the write may be about something else",
    polled({ progress: 10 }, { zone: "west", disk: "fast", tier: "gold" }),
    [{ advice: /raise/ }],
    ONLY_TIER,
  ],
  [
    "a missing value is not named while the object is still changing",
    polled({ size: 20, state: "updating" }, { size: 20, tier: "gold" }),
    [{ advice: /raise/ }],
    TIER,
  ],
  [
    "a planned value that the polls return is not named",
    polled({ size: 20, tier: "gold" }, { size: 20, tier: "gold" }),
    [{ advice: /raise/ }],
    TIER,
  ],
  [
    "a failed change whose write lacks the planned value says so",
    wrote({}),
    [{ details: /does not contain the planned change: size = 50/ }],
    SIZE,
  ],
  [
    "a failed change whose write has the old value says so",
    wrote({ size: 20 }, 400),
    [{ details: /size = 50, and PUT .* sent 20/ }],
    SIZE,
  ],
  [
    "a failed change whose write is as planned gets no extra detail",
    wrote({ size: 50 }),
    [{ details: undefined, advice: "" }],
    SIZE,
  ],
  [
    "a provisioner's last output is quoted",
    provisioned(
      "Create",
      ...["Connected!", "one", "two", "three", "apt: not found"].map((line) => `${ADDRESS} (remote-exec): ${line}`),
    ),
    [{ details: /'s last output: two \/ three \/ apt: not found/, advice: /tainted/ }],
  ],
  [
    "the output of another resource's provisioner is not quoted",
    provisioned("Delete", "acme_gadget.g (remote-exec): hello"),
    [{ details: /^Process exited with status 1$/, advice: /not destroyed/ }],
  ],
  [
    "a remote command's exit status is read from the log",
    failed(
      started().entry("DEBUG", "remote command exited with '127': /tmp/a.sh"),
      "remote-exec provisioner error",
    ).end().text,
    [{ details: /a.sh exited with 127/, advice: /a command was not found/ }],
  ],
  [
    "a local script's output comes before the script",
    printed("local-exec provisioner error", [
      "Error running command 'set -e",
      "make all",
      "': exit status 2. Output: File already exists",
    ]),
    [{ message: /exit status 2: File already exists$/, details: /^The command: set -e …$/, advice: "" }],
  ],
  [
    "a 401 with the API's clock far ahead blames the clock",
    unauthorized(8, false),
    [{ advice: /clock is [78]m\d+s behind/ }],
  ],
  [
    "a rejection after an accepted request does not call the credentials missing",
    unauthorized(1, true),
    [{ advice: /accepted .* so they are not missing/ }],
  ],
  ["any other may", unauthorized(1, false), [{ advice: /are missing or/ }]],
  ["a 501 is not worth another try", wrote({}, 501), [{ advice: /does not support/ }]],
  ["a 503 is", wrote({}, 503), [{ advice: /try again/ }]],
]);

test.run();
