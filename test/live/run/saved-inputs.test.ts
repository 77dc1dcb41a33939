import { test } from "uvu";
import * as assert from "uvu/assert";
import { SavedInputs } from "../../../src/live/run/saved-inputs.js";

function inputsOf(...changes) {
  const inputs = new SavedInputs();
  for (const [address, action, after] of changes)
    inputs.add("resource_changes", { address, change: { actions: [action], after } });
  return inputs;
}

test("a plan counts as a destroy only if it keeps no managed resource", () => {
  const [gone, kept] = [inputsOf(["a.b", "delete", null], ["data.c.d", "read", {}]), inputsOf(["a.c", "no-op", {}])];
  assert.equal([gone.destroysAll, [...gone.changed]], [true, ["a.b"]]);
  assert.equal([kept.destroysAll, [...kept.changed]], [false, []]);
});

test("a variable's default is omitted if the apply was given a value, as for an ephemeral variable", () => {
  const inputs = new SavedInputs();
  const each = (one) => ({ fromEnv: one, fromFlag: one, plain: one });
  inputs.add("variables", { ...each({ value: "default" }), set: { value: [1] } });
  inputs.add("configuration", { root_module: { variables: each({ default: "default" }) } });
  assert.equal(inputs.variables({ TF_VAR_fromEnv: "a", TF_VAR_set: "[2]" }, ["-var=fromFlag=b"]), {
    plain: "default",
    set: [1],
  });
});

test.run();
