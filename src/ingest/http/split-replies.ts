import { headerOf, type Response } from "../../model/exchange.js";
import { bodyOf } from "./message.js";

const MOST_WAITING = 32;

/** Joins the AWS SDK v1's response headers with their bodies, which are later entries and may overtake each other. */
export class SplitReplies {
  private waiting: Response[] = [];

  constructor(private readonly deliver: (response: Response) => void) {}

  head(response: Response): void {
    if (headerOf(response, "content-length") === "0" || response.status === 204) {
      this.deliver(response);
      return;
    }
    this.waiting.push(response);
    if (this.waiting.length > MOST_WAITING) this.release(0);
  }

  body(text: string, endLine: number): void {
    if (!text) {
      // Only a reply that announced no length can have an empty body.
      const index = this.waiting.findIndex((head) => headerOf(head, "content-length") === undefined);
      if (index >= 0) this.release(index);
      return;
    }
    const length = Buffer.byteLength(text);
    const start = text.slice(0, 300);
    const fits = this.waiting.map((head) => {
      const surplus = Number(headerOf(head, "content-length")) - length;
      const requestId = headerOf(head, "x-amzn-requestid");
      return (
        (requestId && text.includes(requestId) ? 8 : 0) +
        (surplus === 0 || surplus === 1 ? 4 : 0) +
        (start.includes(`<${head.call.action}Response`) ? 2 : 0) +
        ((head.status ?? 0) >= 400 === /Error|Exception|__type/.test(start) ? 1 : 0)
      );
    });
    const index = fits.indexOf(Math.max(...fits));
    const head = this.waiting[index];
    if (!head) return;
    head.body = bodyOf(text, []);
    head.endLine = endLine;
    this.release(index);
  }

  /** Gives up on bodies that should have come by `time`. */
  flush(time = Number.POSITIVE_INFINITY): void {
    while (this.waiting[0] && (this.waiting[0].at.time ?? 0) < time - 300) this.release(0);
  }

  private release(index: number): void {
    for (const response of this.waiting.splice(index, 1)) this.deliver(response);
  }
}
