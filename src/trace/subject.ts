import { identityIn, typeWordsOf } from "../api/identity.js";
import { partsOf } from "../model/address.js";
import type { Aliases } from "../model/config.js";
import { globMatches } from "../model/glob.js";
import type { Apply } from "../model/operation.js";
import { lastSegment, memoized } from "../model/text.js";
import type { Block } from "./attributes.js";

/** The resource whose attributes are looked for. */
export interface Subject {
  typeWords: ReadonlySet<string>;
  /** The last word of the type, such as `widget`. */
  noun: string;
  /** Its id and names. */
  identity: ReadonlySet<string>;
  root: Block;
  /** Field names by attribute name. */
  aliases: ReadonlyMap<string, string>;
}

/** The parts of an apply, or of a plan, that describe its resource. */
export type SubjectSource = Pick<
  Apply,
  "address" | "objectId" | "action" | "change" | "stored" | "warnings" | "errors"
>;

const wordSetOf = memoized((type): ReadonlySet<string> => new Set(typeWordsOf(type)));

export function subjectOf(
  { address = "", objectId: id, change }: SubjectSource,
  root: Block,
  aliases: Aliases = [],
): Subject {
  const { type } = partsOf(address);
  const names = change ? [...identityIn(address, change.planned), ...identityIn(address, change.prior)] : [];
  const identity = new Set<string>();
  for (const name of id ? [...names, id] : names) identity.add(name).add(lastSegment(name));
  identity.delete("");
  const own = aliases.filter((alias) => globMatches(alias.type ?? "*", type));
  return {
    typeWords: wordSetOf(type),
    noun: typeWordsOf(type).at(-1) ?? "",
    identity,
    root,
    aliases: new Map(own.map(({ attribute, field }) => [attribute, field])),
  };
}
