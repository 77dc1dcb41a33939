// The benchmark's main inputs. The same seed gives the same bytes, and no name, id or request comes twice.
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { PROVIDERS } from "./providers.mjs";
import { Random } from "./random.mjs";
import { resourceOf, typesOf } from "./resources.mjs";
import { Terraform } from "./terraform.mjs";

/** Of ten resources, these many change. */
const ACTIONS = ["Create", "Create", "Update", "Update", "Delete", ...Array(5)];
const FAULTS = ["not-sent", "sent-wrong", "api-changed"];

function resourcesOf(types, actions, count, random) {
  return Array.from({ length: count }, () => resourceOf(random.pick(types), random.pick(actions), random));
}

/**
 * Writes applies of `size` resources each until the file has `megabytes`. One update in each has a fault, of which
 * Terraform does not warn. Returns what a scan must find.
 */
export function writeApplies(path, megabytes, { seed = 1, size = 500 } = {}) {
  const random = new Random(seed);
  const types = PROVIDERS.flatMap((provider) => typesOf(provider, random));
  const terraform = new Terraform(random);
  const truth = { faults: [], changes: 0 };
  writeFileSync(path, "");
  while (statSync(path).size < megabytes * 1e6) {
    const resources = resourcesOf(types, ACTIONS, size, random);
    const faulty = random.pick(resources.filter(({ action }) => action === "Update"));
    faulty.fault = FAULTS[truth.faults.length % FAULTS.length];
    truth.faults.push(`${faulty.address} timeout_seconds ${faulty.fault}`);
    truth.changes += resources.filter(({ action }) => action).length;
    terraform.run(resources);
    appendFileSync(path, terraform.text);
    terraform.text = "";
  }
  return truth;
}

/**
 * Writes one plan at DEBUG that refreshes `count` resources. Another `seed` gives the same resources with other
 * request ids, and their requests in another order.
 */
export function writeRefreshes(path, count, seed = 1) {
  const random = new Random(1);
  const types = PROVIDERS.flatMap((provider) => typesOf(provider, random));
  const resources = resourcesOf(types, [undefined], count, random);
  const terraform = new Terraform(new Random(seed + 1), false);
  terraform.run(resources);
  writeFileSync(path, terraform.text);
  return path;
}

/** Throws unless a scan's JSON report has exactly the faults, and has followed nearly all the other values. */
export function checkReport({ findings, coverage }, { faults, changes }) {
  const found = findings.map(({ address, attribute, cause }) => `${address} ${attribute} ${cause}`);
  const wrong = [
    ...faults.filter((fault) => !found.includes(fault)).map((fault) => `missed ${fault}`),
    ...found.filter((finding) => !faults.includes(finding)).map((finding) => `made up ${finding}`),
  ];
  const { changed_resources: seen, confirmed_values: confirmed, planned_values: planned } = coverage;
  if (seen !== changes) wrong.push(`saw ${seen} of ${changes} changes`);
  if (planned < changes || confirmed < planned * 0.95) wrong.push(`confirmed ${confirmed} of ${planned} values`);
  if (wrong.length) throw new Error(`The scan is wrong:\n${wrong.join("\n")}`);
  return `found the ${faults.length} faults in ${changes} changes, and confirmed ${confirmed} of ${planned} values`;
}
