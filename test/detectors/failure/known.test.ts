import { test } from "uvu";
import * as assert from "uvu/assert";
import { isDenial, knownAdvice } from "../../../src/detectors/failure/known.js";

const CREATE = { address: 'acme_widget.all["a"]', action: "Create" };
const KNOWN = [
  ["There is an account problem", "Check its billing", { status: 403 }],
  ["that name is scheduled for deletion", "still holds the name"],
  ["Unable to create, got status 201", "That status means success"],
  ['A resource with the ID "/a/b" already exists', `\`terraform import 'acme_widget.all["a"]' /a/b\``, CREATE],
  ['The resource "$(id);x" already exists', `'$(id);x'\``, CREATE],
  ["it already exists", "`pulumi import acme:index:Widget w ID`", { address: "urn:pulumi:s::p::acme:index:Widget::w" }],
  ["it already exists", "Another object already has that name", { ...CREATE, action: "Update" }],
  ["Quota 'CPUS' exceeded. Limit: 8", "A quota is used up", { status: 429 }],
  ["Quota exceeded for reads per minute", "throttling", { status: 429 }],
  ["no luck", "throttling", { status: 429 }],
  ["InsufficientInstanceCapacity: none free", "no capacity", { status: 500 }],
  ["deleting: DependencyViolation: it has users", "still depends on this one"],
  ["Error acquiring the state lock Lock Info: ID: ab-12 Who: ci@host", "(ci@host): wait for it"],
  ["Error acquiring the state lock Lock Info: ID: ab-12", "force-unlock ab-12`"],
  ["Error acquiring the state lock AccessDenied", "Grant the missing permission"],
  ["The security token included in the request is expired", "have expired", { status: 403 }],
  ["no luck", "were rejected", { status: 401 }],
  ["dial tcp 192.0.2.1:22: connect: no route to host", "192.0.2.1:22 could not be reached"],
  ["dial tcp 192.0.2.1:22: i/o timeout", "The connection timed out"],
  ["Plugin error: message larger than max (5242880 vs. 4194304)", "5.0 MiB, against a limit of 4.0 MiB"],
  [
    'Previously Saved State AttributeName("a").ElementKeyInt(1).AttributeName("b"): expected "{", got "["',
    "a[1].b as a block",
  ],
  ["fork/exec: cannot allocate memory", "The process ran out of memory"],
  ["waiting: unexpected state 'FAILED', wanted target 'READY'", "a state that the provider did not expect"],
  ["timeout while waiting for state", "raise the resource's timeouts"],
  ["not authorized to act, with an explicit deny in a service control policy", "will not help"],
  ['Unsupported argument An argument named "timeout" is not expected', "an error in the configuration"],
  ["Invalid for_each argument", "an error in the configuration"],
  ['oauth2: "invalid_grant"', "expired or were revoked"],
  ["Inconsistent dependency lock file The given plan file was created with other selections", "or plan again"],
  ["Inconsistent dependency lock file The following selections differ", "Add -upgrade only if"],
  ["no valid credential sources found: dial tcp 192.0.2.9:80: i/o timeout", "No credentials were found"],
  ["Error acquiring the state lock HTTP remote state endpoint requires auth", "rejected the credentials"],
  ["Resource instance managed by newer provider version", "Use that version or a later one"],
  ["LimitExceededException: Only 10 tables can be changed simultaneously", "Too many changes ran at once"],
  ["no luck", "even at one change at a time", { status: 429, command: { flags: ["-parallelism=1"] } }],
  ["Unrecognized remote plugin message The provider logged: listen unix: bind: denied", "local socket"],
  ["Unexpected Identity Change Current Identity: cty.NullVal(x) New Identity: cty.StringVal(y)", "an empty identity"],
  ["Unexpected Identity Change Current Identity: cty.StringVal(x) New Identity: cty.StringVal(y)", "same account"],
];

for (const [text, advice, more] of KNOWN)
  test(`${text} → ${advice}`, () => assert.match(knownAdvice({ text, ...more }) ?? "", advice));

const UNKNOWN = [
  "Error acquiring the state lock mkdir a: not a directory",
  "Too many command line arguments",
  "Failed to save state manifest",
  "the resize on the host failed: got timeout",
  "unexpected status 2010",
  "cannot write https://example.test/a?timeout=90",
  "cannot write a?b=c&timeout=90",
  "creating Queue (rate-limit): the size is odd",
  "creating already-exists-page: the size is odd",
  'creating "QuotaExceeded": the size is odd',
  "the visibility timeout must be under 900",
  "creating: the port is in use",
];

for (const text of UNKNOWN) test(`${text} is not well known`, () => assert.is(knownAdvice({ text }), undefined));

test("a 403 is a denial unless its words say otherwise", () => {
  const texts = ["Go away", "Quota 'CPUS' exceeded", "ExpiredToken", "The API has not been used in project 1"];
  assert.equal(
    texts.map((text) => isDenial({ text, status: 403 })),
    [true, false, false, false],
  );
});

test.run();
