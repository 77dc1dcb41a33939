export interface Carried {
  lines: string[];
  /** Returns the same record with `text` as its content. */
  rewrap(text: string): string;
}

/** A line of an error that the wrapper itself reports. */
export interface OwnError {
  text: string;
  startsMessage: boolean;
}

/** What the wrappers have found out about the current line. */
export interface LineContext {
  readonly line: number;
  /** The Terragrunt unit or container that wrote the line. */
  unit: string;
  /** The wrapper reports that the line went to standard output, so it is not part of the log. */
  stdout: boolean;
  /** The line is dropped from parsing, but is a message from the wrapper that the console should show. */
  droppedConsole: boolean;
  /** The line may be a fragment of the log, whatever it looks like, so the console must not show it. */
  withheld: boolean;
  /** The text to show on the console instead, if the line also contains log text. */
  shown: string | undefined;
  /** The embedded lines, if the line is a record that can hold any number of lines. */
  carried: Carried | undefined;
  ownError: OwnError | undefined;
  /** The number of the first continuation line whose entry the wrapper omitted; 0 if there is none. */
  firstOrphanLine: number;
}

/** Strips one layer from a line. Returns the line unchanged if the layer is absent, or undefined to drop the line. */
export type Peel = (text: string, context: LineContext) => string | undefined;

/** A factory, because a wrapper may keep state and each file needs its own instance. */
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
