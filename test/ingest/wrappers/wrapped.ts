import { gzipSync } from "node:zlib";
import * as assert from "uvu/assert";
import { textOf } from "../../support/samples.js";
import { scanText } from "../../support/scan.js";

export const eachLine = (change) => (text) => text.replace(/\n$/, "").split("\n").map(change).join("\n").concat("\n");
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const ENTRY = /^(?:\x1b\[0m)*\d{4}-\d\d-\d\dT(\d\d:\d\d:\d\d\.\d{3})\S* \[(\w+)\] +(.*)/s;

export function throughTerragrunt(line, unit = "app") {
  const [, time, level, message] = ENTRY.exec(line) ?? [];
  if (time) return `\x1b[90m${time}\x1b[0m ${level.padEnd(6)} [${unit}] terraform: TF_LOG: ${message}`;
  return `00:00:00.000 STDERR [${unit}] terraform: ${line}`;
}

/** Every wrapper preserves the number of lines, so evidence must keep its line numbers. */
const WRAPPERS = {
  CRLF: eachLine((line) => `${line}\r`),
  BOM: (text) => `\ufeff${text}`,
  "UTF-16 LE with CRLF": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "UTF-16 BE": (text) => utf16(text).swap16(),
  gzip: gzipSync,
  "GitHub Actions and Azure DevOps": eachLine((line) => `2025-03-18T06:12:44.0032170Z ${line}`),
  "gh run view": eachLine((line) => `deploy\tTerraform apply\t2025-03-18T06:12:44.0032170Z ${line}`),
  "GitLab CI": eachLine((line) => `2025-03-18T06:12:44.003217Z 01O ${line}\x1b[0K`),
  Jenkins: eachLine((line) => `[2025-03-18T06:12:44.003Z] ${line}`),
  "Jenkins' clock": eachLine((line) => `06:12:44  ${line}`),
  "docker compose": eachLine((line) => `\x1b[36minfra-1  | \x1b[0m${line}`),
  kubectl: eachLine((line) => `[pod/runner-0/terraform] 2025-03-18T06:12:44.003217001Z ${line}`),
  "a Markdown quote": eachLine((line) => `> ${line}`),
  "older Terragrunt": eachLine((line) => `[/infra/app] ${line}`),
  "blanks at line ends": eachLine((line) => `${line.replace(/\r$/, "")}  `),
  "non-breaking spaces": eachLine((line) =>
    line.length < 5000 ? line.replace(/^ +|(?<=\]) +/g, (spaces) => "\u00a0".repeat(spaces.length)) : line,
  ),
  "mangled boxes": (text) => text.replaceAll("╷", "â•·").replaceAll("│", "â”‚").replaceAll("╵", "â•µ"),
  Terragrunt: eachLine((line) => throughTerragrunt(line)),
};

/** Samples that were recorded inside a wrapper. They get only the wrappers that can realistically surround that one. */
const WRAPPED =
  /terragrunt|azure-devops|github-actions|set-element-quoted|test-refresh|gitlab-sections|compose|kubectl/;
const OUTERMOST = /CRLF|BOM|UTF|gzip|Markdown|mangled/;

export async function resultOf(texts, options, chunkSize = undefined) {
  const { findings, exchanges } = await scanText(texts, options, chunkSize);
  return {
    findings: findings.map(({ unit, ...finding }) => finding),
    requests: exchanges.map(({ line, method, path, status, address }) => [line, method, path, status, address]),
  };
}

export const WRAPPER_NAMES = Object.keys(WRAPPERS);

/** Checks that a sample gives the same findings and requests, on the same lines, in each of these wrappers. */
export async function assertSameIn(wrappers, { name, paths, options }) {
  const texts = paths.map(textOf);
  const clean = await resultOf(texts, options);
  for (const wrapper of wrappers) {
    if (WRAPPED.test(name) && !OUTERMOST.test(wrapper) && /terragrunt/.test(name) === (wrapper === "Terragrunt"))
      continue;
    if (wrapper === "Terragrunt" && (WRAPPED.test(name) || name.startsWith("pulumi"))) continue;
    assert.equal(
      await resultOf(
        texts.map((text) => WRAPPERS[wrapper](text)),
        options,
      ),
      clean,
      wrapper,
    );
  }
}
