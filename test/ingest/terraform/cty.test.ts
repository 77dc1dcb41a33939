import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readCty } from "../../../src/ingest/terraform/cty.js";
import { parseProblem } from "../../../src/ingest/terraform/problem.js";
import { Scanner } from "../../../src/ingest/terraform/scanner.js";
import { formatPath } from "../../../src/model/path.js";
import { ABSENT, UNKNOWN, UNLOGGED } from "../../../src/model/value.js";

const AT = { file: "test.log", line: 1 };

function goString(text) {
  const escaped = [...text].map((char) => {
    const hex = char.codePointAt(0).toString(16);
    if (char === '"' || char === "\\") return `\\${char}`;
    if (char === "\n") return "\\n";
    if (/[ -~é]/.test(char)) return char;
    return hex.length <= 2 && char < "\x80"
      ? `\\x${hex.padStart(2, "0")}`
      : hex.length <= 4
        ? `\\u${hex.padStart(4, "0")}`
        : `\\U${hex.padStart(8, "0")}`;
  });
  return `"${escaped.join("")}"`;
}

/** As Go's `%#v` does: with an exponent from a million up. */
function goInteger(value) {
  const [, sign, first, rest] = /^(-?)(\d)(\d*)$/.exec(String(value));
  const fraction = rest.replace(/0+$/, "");
  return rest.length < 6
    ? String(value)
    : `${sign}${first}${fraction && `.${fraction}`}e+${String(rest.length).padStart(2, "0")}`;
}

function print(value) {
  if (value === null) return 'cty.NullVal(cty.Object(map[string]cty.Type{"a)":cty.List(cty.String)}))';
  if (typeof value === "boolean") return value ? "cty.True" : "cty.False";
  if (typeof value === "string") return `cty.StringVal(${goString(value)})`;
  if (typeof value === "bigint" || Number.isInteger(value)) return `cty.NumberIntVal(${goInteger(value)})`;
  if (typeof value === "number") return `cty.NumberFloatVal(${value})`;
  if (value.kind === "unknown") return 'cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull(")").NewValue()';
  if (value.kind === "sensitive") return `${print(value.value)}.Mark(marks.Sensitive)`;
  if (value.kind === "list")
    return value.items.length
      ? `cty.TupleVal([]cty.Value{${value.items.map(print).join(", ")}})`
      : "cty.SetValEmpty(cty.Bool)";
  if (!value.entries.size) return value.map ? "cty.MapValEmpty(cty.String)" : "cty.EmptyObjectVal";
  const entries = [...value.entries].map(([key, entry]) => `${goString(key)}:${print(entry)}`);
  return `cty.${value.map ? "Map" : "Object"}Val(map[string]cty.Value{${entries.join(", ")}})`;
}

const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"), but now cty.True', "__proto__", "})"));
const { value: values } = fc.letrec((tie) => ({
  plain: fc.oneof(
    { depthSize: "small" },
    fc.oneof(
      fc.constantFrom(null, true, false, UNKNOWN),
      text,
      fc.maxSafeInteger(),
      fc.bigInt(2n ** 53n, 2n ** 63n),
      fc.integer().map((whole) => whole + 0.25),
    ),
    fc.array(tie("value"), { maxLength: 4 }).map((items) => ({ kind: "list", items })),
    fc
      .tuple(fc.array(fc.tuple(text, tie("value")), { maxLength: 4 }), fc.boolean())
      .map(([entries, map]) => ({ kind: "object", entries: new Map(entries), ...(map && { map }) })),
  ),
  value: fc.tuple(tie("plain"), fc.nat(9)).map(([value, dice]) => (dice ? value : { kind: "sensitive", value })),
}));

test("printing then parsing a value gives it back", () => {
  fc.assert(
    fc.property(values, (value) => {
      const scanner = new Scanner(print(value));
      assert.equal([readCty(scanner), scanner.at], [value, scanner.text.length]);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("a value is never confused with the message text around it", () => {
  fc.assert(
    fc.property(text, values, values, (key, was, now) => {
      const problem = parseProblem(`.tags[${goString(key)}]: was ${print(was)}, but now ${print(now)}`, AT);
      assert.equal([problem.path, problem.was, problem.now], [["tags", { key }], was, now]);
    }),
    { seed: 2, numRuns: 200 },
  );
});

const CATALOGUE = [
  [".a[0].b: was cty.True, but now null", "a[0].b", "value", true, null],
  [".a: was known, but now unknown", "a", "value", UNLOGGED, UNKNOWN],
  ["Root object was present, but now absent", "", "vanished", UNLOGGED, ABSENT],
  ["Root resource was absent, but now present", "", "appeared", ABSENT, UNLOGGED],
  ['.m: element "k" has vanished', 'm["k"]', "value", UNLOGGED, ABSENT],
  ['.m: new element "k" has appeared', 'm["k"]', "value", ABSENT, UNLOGGED],
  [".l: element 2 has vanished", "l", "fewer"],
  [".l: new element 2 has appeared", "l", "more"],
  [".l: length changed from 3 to 1", "l", "fewer"],
  [".b[...].c: block count changed from 0 to 1", "b[...].c", "more"],
  [".b: block set length changed from 2 to 1", "b", "fewer"],
  ['.b: block key "k" has vanished', 'b["k"]', "vanished", UNLOGGED, ABSENT],
  [".s: actual set element cty.False does not correlate with any element in plan", "s", "set-element", UNLOGGED, false],
  [".s: inconsistent values for sensitive attribute", "s", "sensitive"],
  [".a: final value cty.True does not conform to planning placeholder cty.DynamicVal", "a", "value", UNKNOWN, true],
  [
    ".a: planned value cty.True does not match config value cty.False nor prior value cty.NilVal",
    "a",
    "not-configured",
    false,
    true,
  ],
  [".b: block count in plan (2) disagrees with count in config (1)", "b", "not-configured"],
  ['.b: map key "k" from config is not present in plan', 'b["k"]', "not-configured", UNLOGGED, ABSENT],
  [
    ".b: attribute representing a set of nested blocks must be empty to indicate no blocks, not null",
    "b",
    "not-configured",
    UNLOGGED,
    null,
  ],
  [".a: wrong final value type: string required", "a", "other"],
  ['.a: was cty.StringVal("cut of', "a", "other"],
];

for (const [message, path, kind, was = UNLOGGED, now = UNLOGGED] of CATALOGUE) {
  test(`reads ${message}`, () => {
    const problem = parseProblem(message, AT);
    assert.equal(
      [formatPath(problem.path), problem.kind, problem.was, problem.now, problem.text],
      [path, kind, was, now, message],
    );
  });
}

test.run();
