import { LIMITS } from "../../model/limits.js";
import { pluginClockAt } from "./header.js";

/** go-plugin reads a plugin's output in pieces of this many bytes, and logs each piece of a longer line apart. */
const PLUGIN_BUFFER_BYTES = 65_536;
/** A piece that ends in the middle of a character has up to three bytes replaced at either end. */
const SIZE_TOLERANCE_BYTES = 18;

function isFullPiece(message: string): boolean {
  if (message.length < PLUGIN_BUFFER_BYTES / 4 || message.length > PLUGIN_BUFFER_BYTES || pluginClockAt(message) >= 0)
    return false;
  return Math.abs(Buffer.byteLength(message) - PLUGIN_BUFFER_BYTES) <= SIZE_TOLERANCE_BYTES;
}

/** Joins the pieces of one plugin's long lines. */
export class Pieces {
  private held = "";

  /** The whole message, or nothing while more pieces are to come. */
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
