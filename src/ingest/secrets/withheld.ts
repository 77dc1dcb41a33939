import { parseBody } from "../../api/body/document.js";
import { parseJson } from "../../api/body/json.js";
import { isSecretName } from "../../api/secret-name.js";
import type { Request } from "../../model/exchange.js";
import { urlDecoded } from "../../model/text.js";
import { fromJson, is, isJsonObject, isPrimitive, type Json, textOf, type Value } from "../../model/value.js";
import { stemOf, wordsOf } from "../../model/words.js";

const IDENTIFYING_ATTRIBUTE = /(?:^|_)(?:name|identifier|key)$|^id$/;
/** A resource without a name is identified by its other values of at least this length. */
const SHORTEST_ID = 6;
/** Tags and other pairs have a `value` too, so an attribute with this name is matched only at the top of a body. */
export const VALUE_ATTRIBUTE = "value";
/** Write-only attributes exist to hold secrets. The API's field name lacks the `_wo` suffix. */
const WRITE_ONLY = /_wo$/;

interface MarkedValueReceiver {
  marked(value: Value, name: string): void;
}

function addWithheldNames(names: string[], value: Value, name: string): void {
  if (isPrimitive(value)) return;
  const isMarked = value.kind === "sensitive" && is(value.value, "unlogged");
  if (isMarked || (value.kind === "unlogged" && WRITE_ONLY.test(name))) names.push(name, name.replace(WRITE_ONLY, ""));
  else if (value.kind === "list") for (const item of value.items) addWithheldNames(names, item, name);
  else if (value.kind === "object") {
    value.entries.forEach((entry, key) => {
      const label = name !== "" && key === VALUE_ATTRIBUTE ? value.entries.get("name") : key;
      addWithheldNames(names, entry, typeof label === "string" ? label : "");
    });
  }
}

/** What the console plan shows about a resource that has values printed as `(sensitive value)`. */
export interface Withheld {
  /** The names of the withheld attributes or map keys. */
  names: string[];
  /** The values that can identify this resource in a request. */
  ids: string[];
}

export function withheldOf(state: Value): Withheld | undefined {
  if (!is(state, "object")) return undefined;
  const names: string[] = [];
  addWithheldNames(names, state, "");
  if (!names.length) return undefined;
  const strings = [...state.entries].filter((entry): entry is [string, string] => typeof entry[1] === "string");
  const identifying = strings.filter(([key]) => IDENTIFYING_ATTRIBUTE.test(key));
  const ids = identifying.length ? identifying : strings.filter(([, text]) => text.length >= SHORTEST_ID);
  return { names: [...new Set(names)].filter(Boolean), ids: ids.map(([, id]) => id).filter(Boolean) };
}

/** Parses a member that is a JSON object encoded as a string. Returns any other member unchanged. */
function parseEmbeddedObject(member: Json): Json {
  return typeof member === "string" && member.startsWith("{") ? parseJson(member).json : member;
}

/** The strings near the top of a body, where a resource's name is. */
function outerStrings(json: Json, levels: number, found: string[]): string[] {
  if (typeof json === "string") found.push(json);
  else if (levels && isJsonObject(json))
    for (const member of Object.values(json)) outerStrings(parseEmbeddedObject(member), levels - 1, found);
  return found;
}

/** The values that may identify a request's resource. Empty if the body cannot be parsed. */
export function idsIn({ path, body }: Request): string[] {
  const json = parseBody(body)?.json;
  return json ? outerStrings(json, 3, path.split("/").slice(-2).map(urlDecoded)) : [];
}

/**
 * The console prints `(sensitive value)` for a value that the resource's write request carries in clear text. This
 * class records such attributes under their resource's name, and finds their values in that request.
 */
export class WithheldValues {
  private readonly stemsByResource = new Map<string, string[]>();
  /** The first letters of each withheld name, which are the same in any naming style. */
  private readonly words = new Set<string>();
  private wordPattern: RegExp | undefined;

  constructor(private readonly finder: MarkedValueReceiver) {}

  planned(state: Value): void {
    const { names: all = [], ids = [] } = withheldOf(state) ?? {};
    const names = all.filter((name) => !isSecretName(name));
    if (!names.length) return;
    for (const word of names.flatMap((name) => wordsOf(name)[0]?.slice(0, 4) ?? [])) {
      if (!this.words.has(word)) this.wordPattern = undefined;
      this.words.add(word);
    }
    // Resources may share an id, such as a resource group's name. The plan's size bounds the number of entries.
    for (const id of ids)
      this.stemsByResource.set(
        id,
        [...new Set([...(this.stemsByResource.get(id) ?? []), ...names.map(stemOf)])].filter(Boolean),
      );
  }

  request(request: Request): void {
    const json = this.mayHoldWithheldValue(request.body.text) ? parseBody(request.body)?.json : undefined;
    if (!json) return;
    const ids = idsIn(request).filter((id) => this.stemsByResource.has(id));
    if (ids.length) this.search(json, new Set(ids.flatMap((id) => this.stemsByResource.get(id) ?? [])), 2);
  }

  /** A quick check that avoids parsing almost every body. */
  private mayHoldWithheldValue(text: string): boolean {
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
      const isWithheld =
        stem === VALUE_ATTRIBUTE ? stems.has(label) || (topLevels > 0 && stems.has(stem)) : stems.has(stem);
      if (isWithheld) this.finder.marked(fromJson(member), key);
      else this.search(parseEmbeddedObject(member), stems, topLevels - 1);
    }
  }
}
