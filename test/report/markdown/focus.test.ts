import { test } from "uvu";
import * as assert from "uvu/assert";
import { renderMarkdown } from "../../../src/report/markdown.js";
import { scanChange } from "../../support/logs.js";
import { joined } from "../../support/redact.js";
import { scanText } from "../../support/scan.js";

const HOSTS = Array.from({ length: 1_000 }, (_, index) => `host-${index}.eu-west.a-long-internal-name.example.test`);
const CHANGED = HOSTS.with(700, "changed.test");
const string = (text) => `cty.StringVal(${JSON.stringify(text)})`;
const set = (items) => `cty.SetVal([]cty.Value{${items.map(string).join(", ")}})`;
const policy = (hosts) => JSON.stringify({ Statement: hosts.map((Resource) => ({ Effect: "Allow", Resource })) });
const form = (hosts) => `Name=w1&${hosts.map((host, at) => `Hosts.member.${at + 1}=${host}`).join("&")}`;
const xml = (hosts) =>
  `<Widget><Name>w1</Name><Hosts>${hosts.map((host) => `<member>${host}</member>`).join("")}</Hosts></Widget>`;

function change(planned, returned, problem = undefined) {
  const body = (hosts) => ({ name: "w1", hosts });
  return {
    before: null,
    after: { hosts: planned },
    sent: body(planned),
    returned: body(returned),
    problems: problem && [problem],
  };
}
const textChange = (write) =>
  change(write(HOSTS), write(CHANGED), `.hosts: was ${string(write(HOSTS))}, but now ${string(write(CHANGED))}`);

const CHANGES = {
  "a list": change(HOSTS, CHANGED),
  "a list from which it was removed": change(HOSTS, HOSTS.toSpliced(700, 1)),
  "a set that Terraform warned of": change(HOSTS, CHANGED, `.hosts: was ${set(HOSTS)}, but now ${set(CHANGED)}`),
  "a form and XML": { ...change(HOSTS, CHANGED), sent: form(HOSTS), returned: xml(CHANGED) },
  "a text's lines": textChange((hosts) => hosts.join("\n")),
  "one long line": textChange((hosts) => hosts.join(" ")),
  "a JSON document": textChange(policy),
};

for (const [name, large] of Object.entries(CHANGES)) {
  test(`the one differing element of 1,000 is shown and its proof reproduces the finding, in ${name}`, async () => {
    const markdown = joined(renderMarkdown(await scanChange(large, { proof: true })));
    assert.match(markdown, /```diff\n- .*host-700\./);
    assert.not.match(markdown, "host-500.");
    const { findings } = await scanText(markdown);
    assert.equal(
      findings.map(({ attribute, cause }) => [attribute, cause]),
      [["hosts", "api-changed"]],
    );
    const holdsIt = (value) => JSON.stringify(value).includes("host-700.");
    assert.equal([findings[0].planned, findings[0].sent, findings[0].returned].map(holdsIt), [true, true, false]);
  });
}

test("the proof of a finding about one list element keeps that element, at index 0", async () => {
  const warned = change(HOSTS, CHANGED, `.hosts[700]: was ${string(HOSTS[700])}, but now ${string("changed.test")}`);
  const report = await scanChange(warned, { proof: true });
  const findings = report.findings.filter(({ attribute }) => attribute === "hosts[700]");
  const again = (await scanText(joined(renderMarkdown({ ...report, findings })))).findings;
  const { cause, planned, returned } = again.find(({ attribute }) => attribute === "hosts[0]");
  assert.equal([cause, planned, returned], ["api-changed", HOSTS[700], "changed.test"]);
});

test.run();
