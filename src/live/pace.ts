export const BEAT_MS = 50;
/** So many beats in a row make a pause. */
const PAUSE = 4;
/** No copy stalls for so many, even in mid-line. */
const LONG_PAUSE = 40;
/** A program that copies a finished log writes more lines than this in a beat. */
const TRICKLE = 200;

/** Tells a run in progress from a finished log that is being copied, by how its lines arrive. */
export class Pace {
  /** The input has kept us waiting, so it is being written as things happen. */
  isLive = false;
  private lines = 0;
  private slowBeats = 0;
  private quietBeats = 0;
  private stalledBeats = 0;

  /**
   * Takes the count of lines so far, and returns whether the input has just gone quiet. Beats are counted instead of
   * time, so that a stall of our own is not taken for the writer's. A copy that stalls does so in mid-line.
   */
  beat(lines: number, midLine: boolean): boolean {
    const arrived = lines - this.lines;
    this.lines = lines;
    const isWaiting = lines > 0 && !midLine;
    this.slowBeats = isWaiting && arrived < TRICKLE ? this.slowBeats + 1 : 0;
    this.quietBeats = isWaiting && !arrived ? this.quietBeats + 1 : 0;
    this.stalledBeats = lines > 0 && !arrived ? this.stalledBeats + 1 : 0;
    this.isLive ||= this.slowBeats >= PAUSE || this.stalledBeats >= LONG_PAUSE;
    return this.quietBeats === PAUSE;
  }
}
