import { test } from "uvu";
import * as assert from "uvu/assert";
import { throughCmd } from "../../../src/live/run/windows.js";

const EXE = String.raw`C:\Program Files\tofu.exe`;
const lineOf = (path, args, folder = "C:\\infra") => throughCmd(path, args, folder)?.at(-1);

for (const [word, written] of [
  ["apply", "apply"],
  ["", '^"^"'],
  ['-target=a.b["c d"]', String.raw`^"-target^=a.b^[\^"c^ d\^"^]^"`],
  ["a&b|c>%PATH%", '^"a^&b^|c^>^%PATH^%^"'],
  ["C:\\é\\", String.raw`^"C:\é\\^"`],
  ['a\\"b', String.raw`^"a\\\^"b^"`],
]) {
  test(`cmd.exe is given ${JSON.stringify(word)} as ${written}`, () => {
    assert.is(lineOf(EXE, [word]), String.raw`"C:\Program^ Files\tofu.exe ${written}"`);
  });
}

test("the arguments of a .cmd shim are escaped twice, because they are parsed twice", () => {
  assert.is(lineOf("C:\\tofu.CMD", ["a&b"]), String.raw`"C:\tofu.CMD ^^^"a^^^&b^^^""`);
});

test("a command that cmd.exe would alter is not run through cmd.exe", () => {
  assert.is(lineOf(EXE, ["-var=a=1\n2"]), undefined);
  assert.is(lineOf(EXE, ["a".repeat(9_000)]), undefined);
  assert.is(lineOf(EXE, ["apply"], "\\\\server\\share"), undefined);
});

test.run();
