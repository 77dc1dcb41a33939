import { ADDRESS, Log, PATH } from "./logs.js";

/** One resource of a printed plan, whose `lines` are the ones that change. */
export function printed(lines, { address = ADDRESS, phrase = "will be updated in-place", id = "w1" } = {}) {
  const body = [`  id = "${id}"`, ...lines].map((line) => `      ${line}`);
  return [`  # ${address} ${phrase}`, `  ~ resource "${address.replace(".", '" "')}" {`, ...body, "    }"];
}

/** The log of a plan: a refresh that reads `returned` and warns of `drift`, the `others` refreshed, and the plan's `lines`. */
export function planLog({ lines, returned, drift, others = {}, phrase, start = "2025-01-02T00:00:00Z" }) {
  const log = new Log(start).begin().entry("DEBUG", "Starting graph walk: walkPlan");
  log.console(`${ADDRESS}: Refreshing state... [id=w1]`);
  if (returned) log.request("GET", PATH).response(200, { name: "w1", ...returned });
  if (drift) {
    log.entry(
      "WARN",
      `Provider "example.test/acme/acme" produced an unexpected new value for ${ADDRESS} during refresh.`,
    );
    log.console(...drift.map((problem) => `      - ${problem}`));
  }
  for (const [address, id] of Object.entries(others)) log.console(`${address}: Refreshing state... [id=${id}]`);
  return log.end().console("Terraform will perform the following actions:", ...printed(lines, { phrase })).text;
}

/** The log of the apply before it. Without `lines` it is a create whose plan sets nothing else. */
export function applyLog({ lines, sent, returned, problems, start }) {
  const log = new Log(start).begin();
  const block = lines
    ? printed(lines)
    : [`  # ${ADDRESS} will be created`, '  + resource "acme_widget" "main" {', '      + name = "w1"', "    }"];
  log.console("Terraform will perform the following actions:", ...block).apply(ADDRESS, lines ? "Update" : "Create");
  if (sent)
    log
      .request("PUT", PATH, sent)
      .response(204)
      .request("GET", PATH)
      .response(200, { name: "w1", ...returned });
  if (problems) log.warn(problems);
  return log
    .console(`${ADDRESS}: ${lines ? "Modifications" : "Creation"} complete after 1s [id=w1]`)
    .end()
    .console("Apply complete!").text;
}
