import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, redactText } from "../../support/redact.js";

const ORDINARY = [
  '{"secretName":"db-credentials","nextPageToken":"Cg4SDAiB","ClientToken":"terraform-2026"}',
  '{"kmsKeyId":"1234abcd","public_key":"ssh-rsa AAAAB3","secret":"projects/demo/secrets/db"}',
  'authorization = "AWS_IAM"\naccess_token = "minutes"\nhttp_tokens = "required"\npassword = (sensitive value)',
  "password = var.db_password\ntoken = random_password.one.result",
  "Error: reading secret: access denied",
  "Retrieved credentials: tf_req_id=0a1b2c3d-0000-4000-8000-000000000000 tf_rpc=Configure",
  'arn:aws:secretsmanager:us-east-1:1:secret:db-AbC123 "Action":"sts:GetSessionToken"',
  '{"name":"DB_PASSWORD","valueFrom":{"secretKeyRef":{"name":"db","key":"password"}}},{"name":"MODE","value":"fast-1"}',
  '{"pwd":"/home/dev/stack","PARTITION_KEY":"tenant-id"}\nIdempotency-Key: 4f1c-77aa',
  'Using kubeconfig: /home/demo/.kube/staging\nkubeconfig: ./cluster.yaml\ncredentials = "keys/deploy.json"',
  String.raw`source="SharedConfigCredentials: /builds/demo/.aws/credentials" credentials: C:\Users\demo\key`,
  "sudo: ALL=(ALL) NOPASSWD:ALL",
  'private_key: "" => "<computed>"\nregion: "" => "<computed>"',
  'password=$DB_PASSWORD token=$(cat file) api_key="<YOUR_KEY>" secret="%s"',
  'Authorization: [********]\nSet-Cookie: sid="";Version=1;Path=/',
  'DB_SECRET = "shop/prod/db-login"',
  "usage: --token <token> and then some more text",
];

test("leaves ordinary values as they are", async () => {
  for (const text of ORDINARY) assert.is(await redactText(logged(text)), logged(text));
});

test("hides a secret that only looks like a path or a variable", async () => {
  for (const [name, secret] of [
    ["secret_key", "/Ab3dE/made+up/Gh5jK7mN9pQ1rS3tU5vW7xY9z"],
    ["password", "correct/horse/battery"],
    ["password", "my.own.key"],
    ["password", "$(9k!made-up"],
    ["password", "<Made9up>"],
  ])
    assert.is(await redactText(logged(`{"${name}":"${secret}"}`)), logged(`{"${name}":"REDACTED-1"}`));
});

test("keeps the region and service of a signed request", async () => {
  const log = (key) =>
    logged(`Authorization: AWS4-HMAC-SHA256 Credential=${key}/20260102/eu-west-1/s3/aws4_request, x`);
  assert.is(await redactText(log("MADEUPKEY123")), log("REDACTED-1"));
});

test.run();
