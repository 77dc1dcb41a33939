/** The selected row and the first visible row of a list. */
export class ListCursor {
  index = 0;
  top = 0;
  private centre = false;

  move(rows: number, count: number): void {
    this.index = Math.max(0, Math.min(this.index + rows, count - 1));
  }

  /** Selects a row that may be far away, and centres it at the next draw. */
  jump(index: number): void {
    this.index = index;
    this.centre = true;
  }

  /** Scrolls just enough to show the selected row, and returns the indexes of the rows that fit. */
  window(count: number, height: number): number[] {
    this.move(0, count);
    if (this.centre) this.top = this.index - Math.floor((height - 1) / 2);
    this.centre = false;
    this.top = Math.max(0, this.index - height + 1, Math.min(this.top, this.index, count - height));
    return Array.from({ length: Math.max(0, Math.min(height, count - this.top)) }, (_, row) => this.top + row);
  }
}
