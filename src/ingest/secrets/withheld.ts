import type { Request } from "../../model/exchange.js";
import { LIMITS } from "../../model/limits.js";
import { fromJson, is, isJsonObject, isPrimitive, type Json, textOf, type Value } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";
import { parseBody } from "../body/document.js";

const IDENTIFYING = /(?:^|_)(?:name|identifier|key)$|^id$/;
/** Tags and other pairs have a `value` too, so this one counts only at the top of a body. */
const VALUE = "value";

interface Finder {
  isSecretName(name: string): boolean;
  marked(value: Value, name: string): void;
}

function* withheldNames(value: Value, name: string): Generator<string> {
  if (is(value, "sensitive") && is(value.value, "unlogged")) yield name;
  else if (is(value, "list")) for (const item of value.items) yield* withheldNames(item, name);
  else if (is(value, "object")) {
    const label = value.entries.get("name");
    for (const [key, entry] of value.entries) {
      const isPair = name !== "" && key === VALUE;
      if (!isPrimitive(entry)) yield* withheldNames(entry, isPair ? (typeof label === "string" ? label : "") : key);
    }
  }
}

/** The strings near the top of a body, where a resource's name is. */
function outerStrings(json: Json, levels: number): string[] {
  if (typeof json === "string") return [json];
  return levels && isJsonObject(json) ? Object.values(json).flatMap((member) => outerStrings(member, levels - 1)) : [];
}

/**
 * The console prints `(sensitive value)` in place of a value, and the request that writes the resource has it in
 * clear. This remembers such attributes by their resource's name, and finds them in that request.
 */
export class WithheldValues {
  private readonly stemsByResource = new Map<string, string[]>();
  /** How each of the names starts, in any spelling. */
  private readonly words = new Set<string>();
  private wordPattern: RegExp | undefined;

  constructor(private readonly finder: Finder) {}

  planned(state: Value): void {
    if (!is(state, "object") || this.stemsByResource.size >= LIMITS.secrets) return;
    const names = [...withheldNames(state, "")].filter((name) => name && !this.finder.isSecretName(name));
    for (const word of names.flatMap((name) => wordsOf(name)[0]?.slice(0, 4) ?? [])) {
      if (!this.words.has(word)) this.wordPattern = undefined;
      this.words.add(word);
    }
    for (const [key, id] of names.length ? state.entries : [])
      if (typeof id === "string" && IDENTIFYING.test(key))
        this.stemsByResource.set(id, names.map(stemOf).filter(Boolean));
  }

  request({ path, body }: Request): void {
    const json = this.mayHoldOne(body.text) ? parseBody(body)?.json : undefined;
    if (!json) return;
    const ids = [...path.split("/").slice(-1), ...outerStrings(json, 2)];
    const stems = new Set(ids.flatMap((id) => this.stemsByResource.get(id) ?? []));
    if (stems.size) this.search(json, stems, 2);
  }

  /** Spares nearly every body from being parsed. */
  private mayHoldOne(text: string): boolean {
    if (!this.words.size) return false;
    this.wordPattern ??= new RegExp([...this.words].join("|"), "i");
    return this.wordPattern.test(text);
  }

  private search(json: Json, stems: ReadonlySet<string>, topLevels: number): void {
    if (Array.isArray(json)) for (const item of json) this.search(item, stems, 0);
    if (!isJsonObject(json)) return;
    const label = stemOf(textOf(json.name ?? json.Name ?? json.key ?? json.Key));
    for (const [key, member] of Object.entries(json)) {
      const stem = stemOf(key);
      const isWithheld = stem === VALUE ? stems.has(label) || (topLevels > 0 && stems.has(stem)) : stems.has(stem);
      if (isWithheld) this.finder.marked(fromJson(member), key);
      else this.search(member, stems, topLevels - 1);
    }
  }
}
