import { test } from "uvu";
import * as assert from "uvu/assert";
import { OpenOperation } from "../../src/correlate/open-operation.js";
import { ADDRESS, PATH } from "../support/logs.js";
import { AT, exchange } from "../support/operations.js";

const CONTEXT = { run: 1, peerWrites: [], samePathWrites: [] };
const error = (summary, more = {}) => ({ summary, detail: "", source: "console", at: AT, ...more });

test("a late error gives a new revision, and leaves the earlier record as it was", () => {
  const open = new OpenOperation(7, "apply", ADDRESS);
  open.addError(error("the zone is closed"));
  const first = open.close(CONTEXT);
  open.addError(error("the size is odd"));
  open.addExchange(exchange("GET", PATH));
  open.markGap("lines-missing");
  assert.equal(
    [first, open.close(CONTEXT)].map(({ id, revision, errors, exchanges, gaps }) => [
      id,
      revision,
      errors.length,
      exchanges.length,
      gaps.size,
    ]),
    [
      [7, 0, 1, 0, 0],
      [7, 1, 2, 1, 1],
    ],
  );
});

test("a refresh that gets an error about an apply's result closes as an apply", () => {
  const kindWith = (more) => {
    const open = new OpenOperation(1, "refresh", ADDRESS);
    open.addError(error("it failed", more));
    return open.close(CONTEXT).kind;
  };
  assert.equal([kindWith({}), kindWith({ inconsistency: { stage: "result", problems: [] } })], ["refresh", "apply"]);
});

test.run();
