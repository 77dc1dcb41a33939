import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { renderMarkdown } from "../../src/report/markdown.js";
import { redactedLog } from "../../src/scan/redacted-log.js";
import { scanText, sourceOf } from "./scan.js";

/** Redacts a text or buffer in-process, as the `redact` command does. */
export async function redactText(content, options = {}, chunkSize = undefined) {
  let text = "";
  for await (const block of redactedLog([sourceOf(content, "test.log", chunkSize)], options)) text += block;
  return text;
}

export const PREFIX = "2026-01-02T03:04:05.000Z [DEBUG] provider.terraform-provider-demo_v1.0.0: ";

/** Each line as an entry of a provider. */
export function logged(...lines) {
  return lines
    .flatMap((text) => text.split("\n"))
    .map((line) => `${PREFIX}${line}\n`)
    .join("");
}

/** A request and its response, dumped one entry a line. */
export function dumped(requestLine, requestBody, responseBody = "{}", status = 200) {
  const rule = "-".repeat(53);
  return logged(
    ...[
      "Demo API Request Details:",
      "---[ REQUEST ]-----",
      `${requestLine} HTTP/1.1`,
      "Host: api.test",
      "",
      requestBody,
      rule,
    ],
    ...["Demo API Response Details:", "---[ RESPONSE ]-----", `HTTP/1.1 ${status} OK`, "", responseBody, rule],
  );
}

/** An update of `demo_thing.one` whose attribute came back as `returned`, with Terraform's warning of it. */
export function mismatchLog(attribute, planned, returned, extra = {}) {
  const cty = (value) => `cty.StringVal(${JSON.stringify(value)})`;
  const body = (value) => JSON.stringify({ name: "one", [attribute]: value, ...extra });
  return [
    "demo_thing.one: Modifying... [id=one]\n",
    dumped("PUT /things/one", body(planned)),
    dumped("GET /things/one", "", body(returned)),
    '2026-01-02T03:04:05.000Z [WARN]  Provider "demo" produced an unexpected new value for demo_thing.one, but we are tolerating it because it is using the legacy plugin SDK.\n',
    `      - .${attribute}: was ${cty(planned)}, but now ${cty(returned)}\n`,
    "demo_thing.one: Modifications complete after 1s [id=one]\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.\n",
  ].join("");
}

export const base64 = (text) => Buffer.from(text).toString("base64");
export const pretty = (json) => JSON.stringify(json, null, 1);
export const joined = (pieces) => [...pieces].join("");

const KEYS = [
  "rule",
  "severity",
  "address",
  "attribute",
  "cause",
  "planned",
  "sent",
  "returned",
  "stored",
  "status",
  "to_action",
  "removed",
];
export const gist = (finding) => JSON.stringify(KEYS.map((key) => finding[key]));
export const rescanned = async (report) => (await scanText(joined(renderMarkdown(report)))).findings.map(gist);

export const HOSTILE =
  "a | b ``` `c` <img src=x> @team [x](http://e.test) {0} 100%\n::error::x ##[error]y \x1b[2J\x9b\u202e";
export const hostileReport = () =>
  scanText(`${mismatchLog("size", HOSTILE, "small")}Error: <b>@team</b> | \`\`\`\`\n\n::add-mask::x\n`, {
    proof: true,
  });

/** The lines in which GitHub's, Azure's or TeamCity's runner would find a command. */
export const obeyedIn = (output) => output.split("\n").filter((line) => /^\s*::[\w-]+( .*)?::|##\w*\[/.test(line));

/** Runs `work` in a new folder that holds `files`, or in a folder `below` it. */
export function inFolder(files, work, below = ".") {
  const [folder, before] = [mkdtempSync(join(tmpdir(), "tflog-scan-")), process.cwd()];
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  process.chdir(join(folder, below));
  try {
    return work();
  } finally {
    process.chdir(before);
    rmSync(folder, { recursive: true });
  }
}
