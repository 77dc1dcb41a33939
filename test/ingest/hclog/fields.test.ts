import { test } from "uvu";
import * as assert from "uvu/assert";
import { fieldParser } from "../../../src/ingest/hclog/fields.js";

const FIELDS = [
  ["raw quotes, as up to Terraform 1.5", 'body="<a x="1" y="2"/>\n" tf_rpc=Read', '<a x="1" y="2"/>\n'],
  ["a raw value with no space", 'body={"a":"b"} tf_rpc=Read', '{"a":"b"}'],
  [
    "escaped quotes beside JSON's own",
    String.raw`body="{\"a\":\"say \\"hi\\"\n\"}" tf_rpc=Read`,
    String.raw`{"a":"say \"hi\"\n"}`,
  ],
  ["a block", 'x=1\n  body=\n  | {\\r\n  | \\t"a": 1}\n   tf_rpc=Read', '{\n  "a": 1}'],
  ["raw quotes in JSON, before a field of any name", 'body="{"a":"b c"}" method=PUT tf_rpc=Read', '{"a":"b c"}'],
  ["an empty value", "body= tf_rpc=Read", ""],
];
for (const [name, text, body] of FIELDS) {
  test(`hclog fields: ${name}`, () => {
    const fields = fieldParser()(text);
    assert.equal([fields.get("body"), fields.get("tf_rpc")], [body, "Read"]);
  });
}

test.run();
