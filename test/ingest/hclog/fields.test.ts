import { test } from "uvu";
import * as assert from "uvu/assert";
import { fieldParser } from "../../../src/ingest/hclog/fields.js";

const FIELDS = [
  ["unescaped quotes, as up to Terraform 1.5", 'body="<a x="1" y="2"/>\n" tf_rpc=Read', '<a x="1" y="2"/>\n'],
  ["an unquoted JSON value", 'body={"a":"b"} tf_rpc=Read', '{"a":"b"}'],
  [
    "both hclog's and JSON's escaped quotes",
    String.raw`body="{\"a\":\"say \\"hi\\"\n\"}" tf_rpc=Read`,
    String.raw`{"a":"say \"hi\"\n"}`,
  ],
  ["a multi-line value", 'x=1\n  body=\n  | {\\r\n  | \\t"a": 1}\n   tf_rpc=Read', '{\n  "a": 1}'],
  ["unescaped quotes in JSON, before a field of any name", 'body="{"a":"b c"}" method=PUT tf_rpc=Read', '{"a":"b c"}'],
  ["an empty value", "body= tf_rpc=Read", ""],
];
for (const [name, text, body] of FIELDS) {
  test(`parses hclog fields with ${name}`, () => {
    const fields = fieldParser()(text);
    assert.equal([fields.get("body"), fields.get("tf_rpc")], [body, "Read"]);
  });
}

test.run();
