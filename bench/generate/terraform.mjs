// What `TF_LOG=TRACE terraform apply 2>&1` writes, for resources that are worked on ten at a time.
import { PROVIDERS, withFields } from "./providers.mjs";
import { planText } from "./resources.mjs";

const PARALLELISM = 10;
const TRANSFORMS = ["Config", "Diff", "AttachState", "Provider", "Reference", "TransitiveReduction"];
const RPC_STEPS = ["Received request", "Calling downstream", "Called downstream", "Served request"];
const TOLERATED = [
  "but we are tolerating it because it is using the legacy plugin SDK.",
  "    The following problems may be the cause of any confusing errors from downstream operations:",
].join("\n");
const VERBS = {
  Create: ["Creating", "Creation"],
  Update: ["Modifying", "Modifications"],
  Delete: ["Destroying", "Destruction"],
};

const sourceOf = ({ name }) => `registry.example.com/demo/${name}`;
const binaryOf = ({ name }) => `terraform-provider-${name}_v5.1.0`;
const pathOf = (provider) => `.terraform/providers/${sourceOf(provider)}/5.1.0/linux_amd64/${binaryOf(provider)}`;

/** What a resource's fault makes of its `timeout_seconds`, on the way out and on the way back. */
function withFault({ fault, prior, planned }) {
  if (!fault) return { sent: planned, kept: planned };
  const { timeout_seconds: asked, ...rest } = planned;
  if (fault === "api-changed") return { sent: planned, kept: { ...rest, timeout_seconds: asked + 77 } };
  return { sent: fault === "not-sent" ? rest : prior, kept: prior };
}

export class Terraform {
  time = Date.parse("2025-01-01");
  /** The text that has been written and not yet taken. */
  text = "";

  /** Without `tracing`, the level is DEBUG. */
  constructor(random, tracing = true) {
    this.random = random;
    this.tracing = tracing;
  }

  /** Refreshes and plans the resources, and applies the changes if there are any. */
  run(resources) {
    const changes = resources.filter(({ action }) => action);
    this.log("INFO", "Terraform version: 1.9.8");
    this.walk("Plan", resources, (resource) => this.plan(resource));
    if (!changes.length) return this.print("No changes. Your infrastructure matches the configuration.");
    const count = (kind) => changes.filter(({ action }) => action === kind).length;
    const [added, changed, destroyed] = Object.keys(VERBS).map(count);
    this.print("Terraform will perform the following actions:\n");
    this.print(changes.flatMap(planText).join("\n"));
    this.print(`Plan: ${added} to add, ${changed} to change, ${destroyed} to destroy.`);
    this.walk("Apply", changes, (resource) => this.apply(resource));
    this.print(`\nApply complete! Resources: ${added} added, ${changed} changed, ${destroyed} destroyed.`);
  }

  print(line) {
    this.text += `${line}\n`;
  }

  get stamp() {
    if (this.stamped?.time !== this.time) this.stamped = { time: this.time, text: new Date(this.time).toISOString() };
    return this.stamped.text;
  }

  log(level, message) {
    if (level !== "TRACE" || this.tracing) this.print(`${this.stamp} ${`[${level}]`.padEnd(7)} ${message}`);
  }

  relay(provider, level, { entry, title, lines }) {
    const name = `provider.${binaryOf(provider)}`;
    if (entry) return this.log(level, `${name}: ${entry} timestamp=${this.stamp}`);
    this.log(level, `${name}: ${this.stamp.slice(0, 19).replaceAll("-", "/").replace("T", " ")} [DEBUG] ${title}`);
    for (const line of lines) this.log(level, line ? `${name}: ${line}` : name);
  }

  /** `work` gives a resource's steps, which yield the milliseconds that they wait. */
  walk(phase, resources, work) {
    const node = `*terraform.Node${phase === "Plan" ? "Plannable" : "Applyable"}ResourceInstance`;
    for (const transform of TRANSFORMS) {
      const graph = resources.map(({ address }) => `\n  ${address} - ${node}`).join("");
      this.log(
        "TRACE",
        `Completed graph transform *terraform.${transform}Transformer with new graph:${graph}\n  ------`,
      );
      for (const { address } of resources) this.log("TRACE", `${transform}Transformer: visiting ${address} (${node})`);
    }
    this.log("DEBUG", `Starting graph walk: walk${phase}`);
    for (const path of PROVIDERS.map(pathOf)) {
      this.log("DEBUG", `provider: starting plugin: path=${path} args=["${path}"]`);
      this.log("DEBUG", `provider: plugin started: path=${path} pid=${this.random.below(30_000)}`);
      this.log("DEBUG", "provider: using plugin: version=5");
    }
    const waiting = resources.toReversed();
    const running = [];
    while (waiting.length || running.length) {
      while (waiting.length && running.length < PARALLELISM)
        running.push({ steps: this.visit(waiting.pop(), node, work), at: this.time });
      running.sort((one, other) => one.at - other.at);
      const [next] = running;
      this.time = next.at;
      const { done, value: wait } = next.steps.next();
      if (done) running.shift();
      else next.at += wait;
    }
    for (const provider of PROVIDERS) this.log("INFO", `provider: plugin process exited: plugin=${pathOf(provider)}`);
  }

  *visit(resource, node, work) {
    const { address } = resource;
    const vertex = JSON.stringify(address);
    this.log("DEBUG", `ReferenceTransformer: ${vertex} references: []`);
    this.log("TRACE", `vertex ${vertex}: starting visit (${node})`);
    this.log("TRACE", `readResourceInstanceState: reading state for ${address}`);
    yield* work(resource);
    this.log("TRACE", `NodeAbstractResouceInstance.writeResourceInstanceState to workingState for ${address}`);
    this.log("TRACE", `vertex ${vertex}: visit complete`);
  }

  /** One call from Terraform to the provider, which makes the given requests. */
  *rpc(resource, name, requests = []) {
    const { random } = this;
    const { provider } = resource.type;
    const ids = {
      tf_rpc: name,
      tf_req_id: random.uuid(),
      tf_resource_type: resource.type.name,
      tf_provider_addr: sourceOf(provider),
    };
    const caller = "github.com/hashicorp/terraform-plugin-go@v0.26.0/tfprotov5/tf5server/server.go:853";
    const fields = withFields("", { ...ids, "@caller": caller, "@module": "sdk.proto", tf_proto_version: 5.8 }, random);
    this.log("TRACE", `terraform.contextPlugins: Schema for provider "${sourceOf(provider)}" is in the global cache`);
    this.log("TRACE", `GRPCProvider: ${name}`);
    for (const step of RPC_STEPS.slice(0, 2)) this.relay(provider, "TRACE", { entry: step + fields });
    for (const [verb, sent, values] of requests) {
      const returned = values && { ...values, id: resource.id, created_at: this.stamp, status: "READY" };
      for (const step of provider.call(resource, verb, sent, returned, ids, random)) {
        if (typeof step === "number") yield step;
        else this.relay(provider, "DEBUG", step);
      }
    }
    for (const step of RPC_STEPS.slice(2)) this.relay(provider, "TRACE", { entry: step + fields });
    yield 1 + random.below(5);
  }

  warn({ type, address }, what, problem) {
    if (!type.provider.legacy) return;
    this.log("WARN", `Provider "${sourceOf(type.provider)}" produced an ${what} for ${address}, ${TOLERATED}`);
    this.print(`      - ${problem}`);
  }

  *plan(resource) {
    const { address, id, prior, planned } = resource;
    this.log("TRACE", `NodeAbstractResourceInstance.refresh for ${address}`);
    if (prior) {
      this.print(`${address}: Refreshing state... [id=${id}]`);
      yield* this.rpc(resource, "ReadResource", [["Read", undefined, prior]]);
    } else this.log("DEBUG", `refresh: ${address}: no state, so not refreshing`);
    if (!planned) return;
    yield* this.rpc(resource, "ValidateResourceTypeConfig");
    yield* this.rpc(resource, "PlanResourceChange");
    this.warn(resource, "invalid plan", ".force_destroy: planned value cty.False for a non-computed attribute");
  }

  *apply(resource) {
    const { address, action, id, planned } = resource;
    const [doing, done] = VERBS[action];
    const started = this.time;
    if (planned) yield* this.rpc(resource, "PlanResourceChange");
    this.print(`${address}: ${doing}...${action === "Create" ? "" : ` [id=${id}]`}`);
    this.log("INFO", `Starting apply for ${address}`);
    this.log("DEBUG", `${address}: applying the planned ${action} change`);
    const { sent, kept } = planned ? withFault(resource) : {};
    const reads = Array.from({ length: planned ? 1 + this.random.below(2) : 0 }, () => ["Read", undefined, kept]);
    yield* this.rpc(resource, "ApplyResourceChange", [[action, sent, kept], ...reads]);
    if (action === "Create") this.warn(resource, "unexpected new value", ".archived: was null, but now cty.False");
    const seconds = Math.round((this.time - started) / 1000);
    this.print(`${address}: ${done} complete after ${seconds}s${planned ? ` [id=${id}]` : ""}`);
  }
}
