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

function addWithheldNames(names: string[], value: Value, name: string): void {
  if (isPrimitive(value)) return;
  if (value.kind === "sensitive" && is(value.value, "unlogged")) names.push(name);
  else if (value.kind === "list") for (const item of value.items) addWithheldNames(names, item, name);
  else if (value.kind === "object") {
    value.entries.forEach((entry, key) => {
      const label = name !== "" && key === VALUE ? value.entries.get("name") : key;
      addWithheldNames(names, entry, typeof label === "string" ? label : "");
    });
  }
}

/** The strings near the top of a body, where a resource's name is. */
function outerStrings(json: Json, levels: number, found: string[]): string[] {
  if (typeof json === "string") found.push(json);
  else if (levels && isJsonObject(json))
    for (const member of Object.values(json)) outerStrings(member, levels - 1, found);
  return found;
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
    const withheld: string[] = [];
    addWithheldNames(withheld, state, "");
    const names = withheld.filter((name) => name && !this.finder.isSecretName(name));
    if (!names.length) return;
    for (const word of names.flatMap((name) => wordsOf(name)[0]?.slice(0, 4) ?? [])) {
      if (!this.words.has(word)) this.wordPattern = undefined;
      this.words.add(word);
    }
    for (const [key, id] of state.entries)
      if (typeof id === "string" && IDENTIFYING.test(key))
        this.stemsByResource.set(id, names.map(stemOf).filter(Boolean));
  }

  request({ path, body }: Request): void {
    const json = this.mayHoldOne(body.text) ? parseBody(body)?.json : undefined;
    if (!json) return;
    const ids = outerStrings(json, 2, [path.slice(path.lastIndexOf("/") + 1)]).filter((id) =>
      this.stemsByResource.has(id),
    );
    if (ids.length) this.search(json, new Set(ids.flatMap((id) => this.stemsByResource.get(id) ?? [])), 2);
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
