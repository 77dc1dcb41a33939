/** A line, counted from 1 in the input as given. */
export interface Position {
  file: string;
  line: number;
}

export interface Moment extends Position {
  /** The log's own clock, in milliseconds. Console output has none. */
  time?: number;
}
