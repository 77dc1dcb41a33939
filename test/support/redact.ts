import { redactedLog } from "../../src/scan/redacted-log.js";
import { sourceOf } from "./scan.js";

/** Redacts a text or buffer in-process, as the `redact` command does. */
export async function redactText(content, options = {}, chunkSize = undefined) {
  let text = "";
  for await (const block of await redactedLog([sourceOf(content, "test.log", chunkSize)], options)) text += block;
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
