import { limitNote, type Note } from "../model/coverage.js";
import type { HttpMessage } from "../model/exchange.js";
import { LARGE_BODY, LIMITS } from "../model/limits.js";

/**
 * Limits the memory of large bodies in open operations. Past the limit, the oldest body is dropped and counts as not
 * logged.
 */
export class HeldBodies {
  private readonly messages = new Set<HttpMessage>();
  private characters = 0;

  constructor(private readonly note: (note: Note) => void) {}

  hold(message: HttpMessage | undefined): void {
    if (!message || message.body.text.length < LARGE_BODY) return;
    this.messages.add(message);
    this.characters += message.body.text.length;
    for (const oldest of this.messages) {
      if (this.characters <= LIMITS.heldBodies) return;
      this.release(oldest);
      Object.assign(oldest.body, { text: "", state: "unlogged", document: undefined });
      this.note(limitNote("the body of a request or response in an unfinished change", LIMITS.heldBodies, oldest.at));
    }
  }

  release(message: HttpMessage | undefined): void {
    if (message && this.messages.delete(message)) this.characters -= message.body.text.length;
  }
}
