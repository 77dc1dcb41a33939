import type { Token } from "stream-json/core/parser.js";
import { ExactAssembler, parseJson } from "../../api/body/json.js";
import { fromJson, isJsonObject, type Json, type JsonObject, objectOf, textOf, type Value } from "../../model/value.js";
import { jsonMemberAt } from "../plan/json-change.js";
import { findConfiguredSecrets } from "../plan/json-configuration.js";
import type { SecretFinder } from "./finder.js";

/** The lists and maps whose elements carry sensitivity marks. Plans can be huge, so each element is parsed alone. */
const COLLECTIONS = new Set([
  "resources",
  "resource_changes",
  "resource_drift",
  "deferred_changes",
  "action_invocations",
  "outputs",
  "output_changes",
]);
/** Pairs of keys: that of a value, and that of the tree that marks its sensitive parts. */
const MARKED_BY = [
  ["values", "sensitive_values"],
  ["before", "before_sensitive"],
  ["after", "after_sensitive"],
  ["config_values", "config_sensitive"],
  ["value", "sensitive"],
] as const;

function sensitive(json: Json | undefined): Value {
  return { kind: "sensitive", value: fromJson(json ?? null) };
}

/**
 * Finds the values that a JSON plan or state marks as sensitive in resources, data sources, outputs and variables.
 * Reads state files and the output of `show -json` and `output -json`.
 */
export class DocumentMarks {
  /** The key of each object or list that is currently open. */
  private readonly path: string[] = [];
  private key = "";
  private assembler: ExactAssembler | undefined;
  private readonly kept: JsonObject = {};

  constructor(
    private readonly finder: SecretFinder,
    /** The top-level members that the caller reads itself. */
    private readonly skipped: ReadonlySet<string> = new Set(),
  ) {}

  /** Whether the document has not started, or has ended. */
  get isClosed(): boolean {
    return !this.path.length;
  }

  consume(token: Token): void {
    const opens = token.name === "startObject" || token.name === "startArray";
    if (opens && !this.assembler && this.isWanted(token)) this.assembler = new ExactAssembler();
    if (this.assembler) {
      this.assembler.consume(token);
      if (!this.assembler.depth) this.finishElement();
    } else if (token.name === "keyValue") this.key = token.value;
    else if (opens) this.path.push(this.key);
    else if (token.name === "endObject" || token.name === "endArray") {
      this.path.pop();
      if (this.isClosed) this.end();
    }
    if (opens && !this.assembler) this.key = "";
  }

  /** Ends the document. If it is truncated, searches the part that was read. */
  end(): void {
    if (this.assembler) this.finishElement();
    findConfiguredSecrets(this.kept.configuration, this.kept.variables, this.finder);
  }

  private isWanted({ name }: Token): boolean {
    const { path, key } = this;
    if (!path.length || this.skipped.has(path[1] ?? key)) return false;
    // Any other top-level object is the configuration, the variables, or an output from `output -json`.
    if (path.length === 1) return name === "startObject" && !COLLECTIONS.has(key) && !/values$|^prior_state$/.test(key);
    return COLLECTIONS.has(path.at(-1) ?? "");
  }

  private finishElement(): void {
    const element = objectOf(this.assembler?.finish());
    this.assembler = undefined;
    if (this.path.length === 1 && /^(?:configuration|variables)$/.test(this.key)) this.kept[this.key] = element;
    this.inElement(element);
    this.key = "";
  }

  /** Searches one resource, change or output. */
  inElement(element: JsonObject): void {
    for (const [value, marks] of MARKED_BY) this.inMarked(element[value], element[marks], value);
    for (const inner of [element.change, element.resource_change]) if (isJsonObject(inner)) this.inElement(inner);
    for (const instance of Array.isArray(element.instances) ? element.instances : [])
      this.inInstance(objectOf(instance));
  }

  private inMarked(json: Json | undefined, marks: Json | undefined, name: string): void {
    if (marks === true) this.finder.inValue(sensitive(json), name);
    else if (Array.isArray(marks))
      for (const [index, mark] of marks.entries()) this.inMarked(jsonMemberAt(json, index), mark, name);
    else for (const [key, mark] of Object.entries(objectOf(marks))) this.inMarked(jsonMemberAt(json, key), mark, key);
  }

  /** A state file lists the paths of the sensitive attributes, as steps such as `{"type": "get_attr", "value": "a"}`. */
  private inInstance({ attributes, sensitive_attributes: paths }: JsonObject): void {
    for (const steps of Array.isArray(paths) ? paths : []) {
      if (!Array.isArray(steps)) continue;
      const keys = steps.map((step) => objectOf(step).value).map((key) => (isJsonObject(key) ? key.value : key));
      const value = keys.reduce<Json | undefined>((json, key) => jsonMemberAt(json, String(key)), attributes);
      this.finder.inValue(sensitive(value), textOf(keys.findLast((key) => typeof key === "string")));
    }
  }
}

/** Finds the sensitive values in a state that is the body of a backend request or response. */
export function findMarksIn(text: string, finder: SecretFinder): void {
  const { resources, outputs } = objectOf(parseJson(text).json);
  const marks = new DocumentMarks(finder);
  for (const element of [resources ?? [], Object.values(objectOf(outputs))].flat()) marks.inElement(objectOf(element));
}
