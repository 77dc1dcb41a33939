/** The input is checked at this interval. Each check is called a beat. */
export const BEAT_MS = 50;
/** This many slow or quiet beats in a row count as a pause. */
const PAUSE_BEATS = 4;
/** Copying a finished log never stalls for this many beats, even in the middle of a line. */
const LONG_PAUSE_BEATS = 40;
/** A program that copies a finished log writes more lines than this in a beat. */
const MAX_LIVE_LINES_PER_BEAT = 200;

/** Distinguishes a run in progress from a finished log that is being copied, by how fast the lines arrive. */
export class Pace {
  /** The input has paused or slowed down, so a run is still writing it. */
  isLive = false;
  private lines = 0;
  private slowBeats = 0;
  private quietBeats = 0;
  private stalledBeats = 0;

  /**
   * Takes the number of lines so far, and returns whether the input has just gone quiet. Counts beats rather than time,
   * so that a stall in this process is not mistaken for a stall in the writer. When a copy stalls, it does so in the
   * middle of a line.
   */
  beat(lines: number, midLine: boolean): boolean {
    const arrived = lines - this.lines;
    this.lines = lines;
    const isWaiting = lines > 0 && !midLine;
    this.slowBeats = isWaiting && arrived < MAX_LIVE_LINES_PER_BEAT ? this.slowBeats + 1 : 0;
    this.quietBeats = isWaiting && !arrived ? this.quietBeats + 1 : 0;
    this.stalledBeats = lines > 0 && !arrived ? this.stalledBeats + 1 : 0;
    this.isLive ||= this.slowBeats >= PAUSE_BEATS || this.stalledBeats >= LONG_PAUSE_BEATS;
    return this.quietBeats === PAUSE_BEATS;
  }
}
