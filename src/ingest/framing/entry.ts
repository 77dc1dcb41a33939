import type { Moment } from "../../model/position.js";
import type { Fields } from "../hclog/fields.js";

export interface Splice {
  line: string;
  /** The offsets in the line at which two pieces were joined. */
  cuts: readonly number[];
}

export const NO_SPLICES: readonly Splice[] = [];

/** The output of one call to a provider's logger, regardless of how Terraform relayed it. */
export interface Entry {
  /** The message, without times, levels and fields. The lines are slices of the input: `detach` any that you keep. */
  lines: string[];
  fields: Fields;
  at: Moment;
  endLine: number;
  /** The entry was truncated by the end of the input or by a size limit. */
  cutOff: boolean;
  /** The lines that were joined from pieces, and may have lost whitespace at the joins. */
  splices: readonly Splice[];
}

export type Fit = "foreign" | "inside" | "last";

/** Finds where a message ends, for the framings that do not mark the end. */
export interface Extent {
  /** Classifies the next line. Set `strict` when unrelated ("foreign") lines are likely, as in a paste. */
  fit(line: string, strict: boolean): Fit;
  /** Whether the lines so far could be the whole message. */
  readonly mayEnd: boolean;
}

/** What framing needs to know of a kind of entry. */
export interface EntryKind {
  /** Matches the start of the message's first line. It must have no flags, and `$` means the end of that line. */
  opening: RegExp;
  /** Parses the fields. Set for kinds whose message is one line and whose content is in the fields. */
  fields?: (text: string) => Fields;
  /** Returns an extent if the message may continue after this first line. */
  extent?: (first: string) => Extent | undefined;
}

/**
 * Returns a function that finds the first kind whose `opening` matches a line. The line may still end in its fields.
 */
export function kindFinder<Kind extends EntryKind>(
  kinds: readonly Kind[],
): (line: string, after?: Kind) => Kind | undefined {
  const sources = kinds.map(({ opening }) =>
    opening.source.replace(/(?<!\\)\$/g, String.raw`(?=:?$|: [\w@.-]+=)`).replace(/^\^/, ""),
  );
  const openings = sources.map((source) => new RegExp(`^(?:${source})`));
  const any = new RegExp(`^(?:${sources.join("|")})`);
  return (line, after) => {
    if (!any.test(line)) return undefined;
    for (let index = after ? kinds.indexOf(after) + 1 : 0; index < kinds.length; index++)
      if (openings[index]?.test(line)) return kinds[index];
    return undefined;
  };
}
