import { test } from "uvu";
import * as assert from "uvu/assert";
import { otherResourceOf } from "../../../src/model/change.js";
import { fromJson } from "../../../src/model/value.js";
import { editsOf } from "../../../src/trace/plan/edits.js";
import { OwnerIndex } from "../../../src/trace/plan/other-owners.js";

const AT = { file: "plan.json", line: 1 };
const PRIOR = { id: "g-1", name: "shared", policy: "policy-read-7731" };
const CHANGE = {
  address: "acme_group.main",
  action: "Update",
  prior: fromJson(PRIOR),
  planned: fromJson({ ...PRIOR, policy: null }),
  replacePaths: [],
  source: "given",
  at: AT,
};

for (const count of [0, 40])
  for (const [name, state, isOwner] of [
    ["has the removed value", { id: "a-1", group: "shared", policy: PRIOR.policy }, true],
    ["has the removed value inside its id", { id: `x ${PRIOR.policy} y`, group: "shared" }, true],
    ["has the same words in another order", { id: "a-1", group: "shared", policy: "read-policy-7731" }, false],
    ["has the removed value for another object", { id: "a-1", group: "other", policy: PRIOR.policy }, false],
  ])
    test(`among ${count} others of one name, a resource that ${name} is ${isOwner ? "also" : "not"} an owner`, () => {
      const others = Array.from({ length: count }, (_, index) =>
        otherResourceOf(`acme_tag.n${index}`, fromJson({ id: `t-${index}`, name: "shared" }), AT),
      );
      const all = new OwnerIndex([...others, otherResourceOf("acme_attachment.one", fromJson(state), AT)]);
      assert.is(
        all.otherOwnerOf(editsOf(CHANGE)[0], CHANGE, "g-1")?.address,
        isOwner ? "acme_attachment.one" : undefined,
      );
    });

test.run();
