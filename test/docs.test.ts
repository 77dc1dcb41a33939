import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { RULES } from "../src/detectors/index.js";
import { LIMITS } from "../src/model/limits.js";
import { ROOT } from "./support/samples.js";
import { cli } from "./support/scan.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("every rule has a page, and every page a rule", () => {
  assert.equal(readdirSync(join(ROOT, "docs/rules")).sort(), RULES.map(({ name }) => `${name}.md`).sort());
});

for (const { name, summary } of RULES) {
  test(`the page of ${name} holds real output`, () => {
    const page = read(`docs/rules/${name}.md`);
    const [, folder, args, output] = /\$ cd (\S+)\n\$ tflog-scan (.+)\n([\s\S]+?)```/.exec(page);
    assert.match(output, `  ${name}`);
    assert.match(cli(args.split(" "), { cwd: join(ROOT, folder) }).stdout, output);
    assert.match(page, summary);
  });
}

test("explain prints a rule's page", () => {
  const { name } = RULES.at(-1);
  assert.is(cli(["explain", name]).stdout, read(`docs/rules/${name}.md`));
});

for (const page of ["README.md", "docs/guide.md"]) {
  test(`the examples in ${page} are real output`, () => {
    const examples = [...read(page).matchAll(/^\$ tflog-scan (.+)\n([\s\S]+?)```/gm)];
    assert.ok(examples.length);
    for (const [, args, output] of examples) assert.is(cli(args.split(" "), { cwd: ROOT }).stdout, output);
  });
}

test("the examples of a dialect and a rule are the real files", () => {
  for (const file of ["src/ingest/dialects/oci.ts", "src/detectors/retry.ts"])
    assert.match(read("docs/internals/architecture.md"), read(file));
});

test("every link between the pages leads to a file, and to a heading in it", () => {
  const pages = readdirSync(join(ROOT, "docs"), { recursive: true }).filter((file) => file.endsWith(".md"));
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = ["README.md", ...pages.map((page) => join("docs", page))].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : [`${page} ${link}`];
    }),
  );
  assert.equal(broken, []);
});

test("every limit is stated, with its value", () => {
  const page = read("docs/reference/limits.md");
  const stated = [...page.matchAll(/^\| `(\w+)` +\|[^|]+\| ([\d,]+)( Mi)?\b/gm)].map(([, name, figure, mebi]) => [
    name,
    Number(figure.replaceAll(",", "")) * (mebi ? 2 ** 20 : 1),
  ]);
  assert.equal(Object.fromEntries(stated), LIMITS);
});

test.run();
