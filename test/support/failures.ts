import { test } from "uvu";
import * as assert from "uvu/assert";
import { ADDRESS, boxed, Log } from "./logs.js";
import { scanText } from "./scan.js";

export const started = (action = "Create") => new Log().begin().apply(ADDRESS, action);

/** Adds core's entry for an error of a vertex. */
export const failed = (log, summary, vertex = ADDRESS) =>
  log.entry("ERROR", `vertex ${JSON.stringify(vertex)} error: ${summary}`);

/** Adds the provider's entry for an error that it returns. */
export const returned = (log, summary, detail, type = "acme_widget") =>
  log.plugin(
    `Response contains error diagnostic: diagnostic_summary="${summary}" diagnostic_detail="${detail}" tf_resource_type=${type} tf_rpc=ApplyResourceChange timestamp=2025-01-01T00:00:00.000Z`,
  );

/** The console's box for an error of a resource. */
export const printed = (summary, detail = [], address = ADDRESS) => boxed(summary, `  with ${address},`, "", ...detail);

/** A log of Terraform 0.13, from its entries without their time. */
export const oldLog = (...entries) =>
  ["[INFO] Terraform version: 0.13.7", ...entries]
    .map((text) => (text.startsWith("[") ? `2021/01/01 00:00:00 ${text}\n` : `${text}\n`))
    .join("");

export const trace = (frame, message = "panic: nil map", from = "example.test/acme") => [
  message,
  "",
  "goroutine 9 [running]:",
  "runtime.gopanic(0x1)",
  "\t/go/src/runtime/panic.go:9 +0x1",
  `${from}.${frame}(0x0)`,
  "\t/src/acme/api.go:41 +0x2",
];

/**
 * Makes a test of each `[name, log, findings, options]`. Only the keys given are compared. A pattern is matched with
 * the value's text, and `lines` stands for the evidence as "role:line".
 */
export function testFindings(cases) {
  for (const [name, log, expected, options] of cases) {
    test(name, async () => {
      const { findings } = await scanText(log, options);
      const compared = findings.map((finding, index) => {
        const whole = { ...finding, lines: finding.evidence.map(({ role, line }) => `${role}:${line}`) };
        const keys = Object.entries(expected[index] ?? finding).map(([key, wanted]) => {
          const value = JSON.parse(JSON.stringify([whole[key]]))[0] ?? undefined;
          return [key, wanted instanceof RegExp && wanted.test([value].flat().join("\n")) ? wanted : value];
        });
        return Object.fromEntries(keys);
      });
      assert.equal(compared, expected);
    });
  }
}
