import { test } from "uvu";
import * as assert from "uvu/assert";
import { intentOf, isHousekeeping } from "../../src/api/intent.js";

function request(line: string, text = "", call = {}) {
  const [method = "", path = ""] = line.split(" ");
  return { method, path, body: { text, state: "whole" }, call: { provider: "demo", ...call } };
}

const INTENTS = {
  read: ["GET /widgets", "POST /widgets/w:getIamPolicy", "POST /accounts/a/listKeys", "POST /index/_search"],
  write: ["POST /widgets/test-db", "POST /listeners", "POST /checks", "POST /searches", "PUT /widgets/list"],
  unknown: ["", "POST /widgets/test", "POST /widgets/get-started"],
};
for (const [intent, lines] of Object.entries(INTENTS)) {
  for (const line of lines) test(`"${line}" is ${intent}`, () => assert.is(intentOf(request(line)), intent));
}

test("an action decides, by its first whole word", () => {
  const of = (line, action) => intentOf(request(line, "", { action }));
  assert.equal(
    [of("POST /", "ListWidgets"), of("POST /", "CheckoutWidget"), of("GET /", "CreateWidget"), of("", "GetWidget")],
    ["read", "write", "write", "read"],
  );
});

test("a GraphQL query reads even if it names a mutation, and one that is not logged is unknown", () => {
  const of = (text) => intentOf(request("POST /graphql", text));
  assert.equal(
    [of('{"query":"query{mutationCount}"}'), of('{"query":"mutation($a:ID!){drop(id:$a)}"}'), of("")],
    ["read", "write", "unknown"],
  );
});

test("a call for a token belongs to no resource, but a token that is a resource does", () => {
  for (const line of ["POST /t/oauth2/v2.0/token", "POST /v3/auth/tokens", "POST /v1/auth/approle/login"]) {
    assert.equal([isHousekeeping(request(line)), intentOf(request(line))], [true, "read"], line);
  }
  assert.ok(isHousekeeping(request("POST /sign-in", "client_id=a&grant_type=password")));
  assert.not.ok(isHousekeeping(request("POST /user/tokens", '{"name":"ci"}')));
  assert.not.ok(isHousekeeping(request("POST /projects/4/access_tokens", '{"name":"ci"}')));
});

test("a backend's state belongs to no resource, but a provider's object of that name does", () => {
  assert.ok(isHousekeeping(request("PUT /env/main.tfstate", "", { provider: "" })));
  assert.not.ok(isHousekeeping(request("PUT /env/main.tfstate")));
});

test.run();
