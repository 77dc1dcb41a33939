import { test } from "uvu";
import { failed, printed, started, testFindings } from "../support/failures.js";
import { ADDRESS, boxed } from "../support/logs.js";

const DESTROYING = `${ADDRESS}: Destroying... [id=w-100]\nacme_gadget.b: Destroying... [id=g-200]\n`;

testFindings([
  [
    "after an interrupt, the errors that it caused are not reported",
    failed(
      failed(
        started().entry("WARN", "terraform: Stop called, initiating interrupt sequence"),
        "waiting: context canceled",
      ),
      "Plugin did not respond",
    ).end().text,
    [{ rule: "stuck" }],
  ],
  [
    "an error in the log and on the console is one finding",
    failed(failed(started(), "no such zone"), "no such zone", `${ADDRESS} (expand)`).end().text +
      boxed("no such zone", `  with ${ADDRESS},`, "", "Zones are listed online."),
    [{ rule: "run-failed", address: ADDRESS, details: ["Zones are listed online."] }],
  ],
  [
    "an earlier step's error is not the run's",
    `Error: Cannot find module\n${ADDRESS}: Creating...\nApply complete! Resources: 1 added.\n`,
    [],
  ],
  ["an error alone is", "Error: Invalid reference\n", [{ rule: "run-failed" }]],
  [
    "an error that names only an id is its resource's",
    DESTROYING + boxed("deleting (w-100): Busy: g-200 uses it", "status code: 400, request id: 1"),
    [{ address: ADDRESS }],
  ],
  [
    "a longer id is another object's",
    DESTROYING + boxed("deleting (w-1000): Busy: in use", "status code: 400, request id: 1"),
    [{ address: undefined }],
  ],
  [
    "an error of a local is not given to the resource that failed with the same summary",
    failed(started(), "Invalid index").end().text +
      boxed("Invalid index", "  on main.tf line 3, in locals:", "", "No such key."),
    [{ address: ADDRESS }, { address: undefined, details: ["No such key."] }],
  ],
  [
    "two errors of one summary are both kept",
    printed("Invalid value", ["Size is odd."]) + printed("Invalid value", ["Name is long."]),
    [{ details: ["Size is odd."] }, { details: ["Name is long."] }],
  ],
  [
    "two errors that differ only in their request ids are one",
    printed("tagging: status 400, request id: aaaa-1111") + printed("tagging: status 400, request id: bbbb-2222"),
    [{ details: undefined }],
  ],
  [
    "a cancelled call is an error if nobody interrupted the run",
    failed(started(), "waiting: context canceled").end().text,
    [{ rule: "run-failed" }],
  ],
  [
    "an error that is quoted again without its resource is one, in either order",
    boxed("the size is odd") + printed("the size is odd") + boxed("the size is odd"),
    [{ address: ADDRESS }],
  ],
]);

test.run();
