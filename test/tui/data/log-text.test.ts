import { test } from "uvu";
import * as assert from "uvu/assert";
import { LogText } from "../../../src/tui/data/log-text.js";

test("a log's lines are found by number, whatever the chunks and characters", () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => (index % 7 ? `línea ${index} 日本` : ""));
  lines[9_000] = "x".repeat(200_000);
  const [log, bytes] = [new LogText("test.log"), Buffer.from(`${lines.join("\n")}\nunfinished`)];
  for (let at = 0; at < bytes.length; at += 4_099) {
    log.append(bytes.subarray(at, at + 4_099));
    assert.is(log.line(log.count), lines[log.count - 1]);
  }
  log.end();
  assert.equal(
    Array.from({ length: log.count }, (_, index) => log.line(index + 1)),
    [...lines, "unfinished"],
  );
});

test.run();
