import type { Moment } from "../../model/position.js";
import type { Fields } from "../hclog/fields.js";

export interface Splice {
  line: string;
  /** The offsets in the line at which two pieces met. */
  cuts: readonly number[];
}

export const NO_SPLICES: readonly Splice[] = [];

/** What a provider wrote with one call of its logger, however Terraform passed it on. */
export interface Entry {
  /** The message, without times, levels and fields. The lines are slices of the input: `detach` what is kept. */
  lines: string[];
  fields: Fields;
  at: Moment;
  endLine: number;
  /** The input or a limit cut it short. */
  cutOff: boolean;
  /** The lines that were put together from pieces, and may lack white space where those met. */
  splices: readonly Splice[];
}

export type Fit = "foreign" | "inside" | "last";

/** Tells how far one message reaches, for the framings that do not mark its end. */
export interface Extent {
  /** Takes the next line. With `wary`, a foreign line is likely, as in a paste. */
  fit(line: string, strict: boolean): Fit;
  /** Whether the lines so far could be the whole message. */
  readonly mayEnd: boolean;
}

/** What framing needs to know of a kind of entry. */
export interface EntryKind {
  /** Matches the message's first line from its start. It has no flags, and its `$` is the end of that line. */
  opening: RegExp;
  /** The message is one line and its content is in the fields, which this parses. */
  fields?: (text: string) => Fields;
  /** For a message that may go on after the given first line. */
  extent?: (first: string) => Extent | undefined;
}

/** Returns a function from a line, which may still end in its fields, to the first kind that it opens. */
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
