import { parentTypesOf } from "../../model/address.js";
import type { Action, PlannedChange } from "../../model/change.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import type { Moment } from "../../model/position.js";
import { type Json, type JsonObject, objectOf, stringOf, UNLOGGED, type Value } from "../../model/value.js";
import type { Sink } from "../sink.js";
import { bridgeAssertion } from "./assertion.js";
import { PulumiCommand } from "./command.js";
import type { PulumiResources } from "./resources.js";
import { changedDefaultAt, fromProperty, parsePropertyPath } from "./values.js";

const PROVIDER = "/pulumirpc.ResourceProvider/";
const RUN_METHOD = "/pulumirpc.LanguageRuntime/Run";
/** The engine makes this call before each preview and update. One log may contain several commands. */
const COMMAND_START = /^\/pulumirpc\.LanguageRuntime\/GetRequired(?:Plugins|Packages)$/;
/** The error of a call that was in flight when the engine closed the connection. A provider that dies gives `EOF`. */
const CLOSED_BY_ENGINE = /^rpc error: code = (?:Canceled |Unavailable .*use of closed network connection$)/;

function stringsOf(json: Json | undefined): string[] {
  return Array.isArray(json) ? json.filter((item) => typeof item === "string") : [];
}

function diagnosticOf(text: string, address: string | undefined, at: Moment): Diagnostic {
  const message = text
    .replace(/^rpc error: code = \w+ desc = /, "")
    .replace(/^1 error occurred:\s+\* /, "")
    .trim();
  const [summary = "", ...detail] = message.split("\n");
  return bridgeAssertion(message, at) ?? { summary, detail: detail.join("\n"), address, source: "console", at };
}

interface GrpcCall {
  urn: string;
  request: JsonObject;
  response: JsonObject;
  at: Moment;
}

/** Converts the records of `PULUMI_DEBUG_GRPC` to the same events that Terraform logs produce. */
export class GrpcReader {
  /** Replacements are held until the end of the log, because a component is logged after the resources it created. */
  private readonly replacements = new Map<string, PlannedChange>();
  private readonly inputsOfType = new Map<string, Value[]>();
  private readonly customTypes = new Set<string>();
  private readonly command: PulumiCommand;
  private started = false;

  constructor(
    private readonly sink: Sink,
    private readonly resources: PulumiResources,
  ) {
    this.command = new PulumiCommand(sink);
  }

  read(record: JsonObject, at: Moment): void {
    const method = stringOf(record.method) ?? "";
    const [request, response] = [objectOf(record.request), objectOf(record.response)];
    if (!this.started) this.sink.emit({ type: "run-start", tool: "Pulumi", at });
    this.started = true;
    // These two fields list the names of secrets, not their values.
    const { additionalSecretOutputs: _outputs, configSecretKeys: _keys, ...values } = request;
    this.sink.secrets.inValue(fromProperty([values, response]));
    if (method.endsWith("/RegisterResource")) this.register(request);
    // Newer versions write each call twice: when it starts, and with its response.
    if (record.progress === "request_started") return;
    if (method.endsWith("/RegisterResource")) this.command.registrationEnded(response);
    else if (method === RUN_METHOD && record.response) this.command.programEnded(response, at);
    else if (COMMAND_START.test(method)) this.command.start();
    if (!method.startsWith(PROVIDER)) return;
    const urn = stringOf(request.urn);
    if (urn) this.resources.add(urn);
    const call = { urn: urn ?? "", request, response, at };
    const name = method.slice(PROVIDER.length);
    const errors = [...stringsOf(record.errors), ...this.failuresOf(response)];
    if (name === "GetPluginInfo") this.plugin(objectOf(record.metadata), response, at);
    else if (urn && name === "Diff") this.diff(call);
    else if (urn && name === "Read") this.import(call);
    else if (urn && (name === "Create" || name === "Update" || name === "Delete") && !request.preview) {
      this.apply(name, call, errors.length > 0);
    }
    for (const error of errors) this.error(name, error, urn, at);
  }

  flush(): void {
    this.command.end();
    for (const change of this.replacements.values()) {
      const type = parentTypesOf(change.address).findLast((parent) => !this.customTypes.has(parent));
      const items = this.inputsOfType.get(type ?? "");
      if (type) change.component = { type, inputs: items ? { kind: "list", items } : UNLOGGED };
      this.sink.emit({ type: "planned", change });
    }
    this.replacements.clear();
  }

  private failuresOf(response: JsonObject): string[] {
    const failures = Array.isArray(response.failures) ? response.failures.map(objectOf) : [];
    return failures.map(({ property, reason }) => [property, reason].filter(Boolean).join(": "));
  }

  private register(request: JsonObject): void {
    const type = stringOf(request.type) ?? "";
    if (request.custom) this.customTypes.add(type);
    else
      this.inputsOfType.set(type, [...(this.inputsOfType.get(type) ?? []).slice(-100), fromProperty(request.object)]);
  }

  private plugin(metadata: JsonObject, response: JsonObject, at: Moment): void {
    const provider = stringOf(metadata.name);
    if (!provider) return;
    const version = stringOf(response.version)?.replace(/^v/, "");
    this.sink.emit({ type: "plugin-start", provider, source: provider, version, at });
    // This log never shows a plugin's exit. Emit one here, or the running plugin would suggest a truncated log.
    this.sink.emit({ type: "plugin-exit", provider, at });
  }

  private changeOf(action: Action, { urn, request, at }: GrpcCall): PlannedChange {
    const prior = action === "Create" ? null : fromProperty(request.oldInputs ?? request.olds);
    const planned = action === "Delete" ? null : fromProperty(request.news ?? request.properties);
    return {
      address: urn,
      action,
      prior,
      planned,
      replacePaths: [],
      source: "pulumi",
      at: { file: at.file, line: at.line },
    };
  }

  private diff(call: GrpcCall): void {
    const detailed = Object.entries(objectOf(call.response.detailedDiff))
      .filter(([, diff]) => stringOf(objectOf(diff).kind)?.endsWith("_REPLACE"))
      .map(([path]) => path);
    const replaces = [...stringsOf(call.response.replaces), ...detailed].filter((path) => path !== "__meta");
    if (replaces.length) {
      const replacePaths = [...new Set(replaces)].map(parsePropertyPath);
      const changedDefaults = replacePaths.flatMap((path) => changedDefaultAt(path, call.request) ?? []);
      const change = { ...this.changeOf("Replace", call), replacePaths, changedDefaults };
      if (!this.replacements.has(call.urn)) this.replacements.set(call.urn, change);
    } else if (call.response.changes === "DIFF_SOME") {
      this.sink.emit({ type: "planned", change: this.changeOf("Update", call) });
    }
  }

  private import(call: GrpcCall): void {
    // A refresh sends the existing state, whereas an import has no state to send.
    if (Object.keys(objectOf(call.request.properties)).length || !call.response.inputs) return;
    const imported = fromProperty(call.response.inputs);
    this.resources.addImport(call.urn, imported);
    this.sink.emit({ type: "planned", change: { ...this.changeOf("Read", call), imported } });
  }

  private apply(action: "Create" | "Update" | "Delete", call: GrpcCall, failed: boolean): void {
    const { urn: address, request, response, at } = call;
    const stored = failed || !response.properties ? undefined : fromProperty(response.properties);
    const id = stringOf(response.id ?? request.id);
    this.sink.emit({ type: "planned", change: { ...this.changeOf(action, call), stored } });
    this.sink.emit({ type: "apply-start", address, action, id, logged: false, at });
    if (!failed) this.sink.emit({ type: "apply-end", address, action, id, at });
  }

  private error(call: string, text: string, address: string | undefined, at: Moment): void {
    if (call === "Cancel" || /Unimplemented|not yet implemented/.test(text)) return;
    if (call !== "Invoke" && call !== "Configure") this.command.fail(diagnosticOf(text, address, at));
    else if (!CLOSED_BY_ENGINE.test(text)) this.command.hold(call, diagnosticOf(text, address, at));
  }
}
