import { test } from "uvu";
import { testFindings } from "../support/failures.js";

const event = (fields) => ({ "@level": "info", "@message": "An event", "@module": "terraform.ui", ...fields });
const EVENTS = ["a", "b"].map((name) =>
  event({ type: "diagnostic", diagnostic: { severity: "error", summary: `no zone ${name}`, detail: "" } }),
);
const each = (indent, joint) => EVENTS.map((record) => JSON.stringify(record, null, indent)).join(joint);

testFindings([
  ...[
    ["an indented array", JSON.stringify(EVENTS, null, 2), 2, 13],
    ["indented records", each(2, "\n"), 1, 12],
    ["an array whose braces share lines", `[${each(2, ", ")}]`, 1, 11],
    ["an array on one line", JSON.stringify(EVENTS), 1, 1],
    ["an array with a record on each line", `[\n  ${each(0, ",\n  ")}\n]`, 2, 3],
  ].map(([name, text, ...lines]) => [
    `events are read from ${name}, each at its first line`,
    text,
    ["a", "b"].map((zone, index) => ({ message: `no zone ${zone}`, lines: [`error:${lines[index]}`] })),
  ]),
  [
    "unrelated indented JSON produces no event",
    `Apply complete!\n${JSON.stringify([{ type: "diagnostic", diagnostic: EVENTS[0].diagnostic }], null, 2)}`,
    [],
  ],
]);

test.run();
