import { test } from "uvu";
import * as assert from "uvu/assert";
import { bodyLines } from "../../../src/report/body-text.js";
import { lineOfField } from "../../../src/tui/screens/field-line.js";

for (const [body, field, line, isExact] of [
  ['{"on":0,"rules":[{"on":1},{"on":2}]}', "rules[1].on", '"on": 2', true],
  ['{"rules":[{"on":1}]}', "rules[0].off", "{", false],
  ['{"tags":[{"Key":"team","Value":"x"}]}', "tags.team", '"Key": "team",', true],
  ["Action=Put&Rule.1.Port=22&Rule.2.Port=80", "Rule.2.Port", "Rule.2.Port=80", true],
  ["<R><Port>1</Port><Rule><Port>2</Port></Rule></R>", "Rule.Port", "<Port>2</Port>", true],
]) {
  test(`finds ${field} in ${body}`, () => {
    const lines = bodyLines(body);
    const [index, exact] = lineOfField(lines, field);
    assert.equal([lines[index].trim(), exact], [line, isExact]);
  });
}

test.run();
