import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { RULES, ruleNamed } from "../detectors/index.js";
import type { Note } from "../model/coverage.js";
import type { Finding, Severity } from "../model/finding.js";
import type { Position } from "../model/position.js";
import { counted } from "../model/text.js";
import { stringify } from "../model/value.js";
import type { Redacted } from "../redact/redactor.js";
import { packageVersion } from "../scan/package.js";
import type { Report } from "../scan/scan.js";
import { faultOf, plainLines } from "./finding-plain.js";
import { jsonWithList, LIST_PLACEHOLDER } from "./json-list.js";
import { clipEnd } from "./layout.js";
import { printable } from "./printable.js";
import { GAVE_UP_NOTE, Repository } from "./sources/repository.js";

const SARIF_LEVELS: Record<Severity, Sarif.Result.level> = { error: "error", warning: "warning", info: "note" };
/** GitHub code scanning shows this many results per run and locations per result, and rejects a file with many more. */
const SHOWN_RESULTS = 5_000;
const SHOWN_LOCATIONS = 100;
/**
 * A longer property is omitted, and is available in the JSON report. The message shows the part of a value that
 * differs.
 */
const LONGEST_PROPERTY = 2_000;

/** In a SARIF message, braces are placeholders unless doubled, and `[text](target)` is a link. */
function sarifMessageOf(text: string): Sarif.Message {
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

/** Code scanning needs paths relative to the repository root. */
function locationOf(path: string | undefined, { file, line }: Position): Sarif.Location {
  const uri = path?.split("/").map(encodeURIComponent).join("/") ?? pathToFileURL(file).href;
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}

function propertiesOf({ rule, severity, message, advice, evidence, details, ...all }: Finding): Sarif.PropertyBag {
  const entries = Object.entries(all).filter(([, value]) => value !== undefined);
  const omitted = entries.filter(([, value]) => stringify(value).length > LONGEST_PROPERTY).map(([key]) => key);
  if (evidence.length > SHOWN_LOCATIONS) omitted.push("evidence");
  const kept = Object.fromEntries(entries.filter(([key]) => !omitted.includes(key)));
  return omitted.length ? { ...kept, omitted } : kept;
}

/** Identifies a result across runs. Line numbers are left out, because they differ in every log. */
function sarifIdentityOf({ unit, rule, address, field, attribute = field, message }: Finding): string {
  const identity = JSON.stringify([
    unit,
    rule,
    address,
    attribute,
    ruleNamed(rule)?.isKnownByMessage || !address ? message : "",
  ]);
  return createHash("sha256").update(identity).digest("hex");
}

/**
 * `seen` counts the results of each identity so far, because code scanning merges results with the same fingerprint.
 */
function resultOf(finding: Redacted<Finding>, repository: Repository, seen: Map<string, number>): Sarif.Result {
  const { rule, severity, address, evidence } = finding;
  const inLog = (at: Position): Sarif.Location => locationOf(repository.pathOf(at.file), at);
  const [declared, fault] = [repository.locate(finding), faultOf(finding)];
  const place = declared ? locationOf(declared.file, declared) : fault && inLog(fault);
  const logicalLocations = address
    ? [{ fullyQualifiedName: clipEnd(address, LONGEST_PROPERTY), kind: "resource" }]
    : undefined;
  const identity = sarifIdentityOf(finding);
  const count = (seen.get(identity) ?? 0) + 1;
  seen.set(identity, count);
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ name }) => name === rule),
    level: SARIF_LEVELS[severity],
    message: sarifMessageOf(plainLines(finding).join("\n")),
    locations: [{ ...place, logicalLocations }],
    relatedLocations: evidence
      .slice(0, SHOWN_LOCATIONS)
      .map((item, id) => ({ id, ...inLog(item), message: sarifMessageOf(item.role) })),
    partialFingerprints: {
      primaryLocationLineHash: `${identity.slice(0, 16)}:${count}`,
      "findingIdentity/v1": identity,
    },
    properties: propertiesOf(finding),
  };
}

export function renderSarif({ findings, coverage }: Report): Iterable<string> {
  const rules = RULES.map(({ name, summary }) => ({
    id: name,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: `Run: tflog-scan explain ${name}` },
  }));
  const repository = new Repository();
  const seen = new Map<string, number>();
  const results = findings.slice(0, SHOWN_RESULTS).map((finding) => resultOf(finding, repository, seen));
  const cut = findings.length - results.length;
  const limits = [
    ...(cut
      ? [
          `${counted(cut, "finding")} left out, because code scanning shows at most ${SHOWN_RESULTS} results. Use --format json to list all findings.`,
        ]
      : []),
    ...(repository.gaveUp ? [GAVE_UP_NOTE] : []),
  ];
  const notes: Note[] = [...coverage.notes, ...limits.map((message): Note => ({ code: "limit", message }))];
  const toolExecutionNotifications = notes.map(
    ({ code, message, file, line }): Sarif.Notification => ({
      level: "note",
      message: sarifMessageOf(printable(message)),
      locations: file && line ? [locationOf(repository.pathOf(file), { file, line })] : undefined,
      properties: { code },
    }),
  );
  const run: Sarif.Run = {
    tool: { driver: { name: "tflog-scan", version: packageVersion(), rules } },
    properties: { verdict: coverage.verdict },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
  };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ ...run, results: LIST_PLACEHOLDER }],
  };
  return jsonWithList(log, results, (result) => result);
}
