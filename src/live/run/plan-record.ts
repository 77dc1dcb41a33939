// Records a plan's JSON in a saved log. To avoid leaking data, the record may add only names and the values that
// `terraform show` prints for the plan's changes.
import { isDeepStrictEqual } from "node:util";
import { jsonMemberAt } from "../../ingest/plan/json-change.js";
import { LONGEST_RECORD, PLAN_ENTRY, SECRET_VALUE, UNSAVED_VALUE } from "../../ingest/plan/recorded.js";
import type { Finding } from "../../model/finding.js";
import {
  forEachLeaf,
  fromJson,
  isJsonObject,
  isPrimitive,
  type Json,
  type JsonObject,
  objectOf,
  stringify,
} from "../../model/value.js";
import type { Redacted } from "../../redact/redactor.js";
import type { SecretRegistry } from "../../redact/registry.js";
import type { SeenWords } from "./seen-words.js";

/** Checks whether a string from the plan is already in the log, and whether it is a secret. */
interface Exposure {
  isInLog(text: string): boolean;
  isSecret(text: string): boolean;
}

/** The plan keys that hold names from the configuration rather than values. */
const PLAN_NAME_KEYS =
  /^(?:\w*address|to_display|mode|type|(?:provider_)?name|kind|status|references|depends_on|deposed|action_reason)$/;

function mapMembers(json: JsonObject, map: (member: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(json).map(([key, member]) => [key, map(member, key)]));
}

/** Removes from a plan the values that must not be added to a saved log. */
class PlanValueFilter {
  constructor(private readonly exposure: Exposure) {}

  element(list: string, element: JsonObject): Json {
    if (list === "checks") return this.namesOnly(element);
    const { change, address = null, index } = objectOf(element.resource_change ?? element.action_invocation ?? element);
    if (list !== "resource_changes" && list !== "resource_drift")
      return list === "deferred_changes" ? { resource_change: { address } } : { action_invocation: { address } };
    const { actions = [], before = null, after = null, ...rest } = objectOf(change);
    const marks = [rest.before_sensitive, rest.after_sensitive];
    // Terraform prints few or none of the values in `resource_drift`.
    const isPrinted = list === "resource_changes";
    return {
      ...objectOf(this.namesOnly({ ...element, change: null })),
      ...(index === undefined ? {} : { index }),
      change: {
        actions,
        before: this.value(before, after, marks, isPrinted),
        after: this.value(after, before, marks, isPrinted),
        after_unknown: rest.after_unknown ?? {},
        replace_paths: rest.replace_paths ?? [],
        importing: rest.importing ? {} : null,
      },
    };
  }

  /**
   * Filters one side of a change. `other` is the opposite side, and `marks` are the trees that mark sensitive values.
   */
  private value(json: Json, other: Json | undefined, marks: (Json | undefined)[], isPrinted: boolean): Json {
    if (json === null) return null;
    const changes = !isDeepStrictEqual(json, other);
    if (marks.includes(true)) return changes ? SECRET_VALUE : UNSAVED_VALUE;
    if (isPrimitive(json)) {
      if (typeof json !== "string" || this.exposure.isInLog(json)) return json;
      if (!changes || !isPrinted) return UNSAVED_VALUE;
      return this.exposure.isSecret(json) ? SECRET_VALUE : json;
    }
    const member = (value: Json, step: string | number): Json => {
      // The elements of a changed list are compared by value, so none of them can be omitted.
      const counterpart =
        changes && typeof step === "number" && isPrimitive(value) ? undefined : jsonMemberAt(other, step);
      const own = marks.map((mark) => jsonMemberAt(mark, step));
      return this.value(value, counterpart, own, isPrinted);
    };
    if (isJsonObject(json)) return mapMembers(json, member);
    const items = json.map(member);
    // A list with a gap would look like an edit.
    return changes || isDeepStrictEqual(items, json) ? items : UNSAVED_VALUE;
  }

  /** Removes the configuration's literals and defaults, and any other string that is neither a name nor in the log. */
  namesOnly(json: Json, key = ""): Json {
    if (key === "constant_value") return UNSAVED_VALUE;
    if (key === "variables") return mapMembers(objectOf(json), (one) => ({ sensitive: !!objectOf(one).sensitive }));
    if (Array.isArray(json)) return json.map((item) => this.namesOnly(item, key));
    if (isJsonObject(json)) return mapMembers(json, (member, name) => this.namesOnly(member, name));
    if (typeof json !== "string" || PLAN_NAME_KEYS.test(key) || this.exposure.isInLog(json)) return json;
    return key === "source" && json.startsWith(".") ? json : UNSAVED_VALUE;
  }
}

/** Collects the members of one plan and encodes them as log entries. A plan over the size limit produces no entries. */
export class PlanRecord {
  private readonly lists = new Map<string, Json[]>([["resource_changes", []]]);
  private configuration: Json = {};
  private readonly time = new Date().toISOString();
  private readonly exposure: Exposure;
  private reservedSize = 0;

  /** `words` are the words seen in the saved log so far. */
  constructor(
    private readonly words: SeenWords,
    secrets: SecretRegistry,
  ) {
    this.exposure = {
      isInLog: (text) => words.hasAllOf(text),
      isSecret: (text) => secrets.isShortSecret(text) || secrets.hide(text) !== text,
    };
  }

  /** Takes a top-level member, or an element of a top-level list. */
  add(key: string, json: Json): void {
    if (key === "configuration") this.configuration = { root_module: objectOf(json).root_module ?? {} };
    else if (key !== "variables" && !this.lists.get(key)?.push(json)) this.lists.set(key, [json]);
  }

  /** Call only after the whole plan has been read, so that all its secrets are known. */
  entries(): Buffer {
    return this.encoded(this.exposure);
  }

  /**
   * For a plan that is written before its log: the entries, padded to leave room for values that the log will reveal.
   */
  reserved(): Buffer {
    const [now, most] = [this.entries(), this.encoded({ ...this.exposure, isInLog: () => true })];
    this.reservedSize = now.length && now.length + most.length;
    return padded(now, this.reservedSize);
  }

  /**
   * Call after the log is scanned. Returns entries with the same size and line count as `reserved`, to overwrite it, or
   * an empty buffer. A planned value that was never sent is not in the log, so values that the findings show are
   * treated as logged too.
   */
  completed(findings: readonly Redacted<Finding>[]): Buffer {
    const shown = fromJson(findings.map(({ prior = null, planned = null }) => [prior, planned]));
    forEachLeaf(shown, (leaf) => this.words.add(Buffer.from(String(leaf))));
    return padded(this.entries(), this.reservedSize);
  }

  private encoded(exposure: Exposure): Buffer {
    const filter = new PlanValueFilter(exposure);
    const lines = ["{"];
    for (const [key, elements] of this.lists) {
      lines.push(`"${key}":[`);
      for (const [index, element] of elements.entries())
        lines.push(`${index ? "," : ""}${stringify(filter.element(key, objectOf(element)))}`);
      lines.push("],");
    }
    lines.push(`"configuration":${stringify(filter.namesOnly(this.configuration))}`, "}");
    const entries = Buffer.from(lines.map((line) => `${this.time}${PLAN_ENTRY}${line}\n`).join(""));
    return entries.length > LONGEST_RECORD ? Buffer.alloc(0) : entries;
  }
}

/** Pads the last line of the entries with spaces up to `size`. Returns an empty buffer if they do not fit. */
function padded(entries: Buffer, size: number): Buffer {
  if (!entries.length || entries.length > size) return Buffer.alloc(0);
  return Buffer.concat([entries.subarray(0, -1), Buffer.alloc(size - entries.length, " "), entries.subarray(-1)]);
}
