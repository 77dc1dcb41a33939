import { DIALECTS } from "../../../src/ingest/dialects/index.js";
import { PulumiResources } from "../../../src/ingest/pulumi/resources.js";
import { SecretFinder } from "../../../src/ingest/secrets/finder.js";
import { UnitReader } from "../../../src/ingest/unit.js";

export const TIME = "2025-01-01T00:00:00.000Z";
export const PLUGIN = `${TIME} [DEBUG] provider.terraform-provider-acme_v1.2.3`;
const GO_TIME = "2025/01/01 00:00:00";
const SDK_FIELDS = { "@module": "acme", tf_rpc: "ApplyResourceChange", tf_req_id: "rpc-1" };

const rawValue = (value) => (/\s/.test(value) ? `"${value}"` : value);
const block = (name, value) => `\n  ${name}=\n${value.replace(/^/gm, "  | ")}\n  `;
const escapedValue = (value) => (/[^--~]/.test(value) ? `"${value.replaceAll('"', '\\"')}"` : value);

/** Fields as hclog 1.5 writes them. */
function fieldText(fields) {
  return Object.entries(fields)
    .map(([name, value]) => (value.includes("\n") ? block(name, value) : ` ${name}=${escapedValue(value)}`))
    .join("");
}

function rawFieldText(fields) {
  return Object.entries(fields)
    .map(([name, value]) => ` ${name}=${rawValue(value)}`)
    .join("");
}

const plain = (message, fields) => (fields ? `${message}:${fieldText(fields)}` : message);
const relayed = (line) => (line ? `${PLUGIN}: ${line}` : PLUGIN);
const record = (module, message, fields = {}) =>
  JSON.stringify({ "@level": "debug", "@message": message, "@module": module, "@timestamp": TIME, ...fields });
const pieces = (text) => text.match(/[\s\S]{1,1024}/g).map((piece) => piece.trim());
const STREAM = "example.test/acme/acme:stderr";

/** Each way in which a provider's message, with its fields if it has any, reaches a log. */
export const FRAMINGS = {
  "an entry for each line": (message, fields) =>
    `${GO_TIME} [DEBUG] ${plain(message, fields)}`.split("\n").map(relayed).join("\n"),
  "an entry for each line, with no time of the plugin's": (message, fields) =>
    plain(message, fields).split("\n").map(relayed).join("\n"),
  "one entry, through Go's logger": (message, fields) =>
    `${PLUGIN}: ${GO_TIME} [DEBUG] ${message}:${fieldText({ ...fields, timestamp: TIME })}`,
  "one entry, through tflog": (message, fields) =>
    `${PLUGIN}: ${message}:${fieldText({ ...fields, ...SDK_FIELDS, timestamp: TIME })}`,
  "one entry, up to Terraform 1.5": (message, fields) =>
    `${PLUGIN}: ${message}:${rawFieldText({ ...SDK_FIELDS, ...fields, timestamp: TIME })}`,
  "a JSON record": (message, fields) =>
    record("acme", message, { ...SDK_FIELDS, tf_provider_addr: "example.test/acme/acme", ...fields }),
  "a JSON record for each line": (message, fields) =>
    `${GO_TIME} [DEBUG] ${plain(message, fields)}`
      .split("\n")
      .map((line) => record("provider.terraform-provider-acme_v1.2.3", line))
      .join("\n"),
  "a record that go-plugin did not parse": (message, fields) =>
    relayed(record("acme", message, { ...SDK_FIELDS, ...fields })),
  "unexpected data": (message, fields) =>
    pieces(plain(message, fields))
      .map((piece) => `${TIME} [WARN]  unexpected data:${fieldText({ [STREAM]: piece })}`)
      .join("\n"),
  "unexpected data, up to Terraform 1.5": (message, fields) =>
    pieces(plain(message, fields))
      .map((piece) => `${TIME} [WARN]  unexpected data:${rawFieldText({ [STREAM]: piece })}`)
      .join("\n"),
  "unexpected data in a JSON log": (message, fields) =>
    pieces(plain(message, fields))
      .map((piece) => record(undefined, "unexpected data", { [STREAM]: piece }))
      .join("\n"),
  "go test, through tflog": (message, fields) =>
    `${TIME} [DEBUG] acme: ${message}:${fieldText({ ...fields, ...SDK_FIELDS })}`,
  "go test, through Go's logger": (message, fields) => `${GO_TIME} [DEBUG] ${plain(message, fields)}`,
  "a log of the provider's own": (message, fields) => `${GO_TIME} ${plain(message, fields)}`,
};

/** Builds a log from messages. Each message is a string or a `[text, fields]` pair. */
export function framed(messages, framing = "one entry, through Go's logger") {
  return messages.map((message) => FRAMINGS[framing](...[message].flat())).join("\n");
}

export function eventsOf(log, dialects = DIALECTS) {
  const events = [];
  const secrets = new SecretFinder(() => {});
  const unit = new UnitReader({ emit: (event) => events.push(event), secrets }, new PulumiResources(), dialects);
  for (const [index, line] of log.split("\n").entries()) unit.read(line, index + 1);
  unit.flush();
  return events;
}

/** Returns a line for each message and note, such as `POST /widgets {"size":1}`. Unsure messages start with `?`. */
export function trafficOf(log, dialects = DIALECTS) {
  return eventsOf(log, dialects).flatMap(({ request, response, note }) => {
    if (note) return [`${note.code} at ${note.line}`];
    const message = request ?? response;
    if (!message) return [];
    const head = request ? `${request.method} ${request.call.action ?? request.path}` : (response.status ?? "-");
    const { state, text } = message.body;
    const body = state === "whole" ? text.replace(/\n\s*|(?<=":) /g, "") : `(${state})`;
    return [`${message.unsure ? "?" : ""}${head} ${body}`.trim()];
  });
}
