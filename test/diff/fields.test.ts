import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { changesBetween, distanceOf, ROOT } from "../../src/diff/leaves.js";
import { PATH } from "../support/logs.js";
import { call, compared, get, logOf, outline, put } from "./runs.js";

const rule = (name, port) => ({ name, port });

const BODIES = [
  ["a set in another order", { ids: ["a", "b"] }, { ids: ["b", "a"] }, ["order: ids"]],
  ["a command in another order", { args: ["a", "b"] }, { args: ["b", "a"] }, ['args[0] "a" "b"', 'args[1] "b" "a"']],
  ["one element more", { ids: ["a", "b"] }, { ids: ["c", "b", "a"] }, ['ids[0] - "c"']],
  [
    "a change in a shuffled list",
    { rules: [rule("a", 1), rule("b", 2)] },
    { rules: [rule("b", 3), rule("a", 1)] },
    ["rules moved 1>0", "rules[0].port 2 3"],
  ],
  [
    "values swapped between elements",
    { rules: [rule("a", 1), rule("b", 2)] },
    { rules: [rule("a", 2), rule("b", 1)] },
    ["rules[0].port 1 2", "rules[1].port 2 1"],
  ],
  ["false against left out", { on: false, size: 1 }, { size: 1 }, ["on false -"]],
  ["empty values, which come last", { a: null, size: 1 }, { b: [], size: 2 }, ["size 1 2", "b - []", "a null -"]],
  [
    "a block that came",
    { labels: null },
    { labels: { team: "web", env: "x" } },
    ['labels.team - "web"', 'labels.env - "x"'],
  ],
  ["keys that objects inherit", { size: 1 }, { size: 1, constructor: "x" }, ['constructor - "x"']],
  [
    "a form in another order",
    "Tag.1.Key=a&Tag.1.Value=x&Tag.2.Key=b&Tag.2.Value=y",
    "Tag.1.Key=b&Tag.1.Value=y&Tag.2.Key=a&Tag.2.Value=x",
    ["order: Tag"],
  ],
  ["XML with a second element", "<a><b>1</b></a>", "<a><b>2</b><b>1</b></a>", ['b[0] - "2"']],
  [
    "a patch",
    [{ op: "add", path: "/spec/size", value: 1 }],
    [{ op: "add", path: "/spec/size", value: 2 }],
    ["spec.size 1 2"],
  ],
  [
    "a patch of another element",
    [{ op: "remove", path: "/a/0" }],
    [{ op: "remove", path: "/a/x" }],
    ['[0].path "/a/0" "/a/x"'],
  ],
  [
    "a patch of the next element",
    [{ op: "remove", path: "/a/0" }],
    [{ op: "remove", path: "/a/1" }],
    ['[0].path "/a/0" "/a/1"'],
  ],
  ["plain text", "one line", "another line", ['(body) "one line" "another line"']],
];

for (const [name, before, after, expected] of BODIES)
  test(name, async () => assert.equal(await outline([put(before)], [put(after)]), expected));

test("a query parameter is a field, in any order", async () => {
  const run = (query) => [call("PATCH", `${PATH}?${query}`, { size: 1 })];
  assert.equal(await outline(run("a=1&mask=x"), run("mask=x&a=1")), []);
  assert.equal(await outline(run("a=1&mask=x"), run("mask=x,y&a=1")), ['?mask "x" "x,y"']);
});

test("a body that is cut off proves what it shows, and not what it lacks", async () => {
  const whole = [put({ size: 1, colour: "red" })];
  const cut = (size) => [put(`{\n"size": ${size},\n"col`)];
  assert.equal(await outline(whole, cut(2)), ["size 1 2"]);
  const { verdict, differences, notes } = await compared(whole, cut(1));
  assert.equal([verdict, differences], ["inconclusive", []]);
  assert.match(notes[0], "1 write is cut off");
});

test("a form that is not of its announced length is torn, and one that is differs", async () => {
  const run = (form, length) =>
    logOf([put(form)]).replace(
      /^(.*)Content-Type: .*/m,
      `$1Content-Type: application/x-www-form-urlencoded\n$1Content-Length: ${length}`,
    );
  assert.equal(await outline(run("name=w&size=1", 13), run("me=w&size=1", 13)), []);
  assert.equal(await outline(run("name=w&size=1", 13), run("size=1", 6)), ['name "w" -']);
});

test("resources that share an object differ in their own part, not in who came first", async () => {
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

test("shuffling never changes a value, and one more leaf always does", () => {
  const rules = { reasonFor: () => undefined, hidesLists: false };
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
