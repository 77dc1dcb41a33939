import { test } from "uvu";
import * as assert from "uvu/assert";
import { originsOf } from "../../../src/detectors/phantom/origin.js";
import { NOT_SEEN } from "../../../src/model/trace.js";
import { fromJson } from "../../../src/model/value.js";
import { seen } from "../../support/operations.js";

const UNSEEN = { ...NOT_SEEN, comparison: "unseen" };
const REFRESHED = { changed: true, fromPlanned: true };
const MADE_EDIT = { madeEdit: true, sent: UNSEEN, returned: UNSEEN };
const compared = (json, comparison, more = {}) => seen(json, { comparison, ...more });

function editOf({ stored, planned, ...fields }) {
  return {
    path: ["size"],
    stored: fromJson(stored),
    planned: fromJson(planned),
    added: [],
    removed: [],
    returned: UNSEEN,
    ...fields,
  };
}

/** Each row is a phantom diff with its cause, and then the one difference that makes it an ordinary change. */
const CASES = [
  [
    "the user changes separators",
    { stored: "A_b", planned: "a_b", refresh: REFRESHED },
    "normalised",
    { stored: "a-b" },
  ],
  [
    "the user completes a version",
    { stored: "15.7.1", planned: "15.7", refresh: REFRESHED },
    "normalised",
    { stored: "15.7", planned: "15.7.1" },
  ],
  [
    "someone reorders a list",
    { stored: ["A", "b"], planned: ["a", "b"], refresh: REFRESHED },
    "normalised",
    { stored: ["b", "a"] },
  ],
  [
    "the refresh did not bring the other owner's value",
    { stored: "a", planned: null, otherOwner: { sharesId: true } },
    "contested",
    { refresh: { changed: false } },
  ],
  [
    "a flag is found only by a similar name",
    { stored: false, planned: true, returned: compared(true, "planned") },
    "misread",
    { returned: compared(true, "planned", { reasons: ["like-name"] }) },
  ],
  [
    "the apply that made it is this plan's own",
    { stored: 1, planned: 2, previousApply: MADE_EDIT },
    "unknown",
    { previousApply: { ...MADE_EDIT, isOwn: true } },
  ],
  [
    "the previous apply sent the stored value on purpose",
    { stored: "24h", planned: "86400" },
    "normalised",
    { previousApply: { sent: compared("24h", "old"), returned: UNSEEN } },
  ],
];

for (const [name, phantom, cause, difference] of CASES)
  test(`a change is not ${cause} if ${name}`, () => {
    const causeOf = (fields) => originsOf({ edits: [editOf(fields)] }, {})[0][1].cause;
    assert.equal([causeOf(phantom), causeOf({ ...phantom, ...difference })], [cause, undefined]);
  });

test("null against empty is left out beside a real edit", () => {
  const [blank, real] = [editOf({ stored: null, planned: "" }), editOf({ stored: 1, planned: 2 })];
  const editsIn = (...edits) => originsOf({ edits }, {}).map(([edit]) => edit);
  assert.equal([editsIn(blank), editsIn(blank, real)], [[blank], [real]]);
});

test.run();
