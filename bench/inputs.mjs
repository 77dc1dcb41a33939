// The benchmark's other inputs: given logs repeated, and the extremes of scale and of the limits.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

function readSample(path) {
  const bytes = readFileSync(path);
  return path.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}

/** Writes `logs` again and again, as runs appended to one file, until it has about `megabytes`. */
export function repeated(path, logs, megabytes) {
  const once = Buffer.concat(logs.map(readSample));
  writeFileSync(path, "");
  for (let count = Math.max(1, Math.round((megabytes * 1e6) / once.length)); count > 0; count--)
    appendFileSync(path, once);
  return path;
}

const PLUGIN = "provider.terraform-provider-acme_v1.0.0";

function writeRun(path, count, linesOf) {
  let time = Date.parse("2025-01-01");
  const entry = (level, message) => `${new Date(time++).toISOString()} ${`[${level}]`.padEnd(7)} ${message}\n`;
  writeFileSync(path, entry("INFO", "Terraform version: 1.9.8") + entry("DEBUG", "Starting graph walk: walkApply"));
  for (let first = 0; first < count; first += 1000) {
    const indexes = Array.from({ length: Math.min(1000, count - first) }, (_, offset) => first + offset);
    appendFileSync(path, indexes.map((index) => linesOf(index, entry)).join(""));
  }
  appendFileSync(path, entry("INFO", "provider: plugin process exited: plugin=terraform-provider-acme_v1.0.0"));
  return path;
}

function dump(entry, kind, startLine, body) {
  const lines = [
    `---[ ${kind} ]---`,
    startLine,
    "Content-Type: application/json",
    "",
    JSON.stringify(body) ?? "",
    "-".repeat(53),
  ];
  return lines.map((line) => entry("DEBUG", `${PLUGIN}: ${line}`)).join("");
}

/** One run that creates `count` resources of one type, with no ids on its requests and no completion lines. */
export function manyResources(folder, count) {
  const widget = (index) => ({ name: `widget-${index}`, size: 100 + (index % 7), zones: ["north", "south"] });
  const plan = join(folder, `plan-${count}.json`);
  const changes = Array.from({ length: count }, (_, index) => ({
    address: `acme_widget.all[${index}]`,
    change: { actions: ["create"], before: null, after: widget(index) },
  }));
  writeFileSync(plan, JSON.stringify({ resource_changes: changes }));
  const log = writeRun(join(folder, `resources-${count}.log`), count, (index, entry) =>
    [
      entry("DEBUG", `acme_widget.all[${index}]: applying the planned Create change`),
      dump(entry, "REQUEST", "POST /widgets HTTP/1.1", widget(index)),
      dump(entry, "RESPONSE", "HTTP/2.0 201 Created", widget(index)),
      dump(entry, "REQUEST", `GET /widgets/widget-${index} HTTP/1.1`),
      dump(entry, "RESPONSE", "HTTP/2.0 200 OK", widget(index)),
    ].join(""),
  );
  return [log, "--plan", plan];
}

/** A plan that updates `count` resources which all have one `name`. */
export function sharedNames(folder, count) {
  const plan = join(folder, `names-${count}.json`);
  const changes = Array.from({ length: count }, (_, index) => {
    const before = { id: `id-${index}`, name: "shared", note: `old-note-${index}` };
    const after = { ...before, note: `new-text-${index}` };
    return { address: `acme_widget.all[${index}]`, change: { actions: ["update"], before, after } };
  });
  writeFileSync(plan, JSON.stringify({ resource_changes: changes }));
  return [plan];
}

export function manyFindings(folder, count) {
  const warning = "but we are tolerating it because it is using the legacy plugin SDK.";
  const log = writeRun(join(folder, `findings-${count}.log`), count, (index, entry) =>
    [
      entry("DEBUG", `acme_widget.all[${index}]: applying the planned Update change`),
      entry("WARN", `Provider "acme" produced an unexpected new value for acme_widget.all[${index}], ${warning}`),
      "      - .size: was cty.NumberIntVal(9), but now cty.NumberIntVal(5)\n",
    ].join(""),
  );
  return [log];
}

export function unansweredRequests(folder, count) {
  return [
    writeRun(join(folder, "unanswered.log"), count, (index, entry) =>
      dump(entry, "REQUEST", `GET /w/${index} HTTP/1.1`),
    ),
  ];
}

/** A short run, and then `start` and `piece` again and again up to `megabytes`. */
export function endless(folder, megabytes, start, piece) {
  const path = writeRun(join(folder, "endless.log"), 0);
  const block = Buffer.from(piece.repeat(1e6 / piece.length));
  appendFileSync(path, start);
  for (let count = 0; count < megabytes; count++) appendFileSync(path, block);
  return [path];
}
