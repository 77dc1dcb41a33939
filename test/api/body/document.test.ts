import { test } from "uvu";
import * as assert from "uvu/assert";
import { parseBody } from "../../../src/api/body/document.js";
import { stringify } from "../../../src/model/value.js";

const BODIES = [
  ["JSON that is cut off", '{"a": 1,\n"b": [2, {"c": "cu', '{"a":1,"b":[2,{}]}', false],
  ["a big integer", '{"id": 12345678901234567890}', '{"id":12345678901234567890}', true],
  [
    "a form",
    "A.member.1.B=x+y&A.member.2.B=%26&__proto__.c=1",
    '{"A":[{"B":"x y"},{"B":"&"}],"__proto__":{"c":"1"}}',
    true,
  ],
  [
    "XML",
    "<R><set><item><id>012</id></item></set><m>a</m><m>&#34;</m><__proto__>p</__proto__></R>",
    '{"set":[{"id":"012"}],"m":["a","\\""],"__proto__":"p"}',
    true,
  ],
  [
    "a resource that travels as a string",
    String.raw`{"D":{"Properties":"{\"a\":1}"}}`,
    '{"D":{"Properties":{"a":1}}}',
    true,
  ],
  [
    "a patch that travels as a string",
    String.raw`{"PatchDocument":"[{\"op\":\"add\"}]"}`,
    '{"PatchDocument":[{"op":"add"}]}',
    true,
  ],
  ["a policy, which stays a string", String.raw`{"Policy":"{\"a\":1}"}`, String.raw`{"Policy":"{\"a\":1}"}`, true],
  ["a string that only starts like JSON", '{"Properties":"{a"}', '{"Properties":"{a"}', true],
  ["JSON that is one string", String.raw`"{\"a\":1}"`, '{"a":1}', true],
  ["XML that is cut off", "<R><a>1</a><b>2", '{"a":"1"}', false],
];
for (const [name, text, json, complete] of BODIES) {
  test(`body: ${name}`, () => {
    const document = parseBody({ text, state: "whole" });
    assert.equal([stringify(document.json), document.complete, {}.c], [json, complete, undefined]);
  });
}

test.run();
