import { Ajv } from "ajv";
import { none } from "stream-chain/defs.js";
import type { Token } from "stream-json/core/parser.js";
import { ExactAssembler, tokenizer } from "../../api/body/json.js";
import { isDataSource, withoutKeys } from "../../model/address.js";
import { type OtherResource, otherResourceOf, type PlannedChange } from "../../model/change.js";
import { InputError, messageOf } from "../../model/errors.js";
import { type Json, objectOf, type Value } from "../../model/value.js";
import type { Source } from "../input/source.js";
import { openText, refuseBinary } from "../input/text.js";
import { DocumentMarks } from "../secrets/document-marks.js";
import type { SecretFinder } from "../secrets/finder.js";
import { RESOURCE_CHANGE_SCHEMA, type ResourceChange, readChange } from "./json-change.js";
import { configurationsIn, findConfiguredSecrets } from "./json-configuration.js";
import { type PlanStatus, PlanStatusReader, STATUS_LISTS } from "./json-status.js";
import { PREAMBLE } from "./sniff.js";

const PLAN_JSON_HINT = "Create a JSON plan with `terraform show -json PLANFILE > plan.json`.";
/** The top-level members that are parsed whole. The other members, which repeat the whole state, are skipped. */
const KEPT_MEMBERS = new Set(["configuration", "variables"]);

const STREAMED_LISTS = new Set(["resource_changes", "resource_drift", ...STATUS_LISTS]);
/** The members that this file searches for secrets. `DocumentMarks` skips them, to avoid parsing them twice. */
const SEARCHED_HERE = new Set([...KEPT_MEMBERS, "resource_changes", "resource_drift", "planned_values"]);

/** Extracts the relevant members from a JSON plan's token stream. */
class PlanMembers {
  readonly keys = new Set<string>();
  readonly kept = new Map<string, Json>();
  line = 1;
  /** The line of `"errored": true`. */
  erroredLine: number | undefined;
  private depth = 0;
  private key = "";
  private keyLine = 1;
  private building: { assembler: ExactAssembler; line: number } | undefined;

  constructor(
    private readonly marks: DocumentMarks,
    private readonly onChange: (json: Json, line: number, list: string) => void,
  ) {}

  get isWhole(): boolean {
    return this.depth === 0 && this.keys.size > 0;
  }

  consume(token: Token): void {
    this.marks.consume(token);
    const opens = token.name === "startObject" || token.name === "startArray";
    if (this.depth === 1 && token.name === "keyValue") {
      this.key = token.value;
      this.keyLine = this.line;
      this.keys.add(token.value);
    }
    if (this.depth === 1 && this.key === "errored" && token.name === "trueValue") this.erroredLine = this.keyLine;
    const wanted = this.depth === 2 ? STREAMED_LISTS.has(this.key) : this.depth === 1 && KEPT_MEMBERS.has(this.key);
    if (opens && wanted) this.building ??= { assembler: new ExactAssembler(), line: this.line };
    if (opens) this.depth++;
    else if (token.name === "endObject" || token.name === "endArray") this.depth--;
    if (!this.building) return;
    const { assembler, line } = this.building;
    assembler.consume(token);
    if (assembler.depth) return;
    this.building = undefined;
    if (KEPT_MEMBERS.has(this.key)) this.kept.set(this.key, assembler.finish());
    else this.onChange(assembler.finish(), line, this.key);
  }
}

async function readPlanMembers(source: Source, members: PlanMembers): Promise<void> {
  const tokenize = tokenizer();
  let empty = true;
  let isWrapped = false;
  try {
    for await (const text of openText(source) as AsyncIterable<string>) {
      if (empty) refuseBinary(source.name, text, "a plan's JSON");
      const preamble = empty && PREAMBLE.test(text);
      isWrapped ||= preamble;
      empty = false;
      for (const [index, line] of text.split("\n").entries()) {
        if (index) members.line++;
        if ((preamble && !index) || (isWrapped && members.isWhole)) continue;
        for (const token of tokenize(index ? `\n${line}` : line)) members.consume(token);
      }
    }
    if (empty) throw new InputError(`${source.name} is empty. ${PLAN_JSON_HINT}`);
    for (const token of tokenize(none)) members.consume(token);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause =
      error instanceof RangeError
        ? messageOf(error)
        : `it is not one whole JSON document (parsing failed at line ${members.line})`;
    throw new InputError(`${source.name} is not a plan: ${cause}. ${PLAN_JSON_HINT}`);
  }
}

export interface GivenPlan {
  changes: PlannedChange[];
  /** Every managed resource that will still exist. */
  otherResources: OtherResource[];
  status: PlanStatus;
  lines: number;
}

export interface PlanOptions {
  /** The line at which the JSON starts in its file. */
  firstLine?: number;
  /** Called with each element of `STREAMED_LISTS`, then with each member of `KEPT_MEMBERS`, along with its key. */
  onMember?(key: string, json: Json): void;
}

/** Streams the output of `terraform show -json PLANFILE`. */
export async function readPlanJson(
  source: Source,
  finder: SecretFinder,
  options: PlanOptions = {},
): Promise<GivenPlan> {
  const ajv = new Ajv({ allowUnionTypes: true, validateSchema: false, meta: false });
  const isResourceChange = ajv.compile<ResourceChange>(RESOURCE_CHANGE_SCHEMA);
  const changes: PlannedChange[] = [];
  const otherResources: OtherResource[] = [];
  const drift = new Map<string, Value>();
  const instances = new Map<string, number>();
  const statusReader = new PlanStatusReader(finder);
  let index = 0;
  const members = new PlanMembers(new DocumentMarks(finder, SEARCHED_HERE), (json, line, list) => {
    options.onMember?.(list, json);
    if (STATUS_LISTS.has(list)) return statusReader.add(list, json, { file: source.name, line });
    const candidate: unknown = json;
    if (!isResourceChange(candidate)) {
      if (list === "resource_drift") return;
      const cause = ajv.errorsText(isResourceChange.errors, { dataVar: `resource_changes/${index}` });
      throw new InputError(`${source.name} is not a plan: ${cause}. ${PLAN_JSON_HINT}`);
    }
    const [prior, planned, change] = readChange(candidate, { file: source.name, line });
    finder.inValue(prior);
    finder.inValue(planned);
    if (list === "resource_drift") {
      drift.set(candidate.address, prior);
      return;
    }
    index++;
    if (change) changes.push(change);
    const isManaged = !isDataSource(candidate.address) && !candidate.deposed;
    if (planned === null || !isManaged) return;
    otherResources.push(otherResourceOf(candidate.address, planned, { file: source.name, line }));
    const block = withoutKeys(candidate.address);
    instances.set(block, (instances.get(block) ?? 0) + 1);
  });
  members.line = options.firstLine ?? 1;
  await readPlanMembers(source, members);
  for (const [key, json] of members.kept) options.onMember?.(key, json);
  if (!members.keys.has("resource_changes") && !members.keys.has("planned_values")) {
    const isState = members.keys.has("values") || members.keys.has("lineage");
    throw new InputError(
      `${source.name} is ${isState ? "a state, not a plan" : "not a plan: it has no resource_changes"}. ${PLAN_JSON_HINT}`,
    );
  }
  const configuration = members.kept.get("configuration");
  findConfiguredSecrets(configuration, members.kept.get("variables"), finder);
  const configured = new Map(configurationsIn(objectOf(configuration).root_module, instances));
  for (const change of changes) {
    change.configuration = configured.get(withoutKeys(change.address));
    change.saved = drift.get(change.address) ?? change.prior;
  }
  const status = statusReader.finish(
    members.erroredLine ? { file: source.name, line: members.erroredLine } : undefined,
  );
  return { changes, otherResources, status, lines: members.line };
}
