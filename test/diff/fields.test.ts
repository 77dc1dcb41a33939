import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changesBetween, distanceOf, ROOT } from "../../src/diff/leaves.js";
import { PATH } from "../support/logs.js";
import { call, compared, get, logOf, outline, put } from "./runs.js";

const rule = (name, port) => ({ name, port });

const BODIES = [
  ["a reordered set is noise", { ids: ["a", "b"] }, { ids: ["b", "a"] }, ["order: ids"]],
  [
    "reordered command arguments are a difference",
    { args: ["a", "b"] },
    { args: ["b", "a"] },
    ['args[0] "a" "b"', 'args[1] "b" "a"'],
  ],
  [
    "an added list element is the only difference reported",
    { ids: ["a", "b"] },
    { ids: ["c", "b", "a"] },
    ['ids[0] - "c"'],
  ],
  [
    "a change in a reordered list is reported along with the move",
    { rules: [rule("a", 1), rule("b", 2)] },
    { rules: [rule("b", 3), rule("a", 1)] },
    ["rules moved 1>0", "rules[0].port 2 3"],
  ],
  [
    "values swapped between named elements are two differences",
    { rules: [rule("a", 1), rule("b", 2)] },
    { rules: [rule("a", 2), rule("b", 1)] },
    ["rules[0].port 1 2", "rules[1].port 2 1"],
  ],
  ["false differs from an omitted field", { on: false, size: 1 }, { size: 1 }, ["on false -"]],
  [
    "differences in empty values are listed last",
    { a: null, size: 1 },
    { b: [], size: 2 },
    ["size 1 2", "b - []", "a null -"],
  ],
  [
    "an added block is reported field by field",
    { labels: null },
    { labels: { team: "web", env: "x" } },
    ['labels.team - "web"', 'labels.env - "x"'],
  ],
  [
    "a key named like an inherited property is an ordinary field",
    { size: 1 },
    { size: 1, constructor: "x" },
    ['constructor - "x"'],
  ],
  [
    "a reordered list in a form is noise",
    "Tag.1.Key=a&Tag.1.Value=x&Tag.2.Key=b&Tag.2.Value=y",
    "Tag.1.Key=b&Tag.1.Value=y&Tag.2.Key=a&Tag.2.Value=x",
    ["order: Tag"],
  ],
  ["a single XML element is compared as a list of one", "<a><b>1</b></a>", "<a><b>2</b><b>1</b></a>", ['b[0] - "2"']],
  [
    "a JSON Patch is compared as the object that it writes",
    [{ op: "add", path: "/spec/size", value: 1 }],
    [{ op: "add", path: "/spec/size", value: 2 }],
    ["spec.size 1 2"],
  ],
  [
    "a JSON Patch path that changes from an index to a key is a difference",
    [{ op: "remove", path: "/a/0" }],
    [{ op: "remove", path: "/a/x" }],
    ['[0].path "/a/0" "/a/x"'],
  ],
  [
    "a JSON Patch path with a different index is a difference",
    [{ op: "remove", path: "/a/0" }],
    [{ op: "remove", path: "/a/1" }],
    ['[0].path "/a/0" "/a/1"'],
  ],
  ["a plain-text body is compared as one value", "one line", "another line", ['(body) "one line" "another line"']],
];

for (const [name, before, after, expected] of BODIES)
  test(name, async () => assert.equal(await outline([put(before)], [put(after)]), expected));

test("query parameters are compared as fields, ignoring their order", async () => {
  const run = (query) => [call("PATCH", `${PATH}?${query}`, { size: 1 })];
  assert.equal(await outline(run("a=1&mask=x"), run("mask=x&a=1")), []);
  assert.equal(await outline(run("a=1&mask=x"), run("mask=x,y&a=1")), ['?mask "x" "x,y"']);
});

test("a truncated body is compared only on the fields that it shows", async () => {
  const whole = [put({ size: 1, colour: "red" })];
  const cut = (size) => [put(`{\n"size": ${size},\n"col`)];
  assert.equal(await outline(whole, cut(2)), ["size 1 2"]);
  const { verdict, differences, notes } = await compared(whole, cut(1));
  assert.equal([verdict, differences], ["inconclusive", []]);
  assert.match(notes[0], "For 1 write, the body is truncated");
});

test("a form is compared only if its length matches Content-Length", async () => {
  const run = (form, length) =>
    logOf([put(form)]).replace(
      /^(.*)Content-Type: .*/m,
      `$1Content-Type: application/x-www-form-urlencoded\n$1Content-Length: ${length}`,
    );
  assert.equal(await outline(run("name=w&size=1", 13), run("me=w&size=1", 13)), []);
  assert.equal(await outline(run("name=w&size=1", 13), run("size=1", 6)), ['name "w" -']);
});

test("resources that share an object are compared on their own changes, whichever wrote first", async () => {
  const run = (order, ports = { a: 10, b: 20 }) => {
    const state = { a: 1, b: 2 };
    const object = () => ({ rules: Object.entries(state).map(([name, port]) => rule(name, port)) });
    const callsOf = (name) => {
      const read = get(object());
      state[name] = ports[name];
      return [read, put(object())];
    };
    return { "": order.flatMap(callsOf) };
  };
  assert.equal(await outline(run(["a", "b"]), run(["b", "a"])), ["carried: rules[0].port", "carried: rules[1].port"]);
  const changed = await outline(run(["a", "b"]), run(["b", "a"], { a: 5, b: 20 }));
  assert.equal(
    changed.filter((line) => !line.startsWith("carried")),
    ["rules[0].port 10 5"],
  );
});

test("reordering never counts as a changed value, and an added leaf always does", () => {
  const rules = { reasonFor: () => undefined, hasImplicitLists: false };
  const reversed = (json) => {
    if (Array.isArray(json)) return json.map(reversed).reverse();
    if (typeof json !== "object" || !json) return json;
    return Object.fromEntries(
      Object.entries(json)
        .map(([key, member]) => [key, reversed(member)])
        .reverse(),
    );
  };
  const count = (before, after) => Math.floor(distanceOf(changesBetween({ before, after }, ROOT, rules)));
  const holds = (list) => count(list, reversed(list)) === 0 && count(list, [...reversed(list), "more"]) === 1;
  fc.assert(fc.property(fc.array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 40, size: "max" }), holds), {
    seed: 1,
    numRuns: 60,
  });
});

test.run();
