import { existsSync, linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { guardOutputs } from "../../src/cli/output-guard.js";
import { finished, sideBySide } from "../support/process.js";

const spawning = sideBySide(test);

spawning("recognises a protected file through any link, even before the file exists", async (folder) => {
  const path = (name) => join(folder, name);
  writeFileSync(path("kept"), "");
  linkSync(path("kept"), path("hard"));
  symlinkSync("kept", path("soft"));
  symlinkSync("later", path("dangling"));
  const kept = [
    [path("kept"), "needed"],
    [path("later"), "needed"],
    ["/dev/null", "needed"],
  ];
  for (const name of ["kept", "hard", "soft", "later", "dangling"])
    assert.throws(
      () => guardOutputs({ "--save": path(name) }, kept),
      /is also needed.*Choose another file for --save/,
      name,
    );
  for (const output of [path("other"), "/dev/null"]) assert.not.throws(() => guardOutputs({ "--save": output }, kept));
  assert.throws(() => guardOutputs({ "--save": folder }, []), /is a folder/);
});

for (const [args, role, env] of [
  ["--save kept --plan kept", "an input"],
  ["http kept -o kept", "an input"],
  ["--save new -o ./new", "the --output file"],
  ["run --save kept -- terraform apply kept", "a file that the command uses"],
  ["run -o infra/kept -- terraform -chdir=infra apply -var-file=kept", "a file that the command uses"],
  ["run --save new -- terraform plan -out new", "a file that the command uses"],
  ["run --save terraform.tfstate -- terraform apply", "the state file"],
  ["run --save new -- terraform apply", "the log file set in TF_LOG_PATH", { TF_LOG_PATH: "new" }],
]) {
  spawning(`\`${args}\` is rejected, and changes no file`, async (folder) => {
    mkdirSync(join(folder, "infra"));
    const files = ["kept", "infra/kept"].map((name) => join(folder, name));
    for (const file of files) writeFileSync(file, "precious");
    const { status, stderr } = await finished(args.split(" "), { cwd: folder, env: { PATH: "", ...env } });
    assert.is(status, 2);
    assert.match(stderr, `is also ${role},`);
    assert.equal(
      files.map((file) => readFileSync(file, "utf8")),
      ["precious", "precious"],
    );
    assert.not(existsSync(join(folder, "new")));
  });
}

spawning("an output may have the same name as a command argument that is not a file", async (folder) => {
  const { stderr } = await finished("run --save apply -- terraform apply".split(" "), {
    cwd: folder,
    env: { PATH: "" },
  });
  assert.match(stderr, "terraform was not found");
});

test.run();
