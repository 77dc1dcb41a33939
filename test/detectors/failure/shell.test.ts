import { execFileSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { shellWord } from "../../../src/detectors/failure/shell.js";
import { printable } from "../../../src/report/printable.js";

const PLAIN = ["/a/b-1", "arn:acme:iam::123:role/a", "a=b"];
const ODD = [
  'a.b["it\'s"]',
  "$(id) x",
  "a##[error]b",
  "a::error::b",
  "a::group",
  "a\tb\\n",
  "`id`",
  "a\u202eb",
  "[a](b)",
];

test("an ordinary id needs no quotes", () => assert.equal(PLAIN.map(shellWord), PLAIN));

(process.platform === "win32" ? test.skip : test)(
  "a shell reads each printed word as the text that it stands for",
  () => {
    const command = printable(`printf '%s\\0' ${[...ODD, ...PLAIN].map(shellWord).join(" ")}`);
    assert.not.match(command, "`");
    assert.equal(execFileSync("bash", ["-c", command], { encoding: "utf8" }).split("\0"), [...ODD, ...PLAIN, ""]);
  },
);

test.run();
