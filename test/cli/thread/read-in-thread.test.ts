import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { inFolder, logged } from "../../support/redact.js";
import { cli } from "../../support/scan.js";

/** Loaded in both threads. It pauses at the first flag, so that a thread that does not wait opens the log first. */
const RECORDER = `
  const [fs, os, v8] = ["fs", "os", "v8"].map(require);
  const { openSync } = fs;
  const record = (step) => fs.appendFileSync("steps.txt", step + " ");
  os.availableParallelism = () => 2;
  if (require("worker_threads").isMainThread) {
    let pauseMs = 1000;
    v8.setFlagsFromString = () => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
      pauseMs = 0;
      record("flag");
    };
  } else {
    fs.openSync = (path, ...rest) => {
      if (path === "large.log") record("read");
      return openSync(path, ...rest);
    };
  }
`;

test("the reading thread waits until V8's flags are set, because changing one meanwhile can crash it", () => {
  const files = { "large.log": logged("word ".repeat(200)).repeat(8000), "recorder.cjs": RECORDER };
  const [stderr, steps] = inFolder(files, () => [
    cli(["large.log"], { env: { NODE_OPTIONS: "--require ./recorder.cjs" } }).stderr,
    readFileSync("steps.txt", "utf8"),
  ]);
  assert.is(stderr, "");
  assert.match(steps, /^(?:flag )+read $/);
});

test.run();
