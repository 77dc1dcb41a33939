import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../src/model/errors.js";
import { styleOf } from "../src/report/layout.js";
import { renderText } from "../src/report/text.js";
import { SAMPLES, textOf } from "./support/samples.js";
import { scanText } from "./support/scan.js";

/** `FUZZ=long npm test` tries many more mutations, and cuts at every line. */
const LONG = process.env.FUZZ === "long";
const SEED = Number(process.env.FUZZ_SEED ?? 4);

const MUTATIONS = {
  cut: (lines, at) => lines.splice(at),
  delete: (lines, at, other) => lines.splice(at, 1 + (other % 5)),
  repeat: (lines, at, other) => lines.splice(at, 0, ...lines.slice(at, at + 1 + (other % 20))),
  swap: (lines, at, other) => lines.splice(at, 1, ...lines.splice(other % lines.length, 1, lines[at] ?? "")),
  tear: (lines, at, other) => lines.splice(at, 1, (lines[at] ?? "").slice(0, other % 200)),
  flip: (lines, at, other) => {
    const bytes = Buffer.from(lines[at] || " ");
    bytes[other % bytes.length] ^= 1 << (other % 8);
    lines[at] = bytes.toString();
  },
};

const TEXTS = new Map(SAMPLES.map((one) => [one, one.paths.map(textOf)]));

async function findingsIn(texts, options) {
  const report = await scanText(texts, options);
  assert.ok([...renderText(report, styleOf(80, false))].length);
  return report.findings.filter(({ severity }) => severity !== "info");
}

test("a mutated sample gives a report or a clear refusal", async () => {
  const mutation = fc.tuple(
    fc.constantFrom(...Object.values(MUTATIONS)),
    fc.noBias(fc.nat(1e6)),
    fc.noBias(fc.nat(1e6)),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.noBias(fc.constantFrom(...SAMPLES)),
      fc.array(mutation, { minLength: 1, maxLength: 30, size: "max" }),
      async (one, mutations) => {
        const texts = TEXTS.get(one).map((text) => {
          const lines = text.split("\n");
          for (const [mutate, at, other] of mutations) if (lines.length) mutate(lines, at % lines.length, other);
          return lines.join("\n");
        });
        await findingsIn(texts, { ...one.options, all: true }).catch((error) => assert.instance(error, InputError));
      },
    ),
    { seed: SEED, numRuns: LONG ? 10_000 : 200 },
  );
});

for (const one of SAMPLES.filter(({ expected }) => !expected.findings.length)) {
  test(`cutting ${one.name} creates no finding`, async () => {
    const [first, ...others] = TEXTS.get(one);
    const lines = first.split("\n");
    const step = LONG ? 1 : Math.ceil(lines.length / 25);
    for (let end = lines.length; end > 0; end -= step) {
      const findings = await findingsIn([`${lines.slice(0, end).join("\n")}\n`, ...others], one.options).catch(
        (error) => {
          // Only the first lines of a CI job or a paste may show no tool yet.
          assert.ok(
            end < lines.length / 2 && error.message.includes("contains no Terraform, OpenTofu or Pulumi log"),
            `cut after line ${end}: ${error}`,
          );
          return [];
        },
      );
      assert.equal(findings, [], `cut after line ${end}`);
    }
  });
}

test.run();
