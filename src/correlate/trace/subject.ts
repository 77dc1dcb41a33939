import { partsOf } from "../../model/address.js";
import type { Alias } from "../../model/config.js";
import { globMatches } from "../../model/glob.js";
import type { Operation } from "../../model/operation.js";
import { lastSegment } from "../../model/text.js";
import { UNLOGGED, type Value } from "../../model/value.js";
import { identityIn, typeWordsOf } from "../identity.js";

export type Aliases = readonly Alias[];

/** What the matcher knows of the resource whose attributes it looks for. */
export interface Subject {
  type: string;
  typeWords: ReadonlySet<string>;
  /** The last word of the type: what the resource is. */
  noun: string;
  /** Its id and names. */
  identity: ReadonlySet<string>;
  planned: Value;
  /** Field names by attribute name. */
  aliases: ReadonlyMap<string, string>;
}

export function subjectOf(operation: Operation, planned: Value, aliases: Aliases): Subject {
  const { address = "", id, change } = operation;
  const { type } = partsOf(address);
  const words = typeWordsOf(type);
  const names = [
    ...(id ? [id] : []),
    ...identityIn(address, planned),
    ...identityIn(address, change?.prior ?? UNLOGGED),
  ];
  const own = aliases.filter((alias) => globMatches(alias.type ?? "*", type));
  return {
    type,
    typeWords: new Set(words),
    noun: words.at(-1) ?? "",
    identity: new Set(names.flatMap((name) => [name, lastSegment(name)]).filter(Boolean)),
    planned,
    aliases: new Map(own.map(({ attribute, field }) => [attribute, field])),
  };
}
