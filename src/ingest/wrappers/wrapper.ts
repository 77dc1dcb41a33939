export interface Carried {
  lines: string[];
  /** The same record around other text. */
  rewrap(text: string): string;
}

/** A line of an error that the wrapper itself reports. */
export interface OwnError {
  text: string;
  startsMessage: boolean;
}

/** What the wrappers have learnt of the current line. */
export interface LineContext {
  readonly line: number;
  /** The Terragrunt unit or container that wrote it. */
  unit: string;
  /** The wrapper says that it went to standard output, so it is not the log's. */
  stdout: boolean;
  /** It is dropped, but is the wrapper's own message for people. */
  droppedConsole: boolean;
  /** It may be a piece of the log, whatever it looks like, and so is not for the console. */
  withheld: boolean;
  /** What the console may be shown in its place, if the line holds log text as well. */
  shown: string | undefined;
  /** The lines that it carries, if it is a record that may hold any number. */
  carried: Carried | undefined;
  ownError: OwnError | undefined;
  /** The first line that continues an entry which the wrapper left out. */
  firstOrphanLine: number;
}

/** Takes one layer off a line. It returns the line itself if that layer is not there, and nothing to drop the line. */
export type Peel = (text: string, context: LineContext) => string | undefined;

/** A wrapper may remember what it has seen, so each file gets its own. */
export type Wrapper = () => Peel;

/** A wrapper that only puts a prefix on each line. A group named `unit` says who wrote the line. */
export function prefix(pattern: RegExp): Wrapper {
  return () => {
    let first: string | undefined;
    return (text, context) => {
      const match = pattern.exec(text);
      if (!match) return text;
      // Most logs have one container, which then needs no name.
      const unit = match.groups?.unit;
      first ??= unit;
      if (unit) context.unit = unit === first ? "" : unit;
      return text.slice(match[0].length);
    };
  };
}
