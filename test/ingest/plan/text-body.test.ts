import { test } from "uvu";
import * as assert from "uvu/assert";
import { PlanBody } from "../../../src/ingest/plan/text-body.js";
import { valueAt } from "../../../src/model/path.js";
import { ABSENT, toJson, UNKNOWN, UNLOGGED } from "../../../src/model/value.js";

const BODY = `      ~ note     = "a -> b" -> "c" # forces replacement
      - gone     = 1 -> null
      ~ later    = [] -> (known after apply)
      ~ password = (sensitive value)
      + policy   = jsonencode(
            {
              + Allow = [
                  + "read",
                ]
            }
        )
      ~ script   = <<-EOT
            first
          - old
          + new
        EOT
      ~ tags     = {
          + "a.b" = "1"
            # (2 unchanged elements hidden)
        }
        # (3 unchanged attributes hidden)

      - rule {
          - port = 22 -> null
        }
      + rule {
          + port = 80
        }
    }`;

test("the console's plan gives prior and planned values at any depth", () => {
  const body = new PlanBody("~");
  for (const [index, line] of BODY.split("\n").entries()) assert.ok(body.add(line, index + 1), line);
  const both = (...path) => [body.change.prior, body.change.planned].map((state) => valueAt(state, path));
  assert.equal(both("note"), ["a -> b", "c"]);
  assert.equal(both("gone"), [1, null]);
  assert.equal(both("later")[1], UNKNOWN);
  assert.equal(both("password")[1], { kind: "sensitive", value: UNLOGGED });
  assert.equal(both("policy")[1], '{"Allow":["read"]}');
  assert.equal(both("script"), ["first\nold", "first\nnew"]);
  assert.equal([both("tags", { key: "a.b" })[1], both("tags", { key: "other" })[1]], ["1", UNLOGGED]);
  assert.equal(both("tags", { key: "a.b" })[0], ABSENT);
  assert.equal(both("rule").map(toJson), [[{ port: 22 }], [{ port: 80 }]]);
  assert.equal([both("hidden")[1], both("rule", 0, "other")[1]], [UNLOGGED, ABSENT]);
  assert.equal([body.replacePaths, body.lines.get("rule[0].port")], [[["note"]], 27]);
});

test("a truncated body keeps its completed members, and treats the rest as not logged", () => {
  const body = new PlanBody("~");
  for (const [index, line] of BODY.split("\n").slice(0, 14).entries()) body.add(line, index + 1);
  const { planned } = body.soFar();
  assert.equal(
    [valueAt(planned, ["note"]), valueAt(planned, ["script"]), valueAt(planned, ["tags"])],
    ["c", UNLOGGED, UNLOGGED],
  );
  assert.equal(body.respaced, []);
});

test.run();
