import { test } from "uvu";
import * as assert from "uvu/assert";
import { LIMITS } from "../../src/model/limits.js";
import { OperationStore } from "../../src/trace/history.js";
import { Log } from "../support/logs.js";
import { applyLog, planLog } from "../support/plans.js";
import { scanText } from "../support/scan.js";

function applyOfOthers(name, count) {
  const log = new Log("2025-01-01T12:00:00Z").begin();
  for (let index = 0; index < count; index++) {
    const address = `acme_${name}.all[${index}]`;
    log.apply(address, "Create").console(`${address}: Creation complete after 1s [id=${index}]`);
  }
  return log.end().console("Apply complete!").text;
}

/** An apply that explains the last plan, with other applies between the two. */
async function explained(...counts) {
  const first = applyLog({ sent: { label: "Web" }, returned: { label: "web" } });
  const others = counts.map((count, index) => applyOfOthers(`other${index}`, count));
  const { coverage } = await scanText([first, ...others, planLog({ lines: ['~ label = "web" -> "Web"'] })].join("\n"));
  return [coverage.plan.phantom, coverage.notes.filter(({ code }) => code === "limit").map(({ message }) => message)];
}

test("an apply explains a plan that comes many changes later", async () => {
  assert.equal(await explained(LIMITS.earlierChanges - 1, 5), [1, []]);
});

test("past the limit it is forgotten, and the plan that needs it says so", async () => {
  assert.equal(await explained(LIMITS.earlierChanges, 5), [
    0,
    ["Skipped the earlier apply of a planned resource, because it exceeds the limit of 500."],
  ]);
});

test("forgetting an operation makes room for one more, and no more than that", () => {
  const request = { at: { file: "a.log", line: 1 }, body: { text: "x".repeat(400) } };
  const memory = new OperationStore(2_000);
  const add = (address, run) => memory.add({ address, run, exchanges: [{ request }] });
  add("a", 1);
  add("b", 2);
  assert.equal(memory.trim(3, 1), ["a"]);
  add("c", 3);
  add("d", 3);
  assert.equal(
    [...memory].map(([address, { exchanges }]) => [address, exchanges.length]),
    [
      ["b", 1],
      ["c", 1],
      ["d", 0],
    ],
  );
});

test.run();
