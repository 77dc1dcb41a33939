import { partsOf } from "../../model/address.js";
import type { Alias } from "../../model/config.js";
import { globMatches } from "../../model/glob.js";
import type { Operation } from "../../model/operation.js";
import { lastSegment, memoized } from "../../model/text.js";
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

const NO_ALIASES: Subject["aliases"] = new Map();
const wordSetOf = memoized((type): ReadonlySet<string> => new Set(typeWordsOf(type)));

export function subjectOf(operation: Operation, planned: Value, aliases: Aliases): Subject {
  const { address = "", id, change } = operation;
  const { type } = partsOf(address);
  const identity = new Set<string>();
  for (const name of identityIn(address, planned).concat(identityIn(address, change?.prior ?? UNLOGGED), id ?? []))
    identity.add(name).add(lastSegment(name));
  identity.delete("");
  const own = aliases.filter((alias) => globMatches(alias.type ?? "*", type));
  return {
    type,
    typeWords: wordSetOf(type),
    noun: typeWordsOf(type).at(-1) ?? "",
    identity,
    planned,
    aliases: own.length ? new Map(own.map(({ attribute, field }) => [attribute, field])) : NO_ALIASES,
  };
}
