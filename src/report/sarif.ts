import { createHash } from "node:crypto";
import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { RULES } from "../detectors/index.js";
import type { Finding, Severity } from "../model/finding.js";
import type { Position } from "../model/position.js";
import type { Redacted } from "../redact/redactor.js";
import { packageVersion } from "../scan/package.js";
import type { Report } from "../scan/scan.js";
import { faultOf, plainLines } from "./finding-plain.js";
import { jsonWithList, LIST } from "./json-list.js";
import { printable } from "./printable.js";

const LEVELS: Record<Severity, Sarif.Result.level> = { error: "error", warning: "warning", info: "note" };

/** In a SARIF message, braces are placeholders unless doubled, and `[text](target)` is a link. */
function messageOf(text: string): Sarif.Message {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

/** Code scanning wants a path relative to the repository, which is taken to be the working directory. */
function uriOf(file: string): string {
  const path = relative(".", file);
  if (isAbsolute(path) || path.startsWith(`..${sep}`)) return pathToFileURL(file).href;
  return path.split(sep).map(encodeURIComponent).join("/");
}

function locationOf({ file, line }: Position): Sarif.Location {
  return { physicalLocation: { artifactLocation: { uri: uriOf(file) }, region: { startLine: line } } };
}

function resultOf(finding: Redacted<Finding>): Sarif.Result {
  const { rule, severity, message, advice, evidence, details, ...properties } = finding;
  const { unit, address, attribute } = finding;
  const fault = faultOf(finding);
  const logicalLocations = address ? [{ fullyQualifiedName: address, kind: "resource" }] : undefined;
  // Line numbers differ in every log, so they cannot say which result is the same as in the last run.
  const identity = JSON.stringify([unit, rule, address, attribute, rule === "run-failed" || !address ? message : ""]);
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ name }) => name === rule),
    level: LEVELS[severity],
    message: messageOf(plainLines(finding).join("\n")),
    locations: [{ ...(fault && locationOf(fault)), logicalLocations }],
    relatedLocations: evidence.map((item, id) => ({ id, ...locationOf(item), message: messageOf(item.role) })),
    partialFingerprints: { "findingIdentity/v1": createHash("sha256").update(identity).digest("hex") },
    properties,
  };
}

export function renderSarif({ findings, coverage }: Report): Iterable<string> {
  const rules = RULES.map(({ name, summary }) => ({
    id: name,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: `Run: tflog-scan explain ${name}` },
  }));
  const toolExecutionNotifications = coverage.notes.map(
    ({ code, message, file, line }): Sarif.Notification => ({
      level: "note",
      message: messageOf(printable(message)),
      locations: file && line ? [locationOf({ file, line })] : undefined,
      properties: { code },
    }),
  );
  const run: Sarif.Run = {
    tool: { driver: { name: "tflog-scan", version: packageVersion(), rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
  };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ ...run, results: LIST }],
  };
  return jsonWithList(log, findings, resultOf);
}
