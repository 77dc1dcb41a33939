import { LIMITS } from "../../model/limits.js";
import { pluginClockAt } from "./header.js";

/** go-plugin reads plugin output in pieces of this size, and logs each piece of a longer line as a separate entry. */
const PLUGIN_BUFFER_BYTES = 65_536;
/** A piece that ends in the middle of a character has up to three bytes replaced at either end. */
const SIZE_TOLERANCE_BYTES = 18;

function isFullPiece(message: string): boolean {
  if (message.length < PLUGIN_BUFFER_BYTES / 4 || message.length > PLUGIN_BUFFER_BYTES || pluginClockAt(message) >= 0)
    return false;
  return Math.abs(Buffer.byteLength(message) - PLUGIN_BUFFER_BYTES) <= SIZE_TOLERANCE_BYTES;
}

/** Reassembles the long lines of one plugin that go-plugin split into pieces. */
export class Pieces {
  private held = "";

  /** Returns the whole message, or undefined while more pieces are expected. */
  join(message: string): string | undefined {
    if (this.held.length < LIMITS.record && isFullPiece(message)) {
      this.held += message;
      return undefined;
    }
    if (!this.held) return message;
    const whole = this.held + message;
    this.held = "";
    return whole;
  }
}
