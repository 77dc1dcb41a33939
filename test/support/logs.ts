import { scanText } from "./scan.js";

const RULE = "-".repeat(53);
export const PLUGIN = "provider.terraform-provider-acme_v1.2.3";

export const ADDRESS = "acme_widget.main";
export const PATH = "/v1/widgets/w1";

/** Writes a log in the forms that Terraform 1.9 and an SDK provider use. */
export class Log {
  lines = [];
  time;

  constructor(start = "2025-01-01T00:00:00Z") {
    this.time = Date.parse(start);
  }

  entry(level, message) {
    this.time += 5;
    return this.console(`${new Date(this.time).toISOString()} ${`[${level}]`.padEnd(7)} ${message}`);
  }

  console(...lines) {
    this.lines.push(...lines);
    return this;
  }

  plugin(...messages) {
    for (const message of messages) this.entry("DEBUG", `${PLUGIN}: ${message}`);
    return this;
  }

  begin() {
    const path = ".terraform/providers/example.test/acme/acme/1.2.3/linux_amd64/terraform-provider-acme_v1.2.3";
    this.entry("INFO", "Terraform version: 1.9.8").entry("DEBUG", "Starting graph walk: walkApply");
    return this.entry("DEBUG", `provider: plugin started: path=${path} pid=7`);
  }

  end() {
    return this.entry("INFO", "provider: plugin process exited: plugin=terraform-provider-acme_v1.2.3 id=7");
  }

  apply(address = ADDRESS, action = "Update") {
    return this.entry("DEBUG", `${address}: applying the planned ${action} change`);
  }

  dump(kind, startLine, body) {
    const text = typeof body === "string" ? body : (JSON.stringify(body, null, 1) ?? "");
    const title = `[DEBUG] Acme API ${kind === "REQUEST" ? "Request" : "Response"} Details:`;
    return this.plugin(
      title,
      `---[ ${kind} ]-----`,
      startLine,
      "Content-Type: application/json",
      "",
      ...text.split("\n"),
      RULE,
    );
  }

  request(method, path, body = undefined) {
    return this.dump("REQUEST", `${method} ${path} HTTP/1.1`, body);
  }

  response(status, body = undefined) {
    return this.dump("RESPONSE", `HTTP/2.0 ${status} Status`, body);
  }

  warn(problems, address = ADDRESS) {
    this.entry(
      "WARN",
      `Provider "example.test/acme/acme" produced an unexpected new value for ${address}, but we are tolerating it because it is using the legacy plugin SDK.`,
    );
    this.console("    The following problems may be the cause of any confusing errors from downstream operations:");
    return this.console(...problems.map((problem) => `      - ${problem}`));
  }

  get text() {
    return `${this.lines.join("\n")}\n`;
  }
}

export function boxed(summary, ...detail) {
  return ["╷", `│ Error: ${summary}`, "│ ", ...detail.map((line) => `│ ${line}`), "╵", ""].join("\n");
}

export function planJson(...changes) {
  const resources = changes.map(({ address = ADDRESS, before = null, after, actions, ...marks }) => ({
    address,
    change: { actions: actions ?? [before ? "update" : "create"], before, after, ...marks },
  }));
  return JSON.stringify({ format_version: "1.2", resource_changes: resources });
}

/** The log of one change: a write of `sent`, a read of `returned`, and Terraform's `problems`. */
export function changeLog({ before, sent, returned, problems, query = "", start }) {
  const log = new Log(start).begin().apply(ADDRESS, before === null ? "Create" : "Update");
  if (sent) log.request("PUT", PATH + query, sent).response(204);
  if (returned) log.request("GET", PATH).response(200, returned);
  if (problems) log.warn(problems);
  return log.end().text;
}

/** Scans one change. It is a create if `before` is null, and has no plan if `after` is missing. */
export function scanChange(change, options = {}) {
  const { before, after } = change;
  const named = (state) => state && { name: "w1", ...state };
  const plan = after && planJson({ before: named(before), after: named(after) });
  return scanText(changeLog(change), { planJson: plan, ...options });
}
