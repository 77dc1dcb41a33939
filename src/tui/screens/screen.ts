import type { Area, Box, Ink } from "../frame.js";

/** One of the tabbed views. It does not use the terminal: it receives navigation calls, and returns boxes to draw. */
export interface Screen {
  readonly name: string;
  /** The number shown in the screen's tab. */
  readonly count: number;
  readonly isBusy: boolean;
  /** The number of rows that fit in the focused part. */
  readonly page: number;
  draw(area: Area, ink: Ink): Box[];
  move(rows: number): void;
  sideways(step: 1 | -1): void;
  /**
   * Focuses the part that was last drawn at a cell. `select` also selects the row there. Returns whether that row was
   * already selected.
   */
  point(x: number, y: number, select: boolean): boolean;
  nextMatch(step: 1 | -1): void;
  /** The text of the selected row or, with `whole`, of the part that contains it. */
  selection(whole: boolean): string | undefined;
  /** Handles Esc: undoes the innermost zoom, focus, search or filter. */
  goBack(): void;
  /** Continues filtering or searching until the deadline. */
  work(deadline: number): void;
}
