import { test } from "uvu";
import * as assert from "uvu/assert";
import { logged, redactText } from "../../support/redact.js";

/** Text in which `@@` stands for a password. */
const SCRIPTS = [
  "#cloud-config\nchpasswd:\n  expire: false\n  list: |\n    root:other-made-up-1\n    ubuntu:@@\npackages:\n  - nginx",
  "chpasswd:\n  list:\n    - ubuntu:@@",
  "users:\n  - name: ops\n    plain_text_passwd: @@\n    lock_passwd: false",
  "#cloud-config\npassword: @@\nssh_pwauth: true",
  "chpasswd <<EOF\nubuntu:@@\nEOF",
  'echo "ubuntu:@@" | sudo chpasswd',
  "echo ubuntu:@@ | chpasswd",
  "chpasswd <<< 'ubuntu:@@'",
  "echo '@@' | passwd --stdin root",
  "echo @@ | docker login -u ci --password-stdin",
  "docker login -u ci -p @@ registry.test",
  "sshpass -p '@@' ssh ops@host",
  "mysql -u root -p@@ -e 'select 1'",
  "CREATE USER app IDENTIFIED BY '@@';",
  "ALTER ROLE app WITH PASSWORD '@@';",
  "psql -c \"create role app with login password '@@'\"",
  'echo "machine git.example.test login ci password @@" > ~/.netrc',
  'echo "requirepass @@" >> redis.conf',
  "redis-cli -h cache -a @@ ping",
  "htpasswd -bc /etc/users ops @@",
  "rabbitmqctl add_user ops @@",
  "aws configure set aws_secret_access_key @@",
  "agent up --authkey=@@",
  "sqlcmd -U sa -P '@@'",
  "keytool -list -storepass @@",
  "kubectl create secret generic db --from-literal=dsn=@@",
  "CREATE LOGIN app WITH PASSWORD = N'@@';",
  "jdbc:oracle:thin:app/@@@db:1521/shop",
  "define('DB_PASSWORD', '@@');",
  'echo "@@" > /etc/app/db_password',
  `export DB_PASSWORD="\${DB_PASSWORD:-@@}"`,
  "vault kv put secret/app dsn=@@",
  'net user Administrator "@@" /add',
  '$p = ConvertTo-SecureString "@@" -AsPlainText -Force',
];
const CARRIERS = {
  "a provider's entries": logged,
  "a JSON string": (script) => logged(JSON.stringify({ user_data: `${script}\n` })),
  "a plan": (script) => `  + user_data = <<-EOT\n${script.replace(/^/gm, "        ")}\n    EOT\n`,
};

for (const [name, carry] of Object.entries(CARRIERS)) {
  test(`hides the passwords of scripts in ${name}, and nothing else`, async () => {
    for (const script of SCRIPTS) {
      for (const password of ["made-up-9f3k", "madeupword", "z9q"]) {
        const redacted = await redactText(carry(script.replace("@@", password)));
        assert.is(redacted.replace(/REDACTED-\d/g, "@@"), carry(script.replace("other-made-up-1", "@@")));
      }
    }
  });
}

test("hides a password in a command that is a list of strings", async () => {
  for (const command of [
    '["redis-server","--requirepass","@@"]',
    '["mysql", "-uroot", "-p@@"]',
    '[\n "mysql",\n "-p@@"\n]',
  ])
    assert.is(
      await redactText(logged(command.replace("@@", "madeupword"))),
      logged(command.replace("@@", "REDACTED-1")),
    );
});

test("leaves commands that contain no password unchanged", async () => {
  const log = logged(
    'echo "ubuntu:$ADMIN_PASSWORD" | chpasswd',
    "chpasswd:\n  list: |\n    ubuntu:RANDOM\nruncmd:\n  - curl http://host:8080\n  - chown app:staff",
    "mysql -u root -p shop\nmysql --port=3306\nnet user guest /active:no",
  );
  assert.is(await redactText(log), log);
});

test.run();
