import type { Area, Box, Ink } from "../frame.js";

/** One of the views under the tabs. It knows nothing of the terminal: it returns boxes, and is told of moves. */
export interface Screen {
  readonly name: string;
  /** For its tab. */
  readonly count: number;
  readonly isBusy: boolean;
  /** The rows that the focused part shows. */
  readonly page: number;
  draw(area: Area, ink: Ink): Box[];
  move(rows: number): void;
  sideways(step: 1 | -1): void;
  /** Moves the focus to a cell of the last drawing; `select` also selects its row. Returns whether that was selected. */
  point(x: number, y: number, select: boolean): boolean;
  nextMatch(step: 1 | -1): void;
  /** The text of the selected row, or with `whole` of the part that holds it. */
  selection(whole: boolean): string | undefined;
  /** Undoes the innermost narrowing or focus. */
  retreat(): void;
  /** Goes on with filtering or searching until the deadline. */
  work(deadline: number): void;
}
